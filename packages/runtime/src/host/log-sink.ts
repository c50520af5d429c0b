import { Log } from "@pepr/sdk";
import { prettyFactory } from "pino-pretty";
import type { Metrics } from "../metrics/metrics.js";
import type { Count } from "../metrics/series.js";
import { limitBacklog } from "./output-limit.js";

const FLUSH_SIZE = 64 * 1024;
/** Where pino puts the first digit of the level: `{"level":40`. */
const LEVEL_OFFSET = 9;

/** Writes log lines to standard output in batches, since a write for each costs more than making the line. */
export class LogSink {
  /** Changes each line before it is written. */
  rewrite = (line: string): string => line;
  /** How long a line of information may wait for others. With 0, each is written at once. */
  delayMs = 0;
  #format: ((line: string) => string) | undefined;
  #pending = "";
  #dropped: Count | undefined;

  constructor() {
    process.on("exit", this.flush);
    for (const stream of ["stdout", "stderr"] as const) {
      limitBacklog(process[stream], {
        onDropped: lines => {
          if (this.#dropped) this.#dropped.value += lines;
        },
        onResumed: lines => Log.warn({ stream, lines }, "Log lines were dropped while nothing read them"),
      });
    }
  }

  countDropsIn(metrics: Metrics): void {
    this.#dropped = metrics.counter(
      "pepr_log_lines_dropped_total",
      "Lines that stdout or stderr did not take",
    )({});
  }

  usePrettyFormat(): void {
    this.#format = prettyFactory({ ignore: "pid,hostname" });
  }

  write = (json: string): void => {
    const line = this.rewrite(json);
    const isFirst = this.#pending === "";
    this.#pending += this.#format ? this.#format(line) : line;
    // Warnings and worse go at once, in case they are the process's last words.
    if (this.delayMs === 0 || json[LEVEL_OFFSET]! >= "4" || this.#pending.length > FLUSH_SIZE) this.flush();
    else if (isFirst) setTimeout(this.flush, this.delayMs).unref();
  };

  flush = (): void => {
    if (this.#pending === "") return;
    process.stdout.write(this.#pending);
    this.#pending = "";
  };
}
