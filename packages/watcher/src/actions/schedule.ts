import { Log, type PeprStore, type Schedule } from "@pepr/sdk";
import type { Callee } from "../work/calls.js";
import { Lane, type Job } from "../work/queue.js";
import type { Term } from "../work/term.js";
import type { Timetable } from "./timetable.js";

/** Timers do not follow the wall clock, so a long wait looks at it again this often. */
const CLOCK_CHECK_MS = 60_000;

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

/** Runs one schedule, a run at a time. However many runs were missed, one makes up for them. */
export class Scheduler {
  readonly #term: Term;
  readonly #job: ScheduledJob;
  readonly #lane: Lane;
  /** Until the first run, this key holds when the wait began, so that restarts cannot put it off for ever. */
  readonly #waitKey: string;
  #remaining: number | undefined;

  constructor(term: Term, job: ScheduledJob) {
    this.#term = term;
    this.#job = job;
    this.#lane = new Lane(job.id, 1, (step: Step) => step.run());
    this.#waitKey = `${job.schedule.name}:waiting-since`;
  }

  start(): void {
    const { schedule } = this.#job;
    const { completions, lastTimestamp } = this.#load();
    this.#remaining = Number.isInteger(completions) ? completions : schedule.completions;
    this.#planAfter(timeOf(lastTimestamp) ?? timeOf(schedule.lastTimestamp) ?? this.#beginWait());
  }

  #load(): SavedProgress {
    const { store, schedule, label } = this.#job;
    try {
      return (JSON.parse(store.getItem(schedule.name) ?? "{}") as SavedProgress | null) ?? {};
    } catch {
      Log.warn({ binding: label }, "The schedule's saved progress is not JSON; starting anew");
      return {};
    }
  }

  #beginWait(): number {
    const { store, schedule } = this.#job;
    const saved = timeOf(store.getItem(this.#waitKey));
    const since = saved ?? Date.now();
    if (!saved) void this.#save(store.setItemAndWait(this.#waitKey, new Date(since).toISOString()));
    // A cron time that equals the start time is the first run.
    return Math.max(since, (timeOf(schedule.startTime) ?? 0) - (schedule.cron ? 1 : 0));
  }

  #planAfter(last: number): void {
    if (this.#remaining !== undefined && this.#remaining <= 0) return;
    const due = this.#job.timetable(last);
    if (due !== undefined) this.#waitUntil(due);
  }

  #waitUntil(due: number): void {
    const waitMs = due - Date.now();
    if (waitMs > 0) this.#term.after(Math.min(waitMs, CLOCK_CHECK_MS), () => this.#waitUntil(due));
    else this.#enqueue(() => this.#record());
  }

  /** The run is saved before it starts, so that a crash during it cannot make it happen twice. */
  async #record(): Promise<void> {
    const { store, schedule } = this.#job;
    const now = new Date();
    if (this.#remaining !== undefined) this.#remaining--;
    const progress = {
      completions: this.#remaining,
      startTime: schedule.startTime,
      lastTimestamp: now,
      name: schedule.name,
    };
    const writes = [store.setItemAndWait(schedule.name, JSON.stringify(progress))];
    if (store.getItem(this.#waitKey) !== null) writes.push(store.removeItemAndWait(this.#waitKey));
    await this.#save(Promise.all(writes));
    this.#enqueue(async () => {
      await this.#term.calls.run({ callee: this.#job, attempt: 1 });
      this.#planAfter(now.getTime());
    });
  }

  async #save(write: Promise<unknown>): Promise<void> {
    await write.catch((error: Error) =>
      Log.warn({ binding: this.#job.label, reason: error.message }, "Cannot save the schedule's progress"),
    );
  }

  #enqueue(run: () => Promise<void>): void {
    this.#term.queue.add<Step>({ lane: this.#lane, key: undefined, queuedAt: performance.now(), run });
  }
}

function timeOf(date: Date | string | null | undefined): number | undefined {
  return (date && new Date(date).getTime()) || undefined;
}
