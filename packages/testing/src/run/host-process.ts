import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { HostChild } from "@pepr/runtime";

/** A line of a host's log. What is not JSON comes as `{ msg }`. */
export type LogEntry = { msg?: string } & Record<string, unknown>;

export interface HostProcess {
  /** Resolves to the port once the host is ready. Rejects, with its last words, if it ends or takes too long. */
  ready: Promise<number>;
  stop(): Promise<void>;
}

const READY_MESSAGES: unknown[] = [
  "Controller startup complete",
  "Serving conversions, so that the caches can load",
];
const READY_TIMEOUT_MS = 120_000;
/** A pod's grace period. */
const STOP_LIMIT_MS = 30_000;
const QUOTED_LOG_LINES = 8;
/** Ends the host when the test process does, however that ends. */
const TETHER = "data:text/javascript,process.once('disconnect',()=>process.exit(1));process.channel?.unref()";

/** Starts the program that a pod would run. */
export function startHostProcess(
  program: "admission-server" | "watcher",
  directory: string,
  env: NodeJS.ProcessEnv,
  logs: LogEntry[],
  flags: string[] = [],
): HostProcess {
  const packageJson = createRequire(import.meta.url).resolve(`@pepr/${program}/package.json`);
  const args = ["--import", TETHER, join(dirname(packageJson), "standalone/main.cjs"), directory, ...flags];
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "pipe", "ipc"] });
  const host = new HostChild(child, STOP_LIMIT_MS);

  const ready = new Promise<number>((resolve, reject) => {
    let lastLines: string[] = [];
    const fail = (what: string): void =>
      reject(new Error(`The ${program} ${what}. Its log ends:\n${lastLines.join("\n")}`));
    for (const input of [child.stdout!, child.stderr!]) {
      createInterface({ input }).on("line", line => {
        const entry = parseEntry(line);
        logs.push(entry);
        lastLines = [...lastLines, line].slice(-QUOTED_LOG_LINES);
        if (READY_MESSAGES.includes(entry.msg)) resolve(entry.port as number);
      });
    }
    child.once("close", () => fail("exited"));
    setTimeout(fail, READY_TIMEOUT_MS, `was not ready after ${READY_TIMEOUT_MS / 1000} s`).unref();
  });
  return { ready, stop: () => host.stop() };
}

function parseEntry(line: string): LogEntry {
  try {
    return line.startsWith("{") ? (JSON.parse(line) as LogEntry) : { msg: line };
  } catch {
    return { msg: line };
  }
}
