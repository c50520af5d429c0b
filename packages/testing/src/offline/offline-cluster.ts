import { AsyncLocalStorage } from "node:async_hooks";
import type { KindCache } from "@pepr/sdk";
import { METADATA } from "@pepr/runtime";
import { isCached, NAMESPACE_NAME_LABEL, type CacheRecord } from "@pepr/sdk/host";
import { groupKind, groupKindOf, typeOf, type KubeObject } from "../object.js";
import { withApiTypes } from "./api-server/decode.js";
import { DEPENDENT_DEFAULTS } from "./api-server/dependent-defaults.js";
import type { KindCatalog } from "./kind-catalog.js";

/** Stands in for what a host knows of its cluster: cached objects, and the labels of namespaces. */
export class OfflineCluster {
  readonly kinds: KindCatalog;
  readonly #namespace: string;
  /** By kind, then by namespace, then by name. */
  readonly #objects = new Map<string, Map<string, Map<string, KubeObject>>>();
  readonly #hidden = new AsyncLocalStorage<{ object: KubeObject; old?: KubeObject }>();

  /** `namespace` is for the objects that name none. */
  constructor(kinds: KindCatalog, namespace = "default") {
    this.kinds = kinds;
    this.#namespace = namespace;
  }

  /** Puts a stored object where `Cache` and `WithNamespaceLabel` find it. */
  keep = (object: KubeObject): void => {
    const { namespace = "", name = "" } = object.metadata ?? {};
    entryOf(entryOf(this.#objects, groupKindOf(object)), namespace).set(name, object);
  };

  forget(object: KubeObject): void {
    const { namespace = "", name = "" } = object.metadata ?? {};
    this.#objects.get(groupKindOf(object))?.get(namespace)?.delete(name);
  }

  /** `kind` is written like `Deployment.apps`. */
  find = (kind: string, name = "", namespace = ""): KubeObject | undefined =>
    this.#objects.get(kind)?.get(namespace)?.get(name);

  /** The objects of a kind in one namespace, or in all. */
  list(kind: string, namespace?: string): KubeObject[] {
    const byNamespace = this.#objects.get(kind);
    if (namespace) return [...(byNamespace?.get(namespace)?.values() ?? [])];
    return [...(byNamespace?.values() ?? [])].flatMap(objects => [...objects.values()]);
  }

  /** A shallow copy in the namespace that it would be sent to. */
  place(object: KubeObject): KubeObject {
    const { namespace, ...metadata } = object.metadata ?? {};
    const home = this.kinds.isNamespaced(object) && { namespace: namespace || this.#namespace };
    return { ...object, metadata: { ...metadata, ...home } };
  }

  /** A copy with the types and the namespace that a webhook would see, and otherwise as it is written. */
  receive = (sent: KubeObject): KubeObject => {
    // As on the wire: a Date becomes text, and an undefined field goes.
    const object = withApiTypes(this.place(JSON.parse(JSON.stringify(sent)) as KubeObject));
    const kind = groupKindOf(object);
    if (kind === "Namespace" || kind === "Secret") DEPENDENT_DEFAULTS[`core.v1.${kind}`]!(object as never);
    return object;
  };

  /** Keeps an object out of the caches during `work`, since it is not stored yet. They show `old` in its place. */
  without<T>(object: KubeObject, work: () => T, old?: KubeObject): T {
    const stored = this.find(groupKindOf(object), object.metadata?.name, object.metadata?.namespace);
    return stored ? this.#hidden.run({ object: stored, old }, work) : work();
  }

  openCache = (kind: CacheRecord): KindCache<KubeObject> => {
    const hidden = this.#hidden.getStore();
    const shown = (object: KubeObject | undefined): KubeObject | undefined => {
      const stored = object === hidden?.object ? hidden?.old : object;
      if (!stored || !isCached(kind, stored)) return undefined;
      return kind.metadataOnly
        ? (METADATA.keep(stored, { ...kind, ...typeOf(stored) }) as KubeObject)
        : stored;
    };
    return {
      get: (name, namespace) => shown(this.find(groupKind(kind), name, namespace)),
      list: namespace =>
        this.list(groupKind(kind), namespace ?? kind.namespace)
          .map(shown)
          .filter(object => object !== undefined),
    };
  };

  labelsOf = (name: string): Record<string, string> =>
    this.find("Namespace", name)?.metadata?.labels ?? { [NAMESPACE_NAME_LABEL]: name };
}

function entryOf<T>(maps: Map<string, Map<string, T>>, key: string): Map<string, T> {
  if (!maps.has(key)) maps.set(key, new Map());
  return maps.get(key)!;
}
