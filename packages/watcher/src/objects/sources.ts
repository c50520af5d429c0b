import {
  cacheInformer,
  type Informer,
  type Informers,
  type ListScope,
  type Projection,
  type ShownMetadata,
} from "@pepr/runtime";
import {
  cacheScope,
  groupKind,
  isNamespaceKind,
  isAdmissionAction,
  kindKey,
  LABEL_KEY,
  LABEL_VALUE,
  NAMESPACE_KIND,
  PLAIN_NAME,
  reachOf,
  type CacheRecord,
  type KindRecord,
  type LiveBinding,
  type LiveCapabilities,
} from "@pepr/sdk/host";
import { View } from "./view.js";

/** The part of a kind that one of its users must see. */
interface Need {
  kind: KindRecord;
  namespace?: string;
  name?: string;
  labels?: Record<string, string>;
}

/**
 * One informer for each kind that a module watches, as narrow as all of the kind's users allow. Those of large kinds
 * give packed objects, so code that reads more than a `PackedObject` shows must call `unpacked`.
 */
export class WatchSources {
  readonly #informers = new Map<string, Informer>();
  readonly #scopes = new Map<string, ListScope>();
  readonly #ignoredNamespaces: string[];
  readonly #shared: Informers;
  readonly #caches: CacheRecord[];
  readonly #followed = new Set<Informer>();

  /** `caches` are those that this host loads. */
  constructor(
    informers: Informers,
    module: LiveCapabilities,
    caches: CacheRecord[],
    ignoredNamespaces: string[],
  ) {
    this.#shared = informers;
    this.#caches = caches;
    this.#ignoredNamespaces = ignoredNamespaces;
    const bindings = module.bindings.filter(({ record }) => !isAdmissionAction(record.action));
    const needs = bindings.flatMap(needsOf);
    // Where a `Cache` holds the whole kind anyway, one watch serves both.
    const whole = caches
      .filter(cache => !cache.metadataOnly && covers(cacheScope(cache)))
      .map(kind => ({ kind }));
    for (const { kind } of needs) {
      if (this.#informers.has(kindKey(kind))) continue;
      const sameKind = [...needs, ...whole].filter(need => kindKey(need.kind) === kindKey(kind));
      const scope = commonScope(sameKind);
      this.#scopes.set(kindKey(kind), scope);
      // A `Cache` needs its objects whole, and views read any label of a namespace.
      const staysParsed = isNamespaceKind(kind) || caches.some(cache => holdsSame(cache, kind, scope));
      this.#informers.set(
        kindKey(kind),
        staysParsed
          ? informers.get(kind, scope)
          : informers.packing(kind, scope, shownMetadata(bindings, kind)),
      );
    }
  }

  get all(): Informer[] {
    return [
      ...new Map([...this.#followed, ...this.#informers.values()].map(one => [one.name, one])).values(),
    ];
  }

  /**
   * What tells of each change to a kind. A watch that keeps only `projection` is added unless another sees them all.
   * The kind's caches are always among them, or a callback could read one before it had the change.
   */
  following(kind: KindRecord, projection: Projection, namespace?: string): Informer[] {
    const caches = this.#caches.filter(
      cache =>
        groupKind(cache) === groupKind(kind) &&
        (projection.metadataOnly || (!cache.metadataOnly && cache.version === kind.version)),
    );
    const informers = new Set(caches.map(cache => cacheInformer(this.#shared, cache)));
    const scope = this.#scopes.get(kindKey(kind));
    if (scope && covers(scope, namespace)) informers.add(this.of(kind));
    else if (!caches.some(cache => covers(cacheScope(cache), namespace)))
      informers.add(this.#shared.get(kind, { namespace }, projection));
    for (const informer of informers) this.#followed.add(informer);
    return [...informers];
  }

  of(kind: KindRecord): Informer {
    return this.#informers.get(kindKey(kind))!;
  }

  /** Whether the kind's informer sees only some of its objects. */
  isPartial(kind: KindRecord): boolean {
    return Object.values(this.#scopes.get(kindKey(kind))!).some(Boolean);
  }

  viewFor(live: LiveBinding): View {
    const namespaces = View.needsNamespaces(live) ? this.of(NAMESPACE_KIND) : undefined;
    return new View(live, this.#ignoredNamespaces, this.of(live.record.kind), namespaces);
  }
}

/** The namespace that all of a binding's objects are in, if there is one. */
export function soleNamespaceOf({ record, capability }: LiveBinding): string | undefined {
  const { namespaces } = reachOf(record, capability.namespaces);
  return new Set(namespaces).size === 1 && !isNamespaceKind(record.kind) ? namespaces[0] : undefined;
}

/** Whether a watch sees every object of a namespace, or of the cluster. */
function covers(scope: ListScope, namespace?: string): boolean {
  return !scope.labelSelector && !scope.fieldSelector && (!scope.namespace || scope.namespace === namespace);
}

function holdsSame(cache: CacheRecord, kind: KindRecord, scope: ListScope): boolean {
  const cached = cacheScope(cache);
  const parts = ["namespace", "labelSelector", "fieldSelector"] as const;
  const isSameScope = parts.every(part => (cached[part] ?? "") === (scope[part] ?? ""));
  return !cache.metadataOnly && kindKey(cache) === kindKey(kind) && isSameScope;
}

function shownMetadata(bindings: LiveBinding[], kind: KindRecord): ShownMetadata {
  // One version's watch serves the finalizers of every version.
  const records = bindings.map(({ record }) => record).filter(one => groupKind(one.kind) === groupKind(kind));
  return {
    labels: records.flatMap(({ filters }) => Object.keys(filters.labels)),
    annotations: records.flatMap(({ filters }) => Object.keys(filters.annotations)),
    ownerReferences: bindings.some(({ record }) => record.owns?.some(one => kindKey(one) === kindKey(kind))),
  };
}

function needsOf(live: LiveBinding): Need[] {
  const { kind, filters, action } = live.record;
  const namespace = soleNamespaceOf(live);
  return [
    // An object that has lost its label still holds the finalizer.
    { kind, namespace, name: filters.name, labels: action === "finalize" ? {} : filters.labels },
    ...(View.needsNamespaces(live) ? [{ kind: NAMESPACE_KIND }] : []),
  ];
}

function commonScope(needs: Need[]): ListScope {
  const shared = (pick: (need: Need) => string | undefined): string | undefined =>
    new Set(needs.map(pick)).size === 1 ? pick(needs[0]!) : undefined;
  const name = shared(need => need.name);
  const requirements = Object.keys(needs[0]!.labels ?? {})
    .filter(key => LABEL_KEY.test(key) && needs.every(({ labels = {} }) => Object.hasOwn(labels, key)))
    .map(key => {
      const value = shared(need => need.labels![key]);
      return value && LABEL_VALUE.test(value) ? `${key}=${value}` : key;
    });
  return {
    namespace: shared(need => need.namespace),
    labelSelector: requirements.join(","),
    fieldSelector: name && PLAIN_NAME.test(name) ? `metadata.name=${name}` : undefined,
  };
}
