import { jsonSizeOf, PackedObject } from "./packed-object.js";
import type { ClusterObject } from "./resource.js";

/** How much is held of one kind. */
export interface Weight {
  objects: number;
  /** An estimate of the memory that they take. */
  bytes: number;
}

const SAMPLE_SIZE = 16;
/** As measured for Pods. Objects that are mostly long strings take less. */
const HEAP_BYTES_PER_JSON_BYTE = 2.3;
/** What a packed object shows, its key, and the records of its buffer. */
const PACKED_OVERHEAD_BYTES = 700;

export function weigh(held: ReadonlyMap<string, ClusterObject>): Weight {
  const sizes = sampleOf(held, SAMPLE_SIZE).map(object =>
    object instanceof PackedObject
      ? object.packedBytes + PACKED_OVERHEAD_BYTES
      : jsonSizeOf(object) * HEAP_BYTES_PER_JSON_BYTE,
  );
  const mean = sizes.reduce((sum, size) => sum + size / sizes.length, 0);
  return { objects: held.size, bytes: mean * held.size };
}

/** At most `count` values, evenly spaced. */
export function sampleOf<T>(held: ReadonlyMap<string, T>, count: number): T[] {
  const spacing = Math.ceil(held.size / count);
  const sample: T[] = [];
  let position = 0;
  for (const value of held.values()) if (position++ % spacing === 0) sample.push(value);
  return sample;
}
