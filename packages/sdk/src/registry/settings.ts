import type { Field } from "./field.js";
import { describeWithValue, check } from "./field-errors.js";
import type { FeatureSettings, ModuleSettings } from "./records.js";
import {
  enforcementSettings,
  featureSettings,
  packageSettings,
  type EnforcementSettings,
} from "./settings-schema.js";

/** Settings that cannot be used. Each problem names its field and the fix. */
export class SettingsError extends Error {
  override name = "SettingsError";
  readonly problems: string[];

  constructor(problems: string[]) {
    super(problems.join("\n"));
    this.problems = problems;
  }
}

/** Checks a parsed package.json and fills in the defaults. Unknown keys are ignored. */
export function parseSettings(packageJson: unknown): ModuleSettings {
  return parse(packageSettings, packageJson, "");
}

/** Checks `{ modes, exceptions }` from outside package.json. `path` names their source in errors. */
export function parseEnforcement(document: unknown, path: string): EnforcementSettings {
  return parse(enforcementSettings, document, path);
}

/** Checks the settings of features from outside package.json. */
export function parseFeatures(document: unknown, path: string, own: FeatureSettings = {}): FeatureSettings {
  const given = parse(featureSettings, document, path);
  // `true` only turns them on, and must not move a module's reports to another API.
  return own.reports && Object(document).reports === true ? { ...given, reports: own.reports } : given;
}

/** Reads a document, and throws every problem that it has at once. */
function parse<T>(schema: Field<T>, document: unknown, path: string): T {
  const result = check(schema, document, path);
  if (result.errors) throw new SettingsError([...new Set(result.errors.map(describeWithValue))]);
  return result.value;
}
