import { fork, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { get } from "node:https";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { FaultProxy } from "../test/support/fault-proxy.js";
import type { Findings } from "./findings.js";
import type { Role } from "./programs.js";

const RESTART_DELAY_MS = 1000;
const TERMINATION_GRACE_MS = 30_000;
/** A watcher that has lost its Lease and cannot stop its callbacks ends itself on purpose. */
const PLANNED_EXIT = "Callbacks still run without the Lease; exiting";

export interface PodSpec {
  name: string;
  role: Role;
  program: string;
  dist: string;
  env: Record<string, string>;
  /** Between this pod and the API server. */
  proxy: FaultProxy;
  logFile: string;
}

export interface Usage {
  /** MiB of heap and buffers, after a garbage collection. */
  memory: number;
  /** Open file descriptors. */
  sockets: number;
  series: number;
}

/** One host process, restarted whenever it ends, as the kubelet would. */
export class Pod {
  /** Set while the process is ready and has not been told to stop. */
  port: number | undefined;
  isLeader = false;
  /** Processes started so far. */
  starts = 0;
  /** How often each message was logged. */
  readonly messages = new Map<string, number>();
  readonly #findings: Findings;
  readonly #supervision: Promise<void>;
  #child!: ChildProcess;
  #isEndExpected = false;
  #isRemoved = false;

  constructor(
    readonly spec: PodSpec,
    findings: Findings,
  ) {
    this.#findings = findings;
    this.#supervision = this.#supervise();
  }

  /** The Service learns of it a moment later, so a terminating pod still gets some new connections. */
  signal(signal: "SIGTERM" | "SIGKILL"): void {
    const child = this.#child;
    this.#isEndExpected = true;
    child.kill(signal);
    setTimeout(() => child === this.#child && (this.port = undefined), 1000).unref();
    setTimeout(() => {
      if (child.kill("SIGKILL"))
        this.#findings.add("crashes", `${this.spec.name} outlasted its grace period`);
    }, TERMINATION_GRACE_MS).unref();
  }

  async remove(): Promise<void> {
    this.#isRemoved = true;
    this.signal("SIGKILL");
    await this.#supervision;
  }

  /** Rejects if the process ends meanwhile. */
  async usage(): Promise<Usage> {
    const signal = AbortSignal.timeout(10_000);
    // Only the API server has the authority that the pods issued, and this is no test of trust.
    const options = { host: "127.0.0.1", port: this.port, rejectUnauthorized: false, agent: false, signal };
    const [response] = await once(get({ ...options, path: "/metrics" }), "response");
    const series = (await text(response)).split("\n").filter(line => /^\w/.test(line)).length;
    this.#child.send("measure", () => {});
    const [measured] = await once(this.#child, "message", { signal });
    return { ...measured, series };
  }

  async #supervise(): Promise<void> {
    const { name, program, dist, env, logFile } = this.spec;
    const execArgv = ["--expose-gc", "--import", new URL("gauges.js", import.meta.url).href];
    while (!this.#isRemoved) {
      this.starts++;
      this.#isEndExpected = false;
      this.#child = fork(program, [dist], { env, execArgv, silent: true });
      this.#child.stderr!.on("data", chunk => appendFileSync(logFile, chunk));
      createInterface(this.#child.stdout!).on("line", line => this.#read(line));
      const [code, signal] = await once(this.#child, "close");
      if (!this.#isEndExpected)
        this.#findings.add("crashes", `${name} ended by itself with ${signal ?? code}`);
      this.port = undefined;
      this.isLeader = false;
      if (!this.#isRemoved) await sleep(RESTART_DELAY_MS);
    }
  }

  #read(line: string): void {
    if (!line.startsWith("{") || !line.endsWith("}")) return appendFileSync(this.spec.logFile, `${line}\n`);
    const { msg, port } = JSON.parse(line);
    if (msg !== "Check response") appendFileSync(this.spec.logFile, `${line}\n`);
    this.messages.set(msg, (this.messages.get(msg) ?? 0) + 1);
    if (msg === "Controller startup complete" && !this.#isEndExpected) this.port = port;
    if (msg === "Leading") this.isLeader = true;
    if (msg === "Lost the Lease; standing by") this.isLeader = false;
    if (msg === PLANNED_EXIT) this.#isEndExpected = true;
    if (msg === "Uncaught error")
      this.#findings.add("crashes", `${this.spec.name} logged ${line.slice(0, 400)}`);
  }
}
