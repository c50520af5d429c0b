import type { ClusterClock } from "@pepr/runtime";
import { Log, type PeprStore, type Schedule } from "@pepr/sdk";
import type { Callee } from "../work/calls.js";
import { Lane, type Job } from "../work/queue.js";
import type { LeaderTerm } from "../work/leader-term.js";
import type { Timetable } from "./timetable.js";

/** Timers do not follow the wall clock, so a long wait looks at it again this often. */
const CLOCK_CHECK_MS = 60_000;
const SAVE_RETRY_MS = 5000;
/** API servers differ a little. A saved time that is further ahead than this came from a wrong clock. */
const CLOCK_TOLERANCE_MS = 60_000;

export interface ScheduledJob extends Callee {
  schedule: Schedule;
  timetable: Timetable;
  store: PeprStore;
}

/** Saving and running each wait for leadership. */
interface Step extends Job {
  run: () => Promise<void>;
}

/** What is stored under a schedule's name, in Pepr's format. */
interface SavedProgress {
  /** The runs that remain. */
  completions?: number;
  startTime?: string;
  lastTimestamp?: string;
  name?: string;
}

/** Runs one schedule by the API server's clock, a run at a time. However many runs were missed, one makes up for them. */
export class Scheduler {
  readonly #term: LeaderTerm;
  readonly #job: ScheduledJob;
  readonly #clock: ClusterClock;
  readonly #lane: Lane;
  /** Until the first run, this key holds when the wait began, so that restarts cannot put it off for ever. */
  readonly #waitKey: string;
  #remaining: number | undefined;
  #lastRun: number | undefined;
  #waitingSince: number | undefined;
  #cancelRetry: (() => void) | undefined;

  constructor(term: LeaderTerm, job: ScheduledJob, clock: ClusterClock) {
    this.#term = term;
    this.#job = job;
    this.#clock = clock;
    this.#lane = new Lane(job.id, 1, (step: Step) => step.run());
    this.#waitKey = `${job.schedule.name}:waiting-since`;
  }

  start(): void {
    const { store, schedule, label } = this.#job;
    const progress = parseProgress(store.getItem(schedule.name));
    if (!progress) Log.warn({ binding: label }, "The schedule's saved progress is not JSON; starting anew");
    const { completions, lastTimestamp } = progress ?? {};
    this.#remaining = Number.isInteger(completions) ? completions : schedule.completions;
    this.#lastRun = timeOf(lastTimestamp);
    this.#waitingSince = timeOf(store.getItem(this.#waitKey));
    this.#plan();
  }

  #plan(): void {
    if (this.#remaining !== undefined && this.#remaining <= 0) return;
    this.#correctFutureTime();
    const last = this.#lastRun ?? timeOf(this.#job.schedule.lastTimestamp) ?? this.#beginWait();
    const due = this.#job.timetable(last);
    if (due === undefined) return;
    const waitMs = due - this.#clock.now();
    if (waitMs > 0) this.#term.after(Math.min(waitMs, CLOCK_CHECK_MS), () => this.#plan());
    else this.#enqueue(() => this.#record(last, due));
  }

  /** When the last run really was is unknown. Counting from now may make one run late, but repeats none. */
  #correctFutureTime(): void {
    const saved = this.#lastRun ?? this.#waitingSince;
    if (saved === undefined || !this.#isInFuture(saved)) return;
    const fields = { binding: this.#job.label, saved: new Date(saved).toISOString() };
    Log.warn(fields, "The schedule's saved time is in the future; counting from now");
    this.#waitingSince = undefined;
    if (this.#lastRun === undefined) return;
    this.#lastRun = this.#clock.now();
    void this.#claim(this.#progress(this.#lastRun), 0);
  }

  #isInFuture(time: number): boolean {
    return time > this.#clock.now() + CLOCK_TOLERANCE_MS;
  }

  #beginWait(): number {
    const { store, schedule } = this.#job;
    if (this.#waitingSince === undefined) {
      this.#waitingSince = this.#clock.now();
      store
        .setItemAndWait(this.#waitKey, new Date(this.#waitingSince).toISOString())
        .catch(this.#warn.bind(this));
    }
    // A cron time that equals the start time is the first run.
    return Math.max(this.#waitingSince, (timeOf(schedule.startTime) ?? 0) - (schedule.cron ? 1 : 0));
  }

  /** The run is saved before it starts, so that a crash during it cannot make it happen twice. */
  async #record(last: number, due: number): Promise<void> {
    const { store } = this.#job;
    // An API server that lags may have set the clock back since the run fell due, and it would fall due again.
    this.#lastRun = Math.max(this.#clock.now(), due);
    if (this.#remaining !== undefined) this.#remaining--;
    const claim = this.#claim(this.#progress(this.#lastRun), last);
    if (store.getItem(this.#waitKey) !== null) store.removeItem(this.#waitKey);
    if ((await claim) === "superseded") return this.start();
    this.#enqueue(async () => {
      await this.#term.calls.run({ callee: this.#job, attempt: 1 });
      this.#plan();
    });
  }

  #progress(lastRun: number): string {
    const { startTime, name } = this.#job.schedule;
    return JSON.stringify({
      completions: this.#remaining,
      startTime,
      lastTimestamp: new Date(lastRun),
      name,
    });
  }

  /** Saves progress unless another leader has run since `last`. A failure is retried, and holds up no run. */
  async #claim(progress: string, last: number): Promise<"superseded" | undefined> {
    const { store, schedule } = this.#job;
    this.#cancelRetry?.();
    const isNewer = (saved: string | null): boolean => {
      const time = timeOf(parseProgress(saved)?.lastTimestamp) ?? 0;
      return time > last && !this.#isInFuture(time);
    };
    try {
      const stored = await store.update(schedule.name, saved => (isNewer(saved) ? saved : progress));
      return stored === progress ? undefined : "superseded";
    } catch (error) {
      this.#warn(error as Error);
      this.#cancelRetry = this.#term.after(SAVE_RETRY_MS, () => void this.#claim(progress, last));
      return undefined;
    }
  }

  #warn({ message }: Error): void {
    Log.warn({ binding: this.#job.label, reason: message }, "Cannot save the schedule's progress");
  }

  #enqueue(run: () => Promise<void>): void {
    this.#term.queue.add<Step>({ lane: this.#lane, key: undefined, queuedAt: performance.now(), run });
  }
}

function parseProgress(saved: string | null): SavedProgress | undefined {
  try {
    return (JSON.parse(saved ?? "{}") as SavedProgress | null) ?? {};
  } catch {
    return undefined;
  }
}

function timeOf(date: Date | string | null | undefined): number | undefined {
  return (date && new Date(date).getTime()) || undefined;
}
