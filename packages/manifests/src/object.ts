import { resourceName, SYSTEM_NAMESPACE } from "@pepr/sdk/host";
import type { Expression } from "./expression.js";

/** A Kubernetes object, as plain JSON. */
export interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: {
    name: string;
    namespace?: string;
    labels?: Record<string, string>;
    annotations?: Record<string, string>;
  };
  [field: string]: unknown;
}

/** An object whose fields may be expressions. */
export interface Blueprint {
  /** Its file in the chart, with no extension. */
  file: string;
  /** The object exists only if this is not empty. */
  when?: Expression;
  /** All modules use it, so a Helm release leaves it out if another has installed it. */
  isShared?: boolean;
  object: {
    apiVersion: string;
    kind: string;
    metadata: { name: string; [field: string]: unknown };
    [field: string]: unknown;
  };
}

/** On every object that belongs to one module. Its value is the module's uuid. */
export const UUID_LABEL = "pepr.dev/uuid";

/** On a module's ClusterRole: as JSON, the kinds whose objects can carry its finalizer. */
export const FINALIZES_ANNOTATION = "pepr.dev/finalizes";

/** The metadata of a module's object in `pepr-system`. */
export function namespacedMetadata(
  uuid: string,
  suffix = "",
): Required<Omit<Manifest["metadata"], "annotations">> {
  return { name: resourceName(uuid) + suffix, namespace: SYSTEM_NAMESPACE, labels: { [UUID_LABEL]: uuid } };
}
