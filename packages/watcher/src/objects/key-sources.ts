// `Owns`, `DependsOn` and `TriggeredBy` each turn a change of another object into the objects to reconcile.
import { IDENTITY, type ClusterObject, type Informer, type Projection } from "@pepr/runtime";
import { bindingLabel, type KindRecord, type Link, type LiveBinding } from "@pepr/sdk/host";
import { targetsOf, type Target } from "./references.js";
import { soleNamespaceOf, type WatchSources } from "./sources.js";
import { follow } from "./follow.js";
import { addressOf } from "./identity.js";
import type { View } from "./view.js";

interface KeySource {
  informers: Informer[];
  affectedBy(changed: ClusterObject): (ClusterObject | undefined)[];
  /** A callback may have read an object that went before any list had it, and no event tells of that. */
  affectedByList?(): (ClusterObject | undefined)[];
}

/** All that is kept of an object for `TriggeredBy`. */
type Trigger = ClusterObject & { [TARGETS]?: Target[] };
const TARGETS = Symbol("targets");

/** The other objects whose changes reconcile those of one binding. */
export class KeySources {
  readonly #view: View;
  readonly #label: string;
  readonly #sources: KeySource[];
  readonly #dependencies: Dependencies[] = [];

  constructor(live: LiveBinding, view: View, watches: WatchSources) {
    const { record, binding } = live;
    this.#view = view;
    this.#label = bindingLabel(record);
    this.#sources = [
      // An owner in a namespace owns only objects in that namespace.
      ...(record.owns ?? []).map(kind =>
        this.#owned(watches.following(kind, IDENTITY, soleNamespaceOf(live))),
      ),
      ...(record.dependsOn ?? []).map((kind, at) =>
        this.#dependedOn(watches.following(kind, IDENTITY), binding.dependsOn![at]!),
      ),
      ...(record.triggeredBy ?? []).map((kind, at) =>
        this.#triggering(watches, kind, binding.triggeredBy![at]!, `${record.id}#${at}`),
      ),
    ];
  }

  /** Calls `refresh` with each object that a change affects, until `signal` aborts. */
  start(signal: AbortSignal, refresh: (object: ClusterObject) => void): void {
    for (const source of this.#sources) {
      for (const informer of source.informers) {
        follow(informer, signal, ({ object, previous }) => {
          const affected = [object, previous].flatMap(state => (state ? source.affectedBy(state) : []));
          for (const one of new Set(affected)) if (one) refresh(one);
        });
        if (!source.affectedByList || signal.aborted) continue;
        const afterList = (): void => {
          if (!signal.aborted) for (const one of source.affectedByList!()) if (one) refresh(one);
        };
        if (!informer.hasSynced) void informer.synced.then(afterList);
        signal.addEventListener("abort", informer.onRelist(afterList));
      }
    }
    if (this.#dependencies.length === 0) return;
    follow(this.#view.informer, signal, ({ type, object }) => {
      if (type === "DELETED") for (const one of this.#dependencies) one.set(object, []);
    });
    signal.addEventListener("abort", () => this.#dependencies.forEach(one => one.clear()));
  }

  /** Call it with each state of an object that matches, before that is reconciled. */
  track(object: ClusterObject): void {
    for (const one of this.#dependencies) one.set(object, targetsOf(one.link, object, this.#label));
  }

  #owned(informers: Informer[]): KeySource {
    return {
      informers,
      affectedBy: ({ metadata }) =>
        (metadata?.ownerReferences ?? []).map(({ name, uid }) =>
          [this.#view.find({ name, namespace: metadata?.namespace }), this.#view.find({ name })].find(
            candidate => candidate?.metadata?.uid === uid,
          ),
        ),
    };
  }

  #dependedOn(informers: Informer[], link: Link): KeySource {
    const dependencies = new Dependencies(link);
    this.#dependencies.push(dependencies);
    const exists = (target: Target): boolean =>
      informers.some(informer => informer.get(target) ?? informer.get({ name: target.name }));
    return {
      informers,
      affectedBy: changed => dependencies.on(changed).map(one => this.#view.find(one)),
      affectedByList: () => dependencies.lacking(exists).map(one => this.#view.find(one)),
    };
  }

  #triggering(watches: WatchSources, kind: KindRecord, link: Link, name: string): KeySource {
    const projection: Projection = {
      name,
      metadataOnly: false,
      keep: (object, resource): Trigger => ({
        ...IDENTITY.keep(object, resource),
        [TARGETS]: targetsOf(link, object, this.#label),
      }),
    };
    return {
      informers: watches.following(kind, projection),
      affectedBy: (changed: Trigger) =>
        (changed[TARGETS] ?? targetsOf(link, changed, this.#label)).flatMap(target => this.#find(target)),
    };
  }

  #find({ name, namespace }: Target): (ClusterObject | undefined)[] {
    const view = this.#view;
    const exact = view.find({ name, namespace }) ?? view.find({ name });
    if (exact || namespace) return [exact];
    return view.informer.list().filter(object => object.metadata?.name === name && view.matches(object));
  }
}

/** Which objects refer to which, for one `DependsOn`. */
class Dependencies {
  readonly link: Link;
  readonly #dependents = new Map<string, Map<string, Target>>();
  readonly #references = new Map<string, { dependent: Target; targets: Target[] }>();

  constructor(link: Link) {
    this.link = link;
  }

  set(dependent: ClusterObject, targets: Target[]): void {
    const { name, namespace } = addressOf(dependent);
    const own = `${namespace}/${name}`;
    for (const key of keysOf(this.#references.get(own)?.targets ?? [])) {
      this.#dependents.get(key)?.delete(own);
      if (this.#dependents.get(key)?.size === 0) this.#dependents.delete(key);
    }
    if (targets.length > 0) this.#references.set(own, { dependent: { name, namespace }, targets });
    else this.#references.delete(own);
    for (const key of keysOf(targets)) {
      if (!this.#dependents.has(key)) this.#dependents.set(key, new Map());
      this.#dependents.get(key)!.set(own, { name, namespace });
    }
  }

  on(changed: ClusterObject): Target[] {
    const { name, namespace = "" } = addressOf(changed);
    return [`${namespace}/${name}`, `*/${name}`].flatMap(key => [
      ...(this.#dependents.get(key)?.values() ?? []),
    ]);
  }

  /** Those that refer to something which does not exist. */
  lacking(exists: (target: Target) => boolean): Target[] {
    return [...this.#references.values()]
      .filter(({ targets }) => !targets.every(exists))
      .map(one => one.dependent);
  }

  clear(): void {
    this.#dependents.clear();
    this.#references.clear();
  }
}

/** The second of each is for a kind that turns out to have no namespaces. */
function keysOf(targets: Target[]): string[] {
  return targets.flatMap(({ name, namespace = "*" }) => [`${namespace}/${name}`, `/${name}`]);
}
