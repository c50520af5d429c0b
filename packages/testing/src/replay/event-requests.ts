// Rebuilds from an audit event what the API server sent to the webhooks.
import { randomUUID } from "node:crypto";
import type { AdmissionRequest } from "@pepr/sdk";
import { isJsonObject } from "@pepr/sdk/host";
import { mergePatched } from "../merge-patch.js";
import { typeOf, type KubeObject } from "../object.js";
import { isDryRun, objectsIn, queryOf } from "./event-parts.js";
import { operationOf, type AuditEvent } from "./recording.js";

/** What the log would have to show for a replay. */
export type MissingDetail = "noBody" | "noPatchResult" | "noDeletedObject";

/** `stored` is the object before the request. An update has no `oldObject` without it. */
export function requestsOf(
  event: AuditEvent,
  stored: KubeObject | undefined,
): AdmissionRequest[] | MissingDetail {
  const operation = operationOf(event);
  if (operation === "CONNECT") return [requestOf(event, connectOptions(event))];
  const answered = objectsIn(event.responseObject);
  if (operation === "DELETE") {
    const deleted = stored ? [stored] : answered.map(beforeDeletion);
    const isEmptyCollection = Array.isArray(Object(event.responseObject).items);
    if (deleted.length === 0 && !isEmptyCollection) return "noDeletedObject";
    return deleted.map(object => requestOf(event, undefined, object));
  }
  const old = stored && event.objectRef.subresource === "scale" ? scaleOf(stored) : stored;
  const object =
    event.verb === "patch"
      ? (answered[0] ?? patched(old, event.requestObject))
      : objectsIn(event.requestObject)[0];
  if (!object) return event.verb === "patch" && event.requestObject ? "noPatchResult" : "noBody";
  const { namespace, resource } = event.objectRef;
  // A client may leave the namespace to the URL.
  const placed = {
    ...object,
    metadata: { ...object.metadata, ...(resource !== "namespaces" && namespace && { namespace }) },
  };
  return [requestOf(event, placed, operation === "UPDATE" ? old : undefined)];
}

export function requestOf(event: AuditEvent, object?: KubeObject, oldObject?: KubeObject): AdmissionRequest {
  const {
    apiGroup: group = "",
    apiVersion: version = "",
    resource: plural,
    subresource,
    ...place
  } = event.objectRef;
  const subject = (object ?? oldObject)!;
  const kind = typeOf(subject);
  const resource = { group, version, resource: plural };
  // The log has the name that was generated only later.
  const isNew = event.verb === "create" && !subresource;
  const name = (isNew ? subject.metadata?.name : place.name) ?? "";
  return {
    uid: event.auditID ?? randomUUID(),
    kind,
    resource,
    requestKind: kind,
    requestResource: resource,
    ...(subresource && { subResource: subresource, requestSubResource: subresource }),
    name,
    namespace: plural === "namespaces" && !group ? subject.metadata?.name : place.namespace,
    operation: operationOf(event),
    userInfo: event.impersonatedUser ?? event.user ?? {},
    object: object ?? null,
    oldObject: oldObject ?? null,
    dryRun: isDryRun(event),
  } as AdmissionRequest;
}

/** A connection has no body. Its options are in the URL. */
function connectOptions(event: AuditEvent): KubeObject {
  const query = queryOf(event);
  const { resource, subresource } = event.objectRef;
  if (subresource === "proxy") {
    const kind = `${resource[0]!.toUpperCase()}${resource.slice(1, -1)}ProxyOptions`;
    const [, path] = /\/proxy(\/[^?]*)/.exec(event.requestURI ?? "") ?? [];
    return { apiVersion: "v1", kind, ...(path && { path }) };
  }
  if (subresource === "portforward") {
    const ports = query.getAll("ports").flatMap(list => list.split(",").map(Number));
    return { apiVersion: "v1", kind: "PodPortForwardOptions", ...(ports.length > 0 && { ports }) };
  }
  const streams = ["stdin", "stdout", "stderr", "tty"].filter(
    name => !/^(0|false)$/i.test(query.get(name) ?? "0"),
  );
  return {
    apiVersion: "v1",
    kind: subresource === "exec" ? "PodExecOptions" : "PodAttachOptions",
    ...Object.fromEntries(streams.map(name => [name, true])),
    ...(query.get("container") && { container: query.get("container") }),
    ...(subresource === "exec" && { command: query.getAll("command") }),
  };
}

function scaleOf({ metadata: { name, namespace, uid } = {}, spec, status }: KubeObject): KubeObject {
  const replicasOf = (part: unknown): number => (Object(part) as { replicas?: number }).replicas ?? 0;
  return {
    apiVersion: "autoscaling/v1",
    kind: "Scale",
    metadata: { name, namespace, uid },
    spec: replicasOf(spec) ? { replicas: replicasOf(spec) } : {},
    status: { replicas: replicasOf(status) },
  };
}

/** The answer to a delete has the marks that the delete made. */
function beforeDeletion(object: KubeObject): KubeObject {
  const entries = Object.entries(object.metadata ?? {}).filter(([field]) => !field.startsWith("deletion"));
  return { ...object, metadata: Object.fromEntries(entries) };
}

/**
 * A patch that was denied has no result in the log, nor has the log its type. One that holds no list and no
 * directive means the same as a merge patch and as a strategic one. An apply, which names its kind, does not.
 */
function patched(old: KubeObject | undefined, patch: unknown): KubeObject | undefined {
  const isPlain = (value: unknown): boolean =>
    isJsonObject(value)
      ? Object.entries(value).every(([key, entry]) => !key.startsWith("$") && isPlain(entry))
      : !Array.isArray(value);
  if (!old || !isJsonObject(patch) || patch.kind || !isPlain(patch)) return undefined;
  return mergePatched(old, patch) as KubeObject;
}
