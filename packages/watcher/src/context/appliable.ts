import { apiVersionOf, LAST_APPLIED, type ClusterObject, type DiscoveredResource } from "@pepr/runtime";
import {
  isJsonObject,
  isNamespaceKind,
  kindOfInstance,
  typeOf,
  type KindRecord,
  type KubeObject,
} from "@pepr/sdk/host";
import type { Writer } from "./writer.js";

/** An object that is ready for a server-side apply. */
export interface Appliable {
  resource: DiscoveredResource;
  object: KubeObject & { metadata: { name: string } };
}

const SET_BY_SERVER = [
  "uid",
  "resourceVersion",
  "generation",
  "creationTimestamp",
  "deletionTimestamp",
  "deletionGracePeriodSeconds",
  "managedFields",
];

/** The one of `kinds` that an object is of. It need not say, if it is an instance of a class or there is only one. */
export function kindAmong(kinds: KindRecord[], given: unknown): KindRecord | undefined {
  if (!isJsonObject(given)) return undefined;
  const ofClass = kindOfInstance(given);
  const { apiVersion, kind = ofClass?.kind } = given as ClusterObject;
  const type = apiVersion ? typeOf({ apiVersion, kind: "" }) : ofClass;
  const candidates = kinds.filter(one => (!type || one.group === type.group) && (!kind || one.kind === kind));
  const version = type?.version;
  return candidates.length === 1 ? { ...candidates[0]!, ...(version && { version }) } : undefined;
}

/** Where the objects that come of this one go, unless they say otherwise. */
export function homeOf({ apiVersion = "", kind = "", metadata }: ClusterObject): string | undefined {
  return isNamespaceKind(typeOf({ apiVersion, kind })) ? metadata?.name : metadata?.namespace;
}

/** A copy with its kind and namespace filled in. It may be a copy of a stored object. */
export async function appliable(
  writer: Writer,
  kind: KindRecord,
  given: object,
  home?: string,
): Promise<Appliable> {
  const resource = await writer.resourceOf(kind);
  const object = JSON.parse(JSON.stringify(given)) as KubeObject;
  const { metadata = {} } = object;
  const { name } = metadata;
  if (typeof name !== "string" || !name)
    throw new TypeError(`A ${kind.kind} has no metadata.name. Give it one.`);
  const namespace = resource.namespaced ? metadata.namespace || home : undefined;
  if (resource.namespaced && !namespace)
    throw new TypeError(`${kind.kind} ${name} needs a metadata.namespace.`);

  // These would tie a copy to the original's owner and controllers.
  const originals = metadata.uid ? ["ownerReferences", "finalizers"] : [];
  for (const field of [...SET_BY_SERVER, ...originals]) Reflect.deleteProperty(metadata, field);
  delete metadata.annotations?.[LAST_APPLIED];
  delete object.status;
  if (kind.kind === "Secret" && !kind.group) encodeStringData(object);
  const type = { apiVersion: apiVersionOf(resource), kind: resource.kind };
  return { resource, object: { ...object, ...type, metadata: { ...metadata, name, namespace } } };
}

/** An apply does not own the keys that come of `stringData`, so it would never remove one. */
function encodeStringData(secret: KubeObject): void {
  if (!isJsonObject(secret.stringData)) return;
  const encoded = Object.entries(secret.stringData).map(([key, text]) => [
    key,
    Buffer.from(String(text)).toString("base64"),
  ]);
  secret.data = { ...(secret.data as object), ...(Object.fromEntries(encoded) as object) };
  delete secret.stringData;
}
