import { AsyncLocalStorage } from "node:async_hooks";
import type { KindCache } from "@pepr/sdk";
import { isJsonObject, type KindRecord } from "@pepr/sdk/host";
import { groupKind, typeOf, type KubeObject } from "../object.js";
import type { KindCatalog } from "./kind-catalog.js";

const NAME_LABEL = "kubernetes.io/metadata.name";

/** Stands in for what a host knows of its cluster: cached objects, and the labels of namespaces. */
export class OfflineCluster {
  readonly kinds: KindCatalog;
  readonly #namespace: string;
  /** By kind, then by `namespace/name`. */
  readonly #objects = new Map<string, Map<string, KubeObject>>();
  readonly #hidden = new AsyncLocalStorage<KubeObject>();

  /** `namespace` is for the objects that name none. */
  constructor(kinds: KindCatalog, namespace = "default") {
    this.kinds = kinds;
    this.#namespace = namespace;
  }

  /** Puts a stored object where `Cache` and `WithNamespaceLabel` find it. */
  keep = (object: KubeObject): void => {
    const kind = groupKind(typeOf(object));
    if (!this.#objects.has(kind)) this.#objects.set(kind, new Map());
    this.#objects.get(kind)!.set(addressOf(object.metadata), object);
  };

  /** A copy, changed as the API server changes any object before admission. Schema defaults are not filled in. */
  receive = (sent: KubeObject): KubeObject => {
    // As on the wire: a Date becomes text, and an undefined field goes.
    const object = JSON.parse(JSON.stringify(sent)) as KubeObject;
    const metadata = (object.metadata ??= {});
    if (this.kinds.isNamespaced(object)) metadata.namespace ||= this.#namespace;
    else delete metadata.namespace;

    const kind = groupKind(typeOf(object));
    if (kind === "Namespace" && metadata.name)
      metadata.labels = { ...metadata.labels, [NAME_LABEL]: metadata.name };
    if (kind === "Secret" && isJsonObject(object.stringData)) {
      const encoded = Object.entries(object.stringData).map(([key, text]) => [
        key,
        Buffer.from(String(text)).toString("base64"),
      ]);
      object.data = { ...(object.data as object), ...Object.fromEntries(encoded) };
      delete object.stringData;
    }
    return object;
  };

  /** Keeps an object out of the caches during `work`, because one that is being created is not stored yet. */
  without<T>(object: KubeObject, work: () => T): T {
    const stored = this.#objects.get(groupKind(typeOf(object)))?.get(addressOf(object.metadata));
    return stored ? this.#hidden.run(stored, work) : work();
  }

  openCache = (kind: KindRecord): KindCache<KubeObject> => {
    const objects = this.#objects.get(groupKind(kind));
    const hidden = this.#hidden.getStore();
    return {
      get: (name, namespace) => {
        const found = objects?.get(addressOf({ name, namespace }));
        return found === hidden ? undefined : found;
      },
      list: namespace =>
        [...(objects?.values() ?? [])].filter(
          object => object !== hidden && (!namespace || object.metadata?.namespace === namespace),
        ),
    };
  };

  labelsOf = (name: string): Record<string, string> =>
    this.#objects.get("Namespace")?.get(addressOf({ name }))?.metadata?.labels ?? { [NAME_LABEL]: name };
}

function addressOf({ namespace = "", name = "" }: KubeObject["metadata"] = {}): string {
  return `${namespace}/${name}`;
}
