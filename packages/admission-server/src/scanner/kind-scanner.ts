import { scan, type Engine, type ScanOptions } from "@pepr/engine";
import { apiVersionOf, backoffMs, ChangeFeed, isApiError, pause, type Weight } from "@pepr/runtime";
import type { ClusterClient, Resource, WatchEvent } from "@pepr/runtime";
import { Log } from "@pepr/sdk";
import { failureMessage, type KindRecord, type KubeObject } from "@pepr/sdk/host";
import type { Entry, Ledger } from "./ledger.js";
import { verdictOf } from "./verdict.js";

/** One small page is all that a scan holds, and slow callbacks can outlast the list's snapshot. */
const PAGING = { pageSize: 100, outlastSnapshot: true };
/** About what the ledger keeps of an object. */
const ENTRY_BYTES = 500;
/** Past this many namespaces, one list of everything is cheaper than a list of each. */
const MAX_NAMESPACE_LISTS = 50;

export interface ScanParts {
  cluster: ClusterClient;
  engine: Engine;
  options: Omit<ScanOptions, "plural">;
  ledger: Ledger;
  signal: AbortSignal;
  /** Called for each object that is reviewed. */
  onReview(): void;
}

/** Keeps the ledger current for one kind. A change is reviewed as it comes, also while a long list is under way. */
export class KindScanner {
  /** How long the last list of everything took. */
  lastScanMs = 0;
  readonly #parts: ScanParts;
  readonly #feed: ChangeFeed<KubeObject>;
  #target: { resource: Resource; type: Entry["type"] } | undefined;
  /** The namespaces to list. Undefined stands for all. */
  readonly #wanted = new Set<string | undefined>();
  /** Lists of single namespaces do not wait for one of everything. */
  readonly #listing = { all: false, some: false };
  #hasScanned = false;
  #listError: Error | undefined;

  constructor(kind: KindRecord, parts: ScanParts) {
    this.#parts = parts;
    this.#feed = new ChangeFeed<KubeObject>(
      parts.cluster,
      { kind, scope: {}, signal: parts.signal },
      { log: Log },
      {
        onStart: resource => {
          this.#target ??= { resource, type: { apiVersion: apiVersionOf(resource), kind: resource.kind } };
          this.#target.resource = resource;
          this.rescan();
        },
        onEvents: events => this.#review(events),
      },
    );
  }

  get name(): string {
    return this.#feed.name;
  }

  /** Whether the ledger has all of the kind that can be had. */
  get isSettled(): boolean {
    return this.#hasScanned || isApiError(this.#feed.lastError, 403, 404);
  }

  get problem(): string | undefined {
    return (this.#feed.lastError ?? this.#listError)?.message ?? (this.#hasScanned ? undefined : "listing");
  }

  weigh(): Weight {
    const objects = this.#parts.ledger.countOf(this.#target?.type);
    return { objects, bytes: objects * ENTRY_BYTES };
  }

  /** Reviews the objects of a namespace again, or all. */
  rescan(namespace?: string): void {
    if (!this.#target) return;
    this.#wanted.add(namespace);
    if (this.#wanted.size > MAX_NAMESPACE_LISTS) this.#wanted.add(undefined);
    void this.#drain(this.#wanted.has(undefined) ? "all" : "some");
  }

  async #drain(lane: "all" | "some"): Promise<void> {
    if (this.#listing[lane]) return;
    this.#listing[lane] = true;
    const { signal } = this.#parts;
    const next = (): (string | undefined)[] =>
      [...this.#wanted].filter(one => (one === undefined) === (lane === "all"));
    for (let failures = 0; next().length > 0 && !signal.aborted;) {
      const [namespace] = next();
      if (namespace === undefined) this.#wanted.clear();
      this.#wanted.delete(namespace);
      try {
        await this.#list(namespace);
        this.#listError = undefined;
        failures = 0;
      } catch (error) {
        if (signal.aborted) return;
        if (!this.#listError)
          Log.warn({ kind: this.name, reason: failureMessage(error) }, "Cannot scan; retrying");
        this.#listError = new Error(failureMessage(error));
        this.#wanted.add(namespace);
        await pause(backoffMs(++failures, 500, 30_000), signal);
      }
    }
    this.#listing[lane] = false;
  }

  async #list(namespace: string | undefined): Promise<void> {
    const { cluster, ledger, signal } = this.#parts;
    const { resource, type } = this.#target!;
    const isNamespaced = (resource as { namespaced?: boolean }).namespaced;
    if (namespace !== undefined && !isNamespaced && resource.plural !== "namespaces") return;
    const scope = isNamespaced ? namespace : undefined;
    const startedAt = performance.now();
    await ledger.stamped(async stamp => {
      await this.#scan(cluster.list<KubeObject>(resource, { ...PAGING, namespace: scope, signal }), stamp);
      ledger.sweep(type, stamp, scope);
    });
    if (namespace !== undefined) return;
    this.lastScanMs = performance.now() - startedAt;
    this.#hasScanned = true;
    Log.debug({ kind: this.name, milliseconds: Math.round(this.lastScanMs) }, "Scanned");
  }

  async #review(events: WatchEvent<KubeObject>[]): Promise<void> {
    const { ledger } = this.#parts;
    const identity = ({ metadata }: KubeObject): string =>
      metadata?.uid ?? `${metadata?.namespace}/${metadata?.name}`;
    const newest = new Map(events.map(event => [identity(event.object), event]));
    try {
      await ledger.stamped(async stamp => {
        const stored: KubeObject[] = [];
        for (const { type, object } of newest.values()) {
          if (type === "DELETED") ledger.put(this.#target!.type, object, undefined, stamp);
          else stored.push(object);
        }
        await this.#scan(each(stored), stamp);
      });
    } catch (error) {
      // A hook of the module has thrown. A list will fail in the same way, and that is reported and retried.
      Log.debug({ kind: this.name, reason: failureMessage(error) }, "Cannot review a change");
      this.rescan();
    }
  }

  #scan(objects: AsyncGenerator<KubeObject>, stamp: number): Promise<void> {
    const { engine, options, ledger, onReview } = this.#parts;
    const { resource, type } = this.#target!;
    return scan(engine, objects, { ...options, plural: resource.plural }, scanned => {
      ledger.put(type, scanned.object, verdictOf(scanned), stamp);
      onReview();
    });
  }
}

async function* each<T>(items: T[]): AsyncGenerator<T> {
  yield* items;
}
