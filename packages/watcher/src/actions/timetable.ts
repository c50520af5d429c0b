import type { Schedule } from "@pepr/sdk";
import { scheduleRecord } from "@pepr/sdk/host";
import { Cron } from "croner";

/** The time of the first run after a given time, or undefined if there is none. Both are epoch milliseconds. */
export type Timetable = (after: number) => number | undefined;

/** Throws if the cron expression or the time zone is not valid. */
export function timetableOf(schedule: Schedule): Timetable {
  const { name, intervalSeconds, cron, timeZone = "UTC" } = scheduleRecord(schedule);
  if (cron === undefined) return after => after + intervalSeconds! * 1000;
  try {
    const times = new Cron(cron, { timezone: timeZone });
    const timetable: Timetable = after => times.nextRun(new Date(after))?.getTime();
    // The time zone is looked up on first use.
    if (!timetable(Date.now())) throw new Error("that time never comes");
    return timetable;
  } catch (cause) {
    const what = `cron ${JSON.stringify(cron)} in time zone ${JSON.stringify(timeZone)}`;
    throw new Error(`Schedule ${JSON.stringify(name)} cannot use ${what}: ${(cause as Error).message}`, {
      cause,
    });
  }
}
