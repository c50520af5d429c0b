import { prettyFactory } from "pino-pretty";

const FLUSH_DELAY_MS = 10;
const FLUSH_SIZE = 64 * 1024;
/** Where pino puts the first digit of the level: `{"level":40`. */
const LEVEL_OFFSET = 9;

/** Writes log lines to standard output in batches, since a write for each costs more than making the line. */
export class LogSink {
  /** Changes each line before it is written. */
  rewrite = (line: string): string => line;
  #format: ((line: string) => string) | undefined;
  #pending = "";

  constructor() {
    process.on("exit", this.flush);
    // With its reader gone the host still serves.
    process.stdout.on("error", () => {});
  }

  usePrettyFormat(): void {
    this.#format = prettyFactory({ ignore: "pid,hostname" });
  }

  write = (json: string): void => {
    const line = this.rewrite(json);
    const isFirst = this.#pending === "";
    this.#pending += this.#format ? this.#format(line) : line;
    // Warnings and worse go at once, in case they are the process's last words.
    if (json[LEVEL_OFFSET]! >= "4" || this.#pending.length > FLUSH_SIZE) this.flush();
    else if (isFirst) setTimeout(this.flush, FLUSH_DELAY_MS).unref();
  };

  flush = (): void => {
    if (this.#pending === "") return;
    process.stdout.write(this.#pending);
    this.#pending = "";
  };
}
