// The pipeline: parse the bundle, evaluate each validation with the request left open, simplify, and print.
import { bindingLabel, isAdmissionAction } from "@pepr/sdk/host";
import type { LiveBinding, ModuleDefinition, ModuleSettings, PrefilterRecord } from "@pepr/sdk/host";
import { TOO_LARGE } from "./evaluate/callback.js";
import { TRUE } from "./expression/build.js";
import { resetModuleBudget } from "./expression/step-budget.js";
import type { Obstacle } from "./expression/nodes.js";
import { printReadably } from "./expression/print.js";
import { policiesOf } from "./output/policies.js";
import { prefilterGroups } from "./output/prefilter.js";
import { kindReports, type KindReport, type Reason, type RuleReport } from "./output/report.js";
import { compileRule, type CompiledRule } from "./output/rules.js";
import { Bundle } from "./parse/bundle.js";
import { patchedBuiltIn } from "./parse/built-ins.js";

export interface CompileOptions {
  /** The bundle, which must have run in this process. */
  code: string;
  bindings: LiveBinding[];
  hooks: ModuleDefinition["options"];
  /** Turns a position in the bundle into `file:line`. */
  locate: (line: number, column: number) => string | undefined;
  /** Also make policies, with these settings. */
  policiesFor?: ModuleSettings;
}

export interface Compilation {
  rules: RuleReport[];
  kinds: KindReport[];
  /** Empty if no call of a webhook can be ruled out. */
  prefilter: PrefilterRecord[];
  policies: object[];
}

const HOOK: Obstacle = {
  construct: "a beforeHook or an afterHook, which must see every request",
  advice: "Remove it from the options of PeprModule.",
};

export function compileRules({ code, bindings, hooks, locate, policiesFor }: CompileOptions): Compilation {
  resetModuleBudget();
  const served = bindings.filter(({ record }) => isAdmissionAction(record.action));
  const validations = served.filter(({ record }) => record.action === "validate");
  const bundle = new Bundle(validations.length > 0 ? code : "");
  const hasHook = Boolean(hooks.beforeHook ?? hooks.afterHook);
  const obstacle = hasHook ? HOOK : patchedBuiltIn();
  const rules = new Map(validations.map(live => [live, compileRule(bundle, live, obstacle)]));
  const groups = prefilterGroups(served, rules);
  const policies =
    policiesFor &&
    policiesOf([...rules.values()], { bundle, settings: policiesFor, bindings, now: Date.now() });

  const reasonOf = ({ offset, construct, advice }: Obstacle): Reason => {
    const position = offset === undefined ? undefined : bundle.positionOf(offset);
    return { place: position && locate(position.line, position.column), construct, advice };
  };
  const reportOf = (rule: CompiledRule): RuleReport => {
    const { record } = rule.live;
    const doesNotFit =
      rule.needsCallback !== TRUE && groups.some(({ alwaysCalled }) => alwaysCalled.includes(rule.live));
    const { grade, obstacles } = doesNotFit
      ? { grade: "not compiled" as const, obstacles: [TOO_LARGE] }
      : rule;
    const leftOut = policies?.leftOut.get(rule);
    return {
      id: record.id,
      key: record.key,
      label: bindingLabel(record),
      grade,
      ...(grade !== "not compiled" && { cel: printReadably(rule.needsCallback) }),
      reasons: [...new Map(obstacles.map(reasonOf).map(one => [JSON.stringify(one), one])).values()],
      ...(leftOut && { leftOut: reasonOf(leftOut) }),
    };
  };
  const isUseful = !hasHook && groups.some(({ record }) => record.condition !== "true");
  return {
    rules: [...rules.values()].map(reportOf),
    kinds: kindReports(groups, rules),
    prefilter: isUseful ? groups.map(({ record }) => record) : [],
    policies: policies?.objects ?? [],
  };
}
