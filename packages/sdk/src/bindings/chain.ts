import { isAsyncFunction } from "node:util/types";
import type { GenericClass, GroupVersionKind, KubernetesObject } from "kubernetes-fluent-client";
import type { Logger } from "pino";
import type { PeprMutateRequest } from "../admission/mutate-request.js";
import { Event } from "../enums.js";
import { currentHost } from "../handles/host.js";
import { bindingLogger } from "../handles/log.js";
import { hasFinalizer } from "../objects/finalizer-marks.js";
import { FINALIZER } from "../objects/names.js";
import type { MutateOptions, ReconcileOptions } from "../registry/records.js";
import type { Binding, CallbackContext, Link, ObjectContext } from "./binding.js";
import type {
  BindingAll,
  FinalizeActionChain,
  GenerateActionChain,
  ReconcileActionChain,
  SubresourceModels,
  WhenSelector,
} from "./chain-types.js";
import { resolveKind } from "./kinds.js";
import { wrapping } from "./wrappers.js";

const SUBRESOURCE_EVENTS: Record<keyof SubresourceModels<GenericClass>, Event> = {
  status: Event.UPDATE,
  scale: Event.UPDATE,
  eviction: Event.CREATE,
  exec: Event.CONNECT,
  attach: Event.CONNECT,
  binding: Event.CREATE,
  approval: Event.UPDATE,
  finalize: Event.UPDATE,
};

/** Starts a `When` chain. Each action of the chain is added to `bindings`. */
export function selectEvent<T extends GenericClass>(
  bindings: Binding[],
  model: T,
  givenKind?: GroupVersionKind,
): WhenSelector<T> {
  const kind = resolveKind(model, givenKind);
  const on = (event: Event, subresource?: string): BindingAll<T> =>
    buildChain(bindings, {
      model,
      kind,
      ...(givenKind && !givenKind.group && givenKind.kind !== "*" && { anyGroup: true }),
      event,
      ...(subresource && { subresource }),
      filters: {
        name: "",
        regexName: "",
        namespaces: [],
        regexNamespaces: [],
        labels: {},
        annotations: {},
        deletionTimestamp: false,
      },
    });
  return {
    IsCreated: () => on(Event.CREATE),
    IsUpdated: () => on(Event.UPDATE),
    IsCreatedOrUpdated: () => on(Event.CREATE_OR_UPDATE),
    IsDeleted: () => on(Event.DELETE),
    OnSubresource: name => {
      if (Object.hasOwn(SUBRESOURCE_EVENTS, name)) return on(SUBRESOURCE_EVENTS[name], name) as never;
      throw new Error(
        `OnSubresource takes one of ${Object.keys(SUBRESOURCE_EVENTS).join(", ")}, not "${name}".`,
      );
    },
  };
}

function buildChain<T extends GenericClass>(bindings: Binding[], shared: Binding): BindingAll<T> {
  const { filters } = shared;
  const owns: GroupVersionKind[] = [];
  const dependsOn: Link[] = [];
  const triggeredBy: Link[] = [];
  // Hosts pass the logger and the context. These stand in when a unit test calls a callback without them.
  const log = (): Logger => bindingLogger(shared.alias);

  const add = (method: string, callback: unknown, action: Partial<Binding>): void => {
    if (typeof callback !== "function")
      throw new TypeError(`${method} takes a function, not ${typeof callback}.`);
    const source = currentHost().locateCaller?.();
    bindings.push({
      ...shared,
      ...action,
      callbackName: callback.name,
      ...(isAsyncFunction(callback) && { isAsync: true }),
      ...(source && { source }),
    });
  };
  const narrowing =
    <Args extends unknown[]>(change: (...args: Args) => unknown) =>
    (...args: Args): BindingAll<T> => {
      change(...args);
      return chain;
    };

  const Finalize: FinalizeActionChain<T>["Finalize"] = action => {
    const finalizing = { isFinalize: true, event: Event.CREATE_OR_UPDATE };
    add("Finalize", addFinalizer, { ...finalizing, isMutate: true, mutateCallback: addFinalizer });
    add("Finalize", action, {
      ...finalizing,
      isWatch: true,
      event: Event.UPDATE,
      finalizeCallback: wrapping<Required<Binding>["finalizeCallback"]>(
        action,
        (object, logger = log(), context) => action(object, logger, withDefaults(context)),
      ),
    });
  };
  const afterReconcile: ReconcileActionChain<T> = {
    Finalize,
    Owns: (...given) => chain.Owns(...given) && afterReconcile,
    DependsOn: (...given) => chain.DependsOn(...given) && afterReconcile,
    TriggeredBy: (...given) => chain.TriggeredBy(...given) && afterReconcile,
  };
  const afterGenerate: GenerateActionChain<T> = {
    DependsOn: (...given) => chain.DependsOn(...given) && afterGenerate,
    TriggeredBy: (...given) => chain.TriggeredBy(...given) && afterGenerate,
  };
  const link = (method: string, kind: GroupVersionKind, references: Link["references"]): Link => {
    if (typeof references === "function") return { kind, references };
    throw new TypeError(`${method} takes a kind, and then a function that returns names or references.`);
  };
  const watching = (action: Parameters<BindingAll<T>["Watch"]>[0]): Partial<Binding> => ({
    isWatch: true,
    watchCallback: wrapping<Required<Binding>["watchCallback"]>(
      action,
      (object, phase, logger = log(), context) => action(object, phase, logger, withDefaults(context)),
    ),
  });

  const chain: BindingAll<T> = {
    InNamespace: narrowing((...names) => filters.namespaces.push(...names)),
    InNamespaceRegex: narrowing((...patterns) => {
      filters.regexNamespaces.push(...patterns.map(pattern => pattern.source));
      (filters.regexNamespaceFlags ??= []).push(...patterns.map(pattern => pattern.flags));
    }),
    WithNamespaceLabel: narrowing((key, value = "") => ((filters.namespaceLabels ??= {})[key] = value)),
    WithName: narrowing(name => (filters.name = name)),
    WithNameRegex: narrowing(({ source, flags }) =>
      Object.assign(filters, { regexName: source, regexNameFlags: flags }),
    ),
    WithLabel: narrowing((key, value = "") => (filters.labels[key] = value)),
    WithAnnotation: narrowing((key, value = "") => (filters.annotations[key] = value)),
    WithDeletionTimestamp: narrowing(() => (filters.deletionTimestamp = true)),
    Alias: narrowing(alias => (shared.alias = alias)),
    Owns: narrowing((model, kind) => owns.push(resolveKind(model, kind))),
    DependsOn: (model, references, kind) => {
      dependsOn.push(link("DependsOn", resolveKind(model, kind), references));
      return chain;
    },
    TriggeredBy: (model, references, kind) => {
      triggeredBy.push(link("TriggeredBy", resolveKind(model, kind), references));
      return chain;
    },
    Mutate: (action, mutateOptions) => {
      if (mutateOptions) checkMutateOptions(mutateOptions, shared);
      add("Mutate", action, {
        isMutate: true,
        ...(mutateOptions?.existing && { mutateOptions }),
        mutateCallback: (request, logger = log()) => action(request, logger),
      });
      return chain;
    },
    Validate: (action, validateOptions) => {
      add("Validate", action, {
        isValidate: true,
        validateCallback: wrapping<Required<Binding>["validateCallback"]>(action, (request, logger = log()) =>
          action(request, logger),
        ),
        ...(validateOptions && { validateOptions }),
      });
      return chain;
    },
    Watch: action => {
      if (dependsOn.length + triggeredBy.length > 0)
        throw new TypeError(
          "DependsOn and TriggeredBy work with Reconcile and Generate, and not with Watch.",
        );
      add("Watch", action, watching(action));
      return { Finalize };
    },
    Reconcile: (action, reconcileOptions) => {
      if (reconcileOptions) checkReconcileOptions(reconcileOptions);
      add("Reconcile", action, {
        ...watching(action),
        isQueue: true,
        owns,
        dependsOn,
        triggeredBy,
        ...(reconcileOptions && { reconcileOptions }),
      });
      return afterReconcile;
    },
    Generate: (kinds, action) => {
      const given = [kinds].flat() as (GenericClass | GroupVersionKind)[];
      if (given.length === 0 || typeof action !== "function")
        throw new TypeError(
          "Generate takes the kinds that it makes, and then a function that returns the objects.",
        );
      if (shared.event === Event.DELETE)
        throw new TypeError(
          "Generate keeps objects for as long as their source exists. Use IsCreatedOrUpdated.",
        );
      add("Generate", action, {
        isWatch: true,
        event: Event.CREATE_OR_UPDATE,
        generates: given.map(one =>
          typeof one === "function" ? resolveKind(one) : resolveKind(Object, one),
        ),
        generateCallback: wrapping<Required<Binding>["generateCallback"]>(
          action,
          (object, logger = log(), context) =>
            action(object as InstanceType<T>, logger, withDefaults(context)),
        ),
        dependsOn,
        triggeredBy,
      });
      return afterGenerate;
    },
  };
  return chain;
}

function withDefaults(context?: CallbackContext): ObjectContext {
  if (context && "setCondition" in context) return context as ObjectContext;
  const needsHost = (): never => {
    throw new Error(
      "This callback was called by hand. To test what it writes, use reconcile() from pepr/testing.",
    );
  };
  const first = { signal: new AbortController().signal, attempt: 1 };
  return { ...first, setCondition: needsHost, event: needsHost, apply: needsHost, ...context };
}

function checkMutateOptions({ existing }: MutateOptions, { event, subresource, kind }: Binding): void {
  if (!existing) return;
  if (subresource || event === Event.DELETE || kind.kind === "*")
    throw new TypeError(
      "Mutate with existing needs one named kind, and IsCreated, IsUpdated or IsCreatedOrUpdated.",
    );
}

function checkReconcileOptions(options: ReconcileOptions): void {
  for (const name of ["resyncEvery", "concurrency"] as const) {
    const value = options[name];
    if (value === undefined || (Number.isInteger(value) && value > 0)) continue;
    throw new RangeError(`Reconcile's ${name} is ${value}; set it to a whole number above 0.`);
  }
}

function addFinalizer({ Raw, OldResource }: PeprMutateRequest<KubernetesObject>): void {
  const metadata = (Raw.metadata ??= {});
  if (metadata.deletionTimestamp || hasFinalizer(Raw)) return;
  // The API server refuses a new finalizer on an object that is being deleted, and a PUT may not say that it is.
  if (OldResource?.metadata?.deletionTimestamp && !hasFinalizer(OldResource)) return;
  (metadata.finalizers ??= []).push(FINALIZER);
}
