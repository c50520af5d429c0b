import { isDeepStrictEqual } from "node:util";
import { unpacked, type ClusterObject } from "@pepr/runtime";

/** Whether two states of an object differ only in `status`, and in what the API server records of any write. */
export function isStatusChange(previous: ClusterObject, object: ClusterObject): boolean {
  return isDeepStrictEqual(withoutStatus(unpacked(previous)), withoutStatus(unpacked(object)));
}

function withoutStatus(object: ClusterObject): object {
  // A CRD without the status subresource counts a status write as a new generation.
  const metadata = { ...object.metadata, resourceVersion: null, managedFields: null, generation: null };
  return { ...object, metadata, status: null };
}
