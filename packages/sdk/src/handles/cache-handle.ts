import { cloneJson, freezeDeeply } from "../objects/json.js";
import type { ClusterObject } from "../objects/kube-object.js";
import type { CacheRecord } from "../registry/records.js";
import type { CacheIndex, CacheSource, IndexedCache } from "./cache.js";
import { failureFields } from "./failure.js";
import { currentHost } from "./host.js";
import { Log } from "./log.js";
import { currentRehearsal } from "./rehearsal.js";

/** With no host, the cache is empty. */
export function cacheHandle<T>(
  record: CacheRecord,
  indexes: Record<string, CacheIndex> = {},
): IndexedCache<T, string> {
  const open = (): CacheSource | undefined => currentHost().openCache?.(record);
  const shown = (objects: ClusterObject[] = []): T[] => {
    const hiddenUid = currentRehearsal()?.hiddenUid;
    return (hiddenUid ? objects.filter(({ metadata }) => metadata?.uid !== hiddenUid) : objects) as T[];
  };
  return {
    get(name, namespace = record.namespace) {
      const object = open()?.get(name, namespace);
      return object && cloneJson(shown([object])[0]);
    },
    // An edit would change what every later callback sees, and copies would cost many times the scan itself.
    list: namespace => shown(open()?.list(namespace)).map(freezeDeeply),
    byIndex(name, value) {
      const index = Object.hasOwn(indexes, name) ? indexes[name] : undefined;
      if (!index) throw new Error(`Cache(${record.kind}) has no index "${name}". Add it to its indexes.`);
      const source = open();
      const found =
        source?.lookUp?.(index, value) ??
        source?.list().filter(one => indexValues(index, one).includes(value));
      return shown(found).map(freezeDeeply);
    },
  };
}

/** One odd object must not break the look-up of all others, so a throw only leaves that one out. */
export function indexValues(index: CacheIndex, object: ClusterObject): string[] {
  try {
    const values = [index(freezeDeeply(object) as never)].flat();
    return values.filter(value => value !== undefined && value !== null).map(String);
  } catch (thrown) {
    const { namespace, name } = object.metadata ?? {};
    const fields = { index: index.name, kind: object.kind, namespace, name, ...failureFields(thrown) };
    Log.error(fields, "An index of a Cache threw; the object is left out of it");
    return [];
  }
}
