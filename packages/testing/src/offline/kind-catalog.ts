import { pluralOf } from "@pepr/sdk/host";
import { groupKind, typeOf, type KubeObject } from "../object.js";

/** The built-in kinds that have no namespace, by group. */
const CLUSTER_SCOPED: Record<string, string[]> = {
  "": ["Namespace", "Node", "PersistentVolume"],
  "admissionregistration.k8s.io": [
    "MutatingAdmissionPolicy",
    "MutatingAdmissionPolicyBinding",
    "MutatingWebhookConfiguration",
    "ValidatingAdmissionPolicy",
    "ValidatingAdmissionPolicyBinding",
    "ValidatingWebhookConfiguration",
  ],
  "apiextensions.k8s.io": ["CustomResourceDefinition"],
  "apiregistration.k8s.io": ["APIService"],
  "certificates.k8s.io": ["CertificateSigningRequest", "ClusterTrustBundle"],
  "flowcontrol.apiserver.k8s.io": ["FlowSchema", "PriorityLevelConfiguration"],
  "networking.k8s.io": ["IngressClass", "IPAddress", "ServiceCIDR"],
  "node.k8s.io": ["RuntimeClass"],
  "rbac.authorization.k8s.io": ["ClusterRole", "ClusterRoleBinding"],
  "resource.k8s.io": ["DeviceClass", "ResourceSlice"],
  "scheduling.k8s.io": ["PriorityClass"],
  "storage.k8s.io": ["CSIDriver", "CSINode", "StorageClass", "VolumeAttachment", "VolumeAttributesClass"],
};

interface CrdSpec {
  group?: string;
  scope?: string;
  names?: { kind?: string; plural?: string };
}

/** What discovery would say of a kind. One that is neither built in nor among the CRDs is taken to be namespaced. */
export class KindCatalog {
  readonly #clusterScoped = new Set(
    Object.entries(CLUSTER_SCOPED).flatMap(([group, kinds]) => kinds.map(kind => groupKind({ group, kind }))),
  );
  readonly #plurals = new Map<string, string | undefined>();

  constructor(objects: readonly KubeObject[]) {
    for (const { kind, spec } of objects) {
      if (kind !== "CustomResourceDefinition") continue;
      const { group = "", scope, names } = Object(spec) as CrdSpec;
      const key = groupKind({ group, kind: names?.kind ?? "" });
      if (scope === "Cluster") this.#clusterScoped.add(key);
      this.#plurals.set(key, names?.plural);
    }
  }

  isNamespaced(object: KubeObject): boolean {
    return !this.#clusterScoped.has(groupKind(typeOf(object)));
  }

  pluralOf(object: KubeObject): string {
    return this.#plurals.get(groupKind(typeOf(object))) ?? pluralOf(object.kind);
  }
}
