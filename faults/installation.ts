import { readFileSync, renameSync, writeFileSync } from "node:fs";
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

const NAME = "pepr-faults";
const SYSTEM = "/api/v1/namespaces/pepr-system";
export const CERTIFICATES = `${SYSTEM}/secrets/${certificatesSecretName("faults")}`;
export const STORE = `/apis/pepr.dev/v1/namespaces/pepr-system/peprstores/${NAME}-store`;

/** Shorter than the defaults, so that more faults fit in a run. */
const TIMINGS = {
  PEPR_LAST_SEEN_LIMIT_SECONDS: "15",
  PEPR_SHUTDOWN_DELAY_SECONDS: "3",
};

/** The module's generated manifests in a cluster, with local processes in place of its pods. */
export class Installation {
  readonly pods: Pod[] = [];
  readonly #folder = temporaryFolder();
  readonly #tokenFile = join(this.#folder, "token");
  #tokens = 0;

  constructor(readonly cluster: Cluster) {}

  async start(programs: Record<Role, string>, logs: string, findings: Findings): Promise<void> {
    const read = (file: string): string => readFileSync(new URL(`module/${file}`, import.meta.url), "utf8");
    const files = { "package.json": read("package.json") };
    const { dist, registry } = await buildTestModule(read("pepr.ts"), { files });
    const bundle = readFileSync(join(dist, registry.bundle.file));
    const port = await startService(this.pods);
    await this.cluster.installCrd(storeCrd());
    for (const object of moduleObjects({
      registry,
      bundle,
      images: { admission: "none", watcher: "none" },
    })) {
      await this.cluster.apply(pathOf(object), routedTo(port, object));
    }
    await this.rotateToken();

    for (const name of ["admission-1", "admission-2", "watcher-1", "watcher-2"]) {
      const role = name.split("-")[0] as Role;
      const proxy = await startFaultProxy(this.cluster);
      const KUBECONFIG = this.#kubeconfig(name, proxy.server);
      const env = {
        ...TIMINGS,
        KUBECONFIG,
        PORT: "0",
        PEPR_CERTIFICATE_SECRET: certificatesSecretName("faults"),
      };
      const logFile = join(logs, `${name}.log`);
      this.pods.push(new Pod({ name, role, program: programs[role], dist, env, proxy, logFile }, findings));
    }
    await this.whenReady();
  }

  async whenReady(): Promise<void> {
    await vi.waitUntil(() => this.pods.every(pod => pod.port), { timeout: 120_000 });
  }

  /** A token is bound to a Secret, so deleting the Secret revokes it. */
  async rotateToken(): Promise<void> {
    const name = `token-${++this.#tokens}`;
    await this.cluster.must("POST", `${SYSTEM}/secrets`, { metadata: { name } });
    const spec = { expirationSeconds: 86_400, boundObjectRef: { apiVersion: "v1", kind: "Secret", name } };
    const { status } = await this.cluster.must("POST", `${SYSTEM}/serviceaccounts/${NAME}/token`, { spec });
    writeFileSync(`${this.#tokenFile}.new`, status.token);
    renameSync(`${this.#tokenFile}.new`, this.#tokenFile);
    await this.cluster.request("DELETE", `${SYSTEM}/secrets/token-${this.#tokens - 1}`);
  }

  async stop(): Promise<void> {
    await Promise.all(this.pods.map(pod => pod.remove().then(pod.spec.proxy.close)));
  }

  /** The token is read as in a pod. */
  #kubeconfig(name: string, server: string): string {
    const config = JSON.parse(readFileSync(this.cluster.writeKubeconfig({ server }), "utf8"));
    config.users[0].user = { "auth-provider": { name: "tokenFile", config: { tokenFile: this.#tokenFile } } };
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
  return object;
}
