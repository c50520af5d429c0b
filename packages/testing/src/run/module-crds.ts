import { moduleCrds, type Manifest, type WebhookOptions } from "@pepr/manifests";
import type { ClusterClient } from "@pepr/runtime";
import { conversionsOf, groupKind, groupKindOf, type CrdRecord, type Registry } from "@pepr/sdk/host";
import { identified, type Identifiable } from "../object.js";
import { applyObject } from "./apply.js";
import { waitUntil } from "./wait-until.js";

/** A category that a CRD has until its conversion leads to the module. Discovery shows when it has gone. */
const WAITING = "pepr-waiting";

export interface CrdSetup {
  /** The module's CRDs, and the given objects that can be stored before the module runs. */
  first: Identifiable[];
  /** Present if the module converts. Has the API server call `endpoint`, and then applies the other objects. */
  convertAt?: (endpoint: NonNullable<WebhookOptions["endpoint"]>) => Promise<void>;
}

/** An object of a kind that the module converts cannot be stored until the module answers. */
export function crdSetup(
  cluster: ClusterClient,
  registry: Registry,
  given: readonly Identifiable[] = [],
): CrdSetup {
  const converted = new Set(conversionsOf(registry).map(({ to }) => groupKind(to)));
  const mustWait = (object: Identifiable): boolean => converted.has(groupKindOf(identified(object)));
  if (converted.size === 0) return { first: [...moduleCrds(registry), ...given] };
  return {
    first: [...moduleCrds(registry).map(marked), ...given.filter(object => !mustWait(object))],
    async convertAt(endpoint) {
      for (const crd of moduleCrds(registry, endpoint)) await applyObject(cluster, identified(crd));
      for (const crd of registry.crds ?? []) await untilUnmarked(cluster, crd);
      for (const object of given.filter(mustWait)) await applyObject(cluster, identified(object));
    },
  };
}

function marked(crd: Manifest): Manifest {
  const spec = crd.spec as CrdRecord["spec"];
  return { ...crd, spec: { ...spec, names: { ...spec.names, categories: [WAITING] } } };
}

async function untilUnmarked(cluster: ClusterClient, { metadata, spec }: CrdRecord): Promise<void> {
  const version = spec.versions.find(({ served }) => served);
  if (!version) return;
  const isUnmarked = async (): Promise<boolean> => {
    const { resources } = await cluster.request<{ resources: { name: string; categories?: string[] }[] }>({
      path: `/apis/${spec.group}/${version.name}`,
    });
    return !resources.some(one => one.name === spec.names.plural && one.categories?.includes(WAITING));
  };
  await waitUntil(
    isUnmarked,
    () => new Error(`The API server did not take up the change to ${metadata.name}.`),
  );
}
