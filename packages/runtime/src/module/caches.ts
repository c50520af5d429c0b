import { Log } from "@pepr/sdk";
import {
  asksForNamespaceLabels,
  bindHost,
  cacheKey,
  cacheScope,
  isAdmissionAction,
  NAMESPACE_KIND,
  needsWatcher,
} from "@pepr/sdk/host";
import type { CacheIndex, CacheRecord, CacheSource, LiveCapabilities } from "@pepr/sdk/host";
import { METADATA, type ClusterObject, type Informer, type Informers } from "../cluster/index.js";
import type { Host } from "../host/host.js";
import { maintainIndex } from "./cache-index.js";
import type { OpenedModule } from "./open.js";

/** The labels of the cluster's namespaces, for `WithNamespaceLabel`. */
export interface NamespaceLabels {
  /** Undefined for a namespace that has not been seen. */
  labelsOf: (name: string) => Record<string, string> | undefined;
  /** Resolves when the namespace has been seen, or the signal aborts. A request can outrun the watch. */
  seen?: (name: string, signal: AbortSignal) => Promise<void>;
}

/** Backs each `Cache` that this host can use with an informer. The host is not ready until those have loaded. */
export function attachCaches(host: Host, module: OpenedModule): void {
  const declared = new Set(module.capabilities.flatMap(({ caches }) => caches.map(cacheKey)));
  const sources = new Map<string, CacheSource>();
  for (const cache of cachesIn(host, module)) {
    if (sources.has(cacheKey(cache))) continue;
    const user = `Cache(${cache.kind})`;
    const informer = awaitedInformer(host, user, all => cacheInformer(all, cache));
    sources.set(cacheKey(cache), sourceOf(host, informer));
  }
  const openLate = (cache: CacheRecord): CacheSource => {
    const subject = `Cache(${cache.kind})`;
    if (!declared.has(cacheKey(cache)))
      throw new Error(`${subject} came too late for the build to see it. Call it outside any callback.`);
    if (cache.host)
      throw new Error(
        `${subject} has host: "${cache.host}", and was read in the ${host.role} pod. Set host: "both".`,
      );
    // Such code could always run before its cache had loaded.
    Log.warn(
      { cache: cache.kind, fix: 'Set host: "both".' },
      "A cache was read outside any callback; loading it now",
    );
    const source = sourceOf(host, cacheInformer(host.informers!, cache));
    sources.set(cacheKey(cache), source);
    return source;
  };
  const opened = new WeakMap<CacheRecord, CacheSource>();
  bindHost({
    openCache(cache) {
      if (!opened.has(cache)) opened.set(cache, sources.get(cacheKey(cache)) ?? openLate(cache));
      return opened.get(cache)!;
    },
  });
}

/** The caches that load at the start of this host. */
export function cachesIn({ role }: Pick<Host, "role">, module: OpenedModule): CacheRecord[] {
  const { capabilities, bindings, definition } = module;
  const own = role === "watcher" ? "watcher" : "admission";
  const { beforeHook, afterHook } = definition.options;
  // The mutation that `Finalize` adds runs none of the module's code.
  const hasRules = bindings.some(
    ({ record, binding }) => isAdmissionAction(record.action) && !binding.isFinalize,
  );
  const runsCallbacks =
    own === "watcher" || hasRules || Boolean(beforeHook ?? afterHook) || !needsWatcher(capabilities);
  return capabilities
    .flatMap(({ caches }) => caches)
    .filter(({ host }) => role === "dev" || (host ? host === own || host === "both" : runsCallbacks));
}

export function cacheInformer(informers: Informers, cache: CacheRecord): Informer {
  return informers.get(cache, cacheScope(cache), cache.metadataOnly ? METADATA : undefined);
}

/** Undefined unless this host serves an admission binding that asks for them. The watcher follows its own. */
export function followNamespaceLabels(
  host: Host,
  { bindings }: LiveCapabilities,
): NamespaceLabels | undefined {
  const isNeeded = bindings.some(
    ({ record }) => isAdmissionAction(record.action) && asksForNamespaceLabels(record),
  );
  return host.role !== "watcher" && isNeeded ? followNamespaces(host, "WithNamespaceLabel") : undefined;
}

/** `user` says in `/readyz` what waits for them. */
export function followNamespaces(host: Host, user: string): NamespaceLabels {
  const informer = awaitedInformer(host, user, all => all.get(NAMESPACE_KIND));
  const waiting = new Set<{ name: string; resolve: () => void }>();
  informer.subscribe(({ object }) => {
    for (const { name, resolve } of waiting) if (name === object.metadata?.name) resolve();
  });
  return {
    labelsOf: name => informer.get({ name })?.metadata?.labels,
    seen: async (name, signal) => {
      const waiter = { name, resolve: (): void => {} };
      waiting.add(waiter);
      await new Promise<void>(resolve =>
        signal.addEventListener("abort", (waiter.resolve = () => resolve())),
      );
      waiting.delete(waiter);
    },
  };
}

function awaitedInformer(
  { informers, readiness }: Host,
  user: string,
  pick: (all: Informers) => Informer,
): Informer {
  if (!informers) throw new Error(`${user} needs a cluster. Set KUBECONFIG, or run in a pod.`);
  const informer = pick(informers);
  const problem = (): string | undefined => informer.lastError?.message;
  if (!informer.hasSynced) readiness.waitFor(user, informer.synced, problem);
  readiness.report(user, () => (informer.hasSynced ? problem() : undefined));
  return informer;
}

/** A cache is never packed: `list` and `byIndex` hand out the objects themselves, often while a review waits. */
function sourceOf({ memory }: Host, informer: Informer): CacheSource {
  memory.follow(informer, "Cache");
  const inNamespace = indexByNamespace(informer);
  const indexes = new WeakMap<CacheIndex, (value: string) => ClusterObject[]>();
  return {
    get: (name, namespace) => informer.get({ name, namespace }),
    list: namespace => (namespace ? inNamespace(namespace) : informer.list()),
    lookUp(index, value) {
      if (!indexes.has(index)) indexes.set(index, maintainIndex(informer, index));
      return indexes.get(index)!(value);
    },
  };
}

function indexByNamespace(informer: Informer): (namespace: string) => ClusterObject[] {
  const namespaces = new Map<string, Map<string, ClusterObject>>();
  informer.subscribe(({ type, object }) => {
    const { name = "", namespace = "" } = object.metadata ?? {};
    const objects = namespaces.get(namespace) ?? new Map<string, ClusterObject>();
    if (type === "DELETED") objects.delete(name);
    else objects.set(name, object);
    if (objects.size > 0) namespaces.set(namespace, objects);
    else namespaces.delete(namespace);
  });
  return namespace => [...(namespaces.get(namespace)?.values() ?? [])];
}
