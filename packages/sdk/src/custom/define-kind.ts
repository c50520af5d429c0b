import { modelToGroupVersionKind, RegisterKind, type KubernetesObject } from "kubernetes-fluent-client";
import { pluralOf } from "../objects/names.js";

/**
 * One version of a custom resource. The build reads it without running it, so write each value out.
 * @example const definition: KindDefinition = { group: "example.com", version: "v1", kind: "WebApp" };
 */
export interface KindDefinition {
  /** The whole API group, such as `apps.example.com`. */
  group: string;
  version: string;
  kind: string;
  /** Default: the kind's English plural. */
  plural?: string;
  /** Default: `Namespaced`. */
  scope?: "Namespaced" | "Cluster";
  shortNames?: readonly string[];
  /** Groups of kinds that kubectl lists together, such as `all`. */
  categories?: readonly string[];
  /** Among several versions, the one in which objects are stored. */
  storage?: boolean;
  /** False keeps the version for objects that are still stored in it, and takes it out of the API. */
  served?: boolean;
  /** True, or the warning that its users get. */
  deprecated?: boolean | string;
  /** The fields behind `kubectl scale` and autoscalers, such as `.spec.replicas`. */
  scale?: { specReplicasPath: string; statusReplicasPath: string; labelSelectorPath?: string };
  /** The columns of `kubectl get`, after those of fields that have `@printColumn`. */
  printerColumns?: readonly {
    name: string;
    jsonPath: string;
    type: "string" | "integer" | "number" | "boolean" | "date";
    description?: string;
    format?: string;
    /** Above 0, only `-o wide` shows it. */
    priority?: number;
  }[];
  /** CEL rules about the whole object. Those about a part go on its type or field, as `@rule`. */
  rules?: readonly { rule: string; message?: string }[];
}

/**
 * An object of a kind that `defineKind` made.
 * @example const hostOf = (app: CustomResource<WebAppSpec>) => app.spec.host;
 */
export interface CustomResource<Spec, Status = object> extends KubernetesObject {
  spec: Spec;
  /** A controller fills it in one field at a time. */
  status?: Partial<Status>;
}

/**
 * An entry of `status.conditions`, as Kubernetes' own kinds have it.
 * @example interface WebAppStatus { conditions?: StatusCondition[] }
 */
export interface StatusCondition {
  /** What the condition is about, such as Ready. */
  type: string;
  status: "True" | "False" | "Unknown";
  /** Why it last changed, as one CamelCase word. */
  reason: string;
  message: string;
  /** @format date-time */
  lastTransitionTime: string;
  /**
   * The metadata.generation that it was set for.
   * @integer
   */
  observedGeneration?: number;
}

/**
 * Makes the class of a custom resource, for `When` and `K8s`. Called in `api/<version>/`, it also gives the
 * module a CRD, which the build makes from the two types.
 * @example
 * export const WebApp = defineKind<WebAppSpec, WebAppStatus>({ group: "example.com", version: "v1", kind: "WebApp" });
 * export type WebApp = InstanceType<typeof WebApp>;
 */
export function defineKind<Spec, Status = { conditions?: StatusCondition[] }>(
  definition: KindDefinition,
): new () => CustomResource<Spec, Status> {
  const { group, version, kind, plural = pluralOf(kind) } = definition;
  // Kinds are found by class name, and each version needs its own.
  const name = `${kind}.${version}.${group}`;
  const model = Object.defineProperty(class {}, "name", { value: name });
  // A test runner can load a file twice.
  if (!modelToGroupVersionKind(name)) RegisterKind(model, { group, version, kind, plural });
  return model as new () => CustomResource<Spec, Status>;
}
