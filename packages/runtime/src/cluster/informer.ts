import { failureFields } from "../host/failure.js";
import { isApiError } from "./api-error.js";
import { backoffMs, pause } from "./backoff.js";
import type { ClusterClient } from "./client.js";
import { describeKind } from "./discovery.js";
import { ObjectCache, objectKey, type ObjectChange } from "./object-cache.js";
import type { ClusterObject, KindReference, ListScope, ObjectAddress, Resource } from "./resource.js";

const FIRST_RETRY_MS = 200;
/** A watch that ends sooner than this with no event is a fault, and must not be reopened in a tight loop. */
const SHORTEST_HEALTHY_WATCH_MS = 500;

/** The part of a pino logger that cluster code uses. */
export type ClusterLog = Record<
  "debug" | "info" | "warn" | "error",
  (fields: object, message: string) => void
>;

export interface InformerOptions {
  log: ClusterLog;
  /** A connection that is silent for this long counts as dead. Default 90 s. */
  silenceLimitMs?: number;
  /** The longest wait between failed attempts, unless `Retry-After` asks for more. Default 5 s. */
  maxRetryDelayMs?: number;
  /** Lists again this often, even with a healthy watch. Default never. */
  relistIntervalMs?: number;
  /** Called after each complete list. `missed` counts the changes that a list after the first one found. */
  onList?: (watch: string, missed: number) => void;
  /** Called when a watch is opened again. */
  onReconnect?: (watch: string) => void;
  /** Called after each failed attempt, with the number of failures in a row. */
  onFailure?: (watch: string, failures: number) => void;
}

/** Keeps a cache equal to the cluster by one list and one watch, and tells its subscribers of each change. */
export class Informer<T extends ClusterObject = ClusterObject> {
  /** The kind and scope, for logs and metrics. */
  readonly name: string;
  /** Resolves when the first complete list has been delivered. It never rejects; see `lastError`. */
  readonly synced: Promise<void>;
  readonly #client: ClusterClient;
  readonly #kind: KindReference;
  readonly #options: InformerOptions;
  readonly #cache = new ObjectCache<T>(change => this.#publish(change));
  readonly #listeners = new Set<(change: ObjectChange<T>) => void>();
  readonly #stopping = new AbortController();
  #scope: ListScope;
  #resource: Resource | undefined;
  /** Where the next watch starts. Undefined when a list must come first. */
  #resourceVersion: string | undefined;
  #markSynced!: () => void;
  #hasSynced = false;
  #hasWatched = false;
  #lastError: Error | undefined;
  #failures = 0;
  #changes = 0;
  #listedAt = 0;

  /** Starts at once, and keeps trying until `stop()`. */
  constructor(client: ClusterClient, kind: KindReference, scope: ListScope, options: InformerOptions) {
    const { group = "", version, plural } = kind;
    const narrowing = [scope.namespace, scope.labelSelector, scope.fieldSelector].filter(Boolean).join(",");
    this.name = describeKind(kind) + (narrowing && `[${narrowing}]`);
    this.#client = client;
    this.#kind = kind;
    this.#scope = scope;
    this.#options = options;
    this.#resource = version && plural ? { group, version, kind: kind.kind, plural } : undefined;
    this.synced = new Promise(resolve => (this.#markSynced = resolve));
    void this.#run();
  }

  get hasSynced(): boolean {
    return this.#hasSynced;
  }

  /** Why the last attempt failed. Undefined while the watch is open. */
  get lastError(): Error | undefined {
    return this.#lastError;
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

  /** Replays the cache as `ADDED`, then reports each change in order. Returns a function that unsubscribes. */
  subscribe(listener: (change: ObjectChange<T>) => void): () => void {
    for (const object of this.#cache.objects.values()) this.#tell(listener, { type: "ADDED", object });
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  stop(): void {
    this.#listeners.clear();
    this.#stopping.abort();
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      try {
        const resource = (this.#resource ??= await this.#discover());
        this.#resourceVersion ??= await this.#list(resource);
        await this.#watch(resource, this.#resourceVersion);
      } catch (error) {
        if (!signal.aborted) await pause(this.#recover(error as Error), signal);
      }
    }
  }

  async #discover(): Promise<Resource> {
    const resource = await this.#client.discover(this.#kind, { signal: this.#stopping.signal });
    if (!resource.namespaced) this.#scope = { ...this.#scope, namespace: undefined };
    return resource;
  }

  /** Pages are delivered as they come, but only a complete list can show that an object is gone. */
  async #list(resource: Resource): Promise<string> {
    const options = { ...this.#scope, signal: this.#stopping.signal, timeoutMs: this.#silenceLimitMs };
    const changesBefore = this.#changes;
    const listed = new Set<string>();
    let resourceVersion = "";
    for await (const page of this.#client.listPages<T>(resource, options)) {
      for (const object of page.items) listed.add(this.#cache.put(object));
      resourceVersion = page.resourceVersion;
    }
    this.#cache.keepOnly(listed);
    this.#options.onList?.(this.name, this.#hasSynced ? this.#changes - changesBefore : 0);
    this.#listedAt = performance.now();
    this.#hasSynced = true;
    this.#markSynced();
    return resourceVersion;
  }

  async #watch(resource: Resource, resourceVersion: string): Promise<void> {
    const relistAt = this.#listedAt + (this.#options.relistIntervalMs ?? Infinity);
    // The server ends a healthy watch before the silence limit, so that reaching the limit proves a fault.
    const lifetimeMs = Math.min(
      this.#silenceLimitMs * (0.5 + Math.random() / 4),
      relistAt - performance.now(),
    );
    const batches = await this.#client.watch<T>(resource, {
      ...this.#scope,
      resourceVersion,
      timeoutSeconds: Math.max(1, Math.round(lifetimeMs / 1000)),
      timeoutMs: this.#silenceLimitMs,
      signal: this.#stopping.signal,
      retries: 0,
    });
    if (this.#hasWatched) this.#options.onReconnect?.(this.name);
    this.#hasWatched = true;
    if (this.#lastError) this.#options.log.info({ watch: this.name }, "Watch restored");
    this.#lastError = undefined;

    const openedAt = performance.now();
    const hasLasted = (): boolean => performance.now() - openedAt >= SHORTEST_HEALTHY_WATCH_MS;
    try {
      for await (const events of batches) {
        for (const { type, object } of events) {
          if (type === "DELETED") this.#cache.remove(object);
          else if (type !== "BOOKMARK") this.#cache.put(object);
          this.#resourceVersion = object.metadata?.resourceVersion;
        }
      }
    } finally {
      if (hasLasted()) this.#failures = 0;
    }
    if (!hasLasted() && this.#resourceVersion === resourceVersion) {
      throw new Error("The server closed the watch at once.");
    }
    if (performance.now() >= relistAt) this.#resourceVersion = undefined;
  }

  /** Decides where the next attempt starts, and returns how long to wait for it. */
  #recover(error: Error): number {
    const { log, maxRetryDelayMs = 5000, onFailure } = this.#options;
    const apiError = isApiError(error) ? error : undefined;
    const isAheadOfServer = apiError?.status?.details?.causes?.some(
      ({ reason }) => reason === "ResourceVersionTooLarge",
    );
    if (apiError?.code === 404) this.#resource = undefined;
    if (apiError?.code === 404 || apiError?.code === 410 || isAheadOfServer)
      this.#resourceVersion = undefined;

    this.#failures++;
    if (apiError?.code === 410) {
      log.debug({ watch: this.name }, "Watch history expired; listing again");
    } else {
      const level = error.message === this.#lastError?.message ? "debug" : "warn";
      log[level](
        { watch: this.name, reason: error.message, fix: failureFields(error).fix },
        "Cannot watch; retrying",
      );
      this.#lastError = error;
      onFailure?.(this.name, this.#failures);
    }
    return (apiError?.retryAfterMs ?? 0) + backoffMs(this.#failures, FIRST_RETRY_MS, maxRetryDelayMs);
  }

  get #silenceLimitMs(): number {
    // The shortest watch that the server offers lasts one second.
    return Math.max(this.#options.silenceLimitMs ?? 90_000, 2000);
  }

  #publish(change: ObjectChange<T>): void {
    this.#changes++;
    // A copy, because one who subscribes during this change has already seen it in the replay.
    for (const listener of [...this.#listeners]) {
      this.#tell(listener, change);
    }
  }

  #tell(listener: (change: ObjectChange<T>) => void, change: ObjectChange<T>): void {
    try {
      listener(change);
    } catch (err) {
      this.#options.log.error({ watch: this.name, err }, "Watch subscriber failed");
    }
  }
}
