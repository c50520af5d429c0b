import { expect, it } from "vitest";
import { timetableOf } from "../src/actions/timetable.js";

const next = (schedule: object, after: string) =>
  new Date(timetableOf({ name: "job", run() {}, ...schedule })(Date.parse(after))).toISOString();

it.each([
  [{ every: 10, unit: "second" }, "2030-03-30T12:00:10.000Z"],
  [{ every: 2, unit: "minutes" }, "2030-03-30T12:02:00.000Z"],
  [{ every: 1.5, unit: "hours" }, "2030-03-30T13:30:00.000Z"],
  [{ cron: "0 6 * * MON" }, "2030-04-01T06:00:00.000Z"],
  [{ cron: "0 20 * * *", timeZone: "Europe/Oslo" }, "2030-03-30T19:00:00.000Z"],
  // Summer time begins that night.
  [{ cron: "0 6 * * *", timeZone: "Europe/Oslo" }, "2030-03-31T04:00:00.000Z"],
])("works out the next run of %j", (schedule, expected) => {
  expect(next(schedule, "2030-03-30T12:00:00Z")).toBe(expected);
});

it.each([
  { cron: "61 * * * *" },
  { cron: "soon" },
  { cron: "0 0 30 2 *" },
  { cron: "* * * * *", timeZone: "Mars/Base" },
])("names the schedule that has %j", schedule =>
  expect(() => next(schedule, "2030-01-01")).toThrow(/Schedule "job" cannot use cron/),
);
