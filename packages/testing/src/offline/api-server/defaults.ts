import { cloneJson, isJsonObject, type JsonObject } from "@pepr/sdk/host";
import { fieldsOf, type TypeName } from "@pepr/sdk/kinds";
import { DEPENDENT_DEFAULTS } from "./dependent-defaults.js";

/** Fills in, at every depth of a decoded value, what the API server does. */
export function fillDefaults(value: unknown, type: TypeName): void {
  if (typeof value !== "object" || value === null) return;
  const fields = fieldsOf(type);
  if (!fields) {
    if (type !== "any") for (const item of Object.values(value)) fillDefaults(item, type.slice(2));
    return;
  }
  DEPENDENT_DEFAULTS[type]?.(value as never);
  const struct = value as JsonObject;
  for (const [name, { type: of, fallback }] of fields) {
    if (fallback !== undefined) struct[name] ??= cloneJson(fallback);
    if (isJsonObject(struct[name]) || Array.isArray(struct[name])) fillDefaults(struct[name], of);
  }
}
