import { gunzipSync } from "node:zlib";
import { UUID_LABEL, type Manifest, type PodRole, type WebhookConfiguration } from "@pepr/manifests";
import { readChain, shellWord, WEBHOOK_CONFIGURATIONS, type Chain, type ClusterClient } from "@pepr/runtime";
import { namesOf, parseRegistry, SYSTEM_NAMESPACE, type Registry } from "@pepr/sdk/host";
import { resourceOf } from "../deploy/objects.js";
import { hostContainer, podsOf, type Pod } from "../deploy/pods.js";
import type { Deployment } from "../deploy/rollout.js";
import { getThroughApiServer, type Answer } from "./proxy.js";

type Type = Pick<Manifest, "apiVersion" | "kind">;

/** A module as the cluster has it, whatever installed it. Each thing is read once, when a check first asks. */
export class InstalledModule {
  readonly cluster: ClusterClient;
  readonly uuid: string;
  /** `pepr-<uuid>`. */
  readonly name: string;
  readonly #registry: Registry | undefined;
  readonly #reads = new Map<string, Promise<unknown>>();

  /** Give `registry` if it is at hand, since the cluster does not always show it. */
  constructor(cluster: ClusterClient, uuid: string, registry?: Registry) {
    this.cluster = cluster;
    this.uuid = uuid;
    this.name = namesOf({ uuid }).base;
    this.#registry = registry;
  }

  /** Of the role's Deployment and Service. */
  nameOf(role: PodRole): string {
    return namesOf(this)[role];
  }

  /** An object in `pepr-system`. */
  find<T = Manifest>(type: Type, name: string): Promise<T | undefined> {
    return this.#once(`${type.kind}/${name}`, () =>
      this.cluster.find<T>(resourceOf(type), { name, namespace: SYSTEM_NAMESPACE }),
    );
  }

  async deployment(role: PodRole): Promise<Deployment | undefined> {
    const found = await this.find<Deployment>(
      { apiVersion: "apps/v1", kind: "Deployment" },
      this.nameOf(role),
    );
    // The watcher of `shop` and the admission pods of `shop-watcher` would have one name.
    return found?.metadata.labels?.[UUID_LABEL] === this.uuid ? found : undefined;
  }

  /** The admission pods' Deployment, or else the watcher's. Both have the same module, account and certificate. */
  async anyDeployment(): Promise<Deployment | undefined> {
    return (await this.deployment("admission")) ?? this.deployment("watcher");
  }

  /** Without those that are being deleted or have ended, as an evicted one has. */
  async pods(role: PodRole): Promise<Pod[]> {
    return (await this.#once("pods", () => podsOf(this.cluster, this.uuid))).filter(
      ({ metadata, status }) =>
        metadata.labels?.["pepr.dev/controller"] === role &&
        !metadata.deletionTimestamp &&
        !["Failed", "Succeeded"].includes(status.phase ?? ""),
    );
  }

  /** A GET of one of a pod's own routes, such as `/readyz`. */
  ask({ metadata: { name }, spec }: Pod, path: string): Promise<Answer> {
    const port = hostContainer(spec).ports?.[0]?.containerPort;
    if (!port) return Promise.resolve({ isReached: false, reason: "the pod declares no port" });
    return this.#once(name + path, () =>
      getThroughApiServer(this.cluster, { kind: "Pod", name, port }, path),
    );
  }

  webhookConfigurations(): Promise<WebhookConfiguration[]> {
    return this.#once("webhooks", async () => {
      const reads = WEBHOOK_CONFIGURATIONS.map(resource =>
        this.cluster.find<WebhookConfiguration>(resource, { name: this.name }),
      );
      return (await Promise.all(reads)).filter(one => one !== undefined);
    });
  }

  /** In base64. Undefined if there is no such Secret. */
  async secretData(name: string): Promise<Record<string, string> | undefined> {
    const secret = await this.find<{ data?: Record<string, string> }>(
      { apiVersion: "v1", kind: "Secret" },
      name,
    );
    return secret && (secret.data ?? {});
  }

  /** The Secret that the pods mount as `volume`. */
  async mountedSecret(volume: string): Promise<string | undefined> {
    const volumes = (await this.anyDeployment())?.spec.template.spec.volumes;
    return volumes?.find(({ name }) => name === volume)?.secret?.secretName;
  }

  /** Whether Pepr 1.x runs the module. Its pods mount their certificate, take no Lease and report nothing. */
  async runsOnPepr(): Promise<boolean> {
    return !(await this.#certificateVariable()) && Boolean(await this.mountedSecret("tls-certs"));
  }

  /** What the pods are to serve, or what is wrong with it. Undefined if no Deployment names a Secret. */
  async certificate(): Promise<{ secret: string; chain: Chain | string } | undefined> {
    const secret = (await this.#certificateVariable()) ?? (await this.mountedSecret("tls-certs"));
    if (!secret) return undefined;
    const data = await this.secretData(secret);
    const host = (await this.deployment("admission")) && `${this.name}.${SYSTEM_NAMESPACE}.svc`;
    return { secret, chain: data ? readChain(data, host) : "the Secret does not exist" };
  }

  /** Undefined if no Secret has it, as when the images hold the module. */
  async registry(): Promise<Registry | undefined> {
    if (this.#registry) return this.#registry;
    return this.#once("registry", async () => {
      const secret = await this.mountedSecret("module");
      const packed = secret && (await this.secretData(secret))?.["registry.json.gz"];
      if (!packed) return undefined;
      return parseRegistry(gunzipSync(Buffer.from(packed, "base64")).toString(), `The Secret ${secret}`);
    });
  }

  /** A command for a fix, on this cluster and in `pepr-system`. */
  kubectl(...words: string[]): string {
    const context = `--context=${this.cluster.contextName}`;
    return ["kubectl", context, "-n", SYSTEM_NAMESPACE, ...words].map(shellWord).join(" ");
  }

  logsCommand(role: PodRole): string {
    return this.kubectl("logs", "-l", `app=${this.nameOf(role)}`, "--tail=100");
  }

  async #certificateVariable(): Promise<string | undefined> {
    const deployment = await this.anyDeployment();
    const env = deployment && hostContainer(deployment.spec.template.spec).env;
    return env?.find(({ name }) => name === "PEPR_CERTIFICATE_SECRET")?.value;
  }

  #once<T>(key: string, read: () => Promise<T>): Promise<T> {
    if (!this.#reads.has(key)) this.#reads.set(key, read());
    return this.#reads.get(key) as Promise<T>;
  }
}
