import { storeCrd, systemNamespace, webhookConfigurations } from "@pepr/manifests";
import type { Manifest, Webhook, WebhookConfiguration } from "@pepr/manifests";
import { isApiError, pause, type ClusterClient, type Resource } from "@pepr/runtime";
import { SYSTEM_NAMESPACE, type Registry } from "@pepr/sdk/host";
import { PEPR_STORE } from "@pepr/store";
import { warn } from "../terminal/progress.js";
import type { Probe, Relay } from "./relay.js";

const v1 = (group: string, kind: string): Resource => ({
  group,
  version: "v1",
  kind,
  plural: `${kind.toLowerCase()}s`,
});
const WEBHOOK_RESOURCES = ["Mutating", "Validating"].map(type =>
  v1("admissionregistration.k8s.io", `${type}WebhookConfiguration`),
);

/** The most that the API server allows, which leaves time at a breakpoint. */
const TIMEOUT_SECONDS = 30;
const WAIT_LIMIT_MS = 10_000;
const WAIT_INTERVAL_MS = 25;
const PROBE_LABEL = "pepr.dev/probe";

/** What `pepr dev` puts in a cluster. */
export class Footprint {
  /** No uuid gives a deployed module this name, since theirs all begin with `pepr-`. */
  readonly name: string;
  readonly #cluster: ClusterClient;
  readonly #relay: Relay;
  #registered = "";

  constructor(cluster: ClusterClient, relay: Relay, uuid: string) {
    this.name = `dev-pepr-${uuid}`;
    this.#cluster = cluster;
    this.#relay = relay;
  }

  /** Removes what a crashed run left, and makes sure that a store can be created. */
  async prepare(signal: AbortSignal): Promise<void> {
    await this.removeWebhooks();
    await this.#createIfMissing(v1("", "Namespace"), systemNamespace());
    await this.#createIfMissing(v1("apiextensions.k8s.io", "CustomResourceDefinition"), storeCrd());
    const isServed = (): Promise<boolean> => this.#cluster.discover(PEPR_STORE).then(Boolean, () => false);
    await eventually(isServed, signal);
    await this.removeStores();
  }

  /** Brings the webhooks in line with `registry`, and waits until the API server uses them. */
  async register(registry: Registry, signal: AbortSignal): Promise<void> {
    const { url, apiPath, caBundle } = this.#relay;
    const options = {
      name: this.name,
      endpoint: { url, apiPath, caBundle },
      timeoutSeconds: TIMEOUT_SECONDS,
    };
    const configurations = webhookConfigurations(registry, options);
    const wanted = JSON.stringify(configurations);
    if (wanted === this.#registered) return;
    this.#registered = "";

    const probes = await Promise.all(
      WEBHOOK_RESOURCES.map(resource =>
        this.#replace(
          resource,
          configurations.find(({ kind }) => kind === resource.kind),
        ),
      ),
    );
    this.#registered = wanted;
    const isInUse = async (): Promise<boolean> => {
      const marked = {
        metadata: { name: this.name, namespace: SYSTEM_NAMESPACE, labels: { [PROBE_LABEL]: this.name } },
      };
      await this.#cluster.create(v1("", "ConfigMap"), marked, { dryRun: true, signal }).catch(() => {});
      return probes.every(probe => !probe || probe.wasCalled);
    };
    if (!(await eventually(isInUse, signal)) && !signal.aborted) {
      warn(
        `The API server has not reached ${url}, so it admits everything. Pass --host with an address of this machine that it can reach.`,
      );
    }
  }

  async removeWebhooks(): Promise<void> {
    await Promise.all(WEBHOOK_RESOURCES.map(resource => this.#replace(resource, undefined)));
  }

  async removeStores(): Promise<void> {
    const names = [`${this.name}-store`, `${this.name}-schedule`];
    await Promise.all(
      names.map(name => this.#cluster.delete(PEPR_STORE, { name, namespace: SYSTEM_NAMESPACE })),
    );
  }

  async #replace(
    resource: Resource,
    configuration: WebhookConfiguration | undefined,
  ): Promise<Probe | undefined> {
    if (!configuration) return void (await this.#cluster.delete(resource, { name: this.name }));
    const probe = this.#relay.createProbe();
    const webhooks = [...configuration.webhooks, this.#probeWebhook(configuration.webhooks[0]!, probe)];
    // A laptop that sleeps must not block a cluster.
    const harmless = webhooks.map(webhook => ({ ...webhook, failurePolicy: "Ignore" }));
    await this.#cluster.apply(resource, { ...configuration, webhooks: harmless }, { force: true });
    return probe;
  }

  /** Under `Ignore` the API server says nothing when it cannot reach us. This webhook shows whether it can. */
  #probeWebhook(model: Webhook, { url }: Probe): Webhook {
    return {
      ...model,
      name: `probe.${this.name}.pepr.dev`,
      clientConfig: { ...model.clientConfig, url },
      timeoutSeconds: 2,
      namespaceSelector: { matchExpressions: [] },
      objectSelector: { matchExpressions: [{ key: PROBE_LABEL, operator: "In", values: [this.name] }] },
      rules: [{ apiGroups: [""], apiVersions: ["v1"], resources: ["configmaps"], operations: ["CREATE"] }],
    };
  }

  /** Deployed modules share these, so one that exists is left as it is. */
  async #createIfMissing(resource: Resource, object: Manifest): Promise<void> {
    await this.#cluster.create(resource, object).catch((error: unknown) => {
      if (!isApiError(error, 409)) throw error;
    });
  }
}

async function eventually(condition: () => Promise<boolean>, signal: AbortSignal): Promise<boolean> {
  const deadline = performance.now() + WAIT_LIMIT_MS;
  while (!(await condition())) {
    if (signal.aborted || performance.now() > deadline) return false;
    await pause(WAIT_INTERVAL_MS, signal);
  }
  return true;
}
