import { bindingLabel, isAdmissionAction, isCoveredBy, reachOf, withSortedKeys } from "@pepr/sdk/host";
import type { BindingRecord, CapabilityRecord, LiveBinding, Registry } from "@pepr/sdk/host";

/** A module can read its environment, and so define other bindings in a pod than it did in the build. */
export interface Drift {
  added: LiveBinding[];
  /** Labels of the registry's bindings that the live module lacks. */
  removed: string[];
}

/** Compares live bindings with the registry's, and gives each that is in both its file and line. */
export function alignWithRegistry(live: LiveBinding[], registry: Registry): Drift {
  const built = new Map<string, BindingRecord[]>();
  for (const capability of registry.capabilities) {
    for (const record of capability.bindings) {
      const key = identityOf(record, capability);
      if (!built.get(key)?.push(record)) built.set(key, [record]);
    }
  }
  const added = live.filter(({ record, capability }) => {
    const twin = built.get(identityOf(record, capability))?.shift();
    if (twin?.source) record.source = twin.source;
    return !twin;
  });
  return { added, removed: [...built.values()].flat().map(bindingLabel) };
}

/** Whether the webhooks that were generated from the registry send every request that a binding matches. */
export function isRouted({ record, capability }: LiveBinding, registry: Registry): boolean {
  if (!isAdmissionAction(record.action)) return true;
  const built = registry.capabilities.flatMap(({ bindings, namespaces }) =>
    bindings.filter(({ action }) => action === record.action).map(one => reachOf(one, namespaces)),
  );
  return isCoveredBy(reachOf(record, capability.namespaces), built, registry.module);
}

/** The fields are listed, so that one which only the build or only a later release records makes no difference. */
function identityOf(record: BindingRecord, capability: CapabilityRecord): string {
  const { action, kind, subresource, event, filters, alias, callback, validate, reconcile, owns } = record;
  const meaning: unknown[] = [
    action,
    kind,
    subresource,
    event,
    filters,
    alias,
    callback,
    validate,
    reconcile,
    owns,
  ];
  meaning.push(record.dependsOn, record.triggeredBy, record.generates, record.mutate);
  return JSON.stringify([capability.name, capability.namespaces, meaning], withSortedKeys);
}
