import { counted } from "../terminal/counted.js";

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

const UNITS = [
  ["day", DAY_MS],
  ["hour", HOUR_MS],
  ["minute", MINUTE_MS],
] as const;

/** In the largest unit of which there are two, such as `90 minutes` or `3 days`. */
export function describeDuration(ms: number): string {
  const [unit, size] = UNITS.find(([, size]) => ms >= 2 * size) ?? ["second", 1000];
  return counted(Math.max(0, Math.floor(ms / size)), unit);
}
