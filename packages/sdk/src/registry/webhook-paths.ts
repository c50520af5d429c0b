/** The start of the name of the webhook that is sent workloads. */
export const TEMPLATES_PREFIX = "pod-templates.";

/** The first segment of the path at which a webhook calls the pods. */
export function routeOf(configurationKind: string, webhookName: string): "mutate" | "validate" | "templates" {
  if (configurationKind.startsWith("Mutating")) return "mutate";
  return webhookName.startsWith(TEMPLATES_PREFIX) ? "templates" : "validate";
}
