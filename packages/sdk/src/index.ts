export { Capability, type CapabilityCfg, type CapabilityExport } from "./capability.js";
export { PeprModule, type PeprModuleOptions } from "./module.js";
export { PeprMutateRequest } from "./admission/mutate-request.js";
export { PeprValidateRequest } from "./admission/validate-request.js";
export { TerminalError } from "./bindings/binding.js";
export { Event, Operation } from "./enums.js";
export { Log } from "./handles/log.js";
export { metricsCollector } from "./handles/metrics.js";
export { fetch, fetchStatus, K8s, kind, kind as a, RegisterKind } from "kubernetes-fluent-client";

/**
 * Base64 for Secret data.
 * @example const token = PeprUtils.base64Decode(secret.data.token);
 */
export * as PeprUtils from "./objects/base64.js";

/**
 * Shortcuts for common work on Kubernetes objects.
 * @example for (const container of sdk.containers(pod)) container.imagePullPolicy = "Always";
 */
export * as sdk from "./objects/resources.js";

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
  ReconcileResult,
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
export type { KindCache } from "./handles/cache.js";
export type { DataReceiver, DataStore, PeprStore, Unsubscribe } from "./handles/store.js";
export type { DeepPartial } from "./objects/json.js";
export type { ModuleConfig, PackageJSON, WebhookIgnore } from "./registry/config.js";
export type { ReconcileOptions, ValidateOptions } from "./registry/records.js";
