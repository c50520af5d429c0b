import { pluralOf, type KindRecord } from "@pepr/sdk/host";
import { groupKindOf, typeOf, type KubeObject } from "../object.js";
import type { OfflineCluster } from "../offline/offline-cluster.js";
import { isDryRun, objectsIn } from "./event-parts.js";
import { hasSucceeded } from "./recorded-verdict.js";
import { operationOf, type AuditEvent } from "./recording.js";

type Reference = AuditEvent["objectRef"];

interface Interests {
  /** The kinds whose old versions the rules need. */
  ruled: KindRecord[];
  /** Whether a kind is one that rules or admission plugins look up, such as `Namespace`. */
  isLookedUp: (kind: string) => boolean;
}

/** The objects as a log last showed them. An audit event has no old object of its own. */
export class SeenObjects {
  readonly #cluster: OfflineCluster;
  readonly #interests: Interests;
  /** As JSON, outside the heap. */
  readonly #objects = new Map<string, Buffer>();

  constructor(cluster: OfflineCluster, interests: Interests) {
    this.#cluster = cluster;
    this.#interests = interests;
  }

  /** Takes an object that was stored when the log began. */
  add(object: KubeObject): void {
    const { group, kind } = typeOf(object);
    const ruled = this.#interests.ruled.find(one => one.kind === kind);
    const { namespace, name } = object.metadata ?? {};
    this.#keep({ apiGroup: group, resource: ruled?.plural ?? pluralOf(kind), namespace, name }, object);
  }

  /** The stored object, if it is known in the version that the request is for. */
  find(reference: Reference): KubeObject | undefined {
    const object = this.#stored(reference);
    return object && typeOf(object).version === reference.apiVersion ? object : undefined;
  }

  /** Follows an event. `written` is what a replay made of it, for a log that has no answers. */
  follow(event: AuditEvent, written: KubeObject | undefined): void {
    if (!hasSucceeded(event) || isDryRun(event)) return;
    const { objectRef: reference, verb } = event;
    const operation = operationOf(event);
    const answered = objectsIn(event.responseObject);
    const [sent] = objectsIn(event.requestObject);
    if (reference.subresource === "scale" || reference.subresource === "binding") {
      if (operation) this.#followPart(reference, answered[0] ?? sent);
    } else if (operation === "DELETE") {
      if (verb === "delete" && answered.length === 0) this.#forget(reference);
      for (const object of answered) this.#keep(referenceTo(reference, object), object, true);
    } else if (!reference.subresource || operation === "UPDATE") {
      const objects = answered.length > 0 ? answered : operation && written ? [written] : [];
      for (const object of objects) this.#keep(referenceTo(reference, object), object);
      // What we have is out of date now, which is worse than having nothing.
      if (operation && objects.length === 0) this.#objects.delete(addressOf(reference));
    }
  }

  /** These subresources change the object, and answer with another kind. */
  #followPart(reference: Reference, part: KubeObject | undefined): void {
    const object = this.#stored(reference);
    if (!object || !part) return void this.#objects.delete(addressOf(reference));
    const { spec, target } = part as { spec?: { replicas?: number }; target?: { name?: string } };
    const change = part.kind === "Scale" ? { replicas: spec?.replicas ?? 0 } : { nodeName: target?.name };
    this.#keep(reference, { ...object, spec: { ...(object.spec as object), ...change } });
  }

  #keep(reference: Reference, object: KubeObject, isDeleted = false): void {
    const kind = groupKindOf(object);
    const isRuled = this.#interests.ruled.some(
      ({ plural }) => plural === reference.resource || plural === "*",
    );
    if (!isRuled && !this.#interests.isLookedUp(kind)) return;
    const { deletionTimestamp, finalizers = [], resourceVersion } = object.metadata ?? {};
    const { deletionGracePeriodSeconds } = Object(object.metadata) as { deletionGracePeriodSeconds?: number };
    const lingers =
      deletionTimestamp && (finalizers.length > 0 || deletionGracePeriodSeconds || kind === "Namespace");
    if ((isDeleted || deletionTimestamp) && !lingers) return this.#forget(reference);
    // Events are logged as they end, and a read can come from a cache, so a later one can show an earlier state.
    if (Number(resourceVersion) < Number(this.#stored(reference)?.metadata?.resourceVersion)) return;
    this.#objects.set(addressOf(reference), Buffer.from(JSON.stringify(object)));
    if (!this.#interests.isLookedUp(kind)) return;
    this.#cluster.kinds.learn(object);
    this.#cluster.keep(object);
  }

  #forget(reference: Reference): void {
    const object = this.#stored(reference);
    if (object) this.#cluster.forget(object);
    this.#objects.delete(addressOf(reference));
  }

  #stored(reference: Reference): KubeObject | undefined {
    const bytes = this.#objects.get(addressOf(reference));
    return bytes && (JSON.parse(bytes.toString()) as KubeObject);
  }
}

function referenceTo(reference: Reference, { metadata }: KubeObject): Reference {
  return { ...reference, name: metadata?.name, namespace: metadata?.namespace ?? reference.namespace };
}

function addressOf({ apiGroup = "", resource, namespace = "", name }: Reference): string {
  // The log gives a Namespace itself as its namespace.
  return [apiGroup, resource, resource === "namespaces" ? "" : namespace, name].join("/");
}
