import type { ScheduleRecord } from "../registry/records.js";
import type { CallbackContext } from "./binding.js";

/**
 * The unit of a schedule's `every`.
 * @example const unit: Unit = "minutes";
 */
export type Unit = "second" | "seconds" | "minute" | "minutes" | "hour" | "hours";

/**
 * A job that the watcher runs again and again. Give either `every` and `unit`, or `cron`.
 * @example OnSchedule({ name: "report", cron: "0 6 * * MON", timeZone: "Europe/Oslo", run: sendReport });
 */
export interface Schedule {
  /** Unique in the capability. Progress is saved under it. */
  name: string;
  /** The interval, of at least 10 seconds. */
  every?: number;
  unit?: Unit;
  /** A cron expression of five fields, or of six with the seconds first. */
  cron?: string;
  /** The IANA time zone of `cron`. The default is UTC. */
  timeZone?: string;
  /**
   * The job. A throw is logged, and the schedule goes on.
   * @example OnSchedule({ name: "sweep", every: 1, unit: "hour", run: ({ signal }) => sweep(signal) });
   */
  run: (context: CallbackContext) => unknown;
  /** Nothing runs before this time. */
  startTime?: Date;
  /** How many times to run. The default is for ever. */
  completions?: number;
  lastTimestamp?: Date;
}

const UNIT_SECONDS = new Map([
  ["second", 1],
  ["minute", 60],
  ["hour", 3600],
]);
const SHORTEST_INTERVAL_SECONDS = 10;

/** Throws if the schedule could not run. */
export function scheduleRecord(schedule: Schedule): ScheduleRecord {
  const { name, every, unit, cron, timeZone, completions } = schedule;
  const refuse = (problem: string): never => {
    throw new Error(`Schedule ${JSON.stringify(name)} ${problem}.`);
  };
  if (!name) refuse("needs a name");
  if (typeof schedule.run !== "function") refuse("needs a function as `run`");
  if (completions !== undefined && !(Number.isInteger(completions) && completions >= 0)) {
    refuse("needs a whole number as `completions`");
  }
  const common = { name, ...(completions !== undefined && { completions }) };
  if (cron !== undefined) {
    if (every !== undefined) refuse("has both `cron` and `every`; keep one");
    return { ...common, cron, ...(timeZone && { timeZone }) };
  }
  const unitSeconds = UNIT_SECONDS.get(String(unit).replace(/s$/, ""));
  const intervalSeconds =
    Number(every) * (unitSeconds ?? refuse("needs seconds, minutes or hours as `unit`"));
  if (!Number.isFinite(intervalSeconds)) refuse("needs a number as `every`");
  if (intervalSeconds < SHORTEST_INTERVAL_SECONDS) {
    refuse(
      `runs every ${intervalSeconds} seconds; the shortest interval is ${SHORTEST_INTERVAL_SECONDS} seconds`,
    );
  }
  return { ...common, intervalSeconds };
}
