import { backoffMs } from "./cluster/backoff.js";

/** Admission pods of the earlier version serve until the rollout ends, so early passes are close together. */
const FIRST_INTERVAL_MS = 15_000;
const LONGEST_INTERVAL_MS = 3_600_000;
const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 300_000;

/** When to go over stored objects again, for work that brings them into line with this version. */
export class PassSchedule {
  #passes = 0;
  #failures = 0;

  /** Counts a pass that has ended, and returns the wait before the next. */
  waitMsAfter({ hasFailed }: { hasFailed: boolean }): number {
    if (hasFailed) return backoffMs(++this.#failures, FIRST_RETRY_MS, LONGEST_RETRY_MS);
    this.#failures = 0;
    return Math.min(FIRST_INTERVAL_MS * 4 ** this.#passes++, LONGEST_INTERVAL_MS);
  }
}
