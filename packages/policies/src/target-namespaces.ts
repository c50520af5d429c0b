import type { a } from "@pepr/sdk";
import { badOptions, MODULE_NAMESPACE, type RuleOptions } from "./rule.js";

/** A rule that writes to namespaces must be told which. A policy or a login in all of them is rarely what is meant. */
export function requireChosenNamespaces(
  alias: string,
  { namespaces, namespaceLabels = {} }: RuleOptions = {},
): void {
  if (namespaces || Object.keys(namespaceLabels).length > 0) return;
  throw badOptions(alias, "it needs namespaces or namespaceLabels");
}

/** A NetworkPolicy or a quota there could stop the cluster, or the module's own webhooks. */
export function isSystemNamespace({ metadata }: a.Namespace): boolean {
  return metadata?.name === "kube-system" || metadata?.name === MODULE_NAMESPACE;
}
