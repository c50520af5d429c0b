import { groupKindOf, type KubeObject } from "../../object.js";
import type { OfflineCluster } from "../offline-cluster.js";

/** What else would change the object in a cluster that holds the input. */
export function unimitatedInfluence(object: KubeObject, cluster: Pick<OfflineCluster, "list">): string[] {
  const hasDefault = (kind: string): boolean =>
    cluster.list(kind).some(({ metadata, globalDefault }) => {
      const marks = Object.entries(metadata?.annotations ?? {}).filter(([key]) =>
        key.endsWith("/is-default-class"),
      );
      return globalDefault === true || marks.some(([, value]) => value === "true");
    });
  const kind = groupKindOf(object);
  const spec = Object(object.spec) as Record<string, unknown>;
  const isPod = kind === "Pod";
  return [
    isPod && cluster.list("LimitRange", object.metadata?.namespace).length > 0 && "A LimitRange",
    isPod && Boolean(spec.runtimeClassName) && "A RuntimeClass",
    isPod && Boolean(spec.resources) && "The defaulting of spec.resources",
    isPod &&
      !spec.priorityClassName &&
      hasDefault("PriorityClass.scheduling.k8s.io") &&
      "The default PriorityClass",
    kind === "PersistentVolumeClaim" &&
      spec.storageClassName === undefined &&
      hasDefault("StorageClass.storage.k8s.io") &&
      "The default StorageClass",
    kind === "Ingress.networking.k8s.io" &&
      !spec.ingressClassName &&
      hasDefault("IngressClass.networking.k8s.io") &&
      "The default IngressClass",
  ].filter(what => what !== false);
}
