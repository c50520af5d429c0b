import { setFlagsFromString } from "node:v8";
import type { CacheRecord, LiveBinding } from "@pepr/sdk/host";

/**
 * A module that follows a large kind keeps little of each object. V8 still takes those survivors of a long list
 * for a reason to grow its young generation, by up to 30 MiB, and that would be most of what the list costs.
 */
export function limitYoungGeneration(bindings: LiveBinding[], caches: CacheRecord[]): void {
  const follows = bindings.some(({ record }) => record.dependsOn ?? record.triggeredBy);
  if (!follows && !caches.some(({ metadataOnly }) => metadataOnly)) return;
  const limit = (): void => setFlagsFromString("--semi-space-growth-factor=1");
  limit();
  // V8 puts the flag back whenever a thread starts, as the watchdog's does.
  process.on("worker", worker => worker.once("online", limit));
}
