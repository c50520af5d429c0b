import type { X509Certificate } from "node:crypto";
import { routeOf } from "@pepr/sdk/host";
import type { ClusterClient, ClusterObject, Informer, Informers, Resource } from "../cluster/index.js";
import { changesTo, trustIn, unlessChanged, WRITER, type ClientConfig } from "./client-config.js";

interface Configuration extends ClusterObject {
  webhooks?: { name: string; clientConfig: ClientConfig }[];
}

const configurations = (kind: string): Resource => ({
  group: "admissionregistration.k8s.io",
  version: "v1",
  kind,
  plural: `${kind.toLowerCase()}s`,
});

export const WEBHOOK_CONFIGURATIONS = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"].map(
  configurations,
);

/** The two fields by which a module's webhook configurations reach its pods: `caBundle` and the path. */
export class WebhookRegistration {
  readonly informers: Informer<Configuration>[];
  readonly #client: ClusterClient;
  readonly #name: string;

  constructor(client: ClusterClient, informers: Informers, name: string) {
    this.#client = client;
    this.#name = name;
    this.informers = WEBHOOK_CONFIGURATIONS.map(resource =>
      informers.get<Configuration>(resource, { fieldSelector: `metadata.name=${name}` }),
    );
  }

  /** The secret part of the path that the API server calls now. */
  get apiPath(): string | undefined {
    return this.#clientConfigs()
      .map(({ service }) => service?.path?.split("/")[2])
      .find(Boolean);
  }

  /** Makes every webhook call `apiPath` and trust `needed`. */
  async update(apiPath: string, needed: X509Certificate[], dropOthers: boolean): Promise<void> {
    const trust = trustIn(needed, this.#clientConfigs(), { dropOthers, now: this.#client.clock.now() });
    for (const [index, resource] of WEBHOOK_CONFIGURATIONS.entries()) {
      const live = this.informers[index]!.get({ name: this.#name });
      const changes = (live?.webhooks ?? []).flatMap(({ name, clientConfig }, position) => {
        if (clientConfig.service?.name !== this.#name) return [];
        const path = `/${routeOf(resource.kind, name)}/${apiPath}`;
        return changesTo(clientConfig, `/webhooks/${position}/clientConfig`, path, trust);
      });
      if (changes.length === 0) continue;
      await this.#client.jsonPatch(
        resource,
        { name: this.#name },
        [unlessChanged(live!), ...changes],
        WRITER,
      );
    }
  }

  #clientConfigs(): ClientConfig[] {
    return this.informers
      .flatMap(informer => informer.get({ name: this.#name })?.webhooks ?? [])
      .map(({ clientConfig }) => clientConfig)
      .filter(({ service }) => service?.name === this.#name);
  }
}
