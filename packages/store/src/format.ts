import type { ClusterObject, Resource } from "@pepr/runtime";

// The stored format, which Pepr 1.x and 2.x read and write too.

export const PEPR_STORE: Resource = {
  group: "pepr.dev",
  version: "v1",
  kind: "PeprStore",
  plural: "peprstores",
};

/** Stored keys and values, of all capabilities. */
export type StoredData = Readonly<Record<string, string>>;

export interface StoreObject extends ClusterObject {
  data?: StoredData;
}

/** Keeps `data` from ever being empty. */
export const PLACEHOLDER: StoredData = { __pepr_do_not_delete__: "k-thx-bye" };
/** Holds the time of the last write, in epoch milliseconds. */
export const WRITTEN_AT_LABEL = "pepr.dev-cacheID";

export function keyPrefix(capability: string): string {
  return `${capability}-v2-`;
}

// The API server replaces half of a surrogate pair, as `slice` can leave one, with U+FFFD.
// So a half is stored as the noncharacter U+FDD0 and its hex code, and so is a U+FDD0 that would read as one.
const NEEDS_ESCAPE = /\p{Surrogate}|\uFDD0(?=d[89a-f][0-9a-f]{2}|fdd0)/gu;
const ESCAPED = /\uFDD0(d[89a-f][0-9a-f]{2}|fdd0)/g;

export function toStored(text: string): string {
  return text.replace(NEEDS_ESCAPE, unit => `\uFDD0${unit.charCodeAt(0).toString(16)}`);
}

export function fromStored(text: string): string {
  return text.replace(ESCAPED, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

/** One capability's keys and values. */
export function itemsOf(data: StoredData, capability: string): Record<string, string> {
  const prefix = keyPrefix(capability);
  const own = Object.entries(data).filter(([key]) => key.startsWith(prefix));
  return Object.fromEntries(
    own.map(([key, value]) => [fromStored(key.slice(prefix.length)), fromStored(value)]),
  );
}

/** Each key of the older form `<capability>-<key>`, with its present spelling. */
export function legacyKeys(data: StoredData, capabilities: string[]): { from: string; to: string }[] {
  // `app-two-x` belongs to `app-two`, not to `app`.
  const longestFirst = capabilities.toSorted((a, b) => b.length - a.length);
  return Object.keys(data).flatMap(from => {
    // With `-v2-` in it, a key may be a present one of a capability that has left the module.
    const owner = from.includes("-v2-") ? undefined : longestFirst.find(name => from.startsWith(`${name}-`));
    return owner ? [{ from, to: keyPrefix(owner) + from.slice(owner.length + 1) }] : [];
  });
}
