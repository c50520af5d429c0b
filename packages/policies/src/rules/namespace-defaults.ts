import { a, type Capability } from "@pepr/sdk";
import { optional } from "valibot";
import { defineRule, type RuleOptions } from "../rule.js";
import { fields, mapOf, oneOf, quantity } from "../schema.js";
import { isSystemNamespace, requireChosenNamespaces } from "../target-namespaces.js";

type Amounts = Record<string, string | number>;

export interface NamespaceDefaultsOptions extends RuleOptions {
  /** Who may connect to the namespace's Pods, unless another NetworkPolicy allows more. `anyone` makes no policy. Default: `same-namespace`. */
  ingressFrom?: "same-namespace" | "nobody" | "anyone";
  /** The `hard` limits of a ResourceQuota. Default: no quota. */
  quota?: Amounts;
  /** What a container requests if it does not say, by a LimitRange. A quota on requests needs it, or refuses such Pods. */
  defaultRequests?: Amounts;
  /** The same for limits. */
  defaultLimits?: Amounts;
}

/**
 * Keeps a NetworkPolicy, a ResourceQuota and a LimitRange in each chosen namespace, under the capability's name. It
 * repairs them, and removes them when the namespace is no longer chosen. It needs `namespaces` or `namespaceLabels`.
 * @example namespaceDefaults({ namespaceLabels: { team: "" }, quota: { pods: 50, "requests.storage": "100Gi" } });
 */
export function namespaceDefaults(options: NamespaceDefaultsOptions): Capability {
  const alias = "namespace-defaults";
  const amounts = optional(mapOf(quantity()), {});
  const { capability, settings, writesOf } = defineRule(
    {
      alias,
      description: "Each namespace starts with a network policy and a quota",
      schema: fields({
        ingressFrom: optional(oneOf(["same-namespace", "nobody", "anyone"]), "same-namespace"),
        quota: amounts,
        defaultRequests: amounts,
        defaultLimits: amounts,
      }),
    },
    options,
  );
  requireChosenNamespaces(alias, options);
  writesOf(a.Namespace).Generate([a.NetworkPolicy, a.ResourceQuota, a.LimitRange], namespace => {
    if (isSystemNamespace(namespace)) return [];
    const { ingressFrom, quota, defaultRequests, defaultLimits } = settings.get();
    const metadata = { name: capability.name };
    const objects: (a.NetworkPolicy | a.ResourceQuota | a.LimitRange)[] = [];
    if (ingressFrom !== "anyone") {
      // The model calls this field `_from`, which the API server does not know.
      const ingress: object[] = ingressFrom === "nobody" ? [] : [{ from: [{ podSelector: {} }] }];
      objects.push({
        kind: "NetworkPolicy",
        metadata,
        spec: { podSelector: {}, policyTypes: ["Ingress"], ingress },
      });
    }
    if (hasAny(quota)) objects.push({ kind: "ResourceQuota", metadata, spec: { hard: asText(quota) } });
    if (hasAny({ ...defaultRequests, ...defaultLimits })) {
      const limit = {
        type: "Container",
        defaultRequest: asText(defaultRequests),
        default: asText(defaultLimits),
      };
      objects.push({ kind: "LimitRange", metadata, spec: { limits: [limit] } });
    }
    return objects;
  });
  return capability;
}

function hasAny(amounts: Amounts): boolean {
  return Object.keys(amounts).length > 0;
}

function asText(amounts: Amounts): Record<string, string> {
  return Object.fromEntries(Object.entries(amounts).map(([resource, amount]) => [resource, String(amount)]));
}
