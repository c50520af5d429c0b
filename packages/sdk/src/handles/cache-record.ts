import type { GenericClass, GroupVersionKind } from "kubernetes-fluent-client";
import { resolveKind } from "../bindings/kinds.js";
import type { ClusterObject } from "../objects/kube-object.js";
import { isClusterScoped } from "../objects/scope.js";
import { kindKey, kindRecord } from "../registry/kind-record.js";
import type { CacheRecord } from "../registry/records.js";
import type { CacheOptions } from "./cache.js";

// Other text would break a selector, and with it the watch.
export const LABEL_KEY = /^([a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?\/)?[a-z0-9]([\w.-]{0,61}[a-z0-9])?$/i;
export const LABEL_VALUE = /^([a-z0-9]([\w.-]{0,61}[a-z0-9])?)?$/i;
export const PLAIN_NAME = /^[\w.:-]+$/;
const NAMESPACE_NAME = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/;
const HOSTS = ["admission", "watcher", "both"];

/** A value that is missing by mistake would widen the cache and its right, so each is checked. */
export function cacheRecord(model: GenericClass, options?: CacheOptions<never>): CacheRecord {
  const { namespace, name, labels, metadataOnly, indexes, host, ...given } = options ?? {};
  const namesKind = ["group", "version", "kind", "plural"].some(key => key in given);
  const kind = kindRecord(resolveKind(model, namesKind ? (given as GroupVersionKind) : undefined));
  const refuse = (problem: string): never => {
    throw new TypeError(`Cache(${kind.kind}) ${problem}`);
  };
  const check = (what: string, value: unknown, pattern: RegExp): void => {
    if (typeof value !== "string" || !pattern.test(value))
      refuse(
        `has the ${what} ${JSON.stringify(value)}, which Kubernetes does not allow. Correct it, or leave it out.`,
      );
  };
  const [unknown] = namesKind ? [] : Object.keys(given);
  if (unknown)
    refuse(`has no option "${unknown}". It takes namespace, name, labels, metadataOnly, indexes and host.`);
  if (options && "namespace" in options) check("namespace", namespace, NAMESPACE_NAME);
  if (options && "name" in options) check("name", name, PLAIN_NAME);
  for (const [key, value] of Object.entries(labels ?? {})) {
    check("label", key, LABEL_KEY);
    check("label value", value, LABEL_VALUE);
  }
  if (namespace && isClusterScoped(kind))
    refuse(`has a namespace, and a ${kind.kind} is in none. Leave it out.`);
  if (host !== undefined && !HOSTS.includes(host))
    refuse(`has the host "${host}". Use one of ${HOSTS.join(", ")}.`);
  for (const [key, index] of Object.entries(indexes ?? {}))
    if (typeof index !== "function") refuse(`has an index "${key}" that is no function.`);
  return {
    ...kind,
    ...(namespace && { namespace }),
    ...(name && { name }),
    ...(labels && Object.keys(labels).length > 0 && { labels: { ...labels } }),
    ...(metadataOnly && { metadataOnly: true }),
    ...(host && { host }),
  };
}

/** The same for two records that describe one cache. */
export function cacheKey(cache: CacheRecord): string {
  return JSON.stringify([kindKey(cache), cacheScope(cache), cache.metadataOnly, cache.host]);
}

/** What the API server is asked for. */
export function cacheScope({ namespace, name, labels = {} }: CacheRecord): {
  namespace: string | undefined;
  labelSelector: string;
  fieldSelector: string | undefined;
} {
  const requirements = Object.entries(labels).map(([key, value]) => (value ? `${key}=${value}` : key));
  return {
    namespace,
    labelSelector: requirements.sort().join(","),
    fieldSelector: name && `metadata.name=${name}`,
  };
}

/** Whether the API server would send an object of the cache's kind. */
export function isCached(
  { namespace, name, labels = {} }: CacheRecord,
  { metadata = {} }: ClusterObject,
): boolean {
  const own = metadata.labels ?? {};
  return (
    (!namespace || metadata.namespace === namespace) &&
    (!name || metadata.name === name) &&
    Object.entries(labels).every(([key, value]) => Object.hasOwn(own, key) && (!value || own[key] === value))
  );
}
