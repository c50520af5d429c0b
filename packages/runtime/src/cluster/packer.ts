import { compress, jsonOf, PackedObject, type ShownMetadata } from "./packed-object.js";
import type { ClusterObject } from "./resource.js";
import { sampleOf, weigh, type Weight } from "./weight.js";

/** Packing takes time, and gains little on few objects or small ones. A kind stays parsed within this much heap. */
const PARSED_ALLOWANCE = { bytes: 8 * 2 ** 20, bytesPerObject: 2048 };
/** It doubles from the first to the most, since a few large objects can fill the heap. */
const OBJECTS_BETWEEN_WEIGHINGS = { first: 25, most: 200 };
/** Deflate looks back no further than 32 KiB, less a few hundred bytes. */
const MAX_DICTIONARY_BYTES = 32_000;
const DICTIONARY_CANDIDATES = 8;

/**
 * Packs the objects of one informer, from when they have become many. Objects of a kind have much in common, so one
 * of them serves as the dictionary for all: a Pod of 12 KB then takes 1.1 KB, where alone it would take 2.8 KB.
 * Objects of one owner have still more in common, and a list gives them in a row. The first of such a row is the
 * dictionary for the rest, which then take 0.4 KB.
 */
export class Packer {
  readonly #shown: ShownMetadata;
  #isPacking = false;
  #dictionary: Buffer | undefined;
  #firstOfRow: { owner: string; object: PackedObject } | undefined;
  #taken = 0;
  #nextReviewAt = OBJECTS_BETWEEN_WEIGHINGS.first;

  constructor(shown: ShownMetadata) {
    this.#shown = shown;
  }

  /** The form in which to keep an object. When packing begins, it also packs those in `held`. */
  take<T extends ClusterObject>(object: T, held: Map<string, T>): T {
    if (++this.#taken >= this.#nextReviewAt) this.#review(held);
    return this.#isPacking ? this.#pack(object) : object;
  }

  #review<T extends ClusterObject>(held: Map<string, T>): void {
    if (!this.#isPacking && isWithinAllowance(weigh(held))) {
      this.#nextReviewAt = this.#taken + Math.min(this.#taken, OBJECTS_BETWEEN_WEIGHINGS.most);
      return;
    }
    // The first objects may be untypical. But a dictionary lives while one object uses it, so there must be few.
    this.#nextReviewAt = 2 * this.#taken;
    this.#dictionary = bestDictionary(sampleOf(held, DICTIONARY_CANDIDATES)) ?? this.#dictionary;
    if (!this.#isPacking) for (const [key, object] of held) held.set(key, this.#pack(object));
    this.#isPacking = true;
  }

  #pack<T extends ClusterObject>(object: T): T {
    if (object instanceof PackedObject) return object;
    const owner = isSecret(object) ? undefined : object.metadata?.ownerReferences?.[0]?.uid;
    const first = owner && this.#firstOfRow?.owner === owner ? this.#firstOfRow.object : undefined;
    const packed = new PackedObject(object, this.#shown, first ?? this.#dictionary);
    if (!first && packed.jsonBytes <= MAX_DICTIONARY_BYTES && owner)
      this.#firstOfRow = { owner, object: packed };
    return packed as ClusterObject as T;
  }
}

function isWithinAllowance({ objects, bytes }: Weight): boolean {
  return bytes <= PARSED_ALLOWANCE.bytes + objects * PARSED_ALLOWANCE.bytesPerObject;
}

/** None is a dictionary. That would outlive it, and the data of a Secret must go when the Secret does. */
function isSecret({ kind }: ClusterObject): boolean {
  return kind === "Secret";
}

/** The one with which the others become smallest. */
function bestDictionary(sample: ClusterObject[]): Buffer | undefined {
  if (sample.some(isSecret)) return undefined;
  const texts = sample.map(object => Buffer.from(jsonOf(object).subarray(0, MAX_DICTIONARY_BYTES)));
  const alone = texts.map(text => compress(text, undefined).length);
  const savings = texts.map(candidate =>
    texts.reduce(
      (sum, text, at) => (text === candidate ? sum : sum + alone[at]! - compress(text, candidate).length),
      0,
    ),
  );
  return texts[savings.indexOf(Math.max(...savings))];
}
