import type { Binding, Filters } from "../bindings/binding.js";
import { scheduleRecord, type Schedule } from "../bindings/schedule.js";
import type { CapabilityExport } from "../definition.js";
import { paramsRecord } from "../params/resolve.js";
import { kindRecord } from "./kind-record.js";
import type { Action, BindingRecord, CapabilityRecord, FilterRecord } from "./records.js";
import { keysOf } from "./rule-keys.js";

/** A binding's record, with its callbacks and its capability. */
export interface LiveBinding {
  record: BindingRecord;
  capability: CapabilityRecord;
  binding: Binding;
}

/** A schedule, with its capability's name. */
export interface LiveSchedule {
  capability: string;
  schedule: Schedule;
}

/** Capabilities in the registry's form, beside the callbacks that the registry cannot hold. */
export interface LiveCapabilities {
  capabilities: CapabilityRecord[];
  /** In the order in which they run: by capability, then as registered. */
  bindings: LiveBinding[];
  schedules: LiveSchedule[];
}

export function describeCapabilities(capabilities: readonly CapabilityExport[]): LiveCapabilities {
  const live: LiveCapabilities = { capabilities: [], bindings: [], schedules: [] };
  for (const source of capabilities) {
    const { name, bindings, schedules = [], conversions = [] } = source;
    const records = bindings.map((binding, index) => bindingRecord(binding, `${name}/${index}`, source));
    const keys = keysOf(name, records);
    const capability: CapabilityRecord = {
      name,
      description: source.description ?? "",
      namespaces: [...(source.namespaces ?? [])],
      rbac: source.rbac ?? [],
      bindings: records.map(({ id, ...rest }, index) => ({ id, key: keys[index]!, ...rest })),
      schedules: schedules.map(scheduleRecord),
      caches: source.caches ?? [],
      ...(conversions.length > 0 && { conversions: conversions.map(({ from, to }) => ({ from, to })) }),
      ...(source.params && { params: paramsRecord(source.params) }),
    };
    live.capabilities.push(capability);
    capability.bindings.forEach((record, i) =>
      live.bindings.push({ record, capability, binding: bindings[i]! }),
    );
    for (const schedule of schedules) live.schedules.push({ capability: name, schedule });
  }
  return live;
}

/** Whether the webhooks run an action. The watcher runs the others. */
export function isAdmissionAction(action: Action): action is "mutate" | "validate" {
  return action === "mutate" || action === "validate";
}

/** Whether there is a Watch, Reconcile, Generate, Finalize or OnSchedule, or a mutation of existing objects. */
export function needsWatcher(capabilities: CapabilityRecord[]): boolean {
  const isWatching = ({ action, mutate }: BindingRecord): boolean =>
    !isAdmissionAction(action) || Boolean(mutate?.existing);
  return capabilities.some(({ bindings, schedules }) => schedules.length > 0 || bindings.some(isWatching));
}

/** How logs and errors name a binding: `policies/3 (no-root, policies.ts:41)`. */
export function bindingLabel({ id, alias, callback, source }: BindingRecord): string {
  const details = [alias ?? callback, source].filter(Boolean);
  return details.length > 0 ? `${id} (${details.join(", ")})` : id;
}

function bindingRecord(
  binding: Binding,
  id: string,
  capability: CapabilityExport,
): Omit<BindingRecord, "key"> {
  const action = actionOf(binding);
  const { subresource, alias, source, owns = [], dependsOn = [], triggeredBy = [], generates } = binding;
  const mode = binding.validateOptions?.mode ?? capability.mode;
  const validate = { ...binding.validateOptions, ...(mode && { mode }) };
  return {
    id,
    action,
    kind: kindRecord(binding.kind),
    ...(binding.anyGroup && { anyGroup: true }),
    ...(subresource && { subresource }),
    event: binding.event,
    filters: filterRecord(binding.filters),
    ...(alias && { alias }),
    callback: binding.callbackName ?? "",
    ...(source && { source }),
    ...(action === "validate" && Object.keys(validate).length > 0 && { validate }),
    ...(action === "reconcile" && binding.reconcileOptions && { reconcile: binding.reconcileOptions }),
    ...(action === "reconcile" && owns.length > 0 && { owns: owns.map(kindRecord) }),
    ...(dependsOn.length > 0 && { dependsOn: dependsOn.map(({ kind }) => kindRecord(kind)) }),
    ...(triggeredBy.length > 0 && { triggeredBy: triggeredBy.map(({ kind }) => kindRecord(kind)) }),
    ...(generates && { generates: generates.map(kindRecord) }),
    ...(binding.mutateOptions && { mutate: binding.mutateOptions }),
  };
}

function actionOf(binding: Binding): Action {
  if (binding.isMutate) return "mutate";
  if (binding.isValidate) return "validate";
  if (binding.isFinalize) return "finalize";
  if (binding.generates) return "generate";
  return binding.isQueue ? "reconcile" : "watch";
}

function filterRecord(filters: Filters): FilterRecord {
  const { name, regexName, regexNameFlags = "", regexNamespaceFlags = [] } = filters;
  return {
    namespaces: [...filters.namespaces],
    namespacePatterns: filters.regexNamespaces.map((source, i) => ({
      source,
      flags: regexNamespaceFlags[i] ?? "",
    })),
    namespaceLabels: { ...filters.namespaceLabels },
    ...(name && { name }),
    ...(regexName && { namePattern: { source: regexName, flags: regexNameFlags } }),
    labels: { ...filters.labels },
    annotations: { ...filters.annotations },
    deletionTimestamp: filters.deletionTimestamp,
  };
}
