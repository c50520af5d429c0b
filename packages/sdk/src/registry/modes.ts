import type { ModeSetting, ModuleSettings, ValidationMode } from "./records.js";
import { namesOfRule, type NamedRule } from "./rule-keys.js";

/** The strongest first: the config beats the code, and in each the rule beats its capability. */
export function modeSettingsOf(
  { record, capability }: NamedRule,
  { modes }: Pick<ModuleSettings, "modes">,
): ModeSetting[] {
  const names = [...namesOfRule(record), capability.name].filter(name => Object.hasOwn(modes, name));
  return [...names.map(name => modes[name]!), record.validate?.mode ?? "enforce"];
}

export function modesIn(setting: ModeSetting): ValidationMode[] {
  return typeof setting === "string" ? [setting] : Object.values(setting);
}
