import { randomUUID } from "node:crypto";
import { connectCluster } from "@pepr/runtime";
import { onTestFinished } from "vitest";
import type { Cluster } from "../../../../test/support/cluster.js";
import { type FaultProxyOptions, startFaultProxy } from "../../../../test/support/fault-proxy.js";

export const CONFIG_MAPS = { group: "", version: "v1", kind: "ConfigMap", plural: "configmaps" };

/** A client that is closed when the test ends. */
export function connect(kubeconfig: string, context?: string) {
  const client = connectCluster({ kubeconfig, context })!;
  onTestFinished(() => client.close());
  return client;
}

/** A client behind a fault proxy, and a namespace whose ConfigMaps the test changes directly. */
export async function connected(cluster: Cluster, options?: FaultProxyOptions) {
  const namespace = `test-${randomUUID().slice(0, 8)}`;
  await cluster.createNamespace(namespace);
  const proxy = await startFaultProxy(cluster, options);
  onTestFinished(() => proxy.close());
  const path = `/api/v1/namespaces/${namespace}/configmaps`;
  return {
    namespace,
    proxy,
    client: connect(proxy.kubeconfig),
    put: (name: string, value = "1") =>
      cluster.apply(`${path}/${name}`, { apiVersion: "v1", kind: "ConfigMap", data: { value } }),
    remove: (name: string) => cluster.must("DELETE", `${path}/${name}`),
  };
}

/** A log that keeps its warnings and errors. */
export function recordingLog() {
  const lines: string[] = [];
  const keep = (fields: object, message: string) => void lines.push(`${message} ${JSON.stringify(fields)}`);
  return { lines, log: { debug() {}, info() {}, warn: keep, error: keep } };
}
