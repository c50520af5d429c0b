import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";

/** The core of the process under test. The load and the control plane have the others. */
const SERVER_CORE = "0";
const KEPT_OUTPUT = 8192;

export interface ProgramOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** As `taskset` takes them. */
  cores?: string;
}

/** A process whose cost is being measured. Its output is read from a pipe, as a container's is. */
export class Program {
  static readonly running = new Set<Program>();
  readonly startedAt = performance.now();
  readonly exited: Promise<number | null>;
  /** The end of what it has printed. */
  output = "";
  readonly #child: ChildProcess;
  readonly #listeners = new Set<(text: string) => void>();

  constructor(command: string[], { cwd, env, cores = SERVER_CORE }: ProgramOptions = {}) {
    const { PATH, HOME } = process.env;
    this.#child = spawn("taskset", ["-c", cores, ...command], { cwd, env: { PATH, HOME, ...env } });
    for (const stream of [this.#child.stdout!, this.#child.stderr!]) {
      stream.setEncoding("latin1").on("data", (chunk: string) => {
        const text = this.output + chunk;
        for (const listener of this.#listeners) listener(text);
        this.output = text.slice(-KEPT_OUTPUT);
      });
    }
    Program.running.add(this);
    this.exited = once(this.#child, "close").then(([code]) => {
      Program.running.delete(this);
      return code as number | null;
    });
  }

  /** Resolves to the `performance.now()` at which the program prints `marker`. */
  printed(marker: string): Promise<number> {
    return new Promise((resolve, reject) => {
      const listener = (text: string): void => {
        if (text.includes(marker) && this.#listeners.delete(listener)) resolve(performance.now());
      };
      this.#listeners.add(listener);
      listener(this.output);
      void this.exited.then(() => reject(new Error(`It ended before printing ${marker}:\n${this.output}`)));
    });
  }

  /** Milliseconds from start to end. It rejects if the program fails. */
  async duration(): Promise<number> {
    const code = await this.exited;
    if (code !== 0) throw new Error(`It exited with ${code}:\n${this.output}`);
    return performance.now() - this.startedAt;
  }

  /** User and system time of all its threads. */
  get cpuMicroseconds(): number {
    const tasks = `/proc/${this.#child.pid}/task`;
    const nanoseconds = readdirSync(tasks).map(id =>
      parseInt(readFileSync(`${tasks}/${id}/schedstat`, "utf8")),
    );
    return nanoseconds.reduce((sum, value) => sum + value) / 1000;
  }

  /** Resident memory in MiB, now and at its highest. */
  get memory(): { now: number; peak: number } {
    const status = readFileSync(`/proc/${this.#child.pid}/status`, "utf8");
    const read = (field: string): number => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)![1]) / 1024;
    return { now: read("VmRSS"), peak: read("VmHWM") };
  }

  async stop(signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
    this.#child.kill(signal);
    await this.exited;
  }
}
