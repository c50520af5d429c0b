import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { startControlPlane, type ControlPlane } from "@pepr/control-plane";
import { storeCrd, systemNamespace } from "@pepr/manifests";
import { connectCluster, isApiError, type ClusterClient } from "@pepr/runtime";
import type { a } from "@pepr/sdk";
import { applyObject } from "../../packages/testing/src/run/apply.js";
import { freePort } from "../../test/support/ports.js";
import { Program } from "./program.js";
import { ALL_CORES, type Rig } from "./rig.js";
import { runningPods } from "./running-pods.js";

/** etcd takes 1.5 MiB in one request. */
const PODS_IN_A_WRITE = 50;
const MAX_ATTEMPTS = 5;
/** The default is 2 GiB, which 150,000 Pods as JSON pass. */
const QUOTA_BYTES = 8 * 2 ** 30;

/**
 * A control plane whose Pods have an etcd of their own, as large clusters give one to Events. They are written
 * straight to it, at a fraction of the cost of a create and a status write, and the API server reads them from there.
 */
export class LargeCluster {
  readonly plane: ControlPlane;
  /** Of the Pods so far, as JSON. */
  bytes = 0;
  readonly #client: ClusterClient;
  readonly #etcd: string;
  readonly #pods = runningPods();
  #count = 0;

  /** Its etcd ends with the rig's other programs. */
  static async start({ plane: { programs, directory } }: Rig): Promise<LargeCluster> {
    const url = `http://127.0.0.1:${await freePort()}`;
    const flags = [
      `--data-dir=${join(directory, "pods-etcd")}`,
      `--listen-client-urls=${url}`,
      `--advertise-client-urls=${url}`,
      `--listen-peer-urls=http://127.0.0.1:${await freePort()}`,
      `--quota-backend-bytes=${QUOTA_BYTES}`,
      "--unsafe-no-fsync",
      // etcd holds each write in memory until its next snapshot.
      "--snapshot-count=100",
    ];
    const cores = ALL_CORES.replace(/^0/, "1");
    await new Program([programs.etcd, ...flags], { cores }).printed("ready to serve client requests");
    // With no compaction, a list that a busy machine makes take many minutes does not expire.
    const apiServerFlags = [`--etcd-servers-overrides=/pods#${url}`, "--etcd-compaction-interval=0"];
    const plane = await startControlPlane({ apiServerFlags });
    const cluster = new LargeCluster(plane, url);
    for (const object of [systemNamespace(), storeCrd()]) await applyObject(cluster.#client, object);
    return cluster;
  }

  private constructor(plane: ControlPlane, etcd: string) {
    this.plane = plane;
    this.#client = connectCluster({ kubeconfig: plane.kubeconfig })!;
    this.#etcd = etcd;
  }

  /** Adds Pods, and resolves when the API server's cache has them all. */
  async growTo(count: number): Promise<void> {
    let writing: Promise<void> | undefined;
    let last: a.Pod | undefined;
    while (this.#count < count) {
      const length = Math.min(PODS_IN_A_WRITE, count - this.#count);
      const pods = Array.from({ length }, () => this.#pods.next().value);
      const body = JSON.stringify({ success: pods.map(pod => this.#putOf(pod)) });
      await writing;
      writing = this.#write(body);
      // The request leaves before the next is made.
      await Promise.race([writing, setTimeout(1)]);
      this.#count += length;
      last = pods.at(-1);
    }
    await writing;
    // Version 0 reads the cache.
    const path = `/api/v1/namespaces/${last!.metadata!.namespace}/pods/${last!.metadata!.name}`;
    while (!(await this.#client.request({ path, query: { resourceVersion: 0 } }).catch(undefinedIfMissing)))
      await setTimeout(500);
  }

  async stop(): Promise<void> {
    this.#client.close();
    await this.plane.stop();
  }

  #putOf(pod: a.Pod): object {
    const value = Buffer.from(JSON.stringify(pod));
    this.bytes += value.length;
    const key = `/registry/pods/${pod.metadata!.namespace}/${pod.metadata!.name}`;
    return { requestPut: { key: btoa(key), value: value.toString("base64") } };
  }

  async #write(body: string, attempt = 1): Promise<void> {
    const answer = await fetch(`${this.#etcd}/v3/kv/txn`, { method: "POST", body });
    const text = await answer.text();
    // etcd times out on a busy machine, and a put is safe to repeat.
    if (answer.status === 503 && attempt < MAX_ATTEMPTS) return this.#write(body, attempt + 1);
    if (!answer.ok) throw new Error(`etcd refused the Pods: ${text}`);
  }
}

function undefinedIfMissing(error: unknown): undefined {
  if (!isApiError(error, 404)) throw error;
  return undefined;
}
