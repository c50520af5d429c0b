import type { ClusterClient } from "./client.js";
import { describeKind } from "./discovery.js";
import { ListPass } from "./list-pass.js";
import { ObjectCache, objectKey, type ObjectChange } from "./object-cache.js";
import type { ShownMetadata } from "./packed-object.js";
import { Packer } from "./packer.js";
import type { Projection } from "./projection.js";
import type { ClusterObject, KindReference, ListScope, ObjectAddress, Resource } from "./resource.js";
import { WatchHealth } from "./watch-health.js";
import { runWatch, watchSource, type WatchOptions } from "./watch-loop.js";
import { initialState, type WatchReport, type WatchState } from "./watch-machine.js";
import { weigh, type Weight } from "./weight.js";

export interface InformerOptions extends WatchOptions {
  /** Called after each complete list. `missed` counts the changes that a list after the first one found. */
  onList?: (watch: string, missed: number) => void;
  /** Lets the informer hold and give a `PackedObject` in place of each object, once they are many. */
  packing?: ShownMetadata;
}

/** One who keeps little of each object must not need the memory for 500 whole ones while it lists. */
const PROJECTED_PAGE_SIZE = 50;

/** Keeps a cache equal to the cluster by one list and one watch, and tells its subscribers of each change. */
export class Informer<T extends ClusterObject = ClusterObject> {
  /** The kind and scope, for logs and metrics. */
  readonly name: string;
  /** Resolves when the first complete list has been delivered. It never rejects; see `lastError`. */
  readonly synced: Promise<void>;
  readonly #options: InformerOptions;
  readonly #projection: Projection | undefined;
  readonly #health: WatchHealth;
  readonly #cache: ObjectCache<T>;
  readonly #listeners = new Set<(change: ObjectChange<T>) => void>();
  readonly #relistListeners = new Set<(hasGoneBack: boolean) => void>();
  readonly #stopping = new AbortController();
  #resource: Resource | undefined;
  #list: ListPass<T> | undefined;
  #markSynced!: () => void;
  #hasSynced = false;

  /** Starts at once, and keeps trying until `stop()`. */
  constructor(
    client: ClusterClient,
    kind: KindReference,
    scope: ListScope,
    options: InformerOptions,
    projection?: Projection,
  ) {
    // `Owns` has always shown in the metrics under the bare name of its kind.
    const purpose = projection && !projection.metadataOnly ? projection.name : undefined;
    const narrowing = [scope.namespace, scope.labelSelector, scope.fieldSelector, purpose]
      .filter(Boolean)
      .join(",");
    this.name = describeKind(kind) + (narrowing && `[${narrowing}]`);
    this.#options = options;
    this.#projection = projection;
    const packer = options.packing && new Packer(options.packing);
    this.#cache = new ObjectCache<T>(change => this.#publish(change), packer);
    this.#health = new WatchHealth(this.name, options);
    this.synced = new Promise(resolve => (this.#markSynced = resolve));
    const transfer = projection && { metadataOnly: projection.metadataOnly, pageSize: PROJECTED_PAGE_SIZE };
    const source = watchSource(
      { client, kind, scope: { ...scope, ...transfer }, signal: this.#stopping.signal },
      options,
    );
    const state = initialState<T>(source);
    if (state.phase !== "discovering") this.#resource = state.target.resource;
    void runWatch(source, state, this.#health, options, (report, from) => this.#apply(report, from));
  }

  get hasSynced(): boolean {
    return this.#hasSynced;
  }

  /** Why the last attempt failed. Undefined while the watch works. */
  get lastError(): Error | undefined {
    return this.#health.lastError;
  }

  /** The kind as it is served. Known by the time that the first object is delivered. */
  get resource(): Resource | undefined {
    return this.#resource;
  }

  /** The cached object, which must not be edited. */
  get(address: ObjectAddress): T | undefined {
    return this.#cache.objects.get(objectKey({ metadata: address }));
  }

  /** The cached objects, which must not be edited. */
  list(): T[] {
    return [...this.#cache.objects.values()];
  }

  weigh(): Weight {
    return weigh(this.#cache.objects);
  }

  /** Replays the cache as `ADDED`, then reports each change in order. Returns a function that unsubscribes. */
  subscribe(listener: (change: ObjectChange<T>) => void): () => void {
    for (const object of this.#cache.objects.values()) this.#tell(listener, { type: "ADDED", object });
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /**
   * Calls `listener` after each list but the first. What it has learnt of the kind in other ways, such as
   * from the answer to a write, may by then have been undone by a restore of etcd. `hasGoneBack` says that the
   * list shows such a restore; not every one does.
   */
  onRelist(listener: (hasGoneBack: boolean) => void): () => void {
    this.#relistListeners.add(listener);
    return () => void this.#relistListeners.delete(listener);
  }

  stop(): void {
    this.#listeners.clear();
    this.#relistListeners.clear();
    this.#stopping.abort();
  }

  #apply(report: WatchReport<T>, state: WatchState<T>): void {
    if (report.type === "discovered") {
      this.#resource = report.resource;
    } else if (report.type === "page") {
      // Pages are delivered as they come, but only a complete list can show that an object is gone.
      if (report.isFirst) this.#list = new ListPass(this.#cache, state.progress.version, report.version);
      this.#list!.add(report.objects.map(this.#kept));
    } else if (report.type === "listed") {
      this.#finishList(this.#list!);
    } else if (report.type === "events") {
      for (const { type, object } of report.events) {
        if (type === "DELETED") this.#cache.remove(this.#kept(object));
        else if (type !== "BOOKMARK") this.#cache.put(this.#kept(object));
      }
    }
  }

  #kept = (object: T): T => (this.#projection?.keep(object, this.#resource!) as T | undefined) ?? object;

  #finishList(list: ListPass<T>): void {
    const { log, onList } = this.#options;
    const { changes, hasGoneBack } = list.finish();
    this.#list = undefined;
    if (hasGoneBack) {
      const message = "The cluster has gone back in time, as after a restore of etcd; following it";
      log.warn({ watch: this.name, changes }, message);
    }
    onList?.(this.name, this.#hasSynced ? changes : 0);
    if (this.#hasSynced) for (const listener of this.#relistListeners) this.#tell(listener, hasGoneBack);
    this.#hasSynced = true;
    this.#markSynced();
  }

  #publish(change: ObjectChange<T>): void {
    // A copy, because one who subscribes during this change has already seen it in the replay.
    for (const listener of [...this.#listeners]) {
      this.#tell(listener, change);
    }
  }

  #tell<News>(listener: (news: News) => void, news: News): void {
    try {
      listener(news);
    } catch (err) {
      this.#options.log.error({ watch: this.name, err }, "Watch subscriber failed");
    }
  }
}
