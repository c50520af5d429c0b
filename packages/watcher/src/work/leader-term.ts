import { setMaxListeners } from "node:events";
import { backoffMs } from "@pepr/runtime";
import { Backlog } from "./backlog.js";
import type { Calls } from "./calls.js";
import { WorkQueue } from "./queue.js";

/** Node runs a timer with a longer delay at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 300_000;

export function retryDelayMs(failures: number): number {
  return backoffMs(failures, FIRST_RETRY_MS, LONGEST_RETRY_MS);
}

/** The work of one unbroken time as leader. When it ends, its subscriptions, timers and backlog go with it. */
export class LeaderTerm {
  readonly queue: WorkQueue;
  /** The way into the queue for events. They are apart, so that a hung reconciler costs no Watch an event. */
  readonly backlogs: Record<"watch" | "reconcile", Backlog>;
  readonly calls: Calls;
  /** Whether a callback may start now. */
  readonly mayRun: () => boolean;
  readonly #ending = new AbortController();
  readonly #timers = new Set<NodeJS.Timeout>();

  constructor(calls: Calls, isLeading: () => boolean) {
    this.calls = calls;
    this.mayRun = () => !this.ended.aborted && isLeading();
    this.queue = new WorkQueue(this.mayRun);
    this.backlogs = {
      watch: new Backlog(this.queue, this.ended),
      reconcile: new Backlog(this.queue, this.ended),
    };
    setMaxListeners(0, this.ended);
  }

  get ended(): AbortSignal {
    return this.#ending.signal;
  }

  /** Runs `action` later in this term, after 24 days at most. Returns a function that calls it off. */
  after(delayMs: number, action: () => void): () => void {
    if (this.ended.aborted) return () => {};
    const cancel = (): void => {
      clearTimeout(timer);
      this.#timers.delete(timer);
    };
    const timer = setTimeout(
      () => {
        cancel();
        action();
      },
      Math.min(delayMs, LONGEST_TIMER_MS),
    );
    this.#timers.add(timer);
    return cancel;
  }

  end(): void {
    this.#ending.abort();
    for (const timer of this.#timers) clearTimeout(timer);
    this.#timers.clear();
  }
}
