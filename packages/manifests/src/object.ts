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

/** On every object that belongs to one module. Its value is the module's uuid. */
export const UUID_LABEL = "pepr.dev/uuid";
