import { ruleName, Spool, type BindingOutcome, type BindingResult } from "@pepr/testing";
import { paint, printableLine } from "../terminal/text.js";
import { counted } from "../terminal/counted.js";
import {
  isAsRecorded,
  isFailure,
  titleOf,
  unsaid,
  type ObjectReport,
  type TestEnding,
  type TestFormat,
} from "./test-report.js";

type Colour = "red" | "yellow" | "green" | "dim";

type Times = Map<string, { calls: number; total: number }>;
/** For each note, its first few places, and how many there are. */
type Places = Map<string, { first: string[]; last: string; count: number }>;

const MAX_PLACES = 3;

const OUTCOMES: Record<BindingOutcome, Colour> = {
  denied: "red",
  failed: "red",
  warned: "yellow",
  audited: "yellow",
  excepted: "dim",
  tolerated: "dim",
  mutated: "green",
  unchanged: "green",
  approved: "green",
  skipped: "dim",
};

/** Objects that pass unchanged and without remark are only counted, unless `explain` is set. */
export function testText(explain: boolean): TestFormat {
  const paragraphs = new Spool<string>();
  const times: Times = new Map();
  const places: Places = new Map();
  return {
    add(result) {
      const lines = objectLines(result, explain);
      if (lines.length > 0) paragraphs.add(lines.join("\n"));
      else gatherNotes(places, result);
      addTimes(times, result);
    },
    *print(ending) {
      for (const paragraph of paragraphs) yield `${paragraph}\n\n`;
      const last = [
        timeLines(times),
        ending.problems.map(({ file, line, message }) =>
          coloured("red", `${file}${line ? `:${line}` : ""}: ${message}`),
        ),
        [...noteLines(places), ...ending.notes].map(note => coloured("yellow", `Note: ${note}`)),
      ];
      for (const lines of last) if (lines.length > 0) yield `${lines.join("\n")}\n\n`;
      yield `${summaryText(ending)}\n`;
    },
  };
}

function summaryText({ summary }: TestEnding): string {
  const { objects, allowed, denied, changed, problems, replayed } = summary;
  const totals = Object.entries({ allowed, denied, changed }).map(
    ([label, count]) => `${count.toLocaleString("en-US")} ${label}`,
  );
  const lines = objects > 0 || !replayed ? [`${counted(objects, "object")}: ${totals.join(", ")}`] : [];
  if (replayed) {
    const of = (total: keyof typeof replayed): string => replayed[total].toLocaleString("en-US");
    const changes = `${of("nowDenied")} newly denied, ${of("nowAllowed")} newly allowed`;
    lines.push(
      `${counted(replayed.requests, "request")} replayed: ${of("allowed")} allowed, ${of("denied")} denied, ${changes}`,
    );
  }
  return `${lines.join("\n")}${problems > 0 ? `, ${counted(problems, "input problem")}` : ""}`;
}

/** One binding's outcome, its place, and what it said. */
export function bindingText(binding: BindingResult): string {
  const { outcome, source, message, reason, thrownAt, milliseconds } = binding;
  const said = OUTCOMES[outcome] === "green" ? "every filter holds" : message;
  const asides = [
    reason,
    thrownAt && `thrown at ${thrownAt}`,
    milliseconds !== undefined && timeText(milliseconds),
  ];
  const ending = asides.map(aside => (aside ? ` (${aside})` : "")).join("");
  return `${outcome.padEnd(8)} ${ruleName(binding)}${source ? ` (${source})` : ""}${said ? `: ${said}` : ""}${ending}`;
}

function addTimes(times: Times, { bindings }: ObjectReport): void {
  for (const { key, milliseconds } of bindings) {
    if (milliseconds === undefined) continue;
    const { calls = 0, total = 0 } = times.get(key) ?? {};
    times.set(key, { calls: calls + 1, total: total + milliseconds });
  }
}

/** The time of each rule over all objects, with the slowest first. */
function timeLines(times: Times): string[] {
  const lines = [...times]
    .sort(([, a], [, b]) => b.total - a.total)
    .map(
      ([key, { calls, total }]) =>
        `${timeText(total).padStart(12)}  ${printableLine(key)}, ${counted(calls, "call")}`,
    );
  return lines.length > 0 ? ["Time in each rule:", ...lines] : [];
}

function timeText(milliseconds: number): string {
  return `${milliseconds.toFixed(2)} ms`;
}

function objectLines(result: ObjectReport, explain: boolean): string[] {
  if (isAsRecorded(result) && !explain) return [];
  const { file, line, template, allowed, bindings, warnings, notes, diff } = result;
  const remarks = bindings.filter(({ outcome }) => explain || OUTCOMES[outcome] !== "green");
  const details = [
    ...remarks.map(binding => coloured(OUTCOMES[binding.outcome], `  ${bindingText(binding)}`)),
    ...unsaid(result.messages, remarks).map(text => coloured("red", `  denied   ${text}`)),
    ...unsaid(warnings, remarks).map(text => coloured("yellow", `  warning  ${text}`)),
    ...diff.map(text => coloured(text[0] === "+" ? "green" : text[0] === "-" ? "red" : "dim", `  ${text}`)),
  ];
  if (details.length === 0 && !isFailure(result) && !explain) return [];
  const now = result.replay?.verdictChanged ? "NOW " : "";
  const verdict = allowed ? paint(now ? "yellow" : "green", `${now}ALLOWED`) : paint("red", `${now}DENIED`);
  const heading = `${file}:${line} ${titleOf(result)}${template ? `, from ${template}` : ""}`;
  const ownNotes = notes.map(note => coloured("yellow", `  note     ${note}`));
  return [`${verdict} ${printableLine(heading)}`, ...ownNotes, ...details];
}

/** Each note once, since one missing Namespace can give the same one to thousands of objects. */
function gatherNotes(places: Places, { file, line, notes }: ObjectReport): void {
  const place = `${file}:${line}`;
  for (const note of notes) {
    const { first = [], last, count = 0 } = places.get(note) ?? {};
    // A workload and its Pod have one place.
    if (last !== place)
      places.set(note, { first: [...first, place].slice(0, MAX_PLACES), last: place, count: count + 1 });
  }
}

function noteLines(places: Places): string[] {
  return [...places].map(([note, { first, count }]) => {
    const more = count - first.length;
    return `${first.join(", ")}${more > 0 ? ` and ${more} more` : ""}: ${note}`;
  });
}

function coloured(colour: Colour, text: string): string {
  return paint(colour, printableLine(text));
}
