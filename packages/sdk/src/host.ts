// `@pepr/sdk/host`: for the programs that build, run and test modules. A module has no use for it.

export { subjectOf } from "./admission/request.js";
export { SecretCodec, type SecretData } from "./admission/secret-codec.js";
export { isTerminalError, type Link } from "./bindings/binding.js";
export { noteContextUses } from "./bindings/context-uses.js";
export { scheduleRecord } from "./bindings/schedule.js";
export { kindOfInstance } from "./bindings/kinds.js";
export { indexValues } from "./handles/cache-handle.js";
export {
  cacheKey,
  cacheScope,
  isCached,
  LABEL_KEY,
  LABEL_VALUE,
  PLAIN_NAME,
} from "./handles/cache-record.js";
export type { CacheIndex, CacheSource } from "./handles/cache.js";
export { runAsCall, type CallContext } from "./handles/call-context.js";
export { asDryRun, isDryRun } from "./handles/dry-run.js";
export { failureFields, failureMessage } from "./handles/failure.js";
export * from "./connection/index.js";
export { bindHost, type HostBindings } from "./handles/host.js";
export { bindingLogger, callLogger, LOG_LEVELS } from "./handles/log.js";
export { MemoryStore } from "./handles/memory-store.js";
export { addStandardMetrics, type MetricsBackend, type MetricType } from "./handles/metrics-backend.js";
export { asRehearsal } from "./handles/rehearsal.js";
export type { StoreArea } from "./handles/store.js";
export { bindTracer, currentSpan, currentTracer } from "./handles/tracer.js";
export type { Span, SpanAttributes, SpanStart, Tracer } from "./handles/tracer.js";
export { conversionsOf, convertedCrdNames, Converter } from "./custom/converter.js";
export type { ModuleDefinition } from "./definition.js";
export { groupBy } from "./objects/group-by.js";
export * from "./objects/finalizer-marks.js";
export {
  cloneJson,
  isJsonObject,
  pointerSegment,
  setField,
  withoutNulls,
  withSortedKeys,
  type JsonObject,
} from "./objects/json.js";
export {
  CREDENTIALS_FIELD_MANAGER,
  FINALIZER,
  NAMESPACE_NAME_LABEL,
  namesOf,
  pluralOf,
  resourceName,
  SYSTEM_NAMESPACE,
} from "./objects/names.js";
export * from "./objects/kube-object.js";
export { IMAGE_GRAMMAR } from "./objects/image-grammar.js";
export { canonicalQuantity, MAX_QUANTITY_LENGTH } from "./objects/quantity-text.js";
export { isClusterScoped } from "./objects/scope.js";
export { parseStamp, stampKey, type StampValue } from "./objects/stamps.js";
export { REPORT_KINDS, REPORT_LABEL } from "./objects/reports.js";
export type { ParamsDefinition } from "./params/params.js";
export { paramProblems, parseParamsText, resolveParams } from "./params/resolve.js";
export { readClosure, type Closure } from "./prefilter/closure.js";
export { PREFILTER_ANNOTATION } from "./prefilter/annotation.js";
export { holdsHere, PremiseReader, type Reading } from "./prefilter/premises.js";
export { notSparedCondition } from "./registry/any-kind.js";
export * from "./registry/exception-objects.js";
export { DEFAULT_REPORTS } from "./registry/feature-schema.js";
export { findConflicts } from "./registry/conflicts.js";
export * from "./registry/describe.js";
export { jsonSchemaOf, registryJsonSchema } from "./registry/json-schema.js";
export { enforcementWarnings, obstacleTo } from "./registry/enforcement-warnings.js";
export { addressOf, exceptionCovers } from "./registry/exceptions.js";
export { modeSettingsOf, modesIn } from "./registry/modes.js";
export { EVENT_KIND, kindKey, NAMESPACE_KIND, POD_KIND } from "./registry/kind-record.js";
export * from "./registry/match.js";
export { findBadValues, parseRegistry } from "./registry/parse-registry.js";
export * from "./registry/reach.js";
export * from "./registry/records.js";
export { namesOfRule, rulesByName, rulesExceptedBy, type NamedRule } from "./registry/rule-keys.js";
export { parseEnforcement, parseFeatures, parseSettings, SettingsError } from "./registry/settings.js";
export * from "./registry/rights.js";
export * from "./registry/scanned-kinds.js";
export * from "./registry/webhook-paths.js";
export * from "./registry/workloads.js";
export * from "./registry/versions.js";
export type { Logger } from "pino";
