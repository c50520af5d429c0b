import {
  backoffMs,
  isApiError,
  pause,
  type ClusterClient,
  type ClusterLog,
  type Informer,
  type Informers,
} from "@pepr/runtime";
import type { Result } from "./batch.js";
import { legacyKeys, PEPR_STORE, type StoreObject } from "./format.js";
import { Mirror } from "./mirror.js";
import { Sender } from "./sender.js";
import { explainFailure, StoreError } from "./store-error.js";
import { WriteQueue } from "./write-queue.js";
import { WriteSpans } from "./write-spans.js";
import { keyOf, type KeyWrite, type Write } from "./write.js";

/** The longest that a write waits for company, and the least time between patches that nobody waits for. */
const DEBOUNCE_MS = 40;
/** A pause of this length ends a burst. */
const QUIET_MS = 10;
const REQUEST_TIMEOUT_MS = 10_000;
const FIRST_RETRY_MS = 50;
const MAX_RETRY_MS = 2000;
const LOAD_CHECK_MS = 250;

export interface ReplicaOptions {
  cluster: ClusterClient;
  informers: Informers;
  log: ClusterLog;
  namespace: string;
  /** The module's capabilities, whose keys of the older form are renamed on loading. */
  capabilities: string[];
  /** How long a caller waits for a write. Default 15 s. */
  waitLimitMs?: number;
  /** How long writes wait after a provisional restore. Default 8 s, in which every broken watch retries. */
  restoreGraceMs?: number;
}

/** This process's copy of one PeprStore. It loads the object, keeps it in existence, and sends writes to it. */
export class Replica {
  /** Resolves when the contents can be read. It never rejects; see `problem`. */
  readonly loaded: Promise<void>;
  /** Called when the cluster's contents may have changed, from the load on. */
  readonly listeners = new Set<() => void>();
  readonly queue: WriteQueue;
  isLoaded = false;
  /** Why loading or writing fails at present, and the fix. */
  problem: string | undefined;
  refusedWrites = 0;

  readonly #options: ReplicaOptions;
  readonly #informer: Informer<StoreObject>;
  readonly #mirror: Mirror;
  readonly #sender: Sender;
  readonly #spans: WriteSpans;
  readonly #stopping = new AbortController();
  readonly #subscriptions: (() => void)[];
  #markLoaded!: () => void;
  #renames: Write[] | undefined;
  /** When the queue is to be sent, at the latest. */
  #dueAt = Infinity;
  #writtenAt = -Infinity;
  #settledAt = -Infinity;
  #wake = (): void => {};
  #onDrained = (): void => {};

  constructor(
    readonly name: string,
    options: ReplicaOptions,
  ) {
    const { cluster, informers, namespace } = options;
    const { signal } = this.#stopping;
    const call = { signal, timeoutMs: REQUEST_TIMEOUT_MS, retries: 0 };
    this.#options = options;
    this.#spans = new WriteSpans(name);
    this.loaded = new Promise(resolve => (this.#markLoaded = resolve));
    this.#mirror = new Mirror(cluster, { name, namespace }, call, () => this.#onMirrorChange());
    this.queue = new WriteQueue(this.#mirror);
    this.#sender = new Sender(this.#mirror, this.queue, {
      namespace,
      signal,
      clock: cluster.clock,
      onSettled: results => this.#settle(results),
      onUntraceable: write => this.#stopWaiting(write, "its answer was lost, and so was its receipt."),
    });
    this.#informer = informers.get(PEPR_STORE, { namespace, fieldSelector: `metadata.name=${name}` });
    this.#subscriptions = [
      this.#informer.subscribe(change => this.#mirror.observe(change)),
      this.#informer.onRelist(() => {
        this.#mirror.doubt();
        this.#wake();
      }),
    ];
    void this.#informer.synced.then(() => this.#wake());
    void this.#run();
  }

  /** The bytes that count towards the size limit. */
  get size(): number {
    return this.#mirror.size;
  }

  /** Queues a write, which leaves with any others of the next few milliseconds. */
  write(write: Write, delayMs = DEBOUNCE_MS): void {
    this.#spans.begin(write);
    try {
      if (this.#stopping.signal.aborted)
        throw new StoreError(keyOf(write), "not-applied", "the process is shutting down.");
      this.queue.push(write);
    } catch (error) {
      this.refusedWrites++;
      this.#spans.end(write, { error });
      throw error;
    }
    // It becomes a removal for each key, and has no fate of its own.
    if (write.type === "clear") this.#spans.end(write);
    this.#writtenAt = performance.now();
    this.#sendWithin(delayMs);
  }

  /** Sends a write at once, and resolves to its value when the API server has stored it. */
  writeAndWait(write: KeyWrite): Promise<string | null> {
    const { waitLimitMs = 15_000 } = this.#options;
    let timer: NodeJS.Timeout | undefined;
    return new Promise<string | null>((resolve, reject) => {
      write.waiter = { resolve, reject };
      this.write(write, 0);
      timer = setTimeout(() => {
        const cause = this.problem ? `, because ${this.problem}` : ".";
        this.#stopWaiting(write, `it was not confirmed within ${waitLimitMs / 1000} s${cause}`);
      }, waitLimitMs);
    }).finally(() => clearTimeout(timer));
  }

  /** Sends what is pending, for at most `limitMs`, and stops. */
  async close(limitMs: number): Promise<void> {
    if (this.#stopping.signal.aborted) return;
    if (this.#sender.hasWork) {
      this.#onDrained = () => this.#stopping.abort();
      this.#sendWithin(0);
      await pause(limitMs, this.#stopping.signal);
    }
    this.#stopping.abort();
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    this.#wake();
    const unsent = [...this.queue.writes];
    for (const write of unsent) {
      this.queue.remove(write);
      if (write.type !== "clear") this.#giveUp(write, "the process is shutting down.");
    }
    const fields = { store: this.name, writes: unsent.length, reason: this.problem };
    if (unsent.length > 0) this.#options.log.error(fields, "Store writes were unconfirmed at shutdown");
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopping;
    for (let failures = 0; !signal.aborted;) {
      try {
        await this.#step();
        failures = 0;
      } catch (error) {
        if (signal.aborted) return;
        this.#report(error as Error);
        const retryAfterMs = (isApiError(error) && error.retryAfterMs) || 0;
        await pause(retryAfterMs + backoffMs(++failures, FIRST_RETRY_MS, MAX_RETRY_MS), signal);
      }
    }
  }

  async #step(): Promise<void> {
    if (!this.#informer.hasSynced) {
      if (this.#informer.lastError) this.#report(this.#informer.lastError);
      return this.#sleep(LOAD_CHECK_MS);
    }
    if (this.#mirror.isInDoubt) return this.#mirror.refresh();
    if (this.#mirror.needsRestoring) {
      await this.#mirror.restore();
      if (this.isLoaded) this.#options.log.warn({ store: this.name }, "Restoring the deleted store");
      return;
    }
    if (!this.isLoaded) this.#finishLoading();
    if (!this.#sender.hasWork) {
      this.#recover();
      this.#dueAt = Infinity;
      this.#onDrained();
      return this.#sleep(Infinity);
    }
    const { restoreGraceMs = 8000 } = this.#options;
    const graceEndsAt = (this.#mirror.provisionalSince ?? -Infinity) + restoreGraceMs;
    const quietAt = Math.max(this.#writtenAt + QUIET_MS, this.#settledAt + DEBOUNCE_MS);
    const waitMs = Math.max(Math.min(this.#dueAt, quietAt), graceEndsAt) - performance.now();
    if (waitMs > 0) return this.#sleep(waitMs);
    await this.#sender.advance();
  }

  #finishLoading(): void {
    if (!this.#renames) {
      const keys = legacyKeys(this.#mirror.data, this.#options.capabilities);
      this.#renames = keys.map(({ from, to }) => ({ type: "rename", key: to, from }));
      this.queue.prepend(this.#renames);
      if (keys.length > 0) this.#sendWithin(0);
    }
    if (this.#renames.some(rename => this.queue.writes.has(rename))) return;
    this.#recover();
    this.isLoaded = true;
    this.#announce();
    this.#markLoaded();
  }

  #onMirrorChange(): void {
    this.#sender.readReceipt();
    this.#announce();
    this.#wake();
  }

  #settle(results: Iterable<[KeyWrite, Result]>): void {
    this.#recover();
    let hasRefusal = false;
    for (const [write, result] of results) {
      this.queue.remove(write);
      this.#spans.end(write, "value" in result ? undefined : result);
      if ("value" in result) {
        write.waiter?.resolve(result.value);
        continue;
      }
      write.waiter?.reject(result.error);
      if (!(result.error instanceof StoreError)) continue;
      hasRefusal = true;
      this.refusedWrites++;
      this.#options.log.error({ store: this.name, reason: result.error.message }, "Store write refused");
    }
    if (hasRefusal) this.#announce();
    this.#settledAt = performance.now();
    // What was written during this patch waits for company, unless somebody waits for it.
    const isUrgent = (write: Write): boolean => write.type !== "clear" && write.waiter !== undefined;
    if (![...this.queue.writes].some(isUrgent)) this.#dueAt = this.#settledAt + DEBOUNCE_MS;
  }

  /** A put stays queued like any other. An update is withdrawn, so that nothing but its caller repeats it. */
  #stopWaiting(write: KeyWrite, reason: string): void {
    if (write.type === "update") this.queue.remove(write);
    this.#giveUp(write, reason);
  }

  #giveUp(write: KeyWrite, reason: string): void {
    const isOpen = this.queue.writes.has(write) || this.#sender.mayHaveStored(write);
    const error = new StoreError(write.key, isOpen ? "unknown" : "not-applied", reason);
    this.#spans.end(write, { error });
    write.waiter?.reject(error);
    write.waiter = undefined;
  }

  #announce(): void {
    if (this.isLoaded) for (const listener of this.listeners) listener();
  }

  #report(error: Error): void {
    const reason = explainFailure(error, this.#options.namespace);
    const message = this.isLoaded ? "Cannot write to the store; retrying" : "Cannot load the store; retrying";
    if (reason !== this.problem) this.#options.log.warn({ store: this.name, reason }, message);
    this.problem = reason;
  }

  #recover(): void {
    if (this.problem) this.#options.log.info({ store: this.name }, "Store reachable again");
    this.problem = undefined;
  }

  #sendWithin(delayMs: number): void {
    const dueAt = performance.now() + delayMs;
    if (dueAt >= this.#dueAt) return;
    this.#dueAt = dueAt;
    this.#wake();
  }

  /** Ends early when there may be something to do. */
  async #sleep(ms: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>(resolve => {
      this.#wake = resolve;
      if (ms < Infinity) timer = setTimeout(resolve, ms);
    });
    clearTimeout(timer);
  }
}
