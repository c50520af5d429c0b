import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { storeCrd } from "@pepr/manifests";
import type { TestContext } from "vitest";
import { temporaryFolder } from "../../../test/support/cli.js";
import type { Cluster } from "../../../test/support/cluster.js";
import { startFaultProxy } from "../../../test/support/fault-proxy.js";
import { buildTestModule, type HostOptions, startHost, type TestHost } from "../../../test/support/module.js";

/** Every scenario's module can use these. Notes go to a file, which a killed process cannot take with it. */
const PRELUDE = `
import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
const { NS, FOLDER } = process.env;
const note = (...words) =>
  appendFileSync(FOLDER + "/notes", JSON.stringify({ text: words.join(" "), pid: process.pid, time: Date.now() }) + "\\n");
const isOpen = gate => existsSync(FOLDER + "/" + gate);
const opened = async gate => { while (!isOpen(gate)) await sleep(10); };
const maps = (event = "IsCreatedOrUpdated") => When(a.ConfigMap)[event]().InNamespace(NS);
const show = map => map.metadata.name + "=" + map.data.value;
`;

/** Long enough that no test loses the Lease to a busy machine. */
const PATIENT = { PEPR_LEASE_SECONDS: "120", PEPR_STALL_LIMIT_SECONDS: "0" };

export async function installSystem(cluster: Cluster): Promise<void> {
  await cluster.createNamespace("pepr-system");
  await cluster.installCrd(storeCrd());
}

/** A module with a uuid and a namespace of its own, so that scenarios can share a cluster. */
export async function scenario(
  cluster: Cluster,
  { onTestFinished, onTestFailed }: TestContext,
  source: string,
  config: (namespace: string) => object = () => ({}),
) {
  const namespace = `t-${randomUUID().slice(0, 8)}`;
  const folder = temporaryFolder({ notes: "" });
  const env = { NS: namespace, FOLDER: folder };
  const [module] = await Promise.all([
    buildTestModule(PRELUDE + source, { config: { uuid: namespace, env, ...config(namespace) } }),
    cluster.createNamespace(namespace),
  ]);
  const pathOf = (name: string, where = namespace) => `/api/v1/namespaces/${where}/configmaps/${name}`;
  const entries = (): { text: string; pid: number; time: number }[] =>
    readFileSync(join(folder, "notes"), "utf8")
      .split("\n")
      .slice(0, -1)
      .map(line => JSON.parse(line));

  return {
    namespace,
    module,
    entries,
    pathOf,
    /** What callbacks have noted. With a first word, only those notes, and without that word. */
    notes: (first = "") =>
      entries().flatMap(({ text }) =>
        !first ? text : text.startsWith(`${first} `) ? text.slice(first.length + 1) : [],
      ),
    open: (gate: string) => writeFileSync(join(folder, gate), ""),
    put: (name: string, value: string | number = 1, metadata: object = {}, where?: string) =>
      cluster.apply(pathOf(name, where), {
        apiVersion: "v1",
        kind: "ConfigMap",
        metadata,
        data: { value: `${value}` },
      }),
    remove: (name: string) => cluster.must("DELETE", pathOf(name)),
    async proxy() {
      const proxy = await startFaultProxy(cluster);
      onTestFinished(() => proxy.close());
      return proxy;
    },
    async start(options: HostOptions = {}): Promise<TestHost> {
      const settings = { kubeconfig: cluster.kubeconfig, ...options, env: { ...PATIENT, ...options.env } };
      const host = await startHost("watcher", module, settings);
      onTestFailed(() => console.error(host.output.slice(-6000)));
      onTestFinished(async () => void (await host.stop("SIGKILL")));
      return host;
    },
  };
}

/** The value of one series, such as `pepr_watcher_running{binding="test/0"}`. */
export async function metric(host: TestHost, series: string): Promise<number | undefined> {
  const lines: string[] = (await host.request("/metrics")).body.split("\n");
  const line = lines.find(candidate => candidate.startsWith(`${series} `));
  return line === undefined ? undefined : Number(line.slice(series.length));
}

export function logged(host: TestHost, message: string) {
  return host.logs.filter(line => line.msg === message);
}

/** A namespaced custom kind with the status subresource and no schema. */
export function crdOf(kind: string, group: string) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const versions = [{ name: "v1", served: true, storage: true, schema, subresources: { status: {} } }];
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope: "Namespaced", names: { kind, plural }, versions },
  };
}
