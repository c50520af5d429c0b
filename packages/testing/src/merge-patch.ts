import { isJsonObject, setField, type JsonObject } from "@pepr/sdk/host";

/** A copy of `target` with a JSON merge patch (RFC 7386) applied. */
export function mergePatched(target: unknown, patch: unknown): unknown {
  if (!isJsonObject(patch)) return patch;
  const result: JsonObject = isJsonObject(target) ? { ...target } : {};
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else setField(result, key, mergePatched(result[key], value));
  }
  return result;
}
