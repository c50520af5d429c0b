import type { V1Binding, V1Eviction, V1Scale } from "@kubernetes/client-node";
import type { GenericClass, GroupVersionKind, KubernetesObject } from "kubernetes-fluent-client";
import type { WatchPhase } from "kubernetes-fluent-client/dist/fluent/shared-types.js";
import type { Logger } from "pino";
import type { PeprMutateRequest } from "../admission/mutate-request.js";
import type { ValidateActionResponse } from "../admission/protocol.js";
import type { PeprValidateRequest } from "../admission/validate-request.js";
import type { MutateOptions, ReconcileOptions, ValidateOptions } from "../registry/records.js";
import type { Awaitable, ObjectContext, ReconcileResult, References } from "./binding.js";

/**
 * The object of a request to `pods/exec` or `pods/attach`.
 * @example When(a.Pod).OnSubresource("exec").Validate(exec => (exec.Raw.tty ? exec.Deny("no shells") : exec.Approve()));
 */
export interface PodExecOptions extends KubernetesObject {
  container?: string;
  command?: string[];
  stdin?: boolean;
  stdout?: boolean;
  stderr?: boolean;
  tty?: boolean;
}

/** The class of the object that a request to each subresource holds. */
export interface SubresourceModels<T extends GenericClass> {
  status: T;
  scale: new () => V1Scale;
  eviction: new () => V1Eviction;
  exec: new () => PodExecOptions;
  attach: new () => PodExecOptions;
  binding: new () => V1Binding;
  approval: T;
  finalize: T;
}

/**
 * The start of a chain: which events to act on.
 * @example When(a.Pod).IsCreated().Mutate(pod => pod.SetLabel("seen", "yes"));
 */
export interface WhenSelector<T extends GenericClass> {
  /**
   * Acts on new objects. A watch also gets every existing object in this way, at each start.
   * @example When(a.Pod).IsCreated().Mutate(addSidecar);
   */
  IsCreated: () => BindingAll<T>;
  /**
   * Acts on changes to existing objects.
   * @example When(a.Deployment).IsUpdated().Validate(keepSelector);
   */
  IsUpdated: () => BindingAll<T>;
  /**
   * Acts on new and changed objects.
   * @example When(a.Pod).IsCreatedOrUpdated().Validate(noPrivilege);
   */
  IsCreatedOrUpdated: () => BindingAll<T>;
  /**
   * Acts on deletions. In admission, `Raw` is the object being deleted.
   * @example When(a.Namespace).IsDeleted().WithLabel("protected").Validate(request => request.Deny("protected"));
   */
  IsDeleted: () => BindingAll<T>;
  /**
   * Acts on admission requests to a subresource. Label and annotation filters test the request's own object.
   * @example When(a.Pod).OnSubresource("exec").InNamespace("prod").Validate(exec => exec.Deny("no exec in prod"));
   */
  OnSubresource: <S extends keyof SubresourceModels<T>>(name: S) => SubresourceChain<SubresourceModels<T>[S]>;
}

/** Filters, which must all hold. Each returns the chain. */
export interface FilterMethods<Chain> {
  /**
   * Only objects in one of these namespaces. No cluster-scoped object is in one.
   * @example When(a.Pod).IsCreated().InNamespace("shop", "billing").Mutate(addSidecar);
   */
  InNamespace: (...namespaces: string[]) => Chain;
  /**
   * Only objects whose namespace matches one of these patterns.
   * @example When(a.Pod).IsCreated().InNamespaceRegex(/^team-/).Mutate(addSidecar);
   */
  InNamespaceRegex: (...patterns: RegExp[]) => Chain;
  /**
   * Only objects whose namespace has this label, with this value if one is given.
   * @example When(a.Pod).IsCreated().WithNamespaceLabel("stage", "prod").Validate(noLatestTag);
   */
  WithNamespaceLabel: (key: string, value?: string) => Chain;
  /**
   * Only the object of this name.
   * @example When(a.ConfigMap).IsUpdated().WithName("settings").Watch(reload);
   */
  WithName: (name: string) => Chain;
  /**
   * Only objects whose name matches. One made with `generateName` has no name yet while it is mutated.
   * @example When(a.Secret).IsCreated().WithNameRegex(/-tls$/i).Validate(checkCertificate);
   */
  WithNameRegex: (pattern: RegExp) => Chain;
  /**
   * Only objects with this label, with this value if one is given. Repeat it to ask for several.
   * @example When(a.Pod).IsCreated().WithLabel("team").WithLabel("tier", "gold").Mutate(raisePriority);
   */
  WithLabel: (key: string, value?: string) => Chain;
  /**
   * Only objects with this annotation, with this value if one is given. Repeat it to ask for several.
   * @example When(a.Pod).IsCreated().WithAnnotation("example.com/inject", "true").Mutate(addSidecar);
   */
  WithAnnotation: (key: string, value?: string) => Chain;
  /**
   * Only objects that are being deleted.
   * @example When(a.Pod).IsUpdated().WithDeletionTimestamp().Watch(drain);
   */
  WithDeletionTimestamp: () => Chain;
  /**
   * Names the chain's actions in logs, metrics, modes and exceptions.
   * @example When(a.Pod).IsCreated().Alias("no-privilege").Validate(noPrivilege);
   */
  Alias: (alias: string) => Chain;
}

interface Mutates<T extends GenericClass, Next> {
  /**
   * Edits the object before it is stored. Mutations run one by one, in the order of their definition.
   * @example When(a.Pod).IsCreated().Mutate(pod => pod.SetLabel("team", "payments"));
   */
  Mutate: (
    action: (request: PeprMutateRequest<InstanceType<T>>, logger: Logger) => unknown,
    options?: MutateOptions,
  ) => Next;
}

interface Validates<T extends GenericClass, Next> {
  /**
   * Approves or denies the object, after all mutations. One denial is enough, and a throw denies.
   * @example When(a.Pod).IsCreated().Validate(pod => (pod.HasLabel("team") ? pod.Approve() : pod.Deny("no team")));
   */
  Validate: (
    action: (
      request: PeprValidateRequest<InstanceType<T>>,
      logger: Logger,
    ) => Awaitable<ValidateActionResponse>,
    options?: ValidateOptions,
  ) => Next;
}

interface Following<T extends GenericClass, Next> {
  /**
   * Reconciles an object also when an object of this kind that it owns changes.
   * @example When(WebApp).IsCreatedOrUpdated().Owns(a.Deployment).Owns(a.Service).Reconcile(reconcile);
   */
  Owns: (model: GenericClass, kind?: GroupVersionKind) => Next;
  /**
   * Reconciles an object also when an object of this kind that it refers to is created, changed or deleted.
   * @example When(Database).IsCreatedOrUpdated().DependsOn(a.Secret, db => db.spec.secretName).Reconcile(reconcile);
   */
  DependsOn: (
    model: GenericClass,
    references: (object: InstanceType<T>) => References,
    kind?: GroupVersionKind,
  ) => Next;
  /**
   * When an object of this kind is created, changed or deleted, reconciles the objects that it refers to.
   * @example When(Database).IsCreatedOrUpdated().TriggeredBy(Backup, backup => backup.spec.database).Reconcile(reconcile);
   */
  TriggeredBy: <Other extends GenericClass>(
    model: Other,
    references: (changed: InstanceType<Other>) => References,
    kind?: GroupVersionKind,
  ) => Next;
}

/** A class, or a kind that has none. */
type GeneratedKind = GenericClass | GroupVersionKind;

type Generated<Kind> = Kind extends GenericClass
  ? InstanceType<Kind>
  : KubernetesObject & Record<string, unknown>;

/** What can follow `Generate`. */
export interface GenerateActionChain<T extends GenericClass> {
  DependsOn: Following<T, GenerateActionChain<T>>["DependsOn"];
  TriggeredBy: Following<T, GenerateActionChain<T>>["TriggeredBy"];
}

type WatchCallback<T extends GenericClass, Result> = (
  object: InstanceType<T>,
  phase: WatchPhase,
  logger: Logger,
  context: ObjectContext,
) => Result;

/**
 * What can follow `Watch` or `Reconcile`.
 * @example When(WebApp).IsCreatedOrUpdated().Reconcile(reconcile).Finalize(cleanUp);
 */
export interface FinalizeActionChain<T extends GenericClass> {
  /**
   * Cleans up before the object goes. Return false, or throw, to keep it for now.
   * @example When(WebApp).IsCreated().Reconcile(reconcile).Finalize(async app => void (await dropDatabase(app)));
   */
  Finalize: (
    action: (object: InstanceType<T>, logger: Logger, context: ObjectContext) => Awaitable<boolean | void>,
  ) => void;
}

/** What can follow `Reconcile`. */
export interface ReconcileActionChain<T extends GenericClass>
  extends FinalizeActionChain<T>, Following<T, ReconcileActionChain<T>> {}

/**
 * What can follow `Validate`.
 * @example When(WebApp).IsCreatedOrUpdated().Validate(check).Reconcile(reconcile);
 */
export interface ValidateActionChain<T extends GenericClass> {
  /**
   * Runs after a change is stored. Calls can overlap.
   * @example When(a.Namespace).IsCreated().Watch(({ metadata }) => Log.info({ name: metadata?.name }, "New namespace"));
   */
  Watch: (action: WatchCallback<T, unknown>) => FinalizeActionChain<T>;
  /**
   * Runs after a change is stored, in order and one at a time for each object. A throw is retried.
   * @example When(WebApp).IsCreatedOrUpdated().Reconcile(async app => void (await K8s(a.Service).Apply(serviceOf(app))));
   */
  Reconcile: (
    action: WatchCallback<T, Awaitable<ReconcileResult | void>>,
    options?: ReconcileOptions,
  ) => ReconcileActionChain<T>;
  /**
   * Keeps the objects that the callback returns in the cluster, and removes those that it no longer returns.
   * @example When(a.Namespace).IsCreatedOrUpdated().WithLabel("team").Generate([a.NetworkPolicy], () => [denyAll]);
   */
  Generate: <Kind extends GeneratedKind>(
    kinds: Kind | readonly Kind[],
    action: (
      object: InstanceType<T>,
      logger: Logger,
      context: ObjectContext,
    ) => Awaitable<Generated<Kind> | readonly Generated<Kind>[]>,
  ) => GenerateActionChain<T>;
}

/**
 * What can follow `Mutate`.
 * @example When(a.Pod).IsCreated().Mutate(addDefaults).Validate(check);
 */
export interface MutateActionChain<T extends GenericClass>
  extends ValidateActionChain<T>, Validates<T, ValidateActionChain<T>> {}

/**
 * The actions that a chain can start with.
 * @example const guard = (chain: CommonActionChain<typeof a.Pod>) => chain.Validate(noPrivilege);
 */
export interface CommonActionChain<T extends GenericClass>
  extends MutateActionChain<T>, Mutates<T, MutateActionChain<T>> {}

/**
 * A chain that takes more filters, or its first action.
 * @example const pods = (): BindingAll<typeof a.Pod> => When(a.Pod).IsCreatedOrUpdated();
 */
export interface BindingAll<T extends GenericClass>
  extends CommonActionChain<T>, FilterMethods<BindingAll<T>>, Following<T, BindingAll<T>> {}

/**
 * A chain after a namespace filter.
 * @example const shopPods: BindingWithName<typeof a.Pod> = When(a.Pod).IsCreated().InNamespace("shop");
 */
export type BindingWithName<T extends GenericClass> = BindingAll<T>;

/**
 * A chain after any filter.
 * @example const teamPods: BindingFilter<typeof a.Pod> = When(a.Pod).IsCreated().WithLabel("team");
 */
export type BindingFilter<T extends GenericClass> = BindingAll<T>;

/** A chain for a subresource, which cannot be watched. */
export interface SubresourceChain<T extends GenericClass>
  extends FilterMethods<SubresourceChain<T>>, Validates<T, void>, Mutates<T, Validates<T, void>> {}
