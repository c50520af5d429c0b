import { isClusterScoped } from "../objects/scope.js";
import { matchesWildcard } from "./exceptions.js";
import { compilePattern } from "./match.js";
import { modesIn } from "./modes.js";
import { isAnyKind, isNamespaceKind, namespacesLeftOut, reachOf } from "./reach.js";
import type { CapabilityRecord, ModuleSettings, PolicyException } from "./records.js";
import { rulesByName, rulesExceptedBy, type NamedRule } from "./rule-keys.js";

const NAMESPACE_PATTERN = /^[a-z0-9-]*\*?$/;
const NAMESPACE_SPELLING =
  "a namespace's name has only lower-case letters, digits and hyphens, and * stands only at the end";

/** Modes and exceptions that are valid, and do more or less than they seem to. Each entry names the fix. */
export function enforcementWarnings(settings: ModuleSettings, capabilities: CapabilityRecord[]): string[] {
  const rules = rulesByName(capabilities);
  const warnings = new Set<string>();
  const checkName = (what: string, name: string, named: NamedRule[], others: string[] = []): void => {
    const keys = new Set([...named.map(({ record }) => record.key), ...others]);
    if (keys.size < 2) return;
    warnings.add(
      `${what} ${JSON.stringify(name)} applies to ${[...keys].join(" and ")}. To mean one rule, write <capability>/<alias>.`,
    );
  };
  for (const [name, setting] of Object.entries(settings.modes)) {
    const reachesMutations = modesIn(setting).includes("off");
    const named = (rules.get(name) ?? []).filter(
      ({ record }) => reachesMutations || record.action === "validate",
    );
    const isOfAnother = named.some(({ capability }) => capability.name !== name);
    const isCapability = capabilities.some(capability => capability.name === name);
    checkName("The mode for", name, named, isOfAnother && isCapability ? [`the capability ${name}`] : []);
    const misspelt =
      typeof setting === "string"
        ? undefined
        : Object.keys(setting).find(one => !NAMESPACE_PATTERN.test(one));
    if (misspelt !== undefined)
      warnings.add(
        `The mode for ${JSON.stringify(name)} in ${JSON.stringify(misspelt)} can never apply: ${NAMESPACE_SPELLING}.`,
      );
  }
  for (const exception of settings.exceptions) {
    const { rule, reason } = exception;
    const named = rulesExceptedBy(exception, rules);
    checkName("An exception to", rule, named);
    const obstacles = named.map(one => obstacleTo(exception, one, settings));
    if (obstacles.length === 0 || obstacles.includes(undefined)) continue;
    warnings.add(
      `The exception to ${JSON.stringify(rule)} (${reason}) can never match: ${[...new Set(obstacles)].join("; ")}. Correct it, or remove it.`,
    );
  }
  return [...warnings];
}

/** Why no object that a binding is called for can meet an exception's conditions. */
export function obstacleTo(
  { kinds, namespaces, names, labels = {}, users, groups }: PolicyException,
  { record, capability }: NamedRule,
  settings: ModuleSettings,
): string | undefined {
  const { kind, filters } = record;
  const empty = Object.entries({ kinds, namespaces, names, users, groups }).find(
    ([, list]) => list?.length === 0,
  );
  if (empty) return `its list of ${empty[0]} is empty`;
  if (kinds && !isAnyKind(kind) && !kinds.includes(kind.kind))
    return `the rule judges the kind ${kind.kind}, which it does not list`;

  if (namespaces && !namespaces.includes("")) {
    // To an exception, a Namespace is in itself.
    if (isClusterScoped(kind) && !isNamespaceKind(kind)) return `a ${kind.kind} has no namespace`;
    const wellFormed = namespaces.filter(pattern => NAMESPACE_PATTERN.test(pattern));
    if (wellFormed.length === 0) return NAMESPACE_SPELLING;
    const listed = reachOf(record, capability.namespaces).namespaces;
    const tests = filters.namespacePatterns.map(compilePattern);
    const leftOut = namespacesLeftOut(settings);
    const isReached = (name: string): boolean =>
      !leftOut.includes(name) && (tests.length === 0 || tests.some(test => test(name)));
    if (!wellFormed.some(pattern => canMatch(pattern, listed, isReached)))
      return "the rule does not act in any of its namespaces";
  }

  const isNamed = filters.namePattern ? compilePattern(filters.namePattern) : (): boolean => true;
  const plainNames = names?.filter(pattern => !pattern.slice(0, -1).includes("*"));
  if (plainNames?.length === 0) return "* stands only at the end of a name";
  if (
    plainNames &&
    !plainNames.some(pattern => canMatch(pattern, filters.name ? [filters.name] : [], isNamed))
  )
    return "the rule does not act on any of its names";

  const clash = Object.entries(filters.labels).find(
    ([key, value]) => value && Object.hasOwn(labels, key) && labels[key] !== value,
  );
  return clash && `the rule acts only on objects with the label ${clash.join("=")}`;
}

/** Whether a name may fit the pattern, be among those `listed`, if any are, and pass the test. */
function canMatch(pattern: string, listed: readonly string[], test: (name: string) => boolean): boolean {
  if (listed.length > 0) return listed.some(name => matchesWildcard(name, pattern) && test(name));
  return pattern.endsWith("*") || test(pattern);
}
