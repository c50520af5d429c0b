import { jsonSizeOf, type ClusterObject, type Informer } from "@pepr/runtime";
import { Log } from "@pepr/sdk";
import { follow } from "../objects/follow.js";
import { addressOf, uidOf } from "../objects/identity.js";
import type { Phase } from "../objects/view.js";
import type { Job, Lane, WorkQueue } from "./queue.js";

/** The limits on surplus deliveries: those behind an earlier one of the same binding and object name. */
const MAX_SURPLUS = 1000;
const MAX_SURPLUS_BYTES = 32 * 2 ** 20;
/** How many more names may have deliveries than there have ever been objects at one time. */
const MAX_EXTRA_NAMES = 10_000;
const WARNING_INTERVAL_MS = 60_000;

/** A binding that queues deliveries. */
export interface Source {
  informer: Informer;
  /** Told of each delivery that will never run. */
  onDrop?: (delivery: Delivery) => void;
}

/** An event on its way to a Watch or Reconcile callback. */
export interface Delivery extends Job {
  source: Source;
  /** From `nameOf`. */
  name: string;
  object: ClusterObject;
  phase: Phase;
}

/** The deliveries that wait for one object name, of all bindings, oldest first. A name can outlive its object. */
type History = Delivery[];

/**
 * Keeps the deliveries that wait in a queue within bounds. Every event is kept until a limit is passed. It then
 * only removes deliveries, and never moves one, so what is left is still in the order in which it happened.
 */
export class Backlog {
  readonly #queue: WorkQueue;
  readonly #ended: AbortSignal;
  readonly #histories = new Map<string, History>();
  /** With the size of each. */
  readonly #surplus = new Map<Delivery, number>();
  #surplusBytes = 0;
  readonly #counted = new Set<Informer>();
  #objects = 0;
  #mostObjects = 0;
  readonly #collapses = new Throttled(WARNING_INTERVAL_MS);
  readonly #losses = new Throttled(WARNING_INTERVAL_MS);

  constructor(queue: WorkQueue, ended: AbortSignal) {
    this.#queue = queue;
    this.#ended = ended;
  }

  /** Call it before the first delivery from `informer`. */
  countObjects(informer: Informer): void {
    if (this.#counted.has(informer)) return;
    this.#counted.add(informer);
    follow(informer, this.#ended, ({ type }) => {
      if (type !== "MODIFIED") this.#objects += type === "ADDED" ? 1 : -1;
      this.#mostObjects = Math.max(this.#mostObjects, this.#objects);
    });
  }

  add(delivery: Delivery): void {
    const { name } = delivery;
    const history = this.#histories.get(name);
    if (history?.some(({ lane }) => lane === delivery.lane)) {
      const bytes = jsonSizeOf(delivery.object);
      this.#surplus.set(delivery, bytes);
      this.#surplusBytes += bytes;
    }
    if (history) history.push(delivery);
    else this.#histories.set(name, [delivery]);
    this.#queue.add(delivery);

    if (this.#fill > 1) this.#collapseLongest();
    if (this.#histories.size > this.#mostObjects + MAX_EXTRA_NAMES) this.#dropDeleted();
  }

  /** Call it when a delivery's turn has come. */
  take(delivery: Delivery): void {
    const { name } = delivery;
    const history = this.#histories.get(name)!;
    if (history.length === 1) this.#histories.delete(name);
    else history.splice(history.indexOf(delivery), 1);
    this.#uncount(delivery);
  }

  /** 1 at the nearer of the two limits on surplus. */
  get #fill(): number {
    return Math.max(this.#surplus.size / MAX_SURPLUS, this.#surplusBytes / MAX_SURPLUS_BYTES);
  }

  #uncount(delivery: Delivery): void {
    this.#surplusBytes -= this.#surplus.get(delivery) ?? 0;
    this.#surplus.delete(delivery);
  }

  /** An object with a short backlog keeps all of it. Going down to half makes the pass over the queue rare. */
  #collapseLongest(): void {
    const histories = new Set([...this.#surplus.keys()].map(one => this.#histories.get(one.name)!));
    const longestFirst = [...histories].sort((a, b) => b.length - a.length);
    const dropped = new Set<Delivery>();
    for (const history of longestFirst) {
      if (this.#fill <= 0.5) break;
      const kept = collapse(history);
      for (const delivery of history) {
        this.#uncount(delivery);
        if (!kept.includes(delivery)) dropped.add(delivery);
      }
      this.#histories.set(history[0]!.name, kept);
    }
    this.#drop(dropped);
    const skipped = this.#collapses.add(dropped.size);
    if (!skipped) return;
    const fields = { ...describe(longestFirst[0]![0]!), skipped };
    Log.warn(fields, "The backlog is too long; skipping to the newest state");
  }

  /** Objects that come and go under ever new names leave nothing to collapse. The oldest tenth is given up. */
  #dropDeleted(): void {
    const dropped = new Set<Delivery>();
    for (const [name, history] of this.#histories) {
      if (this.#histories.size <= this.#mostObjects + 0.9 * MAX_EXTRA_NAMES) break;
      const { source, object } = history[0]!;
      if (source.informer.get(addressOf(object))) continue;
      this.#histories.delete(name);
      for (const delivery of history) dropped.add(delivery);
    }
    this.#drop(dropped);
    const [oldest] = dropped;
    const skipped = this.#losses.add(dropped.size);
    if (!oldest || !skipped) return;
    Log.error(
      { ...describe(oldest), skipped },
      "The backlog is too long; dropping events of deleted objects",
    );
  }

  #drop(deliveries: Set<Delivery>): void {
    this.#queue.remove(deliveries);
    for (const delivery of deliveries) {
      this.#uncount(delivery);
      delivery.source.onDrop?.(delivery);
    }
  }
}

/**
 * What must stay of one name's history. Each binding keeps its newest state and its last deletion. It also keeps
 * the first deletion, and the first after each state that stays: these end an object that a callback has seen.
 */
function collapse(history: History): History {
  const newestStates = new Map<Lane, Delivery>();
  const lastDeletions = new Map<Lane, Delivery>();
  for (const delivery of history) {
    const { lane, phase, object } = delivery;
    const earlier = newestStates.get(lane);
    // The callback has yet to hear that this object was added.
    if (phase === "MODIFIED" && earlier?.phase === "ADDED" && uidOf(earlier.object) === uidOf(object)) {
      delivery.phase = "ADDED";
    }
    (phase === "DELETED" ? lastDeletions : newestStates).set(lane, delivery);
  }

  const toldOfDeletion = new Set<Lane>();
  return history.filter(delivery => {
    const { lane, phase } = delivery;
    if (phase !== "DELETED") {
      const isNewest = newestStates.get(lane) === delivery;
      if (isNewest) toldOfDeletion.clear();
      return isNewest;
    }
    const isFirst = !toldOfDeletion.has(lane);
    toldOfDeletion.add(lane);
    return isFirst || lastDeletions.get(lane) === delivery;
  });
}

/** Adds up amounts, and hands the sum over at most once in each interval. */
class Throttled {
  readonly #intervalMs: number;
  #sum = 0;
  #nextAt = 0;

  constructor(intervalMs: number) {
    this.#intervalMs = intervalMs;
  }

  add(amount: number): number | undefined {
    const sum = (this.#sum += amount);
    if (sum === 0 || performance.now() < this.#nextAt) return undefined;
    this.#sum = 0;
    this.#nextAt = performance.now() + this.#intervalMs;
    return sum;
  }
}

export function nameOf({ informer }: Source, { metadata }: ClusterObject): string {
  return [informer.name, metadata?.namespace, metadata?.name].join("/");
}

function describe({ lane, object }: Delivery): object {
  const { namespace, name } = object.metadata ?? {};
  return { binding: lane.name, kind: object.kind, namespace, name };
}
