import { convertedCrdNames, namesOf, SYSTEM_NAMESPACE, type Registry } from "@pepr/sdk/host";
import { UUID_LABEL, type Manifest } from "./object.js";
import { KEEP } from "./shared.js";
import type { WebhookOptions } from "./webhooks.js";

/** Whether an object is a CRD of one module's, as opposed to those that all modules share. */
export function isModuleCrd({ kind, metadata }: Manifest): boolean {
  return kind === "CustomResourceDefinition" && Boolean(metadata.labels?.[UUID_LABEL]);
}

/**
 * The CRDs that a module ships. Deleting one deletes its objects, so each is marked to outlive its release.
 * Without an `endpoint` a conversion has no `caBundle` and no path: the module's pods fill those in.
 */
export function moduleCrds(registry: Registry, endpoint?: WebhookOptions["endpoint"]): Manifest[] {
  const converted = convertedCrdNames(registry);
  const conversion = conversionThrough(registry.module, endpoint);
  return (registry.crds ?? []).map(({ metadata, spec }) => ({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: {
      ...metadata,
      labels: { ...metadata.labels, [UUID_LABEL]: registry.module.uuid },
      annotations: { ...metadata.annotations, ...KEEP },
    },
    spec: { ...spec, ...(converted.includes(metadata.name) && { conversion }) },
  }));
}

/** The `spec.conversion` of a CRD that a module converts. */
export function conversionThrough(module: { uuid: string }, endpoint?: WebhookOptions["endpoint"]): object {
  const clientConfig = endpoint
    ? { url: `${endpoint.url}/convert/${endpoint.apiPath}`, caBundle: btoa(endpoint.caBundle) }
    : { service: { name: namesOf(module).admission, namespace: SYSTEM_NAMESPACE, port: 443 } };
  return { strategy: "Webhook", webhook: { conversionReviewVersions: ["v1"], clientConfig } };
}
