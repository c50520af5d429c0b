// All that this file exports is public, as `sdk` of the package `pepr`.
import type { V1Container, V1EphemeralContainer, V1OwnerReference } from "@kubernetes/client-node";
import { kind, type KubernetesObject } from "kubernetes-fluent-client";
import { K8s } from "../connection/fluent-client.js";
import { isDryRun } from "../handles/dry-run.js";
import { currentHost } from "../handles/host.js";

export { image } from "./image.js";
export { sanitizeResourceName } from "./names.js";
export { quantity } from "./quantity.js";

/**
 * A Pod's containers, of one type or of all three. They are the live objects, so edits stay.
 * @example const tagged = sdk.containers(request).every(container => container.image?.includes(":"));
 */
export function containers(
  request: { Raw: kind.Pod },
  type?: "containers" | "initContainers" | "ephemeralContainers",
): (V1Container | V1EphemeralContainer)[] {
  const spec = request.Raw.spec;
  if (type) return spec?.[type] ?? [];
  return [...(spec?.containers ?? []), ...(spec?.initContainers ?? []), ...(spec?.ephemeralContainers ?? [])];
}

/**
 * The `ownerReferences` that make another object belong to this one.
 * @example const metadata = { name, ownerReferences: sdk.getOwnerRefFrom(webApp, true, true) };
 */
export function getOwnerRefFrom(
  owner: KubernetesObject,
  blockOwnerDeletion?: boolean,
  controller?: boolean,
): V1OwnerReference[] {
  return [
    {
      apiVersion: owner.apiVersion!,
      kind: owner.kind!,
      uid: owner.metadata!.uid!,
      name: owner.metadata!.name!,
      ...(blockOwnerDeletion !== undefined && { blockOwnerDeletion }),
      ...(controller !== undefined && { controller }),
    },
  ];
}

/**
 * Records an Event about an object, in its namespace. During a dry run it records nothing.
 * @example
 * await sdk.writeEvent(webApp, { message: "Scaled up" }, {
 *   eventType: "Normal", eventReason: "Scaled", reportingComponent: "webapp", reportingInstance: hostname(),
 * });
 */
export async function writeEvent(
  subject: KubernetesObject,
  event: Partial<kind.CoreEvent>,
  options: { eventType: string; eventReason: string; reportingComponent: string; reportingInstance: string },
): Promise<void> {
  if (isDryRun() || currentHost().isDryRun?.()) return;
  const { name, namespace, uid } = subject.metadata ?? {};
  await K8s(kind.CoreEvent).Create({
    type: options.eventType,
    reason: options.eventReason,
    ...event,
    // The API server keeps events about cluster-scoped objects in `default`.
    metadata: { namespace: namespace ?? "default", generateName: name },
    involvedObject: { apiVersion: subject.apiVersion, kind: subject.kind, name, namespace, uid },
    firstTimestamp: new Date(),
    reportingComponent: options.reportingComponent,
    reportingInstance: options.reportingInstance,
  });
}
