import { Fifo } from "./fifo.js";

/** After this long the event loop gets a turn, so that a backlog cannot starve the Lease or the probes. */
const TIME_SLICE_MS = 10;

/** Plain data, since a start can queue one for every object and binding. */
export interface Job {
  lane: Lane;
  /** Jobs with one key run one at a time, in order. */
  key: string | undefined;
  queuedAt: number;
}

/** The jobs of one binding, which share a limit on how many run at once. */
export class Lane {
  /** The binding or schedule, as metrics name it. */
  readonly name: string;
  readonly run: (job: Job) => Promise<unknown> | undefined;
  readonly blocked = new Fifo<Job>();
  freeSlots: number;

  /** `run` is given the lane's own jobs, and never throws or rejects. It returns nothing if it is already done. */
  constructor(name: string, concurrency: number, run: (job: never) => Promise<unknown> | undefined) {
    this.name = name;
    this.run = run as Lane["run"];
    this.freeSlots = concurrency;
  }
}

/** Starts jobs in order of arrival, as far as their keys and lanes allow, and only while `mayRun` holds. */
export class WorkQueue {
  readonly #mayRun: () => boolean;
  readonly #ready = new Fifo<Job>();
  /** Jobs that took over the slot of a finished one. */
  readonly #unblocked = new Fifo<Job>();
  /** Each key in use, with the jobs that wait behind its first. */
  readonly #keys = new Map<string, Fifo<Job> | undefined>();
  readonly #fullLanes = new Set<Lane>();
  #isAwake = false;

  constructor(mayRun: () => boolean) {
    this.#mayRun = mayRun;
  }

  add<J extends Job>(job: J): void {
    const { key } = job;
    if (key !== undefined && this.#keys.has(key)) {
      const behind = this.#keys.get(key) ?? new Fifo();
      behind.push(job);
      this.#keys.set(key, behind);
      return;
    }
    if (key !== undefined) this.#keys.set(key, undefined);
    this.#ready.push(job);
    this.wake();
  }

  /** Call it when `mayRun` has become true again. */
  wake(): void {
    if (this.#isAwake) return;
    this.#isAwake = true;
    setImmediate(() => this.#startJobs());
  }

  *waiting(): Generator<Job> {
    yield* this.#ready;
    yield* this.#unblocked;
    for (const behind of this.#keys.values()) yield* behind ?? [];
    for (const lane of this.#fullLanes) yield* lane.blocked;
  }

  #startJobs(): void {
    this.#isAwake = false;
    const sliceEnd = performance.now() + TIME_SLICE_MS;
    while (this.#mayRun()) {
      const job = this.#unblocked.shift() ?? this.#claimSlot();
      if (!job) return;
      const running = job.lane.run(job);
      if (running) void running.then(() => this.#finish(job));
      else this.#finish(job);
      if (performance.now() > sliceEnd) return this.wake();
    }
  }

  #claimSlot(): Job | undefined {
    for (let job; (job = this.#ready.shift());) {
      const { lane } = job;
      if (lane.freeSlots > 0) {
        lane.freeSlots--;
        return job;
      }
      lane.blocked.push(job);
      this.#fullLanes.add(lane);
    }
    return undefined;
  }

  #finish({ lane, key }: Job): void {
    const heir = lane.blocked.shift();
    if (heir) this.#unblocked.push(heir);
    else lane.freeSlots++;

    const next = key === undefined ? undefined : this.#keys.get(key)?.shift();
    if (next) this.#ready.push(next);
    else if (key !== undefined) this.#keys.delete(key);
    if (heir || next) this.wake();
  }
}
