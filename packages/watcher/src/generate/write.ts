import { isApiError, type ClusterObject, type Resource } from "@pepr/runtime";
import type { Writer } from "../context/writer.js";
import { addressOf } from "../objects/identity.js";
import { ownMark, readMark, type Mark } from "./mark.js";
import type { Wanted } from "./wanted.js";

/**
 * No stored object has this version, and the API server ignores the version of one that an apply creates. So an
 * apply with it creates or fails. A POST would too, but later applies could not remove the fields that it set.
 */
const NO_SUCH_VERSION = "1";
const MAX_ATTEMPTS = 3;

export interface LastKnown {
  /** The object as last seen, if it was. */
  cached?: ClusterObject;
  /** The uid under which this process last wrote it. */
  writtenUid?: string;
  /** Whether no binding would ever claim or remove an object with this mark. */
  isAbandoned(mark: Mark): boolean;
}

/** Creates or repairs an object, and resolves to what is stored. It never writes to one that is another's. */
export async function writeGenerated(
  writer: Writer,
  wanted: Wanted,
  known: LastKnown,
): Promise<ClusterObject> {
  const { resource, object } = wanted;
  const fieldManager = `${writer.name}-generate`;
  let stored =
    known.cached && !objectionTo(known.cached, wanted, known, fieldManager) ? known.cached : undefined;
  for (let attempt = 1; ; attempt++) {
    // With a uid, the apply fails if another object has taken the name.
    const condition = stored ? { uid: stored.metadata?.uid } : { resourceVersion: NO_SUCH_VERSION };
    try {
      const guarded = { ...object, metadata: { ...object.metadata, ...condition } };
      return await writer.cluster.apply(resource, guarded, { fieldManager, force: true });
    } catch (error) {
      if (!isApiError(error, 409, 422) || attempt === MAX_ATTEMPTS) throw error;
      const expectedUid = stored?.metadata?.uid;
      stored = await writer.cluster.find(resource, object.metadata);
      if (error.code === 422 && stored?.metadata?.uid === expectedUid) throw error;
      const objection = stored && objectionTo(stored, wanted, known, fieldManager);
      if (objection) throw new Error(`${wanted.mark.object} ${objection}`);
    }
  }
}

/** It fails with 409 if the object has changed since its mark was read. */
export async function removeGenerated(
  { cluster }: Writer,
  resource: Resource,
  object: ClusterObject,
): Promise<void> {
  const { uid, resourceVersion } = object.metadata ?? {};
  await cluster.delete(resource, addressOf(object), {
    propagationPolicy: "Background",
    preconditions: { uid, resourceVersion },
  });
}

function objectionTo(
  stored: ClusterObject,
  { mark }: Wanted,
  known: LastKnown,
  fieldManager: string,
): string | undefined {
  const found = ownMark(mark.module, mark.object, stored);
  if (found) {
    const isFree = found.source === mark.source || known.isAbandoned(found);
    return isFree ? undefined : `is already generated for ${found.source}. Return it for only one source.`;
  }
  // An edit can take the mark away, and that is drift like any other.
  const { uid, managedFields = [] } = stored.metadata as {
    uid?: string;
    managedFields?: { manager?: string }[];
  };
  const wasMadeHere =
    (uid && uid === known.writtenUid) || managedFields.some(({ manager }) => manager === fieldManager);
  return wasMadeHere && !readMark(stored)
    ? undefined
    : "exists, and this module did not make it, so it is left alone. Delete it, or return another name.";
}
