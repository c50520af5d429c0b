// A rule's key is the name by which settings and reports refer to it. Unlike its id, it does not depend on where
// the rule stands. Adding a rule can take another's key away, which fails the build if a setting names it. It
// must never take that key over, since the other's exceptions would come with it.
import { createHash } from "node:crypto";
import type { BindingRecord, CapabilityRecord, PolicyException } from "./records.js";

type Unkeyed = Omit<BindingRecord, "key">;

/**
 * The keys of a capability's bindings: `<capability>/<alias>`, or else such as `images/validate-pod-checkTag`.
 * Where several would have one such key, each gets a digest of what it matches, and if need be a number too.
 */
export function keysOf(capability: string, bindings: readonly Unkeyed[]): string[] {
  let names = bindings.map(binding => binding.alias ?? describe(binding));
  const tellApart = (ending: (binding: Unkeyed, rank: number) => string): void => {
    const counts = new Map<string, number>();
    const ranks = names.map(name => counts.set(name, (counts.get(name) ?? 0) + 1).get(name)!);
    names = names.map((name, at) =>
      bindings[at]!.alias || counts.get(name) === 1 ? name : name + ending(bindings[at]!, ranks[at]!),
    );
  };
  tellApart(binding => `-${digestOf(binding)}`);
  tellApart((_binding, rank) => `#${rank}`);
  return names.map(name => `${capability}/${name}`);
}

/** The names by which a mode or an exception can refer to a rule, the most exact first. */
export function namesOfRule({ key, alias }: BindingRecord): string[] {
  if (alias) return [key, alias];
  // A key that ends in a number depends on the order of the rules, so no setting may use it.
  return /#\d+$/.test(key) ? [] : [key];
}

export interface NamedRule {
  record: BindingRecord;
  capability: CapabilityRecord;
}

/** The mutations and validations that each name refers to. The mutation that `Finalize` adds is no rule. */
export function rulesByName(capabilities: readonly CapabilityRecord[]): Map<string, NamedRule[]> {
  const byName = new Map<string, NamedRule[]>();
  for (const capability of capabilities) {
    capability.bindings.forEach((record, at, all) => {
      const isMutation = record.action === "mutate" && all[at + 1]?.action !== "finalize";
      if (!isMutation && record.action !== "validate") return;
      for (const name of namesOfRule(record)) {
        if (!byName.get(name)?.push({ record, capability })) byName.set(name, [{ record, capability }]);
      }
    });
  }
  return byName;
}

/** A chain's mutation and validation share their alias, and to exempt from the one must not skip the other. */
export function rulesExceptedBy(
  { rule, actions }: Pick<PolicyException, "rule" | "actions">,
  byName: ReadonlyMap<string, NamedRule[]>,
): NamedRule[] {
  const named = byName.get(rule) ?? [];
  if (actions) return named.filter(({ record }) => actions.some(action => action === record.action));
  const validations = named.filter(({ record }) => record.action === "validate");
  return validations.length > 0 ? validations : named;
}

function describe({ action, kind, subresource, callback }: Unkeyed): string {
  return [action, kind.kind.toLowerCase(), subresource, callback].filter(Boolean).join("-");
}

function digestOf({ kind, event, filters }: Unkeyed): string {
  const sorted = (map: Record<string, string>): unknown => Object.entries(map).sort();
  const matched = [
    [kind.group, kind.version, event],
    [[...filters.namespaces].sort(), filters.namespacePatterns, sorted(filters.namespaceLabels)],
    [filters.name, filters.namePattern, sorted(filters.labels), sorted(filters.annotations)],
    filters.deletionTimestamp,
  ];
  return createHash("sha256").update(JSON.stringify(matched)).digest("hex").slice(0, 6);
}
