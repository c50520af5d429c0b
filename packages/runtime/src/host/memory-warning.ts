import { getHeapSpaceStatistics, getHeapStatistics } from "node:v8";
import { Log } from "@pepr/sdk";
import type { Informer, Weight } from "../cluster/index.js";

/** V8 collects before garbage has filled half of the room that is left, so past this at least 60% is live. */
const WARNING_SHARE = 0.8;
/** A kind that holds less of what is in use is not the cause. */
const CAUSE_SHARE = 0.1;
const CHECK_INTERVAL_MS = 5000;
/** A list can fill the heap between two timed checks. */
const CHANGES_BETWEEN_CHECKS = 100;
const WARNING_INTERVAL_MS = 600_000;

const NARROW = {
  watch: "Narrow every binding on that kind by namespace or label",
  Cache: "Narrow that Cache with namespace, labels or metadataOnly",
  scan: "Narrow the validations of that kind by namespace or label",
};
const RAISE = {
  heap: "raise the pod's memory limit, or --max-old-space-size in NODE_OPTIONS if that is set",
  container: "raise the pod's memory limit",
};

/** Something whose memory grows with the cluster. */
export interface MemoryHolder {
  /** The kind and scope. */
  name: string;
  weigh(): Weight;
}

type Use = keyof typeof NARROW;
type Limit = keyof typeof RAISE;

/** Warns when the heap or the container is nearly full, and says which kind holds the most. Idle until given one. */
export class MemoryWarning {
  readonly #holders = new Map<MemoryHolder, Use>();
  readonly #quietUntil = { heap: 0, container: 0 };
  #limits: Record<Limit, number> | undefined;

  add(holder: MemoryHolder, use: Use): void {
    this.#holders.set(holder, use);
    if (this.#limits) return;
    this.#limits = { heap: heapLimit(), container: process.constrainedMemory() || Infinity };
    setInterval(() => this.#check(), CHECK_INTERVAL_MS).unref();
  }

  /** An informer that has several uses counts under the first. */
  follow(informer: Informer, use: Use): void {
    if (this.#holders.has(informer)) return;
    this.add(informer, use);
    let changes = 0;
    informer.subscribe(() => {
      if (++changes % CHANGES_BETWEEN_CHECKS === 0) this.#check();
    });
  }

  #check(): void {
    // Packed objects are outside the heap, so either limit can be the nearer.
    this.#warnIfNear("heap", oldGenerationBytes());
    this.#warnIfNear("container", process.memoryUsage.rss());
  }

  #warnIfNear(limit: Limit, used: number): void {
    const allowed = this.#limits![limit];
    if (used < WARNING_SHARE * allowed || performance.now() < this.#quietUntil[limit]) return;
    this.#quietUntil[limit] = performance.now() + WARNING_INTERVAL_MS;
    const { name, use, objects, bytes } = [...this.#holders]
      .map(([holder, use]) => ({ name: holder.name, use, ...holder.weigh() }))
      .reduce((a, b) => (b.bytes > a.bytes ? b : a));
    const remedy =
      bytes >= CAUSE_SHARE * used ? NARROW[use] : "No kind holds much. See what the module's code keeps";
    Log.warn(
      {
        limit,
        usedMiB: inMiB(used),
        limitMiB: inMiB(allowed),
        largest: { kind: name, heldBy: use, objects, estimatedMiB: inMiB(bytes) },
        fix: `${remedy}, or ${RAISE[limit]}.`,
      },
      "Memory is nearly full",
    );
  }
}

const inMiB = (bytes: number): number => Math.round(bytes / 2 ** 20);

function oldGenerationBytes(): number {
  return getHeapSpaceStatistics()
    .filter(space => !space.space_name.startsWith("new_"))
    .reduce((sum, space) => sum + space.space_used_size, 0);
}

/** V8's own figure includes the young generation. That is a small part, unless the flag has lowered the rest. */
function heapLimit(): number {
  const flags = [process.env.NODE_OPTIONS, ...process.execArgv].join(" ");
  const megabytes = [...flags.matchAll(/--max[-_]old[-_]space[-_]size=(\d+)/g)].at(-1)?.[1];
  return Math.min(Number(megabytes) * 2 ** 20 || Infinity, getHeapStatistics().heap_size_limit);
}
