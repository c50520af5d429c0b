export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
}

export interface ObjectMetadata {
  name?: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: OwnerReference[];
  creationTimestamp?: string | Date;
  deletionTimestamp?: string | Date;
}

export interface ClusterObject {
  apiVersion?: string;
  kind?: string;
  metadata?: ObjectMetadata;
}

/** Any Kubernetes object that says what it is. */
export interface KubeObject extends ClusterObject {
  apiVersion: string;
  kind: string;
  metadata?: ClusterObject["metadata"] & { generateName?: string };
  [field: string]: unknown;
}

export function typeOf({ apiVersion, kind }: Pick<KubeObject, "apiVersion" | "kind">): {
  group: string;
  version: string;
  kind: string;
} {
  const slash = apiVersion.indexOf("/");
  return { group: apiVersion.slice(0, Math.max(slash, 0)), version: apiVersion.slice(slash + 1), kind };
}

/** `Deployment.apps`, or `Pod` in the core group. */
export function groupKind({ group, kind }: { group: string; kind: string }): string {
  return group ? `${kind}.${group}` : kind;
}

export function groupKindOf(object: Pick<KubeObject, "apiVersion" | "kind">): string {
  return groupKind(typeOf(object));
}
