import type { ClusterClient } from "@pepr/runtime";
import { typeOf, type KubeObject } from "../object.js";
import { waitUntil } from "./wait-until.js";

/** Server-side applies an object. For a CRD it also waits until the kind is served. */
export async function applyObject(cluster: ClusterClient, object: KubeObject): Promise<KubeObject> {
  const resource = await cluster.discover(typeOf(object));
  const namespace = resource.namespaced ? (object.metadata?.namespace ?? "default") : undefined;
  const stored = await cluster.apply<KubeObject>(
    resource,
    { ...object, metadata: { ...object.metadata, namespace } },
    { force: true },
  );
  if (object.kind !== "CustomResourceDefinition") return stored;

  const { group, names } = stored.spec as { group: string; names: { kind: string } };
  let lastError: unknown;
  const isServed = async (): Promise<boolean> => {
    try {
      return Boolean(await cluster.discover({ group, kind: names.kind }));
    } catch (error) {
      lastError = error;
      return false;
    }
  };
  await waitUntil(isServed, () => lastError);
  return stored;
}
