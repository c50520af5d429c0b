import { Log, metricsCollector } from "@pepr/sdk";
import { bindHost, resourceName, type Registry } from "@pepr/sdk/host";
import { connectCluster, Informers, type ClusterClient } from "../cluster/index.js";
import { Metrics } from "../metrics/metrics.js";
import { HostServer } from "../serving/server.js";
import { MemoryWarning } from "./memory-warning.js";
import { Readiness } from "./readiness.js";
import { readHostSettings, type HostSettings, type Role } from "./settings.js";
import { Shutdown } from "./shutdown.js";
import { Watchdog } from "./watchdog.js";

/** What the parts of a running module share. */
export interface Host {
  /** `pepr-<uuid>`, or a development copy's own name. The store, the Lease and the Secrets are named after it. */
  name: string;
  role: Role;
  registry: Registry;
  settings: HostSettings;
  /** Undefined when there are no credentials, and so are `informers`. */
  cluster: ClusterClient | undefined;
  informers: Informers | undefined;
  memory: MemoryWarning;
  metrics: Metrics;
  readiness: Readiness;
  shutdown: Shutdown;
  server: HostServer;
  watchdog: Watchdog;
}

/** A host that has a cluster. */
export type ConnectedHost = Host & { cluster: ClusterClient; informers: Informers };

export function createHost(registry: Registry, role: Role, name = resourceName(registry.module.uuid)): Host {
  const settings = readHostSettings(process.env, registry.module, role);
  const cluster = connectCluster();
  if (cluster) shareWithModule(cluster);
  const metrics = new Metrics();
  const readiness = new Readiness();
  const shutdown = new Shutdown(settings.shutdownDelayMs);
  return {
    name,
    role,
    registry,
    settings,
    cluster,
    informers: cluster && measuredInformers(cluster, settings, metrics),
    memory: new MemoryWarning(),
    metrics,
    readiness,
    shutdown,
    server: new HostServer({ settings, metrics, readiness, shutdown }),
    watchdog: new Watchdog(),
  };
}

/** `K8s` calls go where the host's do, unless the module points `KUBECONFIG` elsewhere. */
function shareWithModule({ dispatcher }: ClusterClient): void {
  const { KUBECONFIG } = process.env;
  bindHost({ dispatcher: () => (process.env.KUBECONFIG === KUBECONFIG ? dispatcher : undefined) });
}

/** The count is a label, so it needs a ceiling. */
const MAX_FAILURE_LABEL = 10;

function measuredInformers(cluster: ClusterClient, settings: HostSettings, metrics: Metrics): Informers {
  const { silenceLimitMs, maxRetryDelayMs, relistIntervalMs, maxCacheMissWindows } = settings;
  metrics.add("counter", "pepr_watch_lists_total", "Complete lists", ["watch"]);
  metrics.add("counter", "pepr_watch_reconnects_total", "Watches opened again", ["watch"]);
  metrics.add("counter", "pepr_watch_failures_total", "Failed attempts to list or watch", ["watch"]);
  const windows = new Set<string>();
  return new Informers(cluster, {
    log: Log,
    silenceLimitMs,
    maxRetryDelayMs,
    relistIntervalMs,
    onList: (watch, missed) => {
      metrics.increment("pepr_watch_lists_total", { watch }, 1);
      const window = new Date().toISOString();
      metrics.increment("pepr_cache_miss", { window }, missed);
      windows.add(window);
      for (const oldest of windows) {
        if (windows.size <= maxCacheMissWindows) break;
        windows.delete(oldest);
        metrics.remove("pepr_cache_miss", { window: oldest });
      }
    },
    onReconnect: watch => metrics.increment("pepr_watch_reconnects_total", { watch }, 1),
    onFailure: (watch, failures) => {
      metrics.increment("pepr_watch_failures_total", { watch }, 1);
      metricsCollector.incRetryCount(Math.min(failures, MAX_FAILURE_LABEL));
    },
  });
}
