import {
  exceptionObjects,
  storeCrd,
  systemNamespace,
  webhookConfigurations,
  webhookProbe,
} from "@pepr/manifests";
import type { WebhookConfiguration, WebhookProbe } from "@pepr/manifests";
import { finalizedKinds, Holder, pause, shellWord, uniqueKinds, WEBHOOK_CONFIGURATIONS } from "@pepr/runtime";
import type { ClusterClient, Held, Resource } from "@pepr/runtime";
import { EXCEPTION_KIND, FINALIZER, namesOf, SYSTEM_NAMESPACE, type Registry } from "@pepr/sdk/host";
import { PEPR_STORE } from "@pepr/store";
import { createIfMissing } from "../deploy/apply.js";
import { HeldObjects } from "../deploy/held-objects.js";
import { clearReports, missingReportObjects, reportApiOf } from "../deploy/reports.js";
import { warn } from "../terminal/progress.js";
import { DevCrds } from "./dev-crds.js";
import type { Probe, Relay } from "./relay.js";

/** The most that the API server allows, which leaves time at a breakpoint. */
const TIMEOUT_SECONDS = 30;
const WAIT_LIMIT_MS = 10_000;
const WAIT_INTERVAL_MS = 25;

/** What `pepr dev` puts in a cluster. */
export class DevResources {
  /** No uuid gives a deployed module this name, since theirs all begin with `pepr-`. */
  readonly name: string;
  readonly crds: DevCrds;
  readonly #cluster: ClusterClient;
  readonly #relay: Relay;
  readonly #held: HeldObjects;
  #registered = "";
  #mayHaveWebhooks = false;
  #mayHold = false;
  #mayHaveReports = false;

  constructor(cluster: ClusterClient, relay: Relay, uuid: string) {
    this.name = `dev-pepr-${uuid}`;
    this.crds = new DevCrds(cluster, this.name);
    this.#cluster = cluster;
    this.#relay = relay;
    this.#held = new HeldObjects(cluster, new Holder(cluster, { name: this.name, uuid, capabilities: [] }));
  }

  /** Removes what a crashed run left, and makes sure that a store can be created. */
  async prepare(signal: AbortSignal): Promise<void> {
    await this.removeWebhooks();
    await createIfMissing(this.#cluster, [systemNamespace(), storeCrd()]);
    const isServed = (): Promise<boolean> => this.#cluster.discover(PEPR_STORE).then(Boolean, () => false);
    await eventually(isServed, signal);
    await this.removeHoldsAndStores();
  }

  /** Installs the CRDs of a build and those that its features need, before its host starts. */
  async installFor(registry: Registry, signal: AbortSignal): Promise<void> {
    const [{ module }, cluster] = [registry, this.#cluster];
    const { url, apiPath, caBundle } = this.#relay;
    for (const { spec } of await this.crds.install(registry, { url, apiPath, caBundle })) {
      const kind = { group: spec.group, kind: spec.names.kind };
      await eventually(() => cluster.discover(kind).then(Boolean, () => false), signal);
    }
    this.#mayHaveReports ||= Boolean(module.reports);
    await createIfMissing(cluster, await missingReportObjects(cluster, reportApiOf(module.reports)));
    if (!module.clusterExceptions) return;
    await createIfMissing(cluster, exceptionObjects());
    await eventually(() => cluster.discover(EXCEPTION_KIND).then(Boolean, () => false), signal);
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
    await this.#recordKinds(registry);
    const wanted = JSON.stringify(configurations);
    if (wanted === this.#registered) return;
    this.#registered = "";
    this.#mayHaveWebhooks = true;

    const probes = await Promise.all(
      WEBHOOK_CONFIGURATIONS.map(resource =>
        this.#replace(
          resource,
          configurations.find(({ kind }) => kind === resource.kind),
        ),
      ),
    );
    this.#registered = wanted;
    const isInUse = async (): Promise<boolean> => {
      for (const { resource, marked } of probes.filter(probe => probe !== undefined))
        await this.#cluster.create(resource, marked, { dryRun: true, signal }).catch(() => {});
      return probes.every(probe => !probe || probe.target.wasCalled);
    };
    if (!(await eventually(isInUse, signal)) && !signal.aborted) {
      warn(
        `The API server has not reached ${url}, so it admits everything. Pass --host with an address of this machine that it can reach.`,
      );
    }
  }

  async removeWebhooks(): Promise<void> {
    await Promise.all(WEBHOOK_CONFIGURATIONS.map(resource => this.#replace(resource, undefined)));
    this.#mayHaveWebhooks = false;
  }

  /** Call it when no host runs. The store says which kinds can be held, so it stays until they are released. */
  async removeHoldsAndStores(onProgress?: () => void): Promise<void> {
    await this.#held.readKinds();
    const held = await this.#held.all();
    const isTerminating = ({ object }: Held): boolean => Boolean(object.metadata?.deletionTimestamp);
    await this.#held.release(
      held.filter(one => !isTerminating(one)),
      onProgress,
    );
    this.#held.warnOf(
      held.filter(isTerminating),
      "These objects are being deleted, and wait for a Finalize of pepr dev",
    );
    this.#mayHold = false;
    await clearReports(this.#cluster, this.name, this.#mayHaveReports);
    const { store, schedule } = namesOf(this);
    await Promise.all(
      [store, schedule].map(name => this.#cluster.delete(PEPR_STORE, { name, namespace: SYSTEM_NAMESPACE })),
    );
  }

  /** What is still in the cluster if the clean-up stops here. */
  describeRemains(): string {
    const context = shellWord(`--context=${this.#cluster.contextName}`);
    const kinds = WEBHOOK_CONFIGURATIONS.map(({ plural }) => plural).join(",");
    return [
      "The next pepr dev of this module removes its stores, and whatever else it has left.",
      ...(this.#mayHold
        ? [`Until then objects may keep the finalizer ${FINALIZER}, and deleting one will hang.`]
        : []),
      ...(this.#mayHaveWebhooks
        ? [
            "Its webhooks may remain. They admit everything, but can delay writes. To remove them, run:",
            `  kubectl ${context} delete ${kinds} ${this.name} --ignore-not-found`,
          ]
        : []),
    ].join("\n");
  }

  /** Before a webhook can mark an object, so that neither a quick exit nor a crash loses track of it. */
  async #recordKinds({ capabilities }: Registry): Promise<void> {
    const kinds = finalizedKinds(capabilities);
    if (kinds.length === 0) return;
    this.#mayHold = true;
    await this.#held.recordKinds(uniqueKinds([...kinds, ...(await this.#held.readKinds())]));
  }

  async #replace(
    resource: Resource,
    configuration: WebhookConfiguration | undefined,
  ): Promise<(WebhookProbe & { target: Probe }) | undefined> {
    if (!configuration) return void (await this.#cluster.delete(resource, { name: this.name }));
    // Under `Ignore` the API server says nothing when it cannot reach us. The probe shows whether it can.
    const target = this.#relay.createProbe();
    const probe = webhookProbe({
      name: `probe.${this.name}.pepr.dev`,
      clientConfig: { ...configuration.webhooks[0]!.clientConfig, url: target.url },
      timeoutSeconds: 2,
    });
    const webhooks = [...configuration.webhooks, probe.webhook];
    // A laptop that sleeps must not block a cluster.
    const harmless = webhooks.map(webhook => ({ ...webhook, failurePolicy: "Ignore" }));
    await this.#cluster.apply(resource, { ...configuration, webhooks: harmless }, { force: true });
    return { ...probe, target };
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
