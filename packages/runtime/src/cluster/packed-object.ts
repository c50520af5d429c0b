import { deflateRawSync, inflateRawSync } from "node:zlib";
import { isDeepStrictEqual } from "node:util";
import { cloneJson } from "@pepr/sdk/host";
import type { ClusterObject, ObjectMetadata } from "./resource.js";

/** What a packed object shows beyond the usual, because a binding asks for it. */
export interface ShownMetadata {
  /** The keys. */
  labels: string[];
  annotations: string[];
  ownerReferences: boolean;
}

/** Text that an object has much in common with, or another object that is such a text. */
export type Dictionary = Buffer | PackedObject | undefined;

/** zlib's default of 16 KiB would be allocated for each object, and freed only by the garbage collector. */
const OUTPUT_CHUNK_BYTES = 2048;

/**
 * One state of an object, compressed and outside the heap. It shows only what filters and queues read: its type,
 * its identity, whether it is being deleted, and the `ShownMetadata`. For anything else, call `unpacked`.
 */
export class PackedObject implements ClusterObject {
  readonly apiVersion: string | undefined;
  readonly kind: string | undefined;
  readonly metadata: ObjectMetadata;
  /** The size of the whole object as JSON. */
  readonly jsonBytes: number;
  readonly #data: ArrayBuffer;
  readonly #dictionary: Dictionary;

  constructor(object: ClusterObject, shown: ShownMetadata, dictionary: Dictionary) {
    const json = jsonOf(object);
    this.apiVersion = object.apiVersion;
    this.kind = object.kind;
    this.metadata = shownPart(object.metadata ?? {}, shown);
    this.jsonBytes = json.length;
    // A copy, since zlib's result is a view that would keep a larger buffer alive.
    this.#data = new Uint8Array(compress(json, dictionary)).buffer;
    this.#dictionary = dictionary;
  }

  get packedBytes(): number {
    return this.#data.byteLength;
  }

  json(): Buffer {
    // With room to spare, zlib needs no second chunk to find that it is done.
    const options = { dictionary: bytesOf(this.#dictionary), chunkSize: this.jsonBytes + 64 };
    return inflateRawSync(this.#data, options);
  }
}

/** The whole of an object that an informer gave. It may be the informer's own, and must not be edited. */
export function unpacked<T extends ClusterObject>(object: T): T {
  return object instanceof PackedObject ? (JSON.parse(object.json().toString()) as T) : object;
}

/** The whole of an object that an informer gave, for a callback to keep or edit. */
export function unpackedCopy<T extends ClusterObject>(object: T): T {
  return object instanceof PackedObject ? unpacked(object) : cloneJson(object);
}

export function jsonSizeOf(object: ClusterObject): number {
  return object instanceof PackedObject ? object.jsonBytes : JSON.stringify(object).length;
}

/** Whether what an informer holds equals a whole object. */
export function hasContent(held: ClusterObject, object: ClusterObject): boolean {
  if (!(held instanceof PackedObject)) return isDeepStrictEqual(held, object);
  const [heldJson, json] = [held.json().toString(), JSON.stringify(object)];
  // A list and a watch give the fields in different orders.
  return heldJson === json || isDeepStrictEqual(JSON.parse(heldJson), JSON.parse(json));
}

export function jsonOf(object: ClusterObject): Buffer {
  return object instanceof PackedObject ? object.json() : Buffer.from(JSON.stringify(object));
}

export function compress(json: Buffer, dictionary: Dictionary): Buffer {
  return deflateRawSync(json, { dictionary: bytesOf(dictionary), chunkSize: OUTPUT_CHUNK_BYTES });
}

function bytesOf(dictionary: Dictionary): Buffer | undefined {
  return dictionary instanceof PackedObject ? dictionary.json() : dictionary;
}

function shownPart(metadata: ObjectMetadata, shown: ShownMetadata): ObjectMetadata {
  const { name, namespace, uid, resourceVersion, generation, deletionTimestamp, finalizers } = metadata;
  // Most objects have no more than this, and an absent field takes no room.
  const part: ObjectMetadata = { name, namespace, uid, resourceVersion, generation };
  if (deletionTimestamp) part.deletionTimestamp = deletionTimestamp;
  if (finalizers) part.finalizers = finalizers;
  if (shown.ownerReferences) part.ownerReferences = metadata.ownerReferences;
  for (const field of ["labels", "annotations"] as const) {
    const entries = metadata[field] ?? {};
    const present = shown[field].filter(key => Object.hasOwn(entries, key));
    if (present.length > 0) part[field] = Object.fromEntries(present.map(key => [key, entries[key]!]));
  }
  return part;
}
