// What the compiler tells a module's author about each rule and each kind.
import { bindingLabel, type LiveBinding } from "@pepr/sdk/host";
import { TRUE } from "../expression/build.js";
import type { PrefilterGroup } from "./prefilter.js";
import type { CompiledRule, Grade } from "./rules.js";

/** What stopped the compiler. */
export interface Reason {
  place?: string;
  construct: string;
  advice: string;
}

export interface RuleReport {
  id: string;
  key: string;
  label: string;
  grade: Grade;
  /** In CEL: when the callback might do more than approve. Absent if it is not compiled. */
  cel?: string;
  reasons: Reason[];
  /** Why no policy has it, if policies were made. */
  leftOut?: Reason;
}

/** The bindings that a kind's compliant writes still wait for, by their labels. */
export interface KindReport {
  kind: string;
  mutations: string[];
  validations: string[];
  /** The validations that send only some compliant objects to the webhook. */
  partial: string[];
}

export function kindReports(groups: PrefilterGroup[], rules: Map<LiveBinding, CompiledRule>): KindReport[] {
  const kinds = new Map<string, KindReport>();
  const labelsOf = (some: LiveBinding[]): string[] => some.map(({ record }) => bindingLabel(record));
  const is = (grade: Grade, live: LiveBinding): boolean => rules.get(live)?.grade === grade;
  // A rule that denies everything leaves no compliant write that could wait for it.
  const deniesAll = (live: LiveBinding): boolean =>
    is("exact", live) && rules.get(live)!.needsCallback === TRUE;
  for (const { bindings, alwaysCalled } of groups) {
    const { kind, subresource, action } = bindings[0]!.record;
    const name = subresource ? `${kind.kind}/${subresource}` : kind.kind;
    const report = kinds.get(name) ?? { kind: name, mutations: [], validations: [], partial: [] };
    kinds.set(name, report);
    report[action === "mutate" ? "mutations" : "validations"].push(
      ...labelsOf(alwaysCalled.filter(live => !deniesAll(live))),
    );
    report.partial.push(
      ...labelsOf(bindings.filter(live => is("partial", live) && !alwaysCalled.includes(live))),
    );
  }
  return [...kinds.values()];
}
