import { Log } from "@pepr/sdk";
import { compileObjectMatcher, FINALIZER, finishedMark, hasFinalizer, hasFinished } from "@pepr/sdk/host";
import { holdersOf, markKey, resourceName, stampsOf, type CapabilityRecord } from "@pepr/sdk/host";
import { isApiError } from "../cluster/api-error.js";
import type { ClusterClient } from "../cluster/client.js";
import { apiVersionOf, type ClusterObject, type ObjectAddress, type Resource } from "../cluster/resource.js";
import { sameKind, type FinalizedKind } from "./kinds.js";

/**
 * What an object's annotations say of the finalizer on it. Only an object that was admitted by Pepr, or by a
 * host that sets no marks, can be other than `own` or `foreign`.
 * - `unclear`: this module and another have both mutated it.
 * - `unsigned`: no module has.
 */
export type Claim = "own" | "foreign" | "unclear" | "unsigned";

/** An object with the finalizer. It has only its type and metadata. */
export interface Held {
  resource: Resource;
  object: ClusterObject;
  claim: Exclude<Claim, "foreign">;
}

/** How a release ended: with the finalizer gone, or with the holders that keep it. */
export type Release = { isFree: true } | { isFree: false; holders: string[] };

export interface HolderOptions {
  /** `pepr-<uuid>`, or the name of a development copy. */
  name: string;
  uuid: string;
  capabilities: CapabilityRecord[];
}

/** A list in this form leaves out the objects' contents, such as a Secret's data. */
const METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";
const CONFLICT_ATTEMPTS = 3;

/** A module as one of those that hold objects with the shared finalizer. The SDK's `finalizer-marks.ts` has the protocol. */
export class Holder {
  readonly name: string;
  readonly #cluster: ClusterClient;
  readonly #uuid: string;
  readonly #capabilities: CapabilityRecord[];
  readonly #isDev: boolean;

  constructor(cluster: ClusterClient, { name, uuid, capabilities }: HolderOptions) {
    this.name = name;
    this.#cluster = cluster;
    this.#uuid = uuid;
    this.#capabilities = capabilities;
    this.#isDev = name !== resourceName(uuid);
  }

  claimOn(object: ClusterObject, kind: FinalizedKind): Claim {
    const holders = holdersOf(object);
    if (holders.includes(this.name) || (holders.length === 0 && hasFinished(object, this.name))) return "own";
    // A copy under `pepr dev` has the deployed module's uuid, so the annotations that mutations leave prove
    // nothing for it.
    if (holders.length > 0 || this.#isDev) return "foreign";
    const stamps = stampsOf(object);
    const own = stamps.filter(({ uuid }) => uuid === this.#uuid);
    if (own.length === 0) return stamps.length === 0 ? "unsigned" : "foreign";
    const isProven =
      own.length === stamps.length || own.some(one => this.#onlyFinalizes(one.capability, kind));
    return isProven ? "own" : "unclear";
  }

  /** Every object of a kind that the module holds, or may hold. A kind that is not served has none. */
  async findHeld(kind: FinalizedKind, signal?: AbortSignal): Promise<Held[]> {
    const found: Held[] = [];
    const options = { signal, accept: METADATA_ONLY };
    try {
      const resource = await this.#cluster.discover(kind, { signal });
      for await (const { metadata } of this.#cluster.list(resource, options)) {
        const object = { apiVersion: apiVersionOf(resource), kind: resource.kind, metadata };
        const claim = hasFinalizer(object) ? this.claimOn(object, kind) : "foreign";
        if (claim !== "foreign") found.push({ resource, object, claim });
      }
    } catch (error) {
      if (!isApiError(error, 404)) throw error;
    }
    return found;
  }

  /** Those held objects whose name or namespace, which no edit can change, is outside every `Finalize`. */
  async findUncovered(kind: FinalizedKind, signal?: AbortSignal): Promise<Held[]> {
    const matchers = this.#capabilities.flatMap(({ bindings, namespaces }) =>
      bindings
        .filter(binding => binding.action === "finalize" && sameKind(binding.kind, kind))
        .map(binding => {
          const editable = { labels: {}, namespaceLabels: {}, annotations: {}, deletionTimestamp: false };
          const scope = { capabilityNamespaces: namespaces, ignoredNamespaces: [] };
          return compileObjectMatcher({ ...binding, filters: { ...binding.filters, ...editable } }, scope);
        }),
    );
    return (await this.findHeld(kind, signal)).filter(
      ({ object, claim }) => claim !== "unsigned" && matchers.every(mismatch => mismatch(object as object)),
    );
  }

  /** Ends the module's hold, and removes the finalizer if it was the last. Fails with 409 if `object` is stale. */
  async release(resource: Resource, object: ClusterObject): Promise<Release> {
    const key = markKey(object, this.name);
    const isTerminating = Boolean(object.metadata!.deletionTimestamp);
    if (isTerminating && !hasFinished(object, this.name) && this.#mayBeShared(object)) {
      // This write passes through every module's webhook, so a holder that has no mark yet sets one.
      object = await this.#patch(resource, object, { annotations: { [key]: finishedMark(object) } });
    }
    const holders = this.#othersOf(object);
    const change = {
      ...(holders.length === 0 && {
        finalizers: object.metadata!.finalizers?.filter(one => one !== FINALIZER),
      }),
      ...(!isTerminating && { annotations: { [key]: null } }),
    };
    if (Object.keys(change).length > 0) object = await this.#patch(resource, object, change);
    if (isTerminating) return holders.length === 0 ? { isFree: true } : { isFree: false, holders };
    // On a live object, the webhook of each module that still wants the finalizer has put it back.
    return hasFinalizer(object) ? { isFree: false, holders: holdersOf(object) } : { isFree: true };
  }

  /** Like `release`, for an object that no watch keeps current. It fails if the hold is still there. */
  async releaseFound({ resource, object }: Held): Promise<Release> {
    for (let attempt = 1; ; attempt++) {
      try {
        if (attempt > 1) object = await this.#cluster.get(resource, object.metadata as ObjectAddress);
        if (!hasFinalizer(object)) return { isFree: true };
        if (this.claimOn(object, resource) !== "own") return { isFree: false, holders: holdersOf(object) };
        const release = await this.release(resource, object);
        if (release.isFree || !release.holders.includes(this.name)) return release;
        throw new Error("The module's own webhook put the finalizer back.");
      } catch (error) {
        if (isApiError(error, 404)) return { isFree: true };
        if (!isApiError(error, 409) || attempt === CONFLICT_ATTEMPTS) throw error;
      }
    }
  }

  /**
   * Whether all of a capability's mutations of a kind are those that `Finalize` adds. Its annotation on an
   * object then proves that it added the finalizer.
   */
  #onlyFinalizes(capability: string, kind: FinalizedKind): boolean {
    const { bindings = [] } = this.#capabilities.find(({ name }) => name === capability) ?? {};
    const count = (action: string): number =>
      bindings.filter(one => one.action === action && sameKind(one.kind, kind)).length;
    return count("finalize") > 0 && count("finalize") === count("mutate");
  }

  #othersOf(object: ClusterObject): string[] {
    return holdersOf(object).filter(holder => holder !== this.name);
  }

  #mayBeShared(object: ClusterObject): boolean {
    const hasOthersStamp = stampsOf(object).some(({ uuid }) => uuid !== this.#uuid);
    return this.#isDev || hasOthersStamp || this.#othersOf(object).length > 0;
  }

  /** With the version, the patch fails rather than act on the finalizers and marks of a stale copy. */
  #patch(resource: Resource, object: ClusterObject, change: object): Promise<ClusterObject> {
    const metadata = { resourceVersion: object.metadata!.resourceVersion, ...change };
    return this.#cluster.mergePatch(resource, object.metadata as ObjectAddress, { metadata });
  }
}

export function logRelease(object: ClusterObject, release: Release, reason?: string): void {
  const fields = { ...fieldsOf(object), reason };
  if (release.isFree) Log.info(fields, `Removed finalizer '${FINALIZER}' from '${pathOf(object)}'`);
  else Log.info({ ...fields, holders: release.holders }, "Released; other modules still hold the object");
}

/** An object as the log's fields name it. */
export function fieldsOf({ kind, metadata }: ClusterObject): object {
  return { kind, namespace: metadata?.namespace, name: metadata?.name };
}

/** An object as messages name it. */
export function pathOf({ metadata }: ClusterObject): string {
  return [metadata?.namespace, metadata?.name].filter(Boolean).join("/");
}
