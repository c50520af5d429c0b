import type { GroupVersionKind } from "kubernetes-fluent-client";
import type { ClusterObject } from "../objects/kube-object.js";

/**
 * The cluster's objects of one kind, kept current by a watch. Reading makes no API call.
 * @example const namespaces: KindCache<a.Namespace> = capability.Cache(a.Namespace);
 */
export interface KindCache<T> {
  /**
   * A copy of one object. Leave out the namespace for a cluster-scoped kind.
   * @example const quota = quotas.get("default", request.Request.namespace);
   */
  get(name: string, namespace?: string): Readonly<T> | undefined;
  /**
   * All objects, or those of one namespace. They are frozen, so copy one before you edit it.
   * @example const hosts = ingresses.list().flatMap(ingress => ingress.spec?.rules ?? []);
   */
  list(namespace?: string): Readonly<T>[];
}

/**
 * A cache that was given `indexes`.
 * @example const ingresses: IndexedCache<a.Ingress, "host"> = Cache(a.Ingress, { indexes: { host: hostsOf } });
 */
export interface IndexedCache<T, Index extends string> extends KindCache<T> {
  /**
   * The objects for which an index gives this value, with no scan of the others. They are frozen.
   * @example const isTaken = ingresses.byIndex("host", "shop.example.com").length > 0;
   */
  byIndex(index: Index, value: string): Readonly<T>[];
}

/**
 * What a cache holds, and where. `group`, `version`, `kind` and `plural` override the class's kind.
 * @example const pullSecret = Cache(a.Secret, { namespace: "platform", name: "registry" });
 */
export interface CacheOptions<T = unknown, Index extends string = string> extends Partial<GroupVersionKind> {
  /** Only this namespace, which `get` then takes by default. */
  namespace?: string;
  /** Only the objects of this name. */
  name?: string;
  /** Only the objects with all of these labels. An empty value asks only that the label exists. */
  labels?: Record<string, string>;
  /** Keep each object's `metadata`, and nothing else. */
  metadataOnly?: boolean;
  /** For `byIndex`: each gives the values under which an object is found. */
  indexes?: Record<Index, (object: Readonly<T>) => IndexValues>;
  /** Which pods load it. Default: those that run any of the module's callbacks. */
  host?: "admission" | "watcher" | "both";
}

type IndexValues = string | undefined | readonly (string | undefined)[];

export type CacheIndex = (object: never) => IndexValues;

/** What a host keeps for one cache. */
export interface CacheSource extends KindCache<ClusterObject> {
  /** With none, a look-up goes through all objects. */
  lookUp?(index: CacheIndex, value: string): ClusterObject[];
}
