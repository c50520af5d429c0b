import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { certificatesSecretName, moduleObjects, storeCrd, type Manifest } from "@pepr/manifests";
import { pluralOf } from "@pepr/sdk/host";
import { vi } from "vitest";
import { temporaryFolder } from "../test/support/cli.js";
import type { Cluster } from "../test/support/cluster.js";
import { startFaultProxy } from "../test/support/fault-proxy.js";
import { buildTestModule } from "../test/support/module.js";
import type { Findings } from "./findings.js";
import { Pod } from "./pod.js";
import type { Role } from "./programs.js";
import { startService } from "./service.js";

/** Each module's uuid, and its pods. */
const MODULES: Record<string, string[]> = {
  faults: ["admission-1", "admission-2", "watcher-1", "watcher-2"],
  second: ["second-admission", "second-watcher"],
};
const SYSTEM = "/api/v1/namespaces/pepr-system";
export const CERTIFICATES = `${SYSTEM}/secrets/${certificatesSecretName("faults")}`;
export const STORE = `/apis/pepr.dev/v1/namespaces/pepr-system/peprstores/pepr-faults-store`;

/** Shorter than the defaults, so that more faults fit in a run. */
const TIMINGS = {
  PEPR_LAST_SEEN_LIMIT_SECONDS: "15",
  PEPR_SHUTDOWN_DELAY_SECONDS: "3",
};

/** The modules' generated manifests in a cluster, with local processes in place of their pods. */
export class Installation {
  readonly pods: Pod[] = [];
  readonly #folder = temporaryFolder();
  #tokens = 0;

  constructor(readonly cluster: Cluster) {}

  /** Those of the module that uses every part. */
  get admissionPods(): Pod[] {
    return this.pods.filter(({ spec }) => spec.name.startsWith("admission"));
  }

  async start(programs: Record<Role, string>, logs: string, findings: Findings): Promise<void> {
    await this.cluster.installCrd(storeCrd());
    const dists = new Map<string, string>();
    for (const uuid of Object.keys(MODULES)) dists.set(uuid, await this.#install(uuid));
    await this.rotateToken();

    for (const [uuid, dist] of dists) {
      for (const name of MODULES[uuid]!) {
        const role: Role = name.includes("admission") ? "admission" : "watcher";
        const proxy = await startFaultProxy(this.cluster);
        const env = {
          ...TIMINGS,
          KUBECONFIG: this.#kubeconfig(uuid, name, proxy.server),
          PORT: "0",
          // Both kinds of standby meet the faults. A warm one outlives a lost Lease, so a leak can show in it.
          PEPR_WARM_STANDBY: String(name === "watcher-1"),
          PEPR_CERTIFICATE_SECRET: certificatesSecretName(uuid),
        };
        const files = { logFile: join(logs, `${name}.log`), skewFile: join(this.#folder, `${name}.skew`) };
        this.pods.push(
          new Pod({ name, role, program: programs[role], dist, env, proxy, ...files }, findings),
        );
      }
    }
    await this.whenReady();
  }

  /** Builds a module and applies its manifests. Returns the build's folder. */
  async #install(uuid: string): Promise<string> {
    const read = (file: string): string =>
      readFileSync(new URL(`modules/${uuid}/${file}`, import.meta.url), "utf8");
    const names = readdirSync(new URL(`modules/${uuid}`, import.meta.url));
    const files = Object.fromEntries(names.map(name => [name, read(name)]));
    const { dist, registry } = await buildTestModule(read("pepr.ts"), { files });
    const bundle = readFileSync(join(dist, registry.bundle.file));
    const port = await startService(() =>
      this.pods.filter(({ spec }) => spec.dist === dist && spec.role === "admission"),
    );
    const images = { admission: "none", watcher: "none" };
    for (const object of moduleObjects({ registry, bundle, images })) {
      await this.cluster.apply(pathOf(object), routedTo(port, object));
    }
    return dist;
  }

  async whenReady(): Promise<void> {
    await vi.waitUntil(() => this.pods.every(pod => pod.isServing), { timeout: 120_000 });
  }

  /** A token is bound to a Secret, so deleting the Secret revokes it. */
  async rotateToken(): Promise<void> {
    const name = `token-${++this.#tokens}`;
    await this.cluster.must("POST", `${SYSTEM}/secrets`, { metadata: { name } });
    const spec = { expirationSeconds: 86_400, boundObjectRef: { apiVersion: "v1", kind: "Secret", name } };
    for (const uuid of Object.keys(MODULES)) {
      const path = `${SYSTEM}/serviceaccounts/pepr-${uuid}/token`;
      const file = this.#tokenFile(uuid);
      writeFileSync(`${file}.new`, (await this.cluster.must("POST", path, { spec })).status.token);
      renameSync(`${file}.new`, file);
    }
    await this.cluster.request("DELETE", `${SYSTEM}/secrets/token-${this.#tokens - 1}`);
  }

  async stop(): Promise<void> {
    await Promise.all(this.pods.map(pod => pod.remove().then(pod.spec.proxy.close)));
  }

  #tokenFile(uuid: string): string {
    return join(this.#folder, `${uuid}.token`);
  }

  /** The token is read as in a pod. */
  #kubeconfig(uuid: string, name: string, server: string): string {
    const config = JSON.parse(readFileSync(this.cluster.writeKubeconfig({ server }), "utf8"));
    config.users[0].user = { tokenFile: this.#tokenFile(uuid) };
    const file = join(this.#folder, name);
    writeFileSync(file, JSON.stringify(config));
    return file;
  }
}

function pathOf({ apiVersion, kind, metadata: { name, namespace } }: Manifest): string {
  const root = apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`;
  return `${root}${namespace ? `/namespaces/${namespace}` : ""}/${pluralOf(kind)}/${name}`;
}

/** Makes the API server call the module's Service on a loopback port. */
function routedTo(port: number, object: Manifest): object {
  if (object.kind === "Service")
    return { ...object, spec: { type: "ExternalName", externalName: "127.0.0.1" } };
  for (const { clientConfig } of object.webhooks ?? []) clientConfig.service.port = port;
  const conversion = object.spec?.conversion?.webhook;
  if (conversion) conversion.clientConfig.service.port = port;
  return object;
}
