import {
  ruleName,
  type AuditReport,
  type BaselineFinding,
  type Finding,
  type RuleSummary,
} from "@pepr/testing";
import { paint, printableLine, table } from "../terminal/text.js";
import { counted } from "../terminal/counted.js";

/** A terminal gets a sample of each rule's findings; the other formats have them all. */
const SAMPLE = 5;
const HEADING = ["RULE", "MODE", "CHECKED", "NAMESPACE", "VIOLATIONS", "EXCEPTED", "ERRORS"];

export function auditTable(report: AuditReport): string {
  const { rules, findings, objects, context, baseline } = report;
  const exceptions = report.exceptions.map(({ rule, reason, expires, expired }) => {
    const term = expires ? ` (${expired ? "expired" : "until"} ${expires})` : "";
    return paint(expired ? "yellow" : "dim", printableLine(`Exception to ${rule}${term}: ${reason}`));
  });
  const total = (status: Finding["status"]): number => rules.reduce((sum, rule) => sum + rule[status], 0);
  const totals = `${counted(total("violation"), "violation")}, ${total("excepted").toLocaleString("en-US")} excepted, ${counted(total("error"), "error")}`;
  const sections = [
    [table([HEADING, ...rules.flatMap(rowsOf)])],
    ...(baseline
      ? [...samples(baseline.new, "New: "), ...samples(baseline.fixed, "Fixed: ")]
      : [...new Set(rules.map(ruleName))].map(rule => sampleOf(rule, findings))),
    exceptions,
    [
      ...report.notes.map(note => paint("yellow", printableLine(`Note: ${note}`))),
      ...report.problems.map(problem => paint("red", printableLine(`Incomplete: ${problem}`))),
      printableLine(`${counted(objects, "object")} in ${context}: ${totals}`),
      ...(baseline ? [printableLine(changesText(baseline))] : []),
    ],
  ];
  const paragraphs = sections.filter(lines => lines.length > 0).map(lines => lines.join("\n"));
  return `${paragraphs.join("\n\n")}\n`;
}

function rowsOf({ rule, key, mode, checked, namespaces }: RuleSummary): string[][] {
  const first = [ruleName({ rule, key }), mode, String(checked)];
  if (namespaces.length === 0) return [[...first, "-", "0", "0", "0"]];
  return namespaces.map(({ namespace, violation, excepted, error }, index) => [
    ...(index === 0 ? first : ["", "", ""]),
    ...[namespace || "(cluster)", violation, excepted, error].map(String),
  ]);
}

function changesText({ time, new: added, fixed }: NonNullable<AuditReport["baseline"]>): string {
  const [more, fewer] = [added, fixed].map(({ length }) => length.toLocaleString("en-US"));
  return `Since the baseline${time ? ` of ${time}` : ""}: ${more} new, ${fewer} fixed`;
}

function samples(findings: BaselineFinding[], label: string): string[][] {
  return [...new Set(findings.map(ruleName))].map(rule => sampleOf(rule, findings, label));
}

function sampleOf(rule: string, all: BaselineFinding[], label = ""): string[] {
  const findings = all.filter(finding => ruleName(finding) === rule && finding.status !== "excepted");
  if (findings.length === 0) return [];
  const lines = findings.slice(0, SAMPLE).map(({ kind, namespace, name, creates, message }) => {
    const part = creates ? ` (${creates === "Pod" ? "pod template" : `its ${creates}`})` : "";
    return `  ${kind} ${namespace && `${namespace}/`}${name}${part}: ${message}`;
  });
  const hidden = findings.length - lines.length;
  const sources = [...new Set(findings.flatMap(({ source }) => source ?? []))].join(", ");
  return [
    paint("bold", printableLine(`${label}${rule}${sources && ` (${sources})`}`)),
    ...lines.map(printableLine),
    ...(hidden > 0 ? [paint("dim", `  and ${hidden} more; --output json or html has them all`)] : []),
  ];
}
