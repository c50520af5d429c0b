import { randomUUID } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { startControlPlane, type ControlPlane } from "@pepr/control-plane";
import {
  exceptionObjects,
  neededRoles,
  reportObjects,
  storeCrd,
  systemNamespace,
  webhookConfigurations,
} from "@pepr/manifests";
import { connectCluster, createAuthority, issueCertificate, readBuiltModule } from "@pepr/runtime";
import { identified, type Identifiable } from "../object.js";
import { applyObject } from "./apply.js";
import { startHostProcess, type LogEntry } from "./host-process.js";
import { moduleAccount } from "./module-account.js";
import { crdSetup } from "./module-crds.js";
import { registerWebhooks } from "./webhooks.js";

export interface RunOptions {
  /** The folder that `pepr build` wrote. Default: `dist`. */
  directory?: string;
  /** One to share between tests. By default one is started, and ends with `stop`. */
  controlPlane?: Pick<ControlPlane, "kubeconfig">;
  /** Applied before the module starts, in order, after its own CRDs: other CRDs, Namespaces, objects that predate its rules. */
  objects?: readonly Identifiable[];
  /** For the module's processes. Readiness is read from the log, so `LOG_LEVEL` must let `info` through. */
  env?: Record<string, string>;
  /** `module` runs it under the roles that its manifests grant, so that a missing right shows. Default: `admin`. */
  rights?: "admin" | "module";
}

export interface RunningModule {
  /** An administrator's. Set `KUBECONFIG` to it for `K8s` and kubectl. */
  kubeconfig: string;
  /** Server-side applies an object, and resolves to what was stored. A denial rejects, with its message. */
  apply<T extends Identifiable>(object: T): Promise<T>;
  /** What the module has logged so far. */
  logs: readonly LogEntry[];
  stop(): Promise<void>;
}

/**
 * Runs a built module against a real API server, and resolves once its webhooks are in force.
 * @example const running = await runModule(); afterAll(running.stop);
 */
export async function runModule(options: RunOptions = {}): Promise<RunningModule> {
  const { rights = "admin" } = options;
  if (rights !== "admin" && rights !== "module")
    throw new TypeError(`rights is "admin" or "module", not ${JSON.stringify(rights)}.`);
  const directory = resolve(options.directory ?? "dist");
  const { registry } = readBuiltModule(directory);
  const { clusterExceptions, reports } = registry.module;
  const undo: (() => unknown)[] = [];
  const stop = async (): Promise<void> => {
    const step = undo.pop();
    try {
      await step?.();
    } finally {
      if (step) await stop();
    }
  };

  try {
    const own = options.controlPlane ? undefined : await startControlPlane();
    undo.push(() => own?.stop());
    const { kubeconfig } = (options.controlPlane ?? own)!;
    const cluster = connectCluster({ kubeconfig })!;
    undo.push(() => cluster.close());
    const apply = <T extends Identifiable>(object: T): Promise<T> =>
      applyObject(cluster, identified(object)) as Promise<never>;
    const crds = crdSetup(cluster, registry, options.objects);
    for (const object of [
      systemNamespace(registry.module.namespaceLabels),
      storeCrd(),
      ...(clusterExceptions ? exceptionObjects() : []),
      ...(reports ? reportObjects(reports.api) : []),
      ...crds.first,
    ])
      await apply(object);

    const folder = await mkdtemp(join(tmpdir(), "pepr-module-"));
    undo.push(() => rm(folder, { recursive: true, force: true }));
    const { caBundle, ...served } = await writeCredentials(folder);
    const env = {
      ...process.env,
      // A host lets its process's variables win, and this shell's were not chosen for the module.
      ...registry.module.env,
      KUBERNETES_SERVICE_HOST: undefined,
      KUBECONFIG:
        rights === "module" ? await moduleAccount(cluster, registry, kubeconfig, folder) : kubeconfig,
      LOG_LEVEL: "info",
      PEPR_PRETTY_LOGS: "false",
      PEPR_LOG_DELAY_MS: "0",
      PORT: "0",
      ...served,
      ...options.env,
    };
    const logs: LogEntry[] = [];
    const start = (program: "admission-server" | "watcher", ...flags: string[]): Promise<number> => {
      const host = startHostProcess(program, directory, env, logs, flags);
      undo.push(host.stop);
      return host.ready;
    };

    if (webhookConfigurations(registry).length > 0 || crds.convertAt) {
      const url = `https://127.0.0.1:${await start("admission-server")}`;
      const endpoint = { url, apiPath: served.PEPR_API_PATH, caBundle };
      await crds.convertAt?.(endpoint);
      for (const configuration of webhookConfigurations(registry, { endpoint })) {
        undo.push(await registerWebhooks(cluster, configuration));
      }
    }
    if (neededRoles(registry).watcher) await start("watcher");
    if (reports) await start("admission-server", "--scan");
    return { kubeconfig, apply, logs, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function writeCredentials(
  folder: string,
): Promise<Record<"caBundle" | "SSL_CERT_PATH" | "SSL_KEY_PATH" | "PEPR_API_PATH", string>> {
  const authority = await createAuthority("pepr-testing");
  const { cert, key } = await issueCertificate(authority, ["127.0.0.1"]);
  const paths = { SSL_CERT_PATH: join(folder, "tls.crt"), SSL_KEY_PATH: join(folder, "tls.key") };
  await Promise.all([writeFile(paths.SSL_CERT_PATH, cert), writeFile(paths.SSL_KEY_PATH, key)]);
  return { ...paths, caBundle: authority.cert, PEPR_API_PATH: randomUUID() };
}
