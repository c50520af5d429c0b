// Reads the bodies and the query of a logged request.
import { isJsonObject } from "@pepr/sdk/host";
import type { KubeObject } from "../object.js";
import { operationOf, type AuditEvent } from "./recording.js";

/** The whole objects in a logged body, which can also be a list, a Status, a Table or a patch. */
export function objectsIn(body: unknown): KubeObject[] {
  if (!isJsonObject(body) || typeof body.apiVersion !== "string" || typeof body.kind !== "string") return [];
  const { apiVersion, kind, items } = body;
  if (apiVersion.startsWith("meta.k8s.io/") || (apiVersion === "v1" && kind === "Status")) return [];
  if (!kind.endsWith("List") || !Array.isArray(items)) return [body as KubeObject];
  return items
    .filter(isJsonObject)
    .map(item => ({ apiVersion, kind: kind.slice(0, -"List".length), ...item }));
}

export function queryOf({ requestURI = "" }: AuditEvent): URLSearchParams {
  return new URLSearchParams(/\?(.*)/s.exec(requestURI)?.[1]);
}

export function isDryRun(event: AuditEvent): boolean {
  // A delete can have its options in the body.
  const { dryRun } = (operationOf(event) === "DELETE" ? Object(event.requestObject) : {}) as {
    dryRun?: string[];
  };
  return queryOf(event).has("dryRun") || Boolean(dryRun?.length);
}
