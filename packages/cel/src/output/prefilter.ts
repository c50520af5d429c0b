// The conditions that the pods put on the webhooks: one for each action and kind, for all of its bindings.
import {
  groupBy,
  isAnyKind,
  operationsOf,
  PremiseReader,
  type BindingRecord,
  type LiveBinding,
  type PrefilterRecord,
} from "@pepr/sdk/host";
import { mightHold } from "../expression/might-hold.js";
import { and, or, TRUE } from "../expression/build.js";
import { compact } from "../expression/compact.js";
import { ifNotTooLarge } from "../expression/step-budget.js";
import type { Expr } from "../expression/nodes.js";
import { print } from "../expression/print.js";
import { hasOwnOperation, isTarget, passesFilters, targetKey } from "./filters.js";
import { MAX_COST, MAX_LENGTH, textWithin } from "./limits.js";
import type { CompiledRule } from "./rules.js";

export interface PrefilterGroup {
  record: PrefilterRecord;
  bindings: LiveBinding[];
  /** The bindings for which a compliant object still goes to the webhook, if it passes their filters. */
  alwaysCalled: LiveBinding[];
}

export function prefilterGroups(
  bindings: LiveBinding[],
  rules: Map<LiveBinding, CompiledRule>,
): PrefilterGroup[] {
  const byTarget = groupBy(bindings, ({ record }) => `${record.action} ${targetKey(record)}`);
  const firsts = [...byTarget.values()].map(([first]) => first!.record);
  // The conditions of one webhook that a request can meet share the cost limit of its one expression.
  const costFor = ({ action, kind }: BindingRecord): number => {
    const overlaps = (other: typeof kind): boolean =>
      [other, kind].some(isAnyKind) || other.plural === kind.plural;
    return MAX_COST / firsts.filter(one => one.action === action && overlaps(one.kind)).length;
  };
  const within = (members: LiveBinding[], length: number): PrefilterGroup =>
    groupOf(members, rules, costFor(members[0]!.record), length);
  const groups = [...byTarget.values()].map(members => within(members, MAX_LENGTH));

  // The validations of all kinds can share one webhook, and so one expression. While they are too long together,
  // the longest is compiled again with less room.
  const lengthOf = ({ record }: PrefilterGroup): number =>
    record.action === "validate" ? record.condition.length : 0;
  for (let total; (total = groups.reduce((sum, group) => sum + lengthOf(group), 0)) > MAX_LENGTH;) {
    const longest = groups.reduce((a, b) => (lengthOf(b) > lengthOf(a) ? b : a));
    groups[groups.indexOf(longest)] = within(
      longest.bindings,
      lengthOf(longest) - Math.min(total - MAX_LENGTH, lengthOf(longest) / 2),
    );
  }
  return groups;
}

function groupOf(
  bindings: LiveBinding[],
  rules: Map<LiveBinding, CompiledRule>,
  cost: number,
  length: number,
): PrefilterGroup {
  const { record: first } = bindings[0]!;
  const operations = [...new Set(bindings.flatMap(({ record }) => operationsOf(record.event)))];
  const applies = (live: LiveBinding): Expr =>
    and(hasOwnOperation(live.record, operations), mightHold(passesFilters(live)));
  const tests = new Map(bindings.map(live => [live, rules.get(live)?.needsCallback ?? TRUE]));

  // While the condition is too long or too costly, the largest rule is replaced by `true`, which always calls the
  // webhook.
  const bySize = bindings
    .filter(live => tests.get(live) !== TRUE)
    .sort((a, b) => print(tests.get(a)!).length - print(tests.get(b)!).length);
  const whole = (): Expr => compact(or(...[...tests].map(([live, test]) => and(applies(live), test))));
  const fitted = (): string | undefined => ifNotTooLarge(() => textWithin(whole(), cost, length));
  let condition: string | undefined;
  while (!(condition = fitted()) && bySize.length > 0) tests.set(bySize.pop()!, TRUE);

  const premises = bindings.map(live => [
    live.record.id,
    rules.get(live)?.premises ?? new PremiseReader(live).premises,
  ]);
  return {
    record: {
      action: first.action as PrefilterRecord["action"],
      resource: first.kind.plural,
      target: print(isTarget(first, operations)),
      condition: condition ?? "true",
      premises: Object.fromEntries(premises) as PrefilterRecord["premises"],
    },
    bindings,
    alwaysCalled: bindings.filter(live => !condition || tests.get(live) === TRUE),
  };
}
