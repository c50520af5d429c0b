import { failureFields, fieldsOf, unpackedCopy, type ClusterObject } from "@pepr/runtime";
import { Log } from "@pepr/sdk";
import type { Link } from "@pepr/sdk/host";
import { homeOf } from "../context/appliable.js";

/** With no namespace, it stands for each object of that name. */
export interface Target {
  name: string;
  namespace?: string;
}

/** What the callback of `DependsOn` or `TriggeredBy` says of an object. A throw is logged, and counts as nothing. */
export function targetsOf({ references }: Link, object: ClusterObject, binding: string): Target[] {
  try {
    return [references(unpackedCopy(object) as never)].flat().flatMap(reference => {
      if (!reference) return [];
      if (reference instanceof Promise || !["string", "object"].includes(typeof reference))
        throw new TypeError("Return a name, a reference or a list of them, and no promise.");
      const full = typeof reference === "string" ? { name: reference } : reference;
      const { name, namespace } = ("metadata" in full ? (full.metadata ?? {}) : full) as Partial<Target>;
      return name ? { name, namespace: namespace || homeOf(object) } : [];
    });
  } catch (thrown) {
    Log.error(
      { binding, ...fieldsOf(object), ...failureFields(thrown) },
      "Cannot tell what an object refers to",
    );
    return [];
  }
}
