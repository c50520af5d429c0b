import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 25;
const TIMEOUT_MS = 60_000;

/** Polls until `condition` holds, and throws what `failure` gives if it does not within a minute. */
export async function waitUntil(condition: () => Promise<boolean>, failure: () => unknown): Promise<void> {
  const deadline = performance.now() + TIMEOUT_MS;
  while (!(await condition())) {
    if (performance.now() > deadline) throw failure();
    await sleep(POLL_MS);
  }
}
