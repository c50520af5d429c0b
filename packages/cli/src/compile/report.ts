// What the compiler made of a module, in words.
import type { KindReport, Reason, RuleReport } from "@pepr/cel";
import type { CompiledModule } from "../build/compile.js";
import { counted } from "../terminal/counted.js";
import { paint, printable, printableLine } from "../terminal/text.js";

const COLOURS = { exact: "green", partial: "yellow", "not compiled": "red" } as const;
const MAX_NAMED = 3;

export function describeReason({ place, construct, advice }: Reason): string {
  return `${place ? `${place}: ` : ""}CEL cannot follow ${construct}. ${advice}`;
}

export function explainRule({ key, label, grade, cel, reasons, leftOut }: RuleReport): string {
  const indented = (text: string, by: string): string => text.replace(/^/gm, by);
  const heading = grade === "exact" ? "It denies when:" : "The webhook is called when:";
  return [
    `${paint("bold", printableLine(key))}: ${paint(COLOURS[grade], grade)}`,
    `  ${printableLine(label)}`,
    ...(cel ? [`  ${heading}`, indented(printable(cel), "    ")] : []),
    ...reasons.map(reason => `  ${printableLine(describeReason(reason))}`),
    ...(leftOut && grade === "exact"
      ? [`  It is in no policy. ${printableLine(describeReason(leftOut))}`]
      : []),
  ].join("\n");
}

/** For each kind, whether a compliant write still waits for the pods. */
export function describePrefilter({ compilation, compilerFailure }: CompiledModule): string[] {
  if (!compilation) return [`There is no prefilter, since the compiler failed: ${compilerFailure}`];
  const { kinds, rules } = compilation;
  const advice = rules.some(({ grade }) => grade !== "exact")
    ? ["To see why a rule is not exact, run pepr compile --explain."]
    : [];
  return ["With the prefilter:", ...kinds.map(kind => `  ${kind.kind}: ${describeKind(kind)}`), ...advice];
}

function describeKind({ mutations, validations, partial }: KindReport): string {
  const named = (labels: string[], noun: string): string[] => {
    const more = labels.length > MAX_NAMED ? ", …" : "";
    return labels.length === 0
      ? []
      : [`${counted(labels.length, noun)} (${labels.slice(0, MAX_NAMED).join(", ")}${more})`];
  };
  const needs = [...named(mutations, "mutation"), ...named(validations, "uncompiled validation")];
  if (needs.length > 0)
    return `compliant writes still need the pods, if they pass the filters of ${needs.join(" or ")}.`;
  const [some] = named(partial, "partly compiled validation");
  return some
    ? `compliant writes need no pod, but for those in doubt under ${some}.`
    : "compliant writes need no pod.";
}
