import { isDeepStrictEqual } from "node:util";
import { moduleCrds, type Manifest, type WebhookOptions } from "@pepr/manifests";
import { CRD_KIND, type ClusterClient } from "@pepr/runtime";
import type { CrdRecord, Registry } from "@pepr/sdk/host";
import { applyObject } from "../deploy/apply.js";
import { hasConversion, warnOfLostConversion } from "../deploy/crds.js";
import { warn } from "../terminal/progress.js";

/** On a CRD that `pepr dev` may change. A deploy has the same field manager, and so removes it. */
const DEV_ANNOTATION = "pepr.dev/installed-by";

/** A module's CRDs under `pepr dev`. One that came another way may be in use, so it is left as it is. */
export class DevCrds {
  readonly #cluster: ClusterClient;
  readonly #name: string;
  /** By each CRD's name, what was last asked for, as JSON. */
  readonly #wanted = new Map<string, string>();
  /** Those whose conversions go to this machine, as they would be without it. */
  readonly #redirected = new Map<string, Manifest>();
  #uuid = "";

  constructor(cluster: ClusterClient, name: string) {
    this.#cluster = cluster;
    this.#name = name;
  }

  /** Resolves to those that it has changed. */
  async install(registry: Registry, endpoint: WebhookOptions["endpoint"]): Promise<CrdRecord[]> {
    this.#uuid = registry.module.uuid;
    const [redirected, plain] = [moduleCrds(registry, endpoint), moduleCrds(registry)];
    const changed: CrdRecord[] = [];
    for (const [index, crd] of redirected.entries()) {
      const { name } = crd.metadata;
      if (this.#wanted.get(name) === JSON.stringify(crd)) continue;
      if (await this.#applyIfOwn(crd)) {
        changed.push(registry.crds![index]!);
        if (hasConversion(crd)) this.#redirected.set(name, plain[index]!);
        else this.#redirected.delete(name);
      } else if (hasConversion(crd) || (await this.#differs(crd))) {
        warn(
          `pepr dev did not install the CRD ${name}, so it keeps the cluster's schema and conversion. ` +
            "To try your own, use pepr dev --local.",
        );
      }
      this.#wanted.set(name, JSON.stringify(crd));
    }
    return changed;
  }

  /** The CRDs stay. Their conversions go to the module's Service, where an install will expect them. */
  async leave(): Promise<void> {
    for (const crd of this.#redirected.values()) if (await this.#applyIfOwn(crd)) warnOfLostConversion(crd);
  }

  async #applyIfOwn(crd: Manifest): Promise<boolean> {
    const live = await this.#cluster.find<Manifest>(CRD_KIND, crd.metadata);
    if (live && live.metadata.annotations?.[DEV_ANNOTATION] !== this.#name) return false;
    const { annotations } = crd.metadata;
    const marked = {
      ...crd,
      metadata: { ...crd.metadata, annotations: { ...annotations, [DEV_ANNOTATION]: this.#name } },
    };
    await applyObject(this.#cluster, marked, live, { uuid: this.#uuid, force: true });
    return true;
  }

  async #differs(crd: Manifest): Promise<boolean> {
    const versionsOf = (one?: Manifest): unknown => (one?.spec as CrdRecord["spec"] | undefined)?.versions;
    return !isDeepStrictEqual(versionsOf(await this.#cluster.find(CRD_KIND, crd.metadata)), versionsOf(crd));
  }
}
