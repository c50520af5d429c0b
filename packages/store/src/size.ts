import { StoreError } from "./store-error.js";

/** etcd takes 1,572,864 bytes. The rest is for metadata, and for replicas that add at the same moment. */
export const SIZE_LIMIT_BYTES = 1_400_000;

/** JSON as the API server writes it. That sets the stored size, and a patch's `test` compares it byte for byte. */
export function serverJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /[<>&\u2028\u2029]/g,
    character => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function storedSize(value: unknown): number {
  return Buffer.byteLength(serverJson(value));
}

/** What an entry adds to the object, with its colon and comma. */
export function entrySize(key: string, value: string | null): number {
  return value === null ? 0 : storedSize(key) + storedSize(value) + 2;
}

/** The store's size after one entry changes. Throws if it grows past the limit; it may always shrink. */
export function resize(size: number, key: string, before: string | null, after: string | null): number {
  const resized = size - entrySize(key, before) + entrySize(key, after);
  if (resized <= Math.max(size, SIZE_LIMIT_BYTES)) return resized;
  throw new StoreError(
    key,
    "not-applied",
    `the store would hold ${resized} bytes, and its limit is ${SIZE_LIMIT_BYTES}. ` +
      "Remove some keys, or keep large values in objects of their own.",
  );
}
