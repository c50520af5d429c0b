import type { ClusterObject, ObjectAddress } from "@pepr/runtime";

export function addressOf({ metadata }: ClusterObject): ObjectAddress {
  return metadata as ObjectAddress;
}

export function uidOf({ metadata }: ClusterObject): string {
  // Aggregated API servers may leave out the uid.
  return metadata?.uid ?? `${metadata?.namespace}/${metadata?.name}`;
}
