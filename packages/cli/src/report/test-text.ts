import type { BindingOutcome, BindingResult } from "@pepr/testing";
import { paint, printableLine } from "../terminal/text.js";
import { counted } from "./counted.js";
import { titleOf, type ObjectReport, type TestReport } from "./test-report.js";

type Colour = "red" | "yellow" | "green" | "dim";

const OUTCOMES: Record<BindingOutcome, Colour> = {
  denied: "red",
  failed: "red",
  warned: "yellow",
  audited: "yellow",
  excepted: "dim",
  tolerated: "dim",
  mutated: "green",
  approved: "green",
  skipped: "dim",
};

/** Objects that pass unchanged and without remark are only counted, unless `explain` is set. */
export function testText({ results, problems, notes, summary }: TestReport, explain: boolean): string {
  const { objects, allowed, denied, changed } = summary;
  const totals = Object.entries({ allowed, denied, changed }).map(
    ([label, count]) => `${count.toLocaleString("en-US")} ${label}`,
  );
  if (problems.length > 0) totals.push(counted(problems.length, "input problem"));
  const paragraphs = [
    ...results.map(result => objectLines(result, explain)),
    problems.map(({ file, line, message }) =>
      coloured("red", `${file}${line ? `:${line}` : ""}: ${message}`),
    ),
    notes.map(note => coloured("yellow", `Note: ${note}`)),
    [`${counted(objects, "object")}: ${totals.join(", ")}`],
  ];
  return `${paragraphs
    .filter(lines => lines.length > 0)
    .map(lines => lines.join("\n"))
    .join("\n\n")}\n`;
}

/** One binding's outcome, its place, and what it said. */
export function bindingText({ outcome, rule, source, message, reason }: BindingResult): string {
  const said = outcome === "mutated" || outcome === "approved" ? "every filter holds" : message;
  return `${outcome.padEnd(8)} ${rule}${source ? ` (${source})` : ""}${said ? `: ${said}` : ""}${reason ? ` (${reason})` : ""}`;
}

function objectLines(result: ObjectReport, explain: boolean): string[] {
  const { file, line, allowed, bindings, warnings, diff } = result;
  const remarks = bindings.filter(({ outcome }) => explain || OUTCOMES[outcome] !== "green");
  const isRepeated = (text: string): boolean =>
    remarks.some(({ message }) => message && text.endsWith(message));
  const details = [
    ...remarks.map(binding => coloured(OUTCOMES[binding.outcome], `  ${bindingText(binding)}`)),
    ...result.messages.filter(text => !isRepeated(text)).map(text => coloured("red", `  denied   ${text}`)),
    ...warnings.filter(text => !isRepeated(text)).map(text => coloured("yellow", `  warning  ${text}`)),
    ...diff.map(text => coloured(text[0] === "+" ? "green" : text[0] === "-" ? "red" : "dim", `  ${text}`)),
  ];
  if (details.length === 0 && allowed && !explain) return [];
  const verdict = allowed ? paint("green", "ALLOWED") : paint("red", "DENIED");
  return [`${verdict} ${printableLine(`${file}:${line} ${titleOf(result)}`)}`, ...details];
}

function coloured(colour: Colour, text: string): string {
  return paint(colour, printableLine(text));
}
