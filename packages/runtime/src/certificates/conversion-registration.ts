import type { X509Certificate } from "node:crypto";
import type { ClusterClient, ClusterObject, Informer, Informers, Resource } from "../cluster/index.js";
import { changesTo, trustIn, trustsAll, unlessChanged, WRITER, type ClientConfig } from "./client-config.js";

interface Crd extends ClusterObject {
  spec?: { conversion?: { webhook?: { clientConfig?: ClientConfig } } };
}

export const CRD_KIND: Resource = {
  group: "apiextensions.k8s.io",
  version: "v1",
  kind: "CustomResourceDefinition",
  plural: "customresourcedefinitions",
};

const POINTER = "/spec/conversion/webhook/clientConfig";

/** The `caBundle` and the path by which the CRDs that a module converts reach its pods. */
export class ConversionRegistration {
  readonly informers: Informer<Crd>[];
  readonly #client: ClusterClient;
  readonly #service: string;

  constructor(client: ClusterClient, informers: Informers, service: string, crdNames: string[]) {
    this.#client = client;
    this.#service = service;
    this.informers = crdNames.map(name =>
      informers.get<Crd>(CRD_KIND, { fieldSelector: `metadata.name=${name}` }),
    );
  }

  trusts(authorities: X509Certificate[]): boolean {
    return this.#callers().every(({ config }) => trustsAll(authorities, config.caBundle));
  }

  async update(apiPath: string, needed: X509Certificate[], dropOthers: boolean): Promise<void> {
    for (const { crd, config } of this.#callers()) {
      const trust = trustIn(needed, [config], { dropOthers, now: this.#client.clock.now() });
      const changes = changesTo(config, POINTER, `/convert/${apiPath}`, trust);
      if (changes.length === 0) continue;
      const at = { name: crd.metadata!.name! };
      await this.#client.jsonPatch(CRD_KIND, at, [unlessChanged(crd), ...changes], WRITER);
    }
    const unread = this.informers.find(({ hasSynced, lastError }) => !hasSynced && lastError);
    if (unread) throw unread.lastError!;
  }

  #callers(): { crd: Crd; config: ClientConfig }[] {
    return this.informers
      .flatMap(informer => informer.list())
      .map(crd => ({ crd, config: crd.spec?.conversion?.webhook?.clientConfig ?? {} }))
      .filter(({ config }) => config.service?.name === this.#service);
  }
}
