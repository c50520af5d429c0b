export type {} from "./patch-types.js";
export { Capability } from "./capability.js";
export type { CapabilityCfg, CapabilityExport } from "./definition.js";
export { PeprModule } from "./module.js";
export type { PeprModuleOptions } from "./definition.js";
export { PeprMutateRequest } from "./admission/mutate-request.js";
export { PeprValidateRequest } from "./admission/validate-request.js";
export { TerminalError } from "./bindings/binding.js";
export { defineKind } from "./custom/define-kind.js";
export type { CustomResource, KindDefinition, StatusCondition } from "./custom/define-kind.js";
export type { Converters } from "./custom/conversion.js";
export { Event, Operation } from "./enums.js";
export { Log } from "./handles/log.js";
export { metricsCollector } from "./handles/metrics.js";

/**
 * Calls the API server, as kubernetes-fluent-client does. A scoped role needs a rule for each call.
 * @example const settings = await K8s(a.ConfigMap).InNamespace("shop").Get("settings");
 */
export { K8s } from "./connection/fluent-client.js";

/**
 * The classes of the built-in kinds, under two names.
 * @example When(a.Pod).IsCreated().Watch((pod: kind.Pod) => Log.info({ name: pod.metadata?.name }, "New pod"));
 */
export { kind as a, kind } from "kubernetes-fluent-client";

/**
 * Makes a class stand for a custom kind in `When` and `K8s`. Kinds are found by class name.
 * @example
 * class WebApp extends a.GenericKind {}
 * RegisterKind(WebApp, { group: "example.com", version: "v1", kind: "WebApp", plural: "webapps" });
 */
export { RegisterKind } from "kubernetes-fluent-client";

/**
 * An HTTP request whose body is parsed for you, and the names of the status codes.
 * @example
 * const { status, data } = await fetch<{ allowed: boolean }>("https://scanner.example.com/check");
 * const isAllowed = status === fetchStatus.OK && data.allowed;
 */
export { fetch, fetchStatus } from "kubernetes-fluent-client";

/**
 * Base64 for Secret data.
 * @example const token = PeprUtils.base64Decode(secret.data.token);
 */
export * as PeprUtils from "./objects/base64.js";

/**
 * Shortcuts for common work on Kubernetes objects.
 * @example for (const container of sdk.containers(pod)) container.imagePullPolicy = "Always";
 */
export * as sdk from "./objects/sdk-namespace.js";

/**
 * The Ramda library.
 * @example const changed = !R.equals(request.Raw.spec, request.OldResource?.spec);
 */
export * as R from "ramda";

export type {
  AdmissionRequest,
  GroupVersionResource,
  MutateResponse,
  ValidateActionResponse,
  ValidateResponse,
} from "./admission/protocol.js";
export type {
  Binding,
  CallbackContext,
  Filters,
  FinalizeAction,
  MutateAction,
  ObjectContext,
  ReconcileResult,
  Reference,
  ValidateAction,
  WatchLogAction,
} from "./bindings/binding.js";
export type {
  BindingAll,
  BindingFilter,
  BindingWithName,
  CommonActionChain,
  FinalizeActionChain,
  MutateActionChain,
  PodExecOptions,
  ValidateActionChain,
  WhenSelector,
} from "./bindings/chain-types.js";
export type { Schedule, Unit } from "./bindings/schedule.js";
export type { CacheOptions, IndexedCache, KindCache } from "./handles/cache.js";
export type { DataReceiver, DataStore, PeprStore, Unsubscribe } from "./handles/store.js";
export type { ImagePullSecret, RegExpFilter, Request, WatchAction, WatchEventArgs } from "./legacy-types.js";
export type { ImageReference } from "./objects/image.js";
export type { DeepPartial } from "./objects/json.js";
export type { Quantity } from "./objects/quantity.js";
export type { Params } from "./params/params.js";
export type { ModuleConfig, PackageJSON, WebhookIgnore } from "./registry/config.js";
export type { MutateOptions, ReconcileOptions, ValidateOptions } from "./registry/records.js";
