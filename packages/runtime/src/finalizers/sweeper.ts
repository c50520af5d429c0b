// An upgrade can narrow a Finalize or drop it. The objects that it held are then outside every watch, and
// would hang when deleted. Helm and kubectl run none of our code, so the new pods look for those objects.
import { Log } from "@pepr/sdk";
import { failureFields, groupKind, namesOf, SYSTEM_NAMESPACE, type CapabilityRecord } from "@pepr/sdk/host";
import { isApiError } from "../cluster/api-error.js";
import { pause } from "../cluster/backoff.js";
import type { ClusterObject, Resource } from "../cluster/resource.js";
import type { ConnectedHost, Host } from "../host/host.js";
import { PassSchedule } from "../pass-schedule.js";
import { freeCommand, shellWord } from "./command.js";
import { fieldsOf, Holder, logRelease, type Held } from "./holder.js";
import { finalizedKinds, parseKinds, RECORD_ANNOTATION, sameKind, type FinalizedKind } from "./kinds.js";

/** Admission pods of the earlier version mark objects until the rollout ends. */
const ROLLOUT_MS = 300_000;
/** For each kind and sweep. */
const MAX_WARNINGS = 20;

export interface SweeperOptions {
  /** The PeprStore kind. */
  store: Resource;
  /** The loaded module's, which can differ from the registry's. */
  capabilities: CapabilityRecord[];
  /** The finalized kinds of which the watcher sees only a part. */
  partlyWatched: FinalizedKind[];
}

/** What the last sweep of a kind could not release. */
interface Remainder {
  count: number;
  terminating: ClusterObject[];
  hasFailed: boolean;
}

/** Releases the objects that a module holds and no longer finalizes, and names those that it cannot. */
export class Sweeper {
  readonly holder: Holder;
  readonly #host: ConnectedHost;
  readonly #options: SweeperOptions;
  readonly #finalized: FinalizedKind[];
  #remainders = new Map<FinalizedKind, Remainder>();

  constructor(host: ConnectedHost, options: SweeperOptions) {
    const { cluster, metrics, name, registry } = host;
    const capabilities = [...options.capabilities, ...registry.capabilities];
    this.holder = new Holder(cluster, { name, uuid: registry.module.uuid, capabilities });
    this.#host = host;
    this.#options = options;
    this.#finalized = finalizedKinds(capabilities);
    for (const kind of options.partlyWatched)
      this.#remainders.set(kind, { count: 0, terminating: [], hasFailed: false });
    metrics.gauge("pepr_finalizer_sweep_failing", "1 while held objects cannot be found or released", () =>
      [...this.#remainders].map(([kind, { hasFailed }]) => [{ kind: groupKind(kind) }, Number(hasFailed)]),
    );
  }

  /** For a host that has no watcher: it sweeps from when it is ready until it shuts down. */
  static startAlone(host: Host, options: Omit<SweeperOptions, "partlyWatched">): void {
    const { cluster, informers, readiness, shutdown } = host;
    if (!cluster || !informers) return;
    const sweeper = new Sweeper({ ...host, cluster, informers }, { ...options, partlyWatched: [] });
    sweeper.addAgeGauge(() => []);
    void readiness.whenReady().then(() => sweeper.run(shutdown.signal));
  }

  /** `watched` gives, for each watch, the objects in it that have the finalizer. */
  addAgeGauge(watched: () => [string, ClusterObject[]][]): void {
    const { cluster, metrics } = this.#host;
    metrics.gauge(
      "pepr_watcher_terminating_age_seconds",
      "The longest that the finalizer holds an object",
      () => {
        // The API server wrote the timestamps, so its clock measures them.
        const now = cluster.clock.now();
        const longest = (ms: number, { metadata }: ClusterObject): number =>
          Math.max(ms, now - new Date(metadata?.deletionTimestamp ?? now).getTime());
        const uncovered = [...this.#remainders].map(
          ([kind, { terminating }]) => [`${groupKind(kind)}[uncovered]`, terminating] as const,
        );
        return [...watched(), ...uncovered].map(([watch, objects]) => [
          { watch },
          objects.reduce(longest, 0) / 1000,
        ]);
      },
    );
  }

  /** Sweeps until `signal` aborts, or no kind is left that needs it. It never rejects. */
  async run(signal: AbortSignal): Promise<void> {
    const { informers, name } = this.#host;
    const address = { name: namesOf({ name }).store, namespace: SYSTEM_NAMESPACE };
    // The store's own informer, so a module that has never had a Finalize makes no request for this.
    const scope = { namespace: SYSTEM_NAMESPACE, fieldSelector: `metadata.name=${address.name}` };
    const store = informers.get(this.#options.store, scope);
    await store.synced;
    const startedAt = performance.now();
    const schedule = new PassSchedule();
    while (!signal.aborted) {
      const record = store.get(address)?.metadata?.annotations?.[RECORD_ANNOTATION];
      const dropped = parseKinds(record).filter(kind => !this.#finalized.some(one => sameKind(one, kind)));
      const remainders = new Map<FinalizedKind, Remainder>();
      const isRecorded = await this.#record(record, dropped);
      for (const kind of [...this.#options.partlyWatched, ...dropped]) {
        remainders.set(kind, await this.#sweep(kind, signal));
      }
      if (signal.aborted) break;
      this.#remainders = remainders;
      if (isRecorded && remainders.size === 0) return;
      if (performance.now() - startedAt > ROLLOUT_MS) {
        await this.#record(
          record,
          dropped.filter(kind => remainders.get(kind)!.hasFailed || remainders.get(kind)!.count > 0),
        );
      }

      const hasFailed = !isRecorded || [...remainders.values()].some(one => one.hasFailed);
      await pause(schedule.waitMsAfter({ hasFailed }), signal);
    }
    // Another pod leads, and reports from here on.
    this.#remainders.clear();
  }

  /**
   * Records on the store which kinds the module may hold, for the next version to sweep. Resolves to whether
   * that is stored.
   */
  async #record(stored: string | undefined, dropped: FinalizedKind[]): Promise<boolean> {
    const { cluster, name } = this.#host;
    const kinds = [...this.#finalized, ...dropped];
    const record = kinds.length > 0 ? JSON.stringify(kinds) : undefined;
    if (record === stored) return true;
    const patch = { metadata: { annotations: { [RECORD_ANNOTATION]: record ?? null } } };
    try {
      await cluster.mergePatch(
        this.#options.store,
        { name: namesOf({ name }).store, namespace: SYSTEM_NAMESPACE },
        patch,
      );
      return true;
    } catch (error) {
      Log.warn({ error: failureFields(error).error }, "Cannot record the finalized kinds; retrying");
      return false;
    }
  }

  async #sweep(kind: FinalizedKind, signal: AbortSignal): Promise<Remainder> {
    const remainder: Remainder = { count: 0, terminating: [], hasFailed: false };
    const leave = (held: Held, reason: string): void => {
      if (held.object.metadata?.deletionTimestamp) remainder.terminating.push(held.object);
      if (++remainder.count > MAX_WARNINGS) return;
      const fields = { ...fieldsOf(held.object), reason, fix: freeCommand(held, this.holder.name) };
      Log.warn(fields, "An object that no Finalize covers still has the finalizer");
    };
    try {
      for (const held of await this.holder.findUncovered(kind, signal)) {
        if (signal.aborted) break;
        if (held.claim !== "own") {
          leave(held, "It may be another module's.");
          continue;
        }
        try {
          logRelease(held.object, await this.holder.releaseFound(held), "No Finalize covers the object.");
        } catch (error) {
          remainder.hasFailed = true;
          leave(held, failureFields(error).error);
        }
      }
    } catch (error) {
      remainder.hasFailed = true;
      const fix = isApiError(error, 403) ? grantCommand(kind, this.holder.name) : undefined;
      const fields = { kind: groupKind(kind), error: failureFields(error).error, fix };
      if (!signal.aborted) Log.warn(fields, "Cannot look for objects that an earlier Finalize still holds");
    }
    if (remainder.count > MAX_WARNINGS) {
      const fields = { kind: groupKind(kind), objects: remainder.count - MAX_WARNINGS };
      Log.warn(fields, "More such objects were not named; pepr deploy --dry-run names them all");
    }
    return remainder;
  }
}

/** A scoped role loses its rights on a kind together with the kind's last binding. */
function grantCommand({ group, plural }: FinalizedKind, account: string): string {
  const resource = group ? `${plural}.${group}` : plural;
  const role = shellWord(`${account}-release-${resource}`);
  return (
    `kubectl create clusterrole ${role} --verb=get,list,patch ${shellWord(`--resource=${resource}`)} && ` +
    `kubectl create clusterrolebinding ${role} --clusterrole=${role} --serviceaccount=${SYSTEM_NAMESPACE}:${account}`
  );
}
