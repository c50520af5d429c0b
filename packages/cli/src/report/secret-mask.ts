import { LAST_APPLIED } from "@pepr/runtime";
import { isJsonObject, type JsonObject } from "@pepr/sdk/host";
import type { KubeObject } from "@pepr/testing";

/** Two versions of a Secret that still show which values differ, but not what they are. */
export function maskSecret(before: KubeObject, after: KubeObject): [KubeObject, KubeObject] {
  const [old, next] = [structuredClone(before), structuredClone(after)];
  const mask = (oldMap: unknown, nextMap: unknown, isSecret: (key: string) => boolean): void => {
    const [from, to] = [oldMap, nextMap].map(map => (isJsonObject(map) ? map : {})) as [
      JsonObject,
      JsonObject,
    ];
    for (const key of Object.keys(to).filter(isSecret))
      to[key] = to[key] === from[key] ? "(hidden)" : "(hidden, new)";
    for (const key of Object.keys(from).filter(isSecret)) from[key] = "(hidden)";
  };
  for (const field of ["data", "stringData"]) mask(old[field], next[field], () => true);
  mask(old.metadata?.annotations, next.metadata?.annotations, key => key === LAST_APPLIED);
  return [old, next];
}
