import { SYSTEM_NAMESPACE } from "@pepr/sdk/host";
import type { Expression } from "./helm-expression.js";
import type { OwnedKindName } from "./owned-kinds.js";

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
interface Templated<Kind> {
  apiVersion: string;
  kind: Kind;
  metadata: { name: string; [field: string]: unknown };
  [field: string]: unknown;
}

/** One module's own object, and so of a kind that is pruned. */
export type OwnedObject = Templated<OwnedKindName>;

/** One object of a module, described once for both the YAML and the Helm chart. See `helm-expression.ts`. */
export type Blueprint = {
  /** Its file in the chart, with no extension. */
  file: string;
  /** The object exists only if this is not empty. */
  when?: Expression;
} & (
  | { isShared?: false; object: OwnedObject }
  // It holds users' data, so it outlives the module.
  | { isShared?: false; isKept: true; object: Templated<string> }
  // All modules use it, so a Helm release leaves it out if another has installed it.
  | { isShared: true; object: Templated<string> }
);

/** On every object that belongs to one module. Its value is the module's uuid. */
export const UUID_LABEL = "pepr.dev/uuid";

/** On a module's ClusterRole: as JSON, the kinds whose objects can carry its finalizer. */
export const FINALIZES_ANNOTATION = "pepr.dev/finalizes";

/** The metadata of a module's object in `pepr-system`. */
export function namespacedMetadata(
  uuid: string,
  name: string,
): Required<Omit<Manifest["metadata"], "annotations">> {
  return { name, namespace: SYSTEM_NAMESPACE, labels: { [UUID_LABEL]: uuid } };
}
