import type { CacheIndex } from "@pepr/sdk/host";
import { indexValues } from "@pepr/sdk/host";
import type { ClusterObject, Informer } from "../cluster/index.js";
import { objectKey } from "../cluster/object-cache.js";

/** Keeps an informer's objects findable by the values that `index` gives for each. */
export function maintainIndex(informer: Informer, index: CacheIndex): (value: string) => ClusterObject[] {
  const byValue = new Map<string, Map<string, ClusterObject>>();
  const valuesOf = new Map<string, string[]>();
  informer.subscribe(({ type, object }) => {
    const key = objectKey(object);
    for (const value of valuesOf.get(key) ?? []) {
      byValue.get(value)?.delete(key);
      if (byValue.get(value)?.size === 0) byValue.delete(value);
    }
    valuesOf.delete(key);
    if (type === "DELETED") return;
    const values = indexValues(index, object);
    valuesOf.set(key, values);
    for (const value of values) {
      if (!byValue.get(value)?.set(key, object)) byValue.set(value, new Map([[key, object]]));
    }
  });
  return value => [...(byValue.get(value)?.values() ?? [])];
}
