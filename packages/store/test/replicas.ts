import { randomUUID } from "node:crypto";
import { storeCrd } from "@pepr/manifests";
import { connectCluster, Informers } from "@pepr/runtime";
import { Stores, type StoresOptions } from "@pepr/store";
import { onTestFinished, vi } from "vitest";
import type { Cluster } from "../../../test/support/cluster.js";
import { startFaultProxy, type ProxiedRequest } from "../../../test/support/fault-proxy.js";

export const NAMESPACE = "pepr-system";
export const STORES = `/apis/pepr.dev/v1/namespaces/${NAMESPACE}/peprstores`;

export const isPatch = (request: ProxiedRequest) => request.method === "PATCH";

export async function installStore(cluster: Cluster) {
  await cluster.createNamespace(NAMESPACE);
  await cluster.installCrd(storeCrd());
}

/** One test's module: its store object, and any number of replicas, each behind a proxy of its own. */
export function testModule(cluster: Cluster, name = `pepr-${randomUUID()}`) {
  const path = `${STORES}/${name}-store`;

  async function start(options: Partial<StoresOptions> & { token?: string } = {}) {
    const proxy = await startFaultProxy(cluster, { token: options.token });
    const lines: string[] = [];
    const write = (fields, message) => void lines.push(`${message} ${JSON.stringify(fields)}`);
    const log = { debug: write, info: write, warn: write, error: write };
    const client = connectCluster({ kubeconfig: proxy.kubeconfig })!;
    const informers = new Informers(client, { log, maxRetryDelayMs: 200 });
    const defaults = { name, namespace: NAMESPACE, capabilities: ["app", "app-two"], waitLimitMs: 60_000 };
    const stores = new Stores({ ...defaults, cluster: client, informers, log, ...options });
    onTestFinished(async () => {
      await stores.close(0);
      informers.stop();
      client.close();
      await proxy.close();
    });
    const replica = stores.replica("store");
    const patches = () => proxy.requests.filter(isPatch);
    return { stores, replica, store: stores.open("app"), proxy, lines, patches };
  }

  return {
    name,
    path,
    start,
    /** A replica that has loaded and is watching. */
    async open(options?: Parameters<typeof start>[0]) {
      const started = await start(options);
      await started.replica.loaded;
      await vi.waitUntil(() => started.proxy.openStreams() > 0, { timeout: 60_000, interval: 5 });
      return started;
    },
    /** What the cluster holds for a capability; undefined while the object is missing. */
    async stored(capability = "app"): Promise<Record<string, string> | undefined> {
      const { status, body } = await cluster.request("GET", path);
      if (status !== 200) return undefined;
      const prefix = `${capability}-v2-`;
      const entries = Object.entries<string>(body.data).filter(([key]) => key.startsWith(prefix));
      return Object.fromEntries(entries.map(([key, value]) => [key.slice(prefix.length), value]));
    },
  };
}

export const contents = store => Object.fromEntries(store.keys().map(key => [key, store.getItem(key)]));
export const increment = (count: string | null) => String(Number(count ?? 0) + 1);

/** A promise for the proxy to wait on, and the function that ends the wait. */
export function gate() {
  let open!: () => void;
  return { wait: new Promise<void>(resolve => (open = resolve)), open };
}
