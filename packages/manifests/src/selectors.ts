import { isNamespaceKind, NAMESPACE_NAME_LABEL, reachOf, type BindingRecord } from "@pepr/sdk/host";

export interface Requirement {
  key: string;
  operator: "In" | "NotIn" | "Exists";
  values?: string[];
}

export interface Selectors {
  namespace: Requirement[];
  object: Requirement[];
}

/** A binding, with the namespaces that its capability is limited to. */
export interface ScopedBinding {
  binding: BindingRecord;
  capabilityNamespaces: string[];
}

/** For each label that must exist, the values that it may have. No values means any. */
type Demands = Map<string, string[]>;

const LABEL_VALUE = /^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$/;
const LABEL_PREFIX = /^(?=.{1,253}\/)[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*\//;

/** The narrowest selectors that pass every request which any of the bindings matches. */
export function selectorsFor(bindings: ScopedBinding[]): Selectors {
  return {
    namespace: demandedByAll(bindings.map(namespaceDemands)),
    object: demandedByAll(bindings.map(({ binding }) => labelDemands(reachOf(binding).labels))),
  };
}

function namespaceDemands({ binding, capabilityNamespaces }: ScopedBinding): Demands {
  const { kind, namespaces, namespaceLabels } = reachOf(binding, capabilityNamespaces);
  // For a Namespace's subresource the API server tests the stored labels, and the matcher the incoming ones.
  const demands = labelDemands(isNamespaceKind(kind) && binding.subresource ? {} : namespaceLabels);
  if (namespaces.length > 0) demands.set(NAMESPACE_NAME_LABEL, [...namespaces]);
  return demands;
}

function labelDemands(labels: Record<string, string>): Demands {
  return new Map(Object.entries(labels).map(([key, value]) => [key, value ? [value] : []]));
}

function demandedByAll(all: Demands[]): Requirement[] {
  const keys = [...(all[0]?.keys() ?? [])].filter(key => all.every(demands => demands.has(key)));
  // The API server refuses a whole configuration for one malformed key or value.
  return keys
    .filter(key => LABEL_VALUE.test(key.replace(LABEL_PREFIX, "")))
    .sort()
    .map(key => {
      const choices = all.map(demands => demands.get(key)!);
      const values = [...new Set(choices.flat())].sort();
      const isListed = choices.every(list => list.length > 0) && values.every(v => LABEL_VALUE.test(v));
      return isListed ? { key, operator: "In", values } : { key, operator: "Exists" };
    });
}
