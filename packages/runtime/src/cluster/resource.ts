/** A kind as the API server serves it. The core group is `""`. */
export interface Resource {
  group: string;
  version: string;
  kind: string;
  plural: string;
}

/** A kind as a module names it. Discovery supplies what is missing. */
export interface KindReference {
  group?: string;
  version?: string;
  kind: string;
  plural?: string;
}

export type { ClusterObject, ObjectMetadata, OwnerReference } from "@pepr/sdk/host";

/** One object. Cluster-scoped kinds have no namespace. */
export interface ObjectAddress {
  name: string;
  namespace?: string;
}

/** The part of a kind's objects that a list or watch covers. */
export interface ListScope {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
}

/** How the objects of a list or watch are sent. */
export interface Transfer {
  /** Asks for the metadata alone. The objects then do not say their kind. */
  metadataOnly?: boolean;
  pageSize?: number;
}

export function apiVersionOf({ group, version }: Pick<Resource, "group" | "version">): string {
  return group ? `${group}/${version}` : version;
}

export function groupVersionPath({ group, version }: Pick<Resource, "group" | "version">): string {
  return group ? `/apis/${segment(group)}/${segment(version)}` : `/api/${segment(version)}`;
}

export function collectionPath(resource: Resource, namespace?: string): string {
  const scope = namespace ? `/namespaces/${segment(namespace)}` : "";
  return `${groupVersionPath(resource)}${scope}/${segment(resource.plural)}`;
}

export function objectPath(
  resource: Resource,
  address: Partial<ObjectAddress>,
  subresource?: string,
): string {
  const path = `${collectionPath(resource, address.namespace)}/${segment(address.name)}`;
  return subresource ? `${path}/${segment(subresource)}` : path;
}

/** An empty name, dots or a slash, even escaped, could address the whole collection. For a delete that is fatal. */
function segment(name: string | undefined): string {
  if (!name || name === "." || name === ".." || name.includes("/")) {
    throw new TypeError(`${JSON.stringify(name ?? "")} is not a valid Kubernetes name.`);
  }
  return encodeURIComponent(name);
}
