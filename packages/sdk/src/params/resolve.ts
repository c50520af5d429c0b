import * as yaml from "js-yaml";
import type { CapabilityExport } from "../definition.js";
import { currentHost } from "../handles/host.js";
import {
  cloneJson,
  freezeDeeply,
  isJsonObject,
  mergeJson,
  withoutNulls,
  type JsonObject,
} from "../objects/json.js";
import type { ParamsRecord } from "../registry/records.js";
import { SettingsError } from "../registry/settings.js";
import type { Params, ParamsDefinition } from "./params.js";
import { shapeErrors, shapeOf } from "./shape.js";

/** A few YAML aliases can stand for billions of values. */
const MAX_VALUES = 100_000;
const MAX_DEPTH = 100;

/** Checks the arguments of `Params`. */
export function defineParams(capability: string, first: unknown, second: unknown = {}): ParamsDefinition {
  const hasSchema = "~standard" in Object(first);
  const defaults = hasSchema ? second : first;
  if (!isJsonObject(defaults))
    throw new TypeError("Params takes an object of defaults, or a Standard Schema.");
  return {
    capability,
    defaults: JSON.parse(JSON.stringify(defaults)) as JsonObject,
    ...(hasSchema && { schema: first as ParamsDefinition["schema"] }),
  };
}

/** With no host, as in a unit test, the values are the defaults. */
export function paramsHandle<T>(definition: ParamsDefinition): Params<T> {
  let defaults: unknown;
  return {
    get: () => (currentHost().openParams?.(definition) ?? (defaults ??= resolveParams(definition, {}))) as T,
  };
}

export function paramsRecord({ defaults, schema }: ParamsDefinition): ParamsRecord {
  if (!schema) return { defaults, schema: shapeOf(defaults) };
  try {
    const { $schema, ...converted } = schema["~standard"].jsonSchema!.input({ target: "draft-07" });
    // A reference would point into the chart's schema, of which this becomes a part.
    return JSON.stringify(converted).includes('"$ref"') ? { defaults } : { defaults, schema: converted };
  } catch {
    // Not every library, and not every schema, has a JSON Schema. The build and the pods still check the values.
    return { defaults };
  }
}

/** Lays values over the defaults as Helm does, and checks the result. Throws a `SettingsError`. */
export function resolveParams({ capability, defaults, schema }: ParamsDefinition, given: unknown): unknown {
  const path = `params.${capability}`;
  const values = given ?? {};
  if (!isJsonObject(values)) throw new SettingsError([`${path} must be a map.`]);
  requireSmall(values, path);
  const merged = cloneJson(defaults);
  mergeJson(merged, withoutNulls(values));
  if (!schema) {
    const errors = shapeErrors(merged, shapeOf(defaults), path);
    if (errors.length > 0) throw new SettingsError(errors.slice(0, 10).map(error => `${error}.`));
    return freezeDeeply(merged);
  }
  const result = schema["~standard"].validate(merged);
  if (result instanceof Promise) throw new SettingsError([`The schema of ${path} must not be asynchronous.`]);
  if (!result.issues) return freezeDeeply(result.value);
  const problems = result.issues.slice(0, 10).map(({ path: steps = [], message }) => {
    const keys = steps.map(step => String(typeof step === "object" ? step.key : step));
    return `${[path, ...keys].join(".")}: ${message}`;
  });
  throw new SettingsError(problems);
}

/** What is wrong with the values, by capability, that a person has given. */
export function paramProblems(capabilities: readonly CapabilityExport[], given: JsonObject): string[] {
  const definitions = new Map(
    capabilities.flatMap(({ name, params }) => (params ? [[name, params] as const] : [])),
  );
  return Object.entries(given).flatMap(([name, values]) => {
    const definition = definitions.get(name);
    if (!definition)
      return `params.${name} is no capability that has Params. Use ${[...definitions.keys()].join(", ") || "none"}.`;
    try {
      resolveParams(definition, values);
      return [];
    } catch (error) {
      if (error instanceof SettingsError) return error.problems;
      throw error;
    }
  });
}

/** One capability's entry of the ConfigMap. Throws a `SettingsError`. */
export function parseParamsText(capability: string, text: string): unknown {
  let documents: unknown[];
  try {
    documents = yaml.loadAll(text, null, { schema: yaml.CORE_SCHEMA }).filter(one => one !== null);
  } catch (error) {
    const line = ((error as yaml.YAMLException).mark?.line ?? 0) + 1;
    throw new SettingsError([`params.${capability} is not valid YAML, at line ${line}.`]);
  }
  if (documents.length > 1) throw new SettingsError([`params.${capability} must be one YAML document.`]);
  return documents[0];
}

function requireSmall(values: JsonObject, path: string): void {
  let count = 0;
  const visit = (value: unknown, depth: number): void => {
    if (++count > MAX_VALUES || depth > MAX_DEPTH)
      throw new SettingsError([`${path} may hold ${MAX_VALUES} values, ${MAX_DEPTH} levels deep.`]);
    if (typeof value === "object" && value) for (const field of Object.values(value)) visit(field, depth + 1);
  };
  visit(values, 0);
}
