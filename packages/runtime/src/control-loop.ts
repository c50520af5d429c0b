import { Log } from "@pepr/sdk";
import { backoffMs, isApiError, pause } from "./cluster/index.js";

const RESYNC_MS = 60_000;
const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 10_000;

/** Keeps a few of the module's own objects up to date: at each `wake`, after a failure, and once a minute. */
export class ControlLoop {
  readonly #failureMessage: string;
  #woken = new AbortController();
  #problem: string | undefined;

  /** `failureMessage` is logged, with the reason, whenever a round fails for a new one. */
  constructor(failureMessage: string) {
    this.#failureMessage = failureMessage;
  }

  /** Why rounds fail, until one succeeds. */
  get problem(): string | undefined {
    return this.#problem;
  }

  /** Starts a round at once, or after the one that is under way. */
  wake = (): void => this.#woken.abort();

  /** `sync` makes one round. It may resolve to the milliseconds after which it needs the next. */
  async run(sync: () => Promise<number | void>, signal?: AbortSignal): Promise<void> {
    for (let failures = 0; !signal?.aborted;) {
      this.#woken = new AbortController();
      let waitMs: number;
      try {
        waitMs = Math.min((await sync()) ?? RESYNC_MS, RESYNC_MS);
        failures = 0;
        this.#problem = undefined;
      } catch (error) {
        waitMs = backoffMs(++failures, FIRST_RETRY_MS, LONGEST_RETRY_MS);
        // A conflict only means that another pod has written first.
        if (!isApiError(error, 409)) this.#report((error as Error).message);
      }
      await pause(Math.max(waitMs, 0), this.#woken.signal);
    }
  }

  #report(reason: string): void {
    if (reason !== this.#problem) Log.warn({ reason }, this.#failureMessage);
    this.#problem = reason;
  }
}
