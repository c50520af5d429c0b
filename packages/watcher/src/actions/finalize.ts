import {
  failureFields,
  fieldsOf,
  freeCommand,
  isApiError,
  logRelease,
  pathOf,
  unpacked,
} from "@pepr/runtime";
import type { ClusterObject, Holder, ObjectChange } from "@pepr/runtime";
import { Log } from "@pepr/sdk";
import { FINALIZER, hasFinalizer, hasFinished } from "@pepr/sdk/host";
import { isStatusChange } from "../objects/status-change.js";
import { follow } from "../objects/follow.js";
import { addressOf } from "../objects/identity.js";
import { queueKey, type QueueKey } from "../work/queue-key.js";
import { Lane, type Job } from "../work/queue.js";
import { retryDelayMs, type LeaderTerm } from "../work/leader-term.js";
import type { Subscriber } from "./subscriber.js";

/** How a round of callbacks ended, from best to worst. */
const RESULTS = ["done", "terminal", "deferred", "failed"] as const;
type Result = (typeof RESULTS)[number];

/** The progress of one terminating object. */
interface Cleanup {
  object: ClusterObject;
  /** Whether the object exists and has the finalizer, so that another round can still matter. */
  isHeld: boolean;
  succeeded: Set<Subscriber>;
  rounds: number;
  result: Result | undefined;
  state: "queued" | "running" | "waiting";
  cancelRetry?: () => void;
}

interface Round extends Job {
  cleanup: Cleanup;
}

/** Runs all of a module's Finalize callbacks for one kind, and releases an object when they have succeeded. */
export class Finalizer {
  readonly #term: LeaderTerm;
  readonly #holder: Holder;
  readonly #subscribers: Subscriber[];
  readonly #keyOf: QueueKey;
  readonly #lane: Lane;
  readonly #cleanups = new Map<string, Cleanup>();

  constructor(term: LeaderTerm, holder: Holder, subscribers: Subscriber[]) {
    this.#term = term;
    this.#holder = holder;
    this.#subscribers = subscribers;
    // The object's own queue, so that no earlier reconcile can rebuild what a cleanup has removed.
    this.#keyOf = queueKey(subscribers[0]!.record.kind);
    this.#lane = new Lane(subscribers[0]!.id, undefined, (round: Round) => this.#runRound(round.cleanup));
  }

  start(): void {
    const { ended } = this.#term;
    const views = this.#subscribers.map(({ view }) => view);
    for (const view of views) view.followNamespaces(ended);
    for (const informer of new Set(views.map(view => view.informer))) {
      follow(informer, ended, change => this.#receive(change));
    }
  }

  #receive({ type, object, previous }: ObjectChange<ClusterObject>): void {
    const uid = object.metadata?.uid ?? "";
    const cleanup = this.#cleanups.get(uid);
    // A restore of etcd can bring an object back to life, or undo this module's release of it.
    if (!object.metadata?.deletionTimestamp) return cleanup && this.#forget(cleanup);
    if (cleanup && hasFinished(unpacked(cleanup.object), this.#holder.name)) cleanup.succeeded.clear();
    const isHeld = type !== "DELETED" && hasFinalizer(object);
    if (!cleanup) {
      // An object older than the module has no finalizer, and gets the one call that is possible.
      if (!isHeld && (type !== "MODIFIED" || previous?.metadata?.deletionTimestamp)) return;
      const begun: Cleanup = {
        object,
        isHeld,
        succeeded: new Set(),
        rounds: 0,
        result: undefined,
        state: "queued",
      };
      this.#cleanups.set(uid, begun);
      return this.#enqueue(begun);
    }
    const before = cleanup.object;
    Object.assign(cleanup, { object, isHeld });
    if (cleanup.state === "waiting") this.#continue(cleanup, before);
  }

  /** Starts the next round early if the object has changed since `before`, or forgets one that is free. */
  #continue(cleanup: Cleanup, before: ClusterObject): void {
    const { object, isHeld, result } = cleanup;
    if (!isHeld) return this.#forget(cleanup);
    // A callback that reports its failure in the status would otherwise cut short its own backoff.
    const hasThrown = result === "failed" || result === "terminal";
    if (object !== before && !(hasThrown && isStatusChange(before, object))) this.#enqueue(cleanup);
  }

  #forget(cleanup: Cleanup): void {
    cleanup.cancelRetry?.();
    this.#cleanups.delete(cleanup.object.metadata!.uid!);
  }

  #isForgotten(cleanup: Cleanup): boolean {
    return this.#cleanups.get(cleanup.object.metadata!.uid!) !== cleanup;
  }

  #enqueue(cleanup: Cleanup): void {
    cleanup.cancelRetry?.();
    cleanup.state = "queued";
    const key = this.#keyOf(cleanup.object);
    this.#term.queue.add<Round>({ lane: this.#lane, key, queuedAt: performance.now(), cleanup });
  }

  async #runRound(cleanup: Cleanup): Promise<void> {
    const { object } = cleanup;
    cleanup.state = "running";
    cleanup.rounds++;
    const isFinished = hasFinished(unpacked(object), this.#holder.name);
    const matching = isFinished ? [] : this.#subscribers.filter(({ view }) => view.matches(object));
    const results: Result[] = [];
    for (const subscriber of matching) results.push(await this.#call(subscriber, cleanup));
    const result = RESULTS.findLast(candidate => results.includes(candidate)) ?? "done";
    if (this.#isForgotten(cleanup)) return;

    let mustRetry = result === "failed" || result === "deferred";
    if (result === "done" && cleanup.isHeld && (matching.length > 0 || this.#isOwn(cleanup))) {
      mustRetry = !(await this.#release(unpacked(cleanup.object)));
      if (this.#isForgotten(cleanup)) return;
    }
    Object.assign(cleanup, { result, state: "waiting" });
    if (mustRetry)
      cleanup.cancelRetry = this.#term.after(retryDelayMs(cleanup.rounds), () => this.#enqueue(cleanup));
    this.#continue(cleanup, object);
  }

  async #call(subscriber: Subscriber, cleanup: Cleanup): Promise<Result> {
    if (cleanup.succeeded.has(subscriber)) return "done";
    // Leadership can end between two callbacks of a round.
    if (!this.#term.mayRun() || this.#isForgotten(cleanup)) return "deferred";
    // Bindings can ask for different versions of the kind.
    const own = subscriber.view.informer.get(addressOf(cleanup.object));
    const object = own && own.metadata?.uid === cleanup.object.metadata?.uid ? own : cleanup.object;
    let result: Result = "done";
    await this.#term.calls.run({ callee: subscriber, object, attempt: cleanup.rounds }, outcome => {
      if (outcome.failed) result = outcome.isTerminal ? "terminal" : "failed";
      else if (outcome.value === false || outcome.wasAborted) result = "deferred";
      else cleanup.succeeded.add(subscriber);
      if (outcome.failed || outcome.value !== false) return;
      Log.info(
        { binding: subscriber.label, ...fieldsOf(object) },
        `Skipping removal of finalizer '${FINALIZER}' from '${pathOf(object)}': the callback returned false`,
      );
    });
    return result;
  }

  /** All modules use one finalizer name, so an object that matches no binding may be another module's. */
  #isOwn({ object: held, rounds }: Cleanup): boolean {
    const object = unpacked(held);
    const { record, view } = this.#subscribers[0]!;
    const claim = this.#holder.claimOn(object, record.kind);
    if (claim === "unsigned") return this.#subscribers.some(({ view }) => view.couldMatch(object));
    const { resource } = view.informer;
    if (claim === "unclear" && rounds === 1 && resource) {
      const fix = freeCommand({ resource, object, claim }, this.#holder.name);
      const fields = { ...fieldsOf(object), reason: "It may be another module's.", fix };
      Log.warn(fields, "An object that no Finalize covers still has the finalizer");
    }
    return claim === "own";
  }

  /** Resolves to whether this module's hold has ended. */
  async #release(object: ClusterObject): Promise<boolean> {
    const { view, label } = this.#subscribers.find(({ view }) => view.informer.resource) ?? {};
    if (!view) return false;
    try {
      const isNews = !hasFinished(object, this.#holder.name);
      const release = await this.#holder.release(view.informer.resource!, object);
      if (isNews || release.isFree) logRelease(object, release);
      return true;
    } catch (error) {
      if (!isApiError(error, 404, 409)) {
        const { error: message, fix } = failureFields(error);
        const fields = { binding: label, ...fieldsOf(object), error: message, fix };
        Log.error(fields, "Cannot remove the finalizer; retrying");
      }
      return isApiError(error, 404);
    }
  }
}
