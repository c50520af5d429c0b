import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, vi } from "vitest";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
/** The global set-up has built it from the current source. */
export const PEPR = join(REPOSITORY, "packages/cli/dist/bin/pepr.js");

export interface ProcessOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
}

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

const folders: string[] = [];
const processes: Running[] = [];

afterAll(async () => {
  await Promise.all(processes.map(running => running.stop()));
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A new folder outside the checkout, holding `files` (objects as JSON). It goes when the test file ends. */
export function temporaryFolder(files: Record<string, string | object> = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "pepr-test-")));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(
      join(folder, name),
      typeof content === "string" ? content : JSON.stringify(content, null, 2),
    );
  }
  return folder;
}

/** A child process and what it has printed so far. It is stopped when the test file ends. */
export class Running {
  readonly child: ChildProcess;
  readonly finished: Promise<Finished>;
  stdout = "";
  stderr = "";
  #hasEnded = false;

  constructor(command: string, args: string[], { cwd, env }: ProcessOptions = {}) {
    // No test may reach the developer's own cluster.
    const noCluster = { KUBECONFIG: join(temporaryFolder(), "none"), KUBERNETES_SERVICE_HOST: undefined };
    // Node takes longer to read a system's certificates than to start, and only installs leave this machine.
    const unset = { FORCE_COLOR: undefined, NODE_EXTRA_CA_CERTS: undefined };
    this.child = spawn(command, args, {
      cwd,
      env: { ...process.env, ...unset, ...noCluster, ...env },
    });
    this.child.stdout!.setEncoding("utf8").on("data", text => (this.stdout += text));
    this.child.stderr!.setEncoding("utf8").on("data", text => (this.stderr += text));
    this.finished = once(this.child, "close").then(([code]) => {
      this.#hasEnded = true;
      return { code, stdout: this.stdout, stderr: this.stderr };
    });
    processes.push(this);
  }

  get output(): string {
    return this.stdout + this.stderr;
  }

  /** Waits until either stream has shown `pattern`. Fails, with the output, if the process ends first. */
  async waitFor(pattern: RegExp): Promise<RegExpExecArray> {
    await vi
      .waitUntil(() => pattern.test(this.output) || this.#hasEnded, { timeout: 90_000, interval: 20 })
      .catch(() => {});
    const match = pattern.exec(this.output);
    if (!match) throw new Error(`Never saw ${pattern} in:\n${this.output}`);
    return match;
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<Finished> {
    this.child.kill(signal);
    const timer = setTimeout(() => this.child.kill("SIGKILL"), 30_000);
    return this.finished.finally(() => clearTimeout(timer));
  }
}

/** Starts `pepr`, for a command that keeps running. */
export function startPepr(args: string[], options?: ProcessOptions): Running {
  return new Running(process.execPath, [PEPR, ...args], options);
}

/** Runs `pepr` to its end, whatever its exit code. */
export function pepr(args: string[], options?: ProcessOptions): Promise<Finished> {
  const running = startPepr(args, options);
  running.child.stdin!.end();
  return running.finished;
}
