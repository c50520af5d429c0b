import type { Findings } from "./findings.js";
import type { Pod, Usage } from "./pod.js";

/**
 * What a process may gain, however long the run: compiled code, pooled connections, and the
 * series whose labels are capped. A leak grows with the run and passes these.
 */
const ALLOWANCES: Usage = { memory: 8, sockets: 60, series: 60 };
/** A process that has met several rounds has settled, so even one leak for each fault must show. */
const SETTLED_ALLOWANCES: Usage = { memory: 8, sockets: 5, series: 10 };
const MIN_SAMPLES = 4;
export const SETTLED_SAMPLES = 75;

/** Samples each process, and compares the second quarter of its life with the last. */
export class Growth {
  readonly #samples = new Map<string, Usage[]>();

  async sample(pods: Pod[]): Promise<void> {
    const sampleOne = async (pod: Pod): Promise<void> => {
      // A watcher that takes over loads more code and starts to work, so it counts as another process.
      const process = `${pod.spec.name} #${pod.starts}${pod.isLeader ? ", leading" : ""}`;
      const usage = await pod.usage();
      this.#samples.set(process, [...(this.#samples.get(process) ?? []), usage]);
    };
    await Promise.allSettled(pods.filter(pod => pod.port).map(sampleOne));
  }

  /** Returns a row for each process that lived long enough. */
  judge(findings: Findings): Record<string, Record<string, string | number>> {
    const rows = {};
    for (const [process, samples] of this.#samples) {
      if (samples.length < MIN_SAMPLES) continue;
      const quarter = Math.floor(samples.length / 4);
      rows[process] = { samples: samples.length };
      for (const measure of ["memory", "sockets", "series"] as const) {
        // The first quarter is the warm-up. Of the others the least counts, since a backlog is no leak.
        const least = (part: Usage[]): number => Math.round(Math.min(...part.map(usage => usage[measure])));
        const [early, late] = [least(samples.slice(quarter, 2 * quarter)), least(samples.slice(-quarter))];
        rows[process][measure] = `${early} → ${late}`;
        if (late - early > (samples.length < SETTLED_SAMPLES ? ALLOWANCES : SETTLED_ALLOWANCES)[measure])
          findings.add(measure, `${process} went from ${early} to ${late}`);
      }
    }
    return rows;
  }
}
