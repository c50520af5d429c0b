import type { GenericClass, GroupVersionKind, KubernetesObject } from "kubernetes-fluent-client";
import type { WatchPhase } from "kubernetes-fluent-client/dist/fluent/shared-types.js";
import type { Logger } from "pino";
import type { PeprMutateRequest } from "../admission/mutate-request.js";
import type { ValidateActionResponse } from "../admission/protocol.js";
import type { PeprValidateRequest } from "../admission/validate-request.js";
import type { Event } from "../enums.js";
import type { MutateOptions, ReconcileOptions, ValidateOptions } from "../registry/records.js";

export type Awaitable<T> = T | Promise<T>;

/**
 * What the watcher tells a callback about this call.
 * @example Reconcile(async (app, phase, log, { signal }) => void (await fetch(app.spec.url, { signal })));
 */
export interface CallbackContext {
  /** Aborted on shutdown, and when this pod stops being the leader. */
  signal: AbortSignal;
  /** 1 at first; higher on each retry after a throw. */
  attempt: number;
}

/**
 * The context of a call about an object. Conditions are written together, when the call has ended.
 * @example Reconcile((app, phase, log, { setCondition }) => setCondition("Ready", "True", "Available", "It runs."));
 */
export interface ObjectContext extends CallbackContext {
  /**
   * Sets the condition of this type in the object's status, and leaves the others. No change, no write.
   * @example context.setCondition("Ready", "False", "SecretMissing", "The Secret does not exist.");
   */
  setCondition: (
    type: string,
    status: "True" | "False" | "Unknown" | boolean,
    reason: string,
    message?: string,
  ) => void;
  /**
   * Records an Event about the object. Repeats are counted in one Event.
   * @example context.event("Warning", "SecretMissing", "The Secret does not exist.");
   */
  event: (type: "Normal" | "Warning", reason: string, message: string) => void;
  /**
   * Applies an object that this one owns, under the module's own field manager. Resolves to what is stored.
   * @example const { status } = await context.apply(deploymentOf(app));
   */
  apply: <T extends KubernetesObject>(object: T) => Promise<T>;
}

/**
 * One object, by its name or in full. With no namespace, it is in that of the object which refers to it.
 * @example const registry: Reference = { name: "registry", namespace: "platform" };
 */
export type Reference =
  string | { name?: string; namespace?: string } | { metadata?: { name?: string; namespace?: string } };

/** What `DependsOn` and `TriggeredBy` take from an object. */
export type References = Reference | undefined | null | readonly (Reference | undefined | null)[];

/** A kind whose changes reconcile other objects, and what links the two. */
export interface Link {
  kind: GroupVersionKind;
  references: (object: never) => References;
}

/**
 * What a reconciler can ask for.
 * @example return ready ? undefined : { requeueAfter: 5_000 };
 */
export interface ReconcileResult {
  /** Milliseconds after which to reconcile the object again. */
  requeueAfter?: number;
}

/**
 * Thrown by a reconciler when trying again cannot help. The object's next change reconciles it anew.
 * @example if (!app.spec.image) throw new TerminalError("spec.image is empty");
 */
export class TerminalError extends Error {
  override name = "TerminalError";
}

/** By name, since the error can come from another copy of the SDK. */
export function isTerminalError(error: unknown): boolean {
  return (error as Error | undefined)?.name === "TerminalError";
}

/**
 * A `Mutate` callback. What it returns is ignored.
 * @example const addTeam: MutateAction<typeof a.Pod> = pod => pod.SetLabel("team", "payments");
 */
export type MutateAction<T extends GenericClass, K extends KubernetesObject = InstanceType<T>> = (
  request: PeprMutateRequest<K>,
  logger?: Logger,
) => unknown;

/**
 * A `Validate` callback.
 * @example const needsTeam: ValidateAction<typeof a.Pod> = pod => (pod.HasLabel("team") ? pod.Approve() : pod.Deny());
 */
export type ValidateAction<T extends GenericClass, K extends KubernetesObject = InstanceType<T>> = (
  request: PeprValidateRequest<K>,
  logger?: Logger,
) => Awaitable<ValidateActionResponse>;

/**
 * A `Watch` or `Reconcile` callback.
 * @example const report: WatchLogAction<typeof a.Pod> = (pod, phase) => Log.info({ phase }, "Pod changed");
 */
export type WatchLogAction<T extends GenericClass, K extends KubernetesObject = InstanceType<T>> = (
  object: K,
  phase: WatchPhase,
  logger?: Logger,
  context?: CallbackContext,
) => unknown;

/**
 * A `Finalize` callback. It returns false to keep the finalizer for now.
 * @example const cleanUp: FinalizeAction<typeof WebApp> = async app => void (await dropDatabase(app));
 */
export type FinalizeAction<T extends GenericClass, K extends KubernetesObject = InstanceType<T>> = (
  object: K,
  logger?: Logger,
  context?: CallbackContext,
) => Awaitable<boolean | void>;

/**
 * A binding's conditions.
 * @example expect(capability.bindings[0].filters.labels).toEqual({ team: "" });
 */
export interface Filters {
  name: string;
  regexName: string;
  regexNameFlags?: string;
  namespaces: string[];
  regexNamespaces: string[];
  /** The flags of each of `regexNamespaces`. */
  regexNamespaceFlags?: string[];
  namespaceLabels?: Record<string, string>;
  labels: Record<string, string>;
  annotations: Record<string, string>;
  deletionTimestamp: boolean;
}

/**
 * One action of a `When` chain. A unit test can call its callback.
 * @example await capability.bindings[0].mutateCallback!(new PeprMutateRequest(request));
 */
export interface Binding {
  event: Event;
  readonly model: GenericClass;
  readonly kind: GroupVersionKind;
  /** Set when the kind was given with an empty group. A class's empty group is the core group. */
  anyGroup?: boolean;
  readonly filters: Filters;
  subresource?: string;
  alias?: string;
  isMutate?: boolean;
  isValidate?: boolean;
  isWatch?: boolean;
  /** Set, with `isWatch`, for `Reconcile`. */
  isQueue?: boolean;
  isFinalize?: boolean;
  readonly mutateCallback?: MutateAction<GenericClass>;
  readonly validateCallback?: ValidateAction<GenericClass>;
  readonly watchCallback?: WatchLogAction<GenericClass>;
  readonly finalizeCallback?: FinalizeAction<GenericClass>;
  callbackName?: string;
  /** Set when the callback is declared `async`. */
  isAsync?: boolean;
  source?: string;
  validateOptions?: ValidateOptions;
  reconcileOptions?: ReconcileOptions;
  mutateOptions?: MutateOptions;
  owns?: GroupVersionKind[];
  dependsOn?: Link[];
  triggeredBy?: Link[];
  /** Set, with `generateCallback`, for `Generate`. */
  generates?: GroupVersionKind[];
  readonly generateCallback?: (
    object: KubernetesObject,
    logger?: Logger,
    context?: CallbackContext,
  ) => unknown;
}
