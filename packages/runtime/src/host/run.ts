import { constants } from "node:os";
import { Log } from "@pepr/sdk";
import { bindHost, failureFields } from "@pepr/sdk/host";
import { readBuiltModule } from "../module/files.js";
import { loadModule, type LoadedModule } from "../module/load.js";
import { prepareModule, type Variables } from "../module/open.js";
import { openServingCredentials } from "../serving/credentials.js";
import { startTracing } from "../tracing/start.js";
import { reportClockSkew } from "./clock-skew.js";
import { createHost, type Host } from "./host.js";
import { LogSink } from "./log-sink.js";
import type { Role } from "./settings.js";

const DEFAULT_PORT = 3000;

export interface HostProgram {
  role: Role;
  /** The folder that `pepr build` wrote. */
  directory: string;
  /** In place of `pepr-<uuid>`. */
  name?: string;
  /** Variables that win over the module's and the process's. */
  overrides?: Variables;
  /** Runs before the module's code. */
  prepare?: (host: Host) => unknown;
  /** Runs after it. Probes answer only once this is done, so wait for the cluster through `host.readiness`. */
  start: (host: Host, module: LoadedModule) => unknown;
  /** For a program that does not always load the module at once. The host listens when this resolves. */
  launch?: (host: Host, load: LoadModule) => Promise<number | undefined>;
}

/** Runs `prepare`, the module's code, and `start` or another in its place. Resolves to the port that the module asks for. */
export type LoadModule = (start?: HostProgram["start"]) => Promise<number | undefined>;

/** The whole life of a host process. It resolves when the host listens; if that fails, it logs why and exits. */
export async function runHost(program: HostProgram): Promise<Host> {
  const sink = new LogSink();
  bindHost({ writeLog: sink.write });
  return startHost(program, sink).catch(failToStart);
}

/** Logs why, and exits. */
export function failToStart(error: unknown): never {
  Log.fatal(failureFields(error), "Cannot start");
  process.exit(1);
}

/** The folder that a host program was given. Any other command line prints the usage and exits. */
export function directoryArgument(program: string, words = process.argv.slice(2)): string {
  const [directory, ...rest] = words;
  if (directory && !directory.startsWith("-") && rest.length === 0) return directory;
  const wantsHelp = directory === "--help" || directory === "-h";
  (wantsHelp ? console.log : console.error)(
    `Usage: ${program} DIST_DIR\n\nRuns the module that \`pepr build\` wrote to DIST_DIR.\n` +
      "Reads PORT, SSL_CERT_PATH, SSL_KEY_PATH, PEPR_API_PATH, LOG_LEVEL and KUBECONFIG.",
  );
  process.exit(wantsHelp ? 0 : 2);
}

async function startHost(program: HostProgram, sink: LogSink): Promise<Host> {
  const { registry, bundle } = readBuiltModule(program.directory);
  sink.rewrite = bundle.sources.rewrite;
  const { role, overrides } = program;
  const prepared = prepareModule(bundle, { mode: role, env: registry.module.env, overrides });
  const host = createHost(registry, role, program.name);
  Log.level = host.settings.logLevel;
  sink.delayMs = host.settings.logDelayMs;
  if (host.settings.prettyLogs) sink.usePrettyFormat();
  sink.countDropsIn(host.metrics);
  if (host.cluster) reportClockSkew(host.cluster.clock, host.metrics);
  bindHost({ metrics: host.metrics });
  handleProcessEvents(host);
  await startTracing(host);

  const credentials = openServingCredentials(host, serving => host.server.useCredentials(serving));
  const load: LoadModule = async (start = program.start) => {
    await program.prepare?.(host);
    const [module] = await Promise.all([loadModule(host, prepared), credentials]);
    const { loadTimeoutMs, stallLimitMs } = host.settings;
    const requestedPort = await whenStarted(module, loadTimeoutMs);
    await start(host, module);
    if (stallLimitMs > 0) host.watchdog.start(stallLimitMs);
    return requestedPort;
  };
  const [requestedPort] = await Promise.all([program.launch?.(host, load) ?? load(), credentials]);
  const port = await host.server.listen(host.settings.port ?? requestedPort ?? DEFAULT_PORT);
  Log.info({ port, role: host.role }, "Server listening");

  void host.readiness.whenPassingProbes().then(() => {
    if (!host.readiness.isReady) Log.info({ port }, "Serving conversions, so that the caches can load");
  });
  void host.readiness.whenReady().then(() => Log.info({ port }, "Controller startup complete"));
  return host;
}

/** With nothing left to wait for, Node would end the process with code 0 and no word. */
async function whenStarted({ definition }: LoadedModule, patienceMs: number): Promise<number | undefined> {
  const giveUp = (): void => failToStart("The module has deferStart, but never calls start().");
  process.on("beforeExit", giveUp);
  const remind = (): void => Log.warn("The module has deferStart, and has not called start() yet");
  const reminder = setInterval(remind, patienceMs).unref();
  return definition.started.finally(() => {
    clearInterval(reminder);
    process.off("beforeExit", giveUp);
  });
}

function handleProcessEvents({ shutdown, metrics }: Host): void {
  // One stray error in a module must not take away every rule that it enforces.
  metrics.add("counter", "pepr_uncaught_errors_total", "Exceptions and rejections that no code caught");
  const survive = (error: unknown): void => {
    metrics.increment("pepr_uncaught_errors_total", {}, 1);
    Log.error(failureFields(error), "Uncaught error");
  };
  process.on("unhandledRejection", survive).on("uncaughtException", survive);

  process.removeAllListeners("warning");
  if (process.env.PEPR_NODE_WARNINGS) process.on("warning", err => Log.warn({ err }, "Node warning"));

  for (const signal of ["SIGTERM", "SIGINT"] as const) {
    process.on(signal, () => {
      if (shutdown.signal.aborted) return;
      Log.info({ signal }, "Shutting down");
      void shutdown.run().then(() => process.exit(128 + constants.signals[signal]));
    });
  }
}
