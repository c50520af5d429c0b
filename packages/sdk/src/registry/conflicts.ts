import { sanitizeResourceName } from "../objects/names.js";
import { bindingLabel, isAdmissionAction } from "./describe.js";
import { compilePattern } from "./match.js";
import { modesIn } from "./modes.js";
import type { BindingRecord, CapabilityRecord, ModuleSettings } from "./records.js";
import { rulesByName, rulesExceptedBy } from "./rule-keys.js";

/** What makes a module unfit to deploy. Each entry names the place and the fix. */
export function findConflicts(settings: ModuleSettings, capabilities: CapabilityRecord[]): string[] {
  return [
    ...nameConflicts(capabilities),
    ...unknownRules(settings, capabilities),
    ...capabilities.flatMap(capability =>
      capability.bindings.flatMap(binding =>
        namespaceConflicts(binding, capability, settings).map(
          problem => `${bindingLabel(binding)}: ${problem}`,
        ),
      ),
    ),
  ];
}

function nameConflicts(capabilities: CapabilityRecord[]): string[] {
  const problems: string[] = [];
  const names = capabilities.map(({ name }) => name);
  capabilities.forEach(({ name, bindings }, index) => {
    const source = bindings[0]?.source;
    const subject = `Capability ${JSON.stringify(name)}${source ? ` (${source})` : ""}`;
    const valid = sanitizeResourceName(String(name));
    if (name !== valid || valid === "") {
      problems.push(
        `${subject} needs a name of lower-case letters, digits and hyphens, such as "${valid || "policies"}".`,
      );
    } else if (names.indexOf(name) < index) {
      problems.push(
        `${subject} has the name of an earlier one. Rename it, or pass it to PeprModule only once.`,
      );
    }
    // Stored keys are `<capability>-v2-<key>`, so `app` would own every key of `app-v2`.
    const shadowing = names.find(other => `${name}-`.startsWith(`${other}-v2-`));
    if (shadowing)
      problems.push(`${subject} would share store keys with "${shadowing}". Rename one of them.`);
  });
  return problems;
}

/** A mistyped name would leave a rule enforced, or an object denied, with no hint of why. */
function unknownRules({ modes, exceptions }: ModuleSettings, capabilities: CapabilityRecord[]): string[] {
  const byName = rulesByName(capabilities);
  const validations = [...byName.values()].flat().filter(({ record }) => record.action === "validate");
  const plainest = validations.map(({ record: { alias, key } }) => {
    const isShared = alias && byName.get(alias)!.some(({ record }) => record.key !== key);
    return !alias || isShared ? key : alias;
  });
  const fix = `Give a validation that Alias, or use one of: ${[...new Set(plainest)].join(", ") || "none"}.`;
  return [
    ...Object.keys(modes)
      .filter(name => !byName.has(name) && !capabilities.some(capability => capability.name === name))
      .map(name => `pepr.modes names ${JSON.stringify(name)}, which is no rule or capability. ${fix}`),
    ...Object.entries(modes)
      .filter(([name]) => byName.get(name)?.every(({ record }) => record.action === "mutate"))
      .filter(([name]) => !capabilities.some(capability => capability.name === name))
      .filter(([, setting]) => modesIn(setting).some(mode => mode === "warn" || mode === "audit"))
      .map(
        ([name]) => `pepr.modes names the mutation ${JSON.stringify(name)}. Set it to "off" or "enforce".`,
      ),
    ...exceptions.flatMap((exception, index) =>
      rulesExceptedBy(exception, byName).length > 0
        ? []
        : `pepr.exceptions[${index}] names ${JSON.stringify(exception.rule)}, which is no rule. ${fix}`,
    ),
  ];
}

function namespaceConflicts(
  binding: BindingRecord,
  capability: CapabilityRecord,
  settings: ModuleSettings,
): string[] {
  const ignored = settings.ignoredNamespaces[isAdmissionAction(binding.action) ? "admission" : "watch"];
  const allowed = capability.namespaces;
  const problems: string[] = [];
  for (const namespace of binding.filters.namespaces) {
    const filter = `InNamespace("${namespace}")`;
    if (ignored.includes(namespace)) {
      problems.push(
        `${filter} names an ignored namespace. Drop the filter, or take it out of alwaysIgnore in package.json.`,
      );
    } else if (allowed.length > 0 && !allowed.includes(namespace)) {
      problems.push(
        `${filter} is outside the capability's namespaces (${allowed.join(", ")}). Add it to them.`,
      );
    }
  }
  for (const pattern of binding.filters.namespacePatterns) {
    const filter = `InNamespaceRegex(/${pattern.source}/${pattern.flags})`;
    const matches = compilePattern(pattern);
    const hit = ignored.find(matches);
    if (hit) {
      problems.push(
        `${filter} matches the ignored namespace ${hit}. Narrow it, or change alwaysIgnore in package.json.`,
      );
    } else if (allowed.length > 0 && !allowed.some(matches)) {
      problems.push(
        `${filter} matches none of the capability's namespaces (${allowed.join(", ")}). Widen one of the two.`,
      );
    }
  }
  return problems;
}
