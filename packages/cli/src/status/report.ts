import { counted } from "../terminal/counted.js";
import { paint, printable, printableLine } from "../terminal/text.js";
import type { CheckResult } from "./checks/index.js";
import { LEVELS, type Level } from "./finding.js";

export interface ModuleStatus {
  uuid: string;
  /** The worst of its findings'. */
  level: Level;
  findings: CheckResult[];
}

const COLOURS = { ok: "green", warning: "yellow", unchecked: "yellow", problem: "red" } as const;
const LEVEL_WIDTH = Math.max(...LEVELS.map(level => level.length));

export function describeStatus({ uuid, findings }: ModuleStatus): string {
  const checkWidth = Math.max(...findings.map(({ check }) => check.length));
  const indent = " ".repeat(2 + LEVEL_WIDTH + 2 + checkWidth + 2);
  const lines = findings.map(({ level, check, message, fix }) => {
    const text = printable(fix ? `${message}\nFix: ${fix}` : message).replaceAll("\n", `\n${indent}`);
    return `  ${paint(COLOURS[level], level.padEnd(LEVEL_WIDTH))}  ${check.padEnd(checkWidth)}  ${text}`;
  });
  return [paint("bold", `${printableLine(uuid)}: ${verdictOf(findings)}`), ...lines].join("\n");
}

function verdictOf(findings: CheckResult[]): string {
  const count = (level: Level): number => findings.filter(one => one.level === level).length;
  const parts = [
    count("problem") > 0
      ? counted(count("problem"), "problem")
      : count("unchecked") > 0
        ? "no problem found"
        : "working",
    count("warning") > 0 && counted(count("warning"), "warning"),
    count("unchecked") > 0 && `${counted(count("unchecked"), "check")} not made`,
  ];
  return parts.filter(Boolean).join(", ");
}
