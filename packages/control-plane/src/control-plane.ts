import { generateKeyPairSync, randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { get } from "node:https";
import { tmpdir, totalmem } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { apiServerFlags, etcdFlags, etcdUrl, stateFiles, versionFlags } from "./flags.js";
import { choosePorts, type Ports } from "./ports.js";
import { ensurePrograms, versionOf, type ProgramOptions, type Programs } from "./programs.js";
import { removeOnDeath, spawnTethered, type TetheredProcess } from "./tether.js";

export interface ControlPlaneOptions extends ProgramOptions {
  /** Added after the default flags, so they override them. */
  apiServerFlags?: string[];
}

/** A running etcd and kube-apiserver. */
export interface ControlPlane {
  /** Path of an administrator's kubeconfig. Its context is named `pepr-local`. */
  readonly kubeconfig: string;
  /** Such as `https://127.0.0.1:21344`. It stays the same across restarts. */
  readonly server: string;
  /** The certificates to trust, as PEM. */
  readonly ca: string;
  /** The administrator's bearer token. */
  readonly token: string;
  /** Holds the data, `certs/`, `etcd.log` and `apiserver.log` until `stop()`. */
  readonly directory: string;
  readonly programs: Programs;
  /** Kills the API server with SIGKILL. The data stays. */
  stopApiServer(): Promise<void>;
  /** Starts a stopped API server, and resolves when it is ready. */
  startApiServer(): Promise<void>;
  restartApiServer(): Promise<void>;
  /**
   * Makes a watch or a page from any earlier resourceVersion get 410. To empty the API server's
   * own history this restarts it, unless it is stopped or runs with `--watch-cache=false`.
   */
  compactHistory(): Promise<void>;
  /** Copies etcd's data while both programs run. Returns the copy's path, which lasts until `stop()`. */
  saveSnapshot(): Promise<string>;
  /**
   * Takes etcd back to a snapshot's data and revision, as `etcdctl snapshot restore` does. Both programs
   * are killed and started again. A snapshot can be restored more than once.
   */
  restoreSnapshot(snapshot: string): Promise<void>;
  /** Ends both programs and removes `directory`. */
  stop(): Promise<void>;
}

const READY_TIMEOUT_MS = 150_000;
const PROBE_TIMEOUT_MS = 5_000;
const PROBE_INTERVAL_MS = 100;
const PORT_ATTEMPTS = 3;
const CONTEXT = "pepr-local";
const MEMORY_BYTES = Math.min(totalmem(), process.constrainedMemory() || Infinity);
/** Collecting less often saves a quarter of the API server's start, for 100 MiB. The limit is for large data. */
const GO_COLLECTOR = { GOGC: "400", GOMEMLIMIT: `${Math.floor(MEMORY_BYTES / 2)}B` };

/**
 * Starts etcd and kube-apiserver on loopback, and resolves when they serve.
 * `signal` cancels the start; a running control plane ends with `stop()` or with this process.
 */
export async function startControlPlane(options: ControlPlaneOptions = {}): Promise<ControlPlane> {
  if (process.platform === "win32") throw new Error("The control plane needs Linux or macOS. Use WSL.");
  const programs = await ensurePrograms(options);
  options.onProgress?.("Starting etcd and kube-apiserver");
  const extraFlags = [...versionFlags(await versionOf(programs)), ...(options.apiServerFlags ?? [])];
  for (let attempt = 1; ; attempt++) {
    options.signal?.throwIfAborted();
    const ports = await choosePorts();
    const directory = await mkdtemp(join(tmpdir(), "pepr-control-plane-"));
    const plane = new LocalControlPlane(programs, directory, ports, extraFlags);
    try {
      await plane.start(options.signal);
      options.onProgress?.(`The API server is ready at ${plane.server}`);
      return plane;
    } catch (error) {
      await plane.stop();
      const lostRaceForPort = (error as Error).message?.includes("address already in use");
      if (!lostRaceForPort || attempt === PORT_ATTEMPTS) throw error;
    }
  }
}

class LocalControlPlane implements ControlPlane {
  readonly kubeconfig: string;
  readonly server: string;
  readonly token = randomBytes(16).toString("hex");
  ca = "";

  readonly #ports: Ports;
  readonly #extraFlags: string[];
  readonly #files: ReturnType<typeof stateFiles>;
  readonly #janitor: TetheredProcess;
  #etcd?: TetheredProcess;
  #apiServer?: TetheredProcess;
  #stopped = false;

  constructor(
    readonly programs: Programs,
    readonly directory: string,
    ports: Ports,
    extraFlags: string[],
  ) {
    this.#ports = ports;
    this.#extraFlags = extraFlags;
    this.#files = stateFiles(directory);
    this.#janitor = removeOnDeath(directory);
    this.kubeconfig = this.#files.kubeconfig;
    this.server = `https://127.0.0.1:${ports.apiServer}`;
  }

  async start(signal?: AbortSignal): Promise<void> {
    const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
    await writeFile(this.#files.signingKey, privateKey.export({ type: "sec1", format: "pem" }));
    await writeFile(this.#files.tokens, `${this.token},admin,admin,system:masters\n`);

    this.#startEtcd();
    await this.startApiServer(signal);

    const cluster = { server: this.server, "certificate-authority-data": btoa(this.ca) };
    const kubeconfig = {
      apiVersion: "v1",
      kind: "Config",
      "current-context": CONTEXT,
      clusters: [{ name: CONTEXT, cluster }],
      users: [{ name: "admin", user: { token: this.token } }],
      contexts: [{ name: CONTEXT, context: { cluster: CONTEXT, user: "admin" } }],
    };
    await writeFile(this.kubeconfig, JSON.stringify(kubeconfig, null, 2), { mode: 0o600 });
  }

  async startApiServer(signal?: AbortSignal): Promise<void> {
    if (this.#stopped) throw new Error("The control plane has been stopped.");
    if (!this.#apiServer?.running) {
      const flags = apiServerFlags(this.directory, this.#ports, this.#extraFlags);
      this.#apiServer = spawnTethered(
        [this.programs.apiServer, ...flags],
        this.#files.apiServerLog,
        GO_COLLECTOR,
      );
    }
    const { etcdLog, apiServerLog } = this.#files;
    const deadline = performance.now() + READY_TIMEOUT_MS;
    // The default namespace can appear a moment after /readyz turns green.
    while (!((await this.#answers("/readyz")) && (await this.#answers("/api/v1/namespaces/default")))) {
      signal?.throwIfAborted();
      if (!this.#etcd?.running) throw await failure("etcd exited", etcdLog);
      if (!this.#apiServer.running) throw await failure("kube-apiserver exited", apiServerLog);
      if (performance.now() > deadline) {
        throw await failure(`kube-apiserver was not ready after ${READY_TIMEOUT_MS / 1000} s`, apiServerLog);
      }
      await sleep(PROBE_INTERVAL_MS);
    }
  }

  async stopApiServer(): Promise<void> {
    await this.#apiServer?.kill();
  }

  async restartApiServer(): Promise<void> {
    await this.stopApiServer();
    await this.startApiServer();
  }

  async compactHistory(): Promise<void> {
    // A watch from version n needs revision n + 1, so even the newest version expires only after two more.
    const marker = { key: btoa("/pepr-control-plane/compaction") };
    await this.#callEtcd("put", marker);
    const { header } = await this.#callEtcd("put", marker);
    await this.#callEtcd("compaction", { revision: header.revision, physical: true });
    const cachesHistory = this.#apiServer?.running && !this.#extraFlags.includes("--watch-cache=false");
    if (cachesHistory) await this.restartApiServer();
  }

  async saveSnapshot(): Promise<string> {
    const snapshot = await mkdtemp(join(this.directory, "snapshot-"));
    // Files copied from a paused etcd are those that a crash would leave, and it recovers from that.
    this.#etcd?.signal("SIGSTOP");
    try {
      const filter = (file: string): boolean => !file.endsWith(".tmp");
      await cp(this.#files.etcdData, snapshot, { recursive: true, filter });
    } finally {
      this.#etcd?.signal("SIGCONT");
    }
    return snapshot;
  }

  async restoreSnapshot(snapshot: string): Promise<void> {
    if (this.#stopped) throw new Error("The control plane has been stopped.");
    if (!existsSync(join(snapshot, "member"))) {
      throw new Error(`${snapshot} is not a snapshot. Pass what saveSnapshot() returned.`);
    }
    await this.stopApiServer();
    await this.#etcd?.kill();
    await rm(this.#files.etcdData, { recursive: true });
    await cp(snapshot, this.#files.etcdData, { recursive: true });
    this.#startEtcd();
    await this.startApiServer();
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all([this.#apiServer?.kill(), this.#etcd?.kill()]);
    await rm(this.directory, { recursive: true, force: true });
    await this.#janitor.kill();
  }

  #startEtcd(): void {
    // The caller's ETCD_* variables would clash with the flags. etcd 3.4 runs on Arm only when told to.
    const command = [this.programs.etcd, ...etcdFlags(this.directory, this.#ports)];
    this.#etcd = spawnTethered(command, this.#files.etcdLog, { ETCD_UNSUPPORTED_ARCH: process.arch });
  }

  async #callEtcd(method: string, body: object): Promise<{ header: { revision: string } }> {
    const url = `${etcdUrl(this.#ports)}/v3/kv/${method}`;
    const response = await fetch(url, { method: "POST", body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`etcd refused the ${method}: ${await response.text()}`);
    return (await response.json()) as { header: { revision: string } };
  }

  async #answers(path: string): Promise<boolean> {
    // The API server writes its certificate while it starts.
    const ca = await readFile(this.#files.certificate, "utf8").catch(() => "");
    if (!ca) return false;
    const headers = { authorization: `Bearer ${this.token}` };
    const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
    return new Promise(resolve => {
      get(this.server + path, { ca, headers, signal, agent: false }, response => {
        this.ca = ca;
        response.resume();
        resolve(response.statusCode === 200);
      }).on("error", () => resolve(false));
    });
  }
}

async function failure(what: string, logFile: string): Promise<Error> {
  const log = await readFile(logFile, "utf8").catch(() => "");
  return new Error(`${what}. Its log ends:\n${log.trimEnd().split("\n").slice(-10).join("\n")}`);
}
