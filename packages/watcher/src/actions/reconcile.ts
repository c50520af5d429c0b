import type { ClusterObject } from "@pepr/runtime";
import { Log, type ReconcileOptions, type ReconcileResult } from "@pepr/sdk";
import type { KeySources } from "../objects/key-sources.js";
import { isStatusChange } from "../objects/status-change.js";
import { addressOf, uidOf } from "../objects/identity.js";
import type { Phase } from "../objects/view.js";
import { nameOf, type Delivery, type Source } from "../work/backlog.js";
import type { CallOutcome } from "../work/calls.js";
import type { QueueKey } from "../work/queue-key.js";
import { Lane } from "../work/queue.js";
import { retryDelayMs, type LeaderTerm } from "../work/leader-term.js";
import type { Subscriber } from "./subscriber.js";

/** A call to come: a retry, or one that `requeueAfter` asked for. */
interface Revisit {
  failures: number;
  cancel: () => void;
}

/** Delivers one binding's events through the shared queues, and comes back to objects that need it. */
export class Reconciler {
  readonly #term: LeaderTerm;
  readonly #subscriber: Subscriber;
  readonly #keyOf: QueueKey;
  readonly #options: ReconcileOptions;
  readonly #lane: Lane;
  readonly #source: Source;
  /** By uid, the last delivery that has not begun. */
  readonly #waiting = new Map<string, Delivery>();
  readonly #revisits = new Map<string, Revisit>();

  constructor(term: LeaderTerm, subscriber: Subscriber, keyOf: QueueKey) {
    this.#term = term;
    this.#subscriber = subscriber;
    this.#keyOf = keyOf;
    this.#options = subscriber.record.reconcile ?? {};
    const { concurrency } = this.#options;
    this.#lane = new Lane(subscriber.id, concurrency, (delivery: Delivery) => this.#deliver(delivery));
    this.#source = { informer: subscriber.view.informer, onDrop: delivery => this.#forget(delivery) };
  }

  start(keySources: KeySources): void {
    const subscriber = this.#subscriber;
    this.#term.backlogs.reconcile.countObjects(subscriber.view.informer);
    subscriber.view.subscribe((phase, object, previous) => {
      if (phase !== "DELETED" && subscriber.record.event !== "DELETE") keySources.track(object);
      this.#receive(phase, object, previous);
    }, this.#term.ended);
    // A binding for deletions has nothing to say about an object that exists.
    if (subscriber.record.event === "DELETE") return;
    keySources.start(this.#term.ended, object => this.#refresh(object));
    this.#planResync();
    this.#followRestores();
  }

  #receive(phase: Phase, object: ClusterObject, previous?: ClusterObject): void {
    const { collapse, skipStatusChanges } = this.#options;
    // What follows a deletion must not jump ahead of it, in this binding or in another.
    if (phase === "DELETED") this.#waiting.delete(uidOf(object));
    if (!this.#subscriber.listensTo(phase)) return;

    const waiting = collapse && phase === "MODIFIED" && this.#waiting.get(uidOf(object));
    if (waiting) waiting.object = object;
    else if (!(skipStatusChanges && phase === "MODIFIED" && isStatusChange(previous!, object))) {
      this.#enqueue(object, phase);
    }
  }

  #enqueue(object: ClusterObject, phase: Phase): void {
    const name = nameOf(this.#source, object);
    const queue = this.#keyOf(object);
    // They are often equal, and a first list can queue 150,000, so keep one string for both.
    const key = queue === name ? name : queue;
    const queuedAt = performance.now();
    const delivery: Delivery = { lane: this.#lane, key, queuedAt, source: this.#source, name, object, phase };
    if (phase !== "DELETED") this.#waiting.set(uidOf(object), delivery);
    this.#term.backlogs.reconcile.add(delivery);
  }

  #forget(dropped: Delivery): void {
    const uid = uidOf(dropped.object);
    if (this.#waiting.get(uid) === dropped) this.#waiting.delete(uid);
    // A later delivery takes over the count of failures.
    if (!this.#waiting.has(uid)) this.#takeFailures(uid);
  }

  /** Calls off the object's revisit, and returns how many calls in a row have failed. */
  #takeFailures(uid: string): number {
    const { failures = 0, cancel } = this.#revisits.get(uid) ?? {};
    cancel?.();
    this.#revisits.delete(uid);
    return failures;
  }

  /** Queues the newest state of an object, unless a call for it is already waiting. */
  #refresh(object: ClusterObject, phase: Phase = "MODIFIED"): void {
    const waiting = this.#waiting.get(uidOf(object));
    if (waiting?.object !== object) this.#enqueue(object, phase);
  }

  #deliver(delivery: Delivery): Promise<void> | undefined {
    const { object, phase, key, queuedAt } = delivery;
    const uid = uidOf(object);
    this.#term.backlogs.reconcile.take(delivery);
    if (this.#waiting.get(uid) === delivery) this.#waiting.delete(uid);
    const failures = this.#takeFailures(uid);
    if (Log.isLevelEnabled("debug")) {
      const waitedMs = Math.round(performance.now() - queuedAt);
      Log.debug({ binding: this.#subscriber.label, queue: key, phase, waitedMs }, "Reconciling");
    }
    const call = { callee: this.#subscriber, object, phase, attempt: failures + 1 };
    return this.#term.calls.run(call, outcome => this.#planRevisit(delivery, outcome, failures));
  }

  #planRevisit({ object, phase }: Delivery, outcome: CallOutcome, earlierFailures: number): void {
    if (outcome.failed && outcome.isTerminal) return;
    const isUnfinished = outcome.failed || outcome.wasAborted;
    const failures = isUnfinished ? earlierFailures + 1 : 0;
    const delayMs = isUnfinished
      ? retryDelayMs(failures)
      : requestedDelay(outcome.value, this.#subscriber.label);
    if (delayMs === undefined) return;

    const cancel = this.#term.after(delayMs, () => {
      const newest = this.#subscriber.view.find(addressOf(object));
      // To repeat a deletion once the name is in use again would undo the work for the new object.
      if (phase === "DELETED" && !newest) this.#enqueue(object, phase);
      else if (phase !== "DELETED" && newest && uidOf(newest) === uidOf(object)) {
        this.#refresh(newest, isUnfinished ? phase : "MODIFIED");
      } else this.#revisits.delete(uidOf(object));
    });
    this.#revisits.get(uidOf(object))?.cancel();
    this.#revisits.set(uidOf(object), { failures, cancel });
  }

  #planResync(): void {
    const { resyncEvery } = this.#options;
    if (!resyncEvery) return;
    this.#term.after(resyncEvery, () => {
      this.#refreshAll("MODIFIED");
      this.#planResync();
    });
  }

  /** A restore of etcd also undoes the work for objects that it leaves as they are, so all arrive anew. */
  #followRestores(): void {
    const { ended } = this.#term;
    if (ended.aborted) return;
    const unsubscribe = this.#subscriber.view.informer.onRelist(hasGoneBack => {
      if (hasGoneBack) this.#refreshAll(this.#subscriber.listensTo("ADDED") ? "ADDED" : "MODIFIED");
    });
    ended.addEventListener("abort", unsubscribe);
  }

  #refreshAll(phase: Phase): void {
    const { view } = this.#subscriber;
    for (const object of view.informer.list()) if (view.matches(object)) this.#refresh(object, phase);
  }
}

/** The `requeueAfter` in what a callback has returned. */
export function requestedDelay(result: unknown, binding: string): number | undefined {
  const delay: unknown = (result as ReconcileResult | undefined)?.requeueAfter;
  if (delay === undefined || (typeof delay === "number" && delay >= 0)) return delay;
  Log.error({ binding }, "Ignored requeueAfter, which takes milliseconds from 0 up");
  return undefined;
}
