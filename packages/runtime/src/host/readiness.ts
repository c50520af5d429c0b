import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 100;

/** What is wrong right now, or undefined. */
export type Problem = () => string | undefined;

/** What a host must load before it serves, and what it reports as degraded afterwards. */
export class Readiness {
  readonly #awaited = new Map<Promise<unknown>, { name: string; problem: Problem | undefined }>();
  readonly #reported: { name: string; problem: Problem }[] = [];
  readonly #mayNeedThisHost = new Set<string>();
  readonly #haveFailed = new Set<string>();
  #staysReady = false;

  /** Keeps the host unready until `loaded` resolves. `problem` says what holds it up. */
  waitFor(name: string, loaded: Promise<unknown>, problem?: Problem): void {
    const entry = { name, problem };
    const done: Promise<unknown> = loaded.then(
      () => this.#awaited.delete(done),
      (error: unknown) => new Promise(() => (entry.problem = () => String(error))),
    );
    this.#awaited.set(done, entry);
  }

  /** Shows a problem in `/readyz`, without making the host unready. */
  report(name: string, problem: Problem): void {
    this.#reported.push({ name, problem });
  }

  /** From now on, what is awaited shows in `/readyz` and holds up `whenReady`, but the probes pass. */
  stayReady(): void {
    this.#staysReady = true;
  }

  get isReady(): boolean {
    return this.#staysReady || this.#awaited.size === 0;
  }

  /**
   * Says that `name` may load only once this host is in its Service, as a cache of a kind that the host
   * converts. If it fails to load, it still holds up `isReady`, but no longer the probes.
   */
  mayNeedThisHost(name: string): void {
    this.#mayNeedThisHost.add(name);
  }

  get passesProbes(): boolean {
    const awaited = [...this.#awaited.values()];
    for (const { name, problem } of awaited)
      if (this.#mayNeedThisHost.has(name) && problem?.()) this.#haveFailed.add(name);
    return this.isReady || awaited.every(({ name }) => this.#haveFailed.has(name));
  }

  /** Resolves with `whenReady`, unless something that may need this host fails first. */
  async whenPassingProbes(): Promise<void> {
    if (this.#mayNeedThisHost.size === 0) return this.whenReady();
    while (!this.passesProbes) await Promise.race([...this.#awaited.keys(), sleep(POLL_MS)]);
  }

  async whenReady(): Promise<void> {
    while (this.#awaited.size > 0) await Promise.all(this.#awaited.keys());
  }

  /** One line for each thing that is awaited or degraded. */
  problems(): string[] {
    const awaited = [...this.#awaited.values()].map(
      ({ name, problem }) => `waiting for ${name}: ${problem?.() ?? "loading"}`,
    );
    const degraded = this.#reported.flatMap(({ name, problem }) => {
      const text = problem();
      return text ? [`degraded ${name}: ${text}`] : [];
    });
    return [...awaited, ...degraded];
  }
}
