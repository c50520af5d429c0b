import { setTimeout } from "node:timers/promises";
import { Log } from "@pepr/sdk";

/**
 * The phases in order, with the milliseconds that each may take: work stops, what it wrote is sent, and
 * then others may take over. With the 5 s of serving that come first, they fit a grace period of 30 s.
 */
const PHASE_LIMITS = { drain: 15_000, flush: 6000, release: 2000 };

export type ShutdownPhase = keyof typeof PHASE_LIMITS;

/** Stops a host's parts in a fixed order. The steps of one phase run together. */
export class Shutdown {
  readonly #stopping = new AbortController();
  readonly #steps: { phase: ShutdownPhase; step: () => unknown }[] = [];
  readonly #delayMs: number;
  #finished: Promise<void> | undefined;

  /** `delayMs` passes between the signal and the first phase, while the Service still routes to us. */
  constructor(delayMs = 0) {
    this.#delayMs = delayMs;
  }

  /** Aborted as soon as shutdown begins. */
  get signal(): AbortSignal {
    return this.#stopping.signal;
  }

  add(phase: ShutdownPhase, step: () => unknown): void {
    this.#steps.push({ phase, step });
  }

  /** Never rejects: a step that fails or overruns is logged, and the next phase runs. */
  run(): Promise<void> {
    return (this.#finished ??= this.#runPhases());
  }

  async #runPhases(): Promise<void> {
    this.#stopping.abort();
    if (this.#delayMs > 0) await setTimeout(this.#delayMs);
    for (const [phase, limitMs] of Object.entries(PHASE_LIMITS)) {
      const steps = this.#steps
        .filter(entry => entry.phase === phase)
        .map(async ({ step }) => step())
        .map(done => done.catch((err: unknown) => Log.error({ phase, err }, "Shutdown step failed")));
      const overran = await Promise.race([Promise.all(steps), setTimeout(limitMs, true, { ref: false })]);
      if (overran === true) Log.warn({ phase, limitMs }, "Shutdown phase overran");
    }
  }
}
