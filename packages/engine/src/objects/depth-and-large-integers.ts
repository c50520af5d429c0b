/** Callbacks, copies and patches all recurse. Real objects, CRD schemas included, stay under a fifth of this. */
export const MAX_DEPTH = 500;

export const TOO_DEEP = 1;
export const HAS_LARGE_INTEGER = 2;

/** Looks over a JSON value once, and returns the flags above for what needs special care. */
export function findHazards(value: object, depth = 1): number {
  if (depth > MAX_DEPTH) return TOO_DEEP;
  let flags = 0;
  if (Array.isArray(value)) for (const item of value) flags |= hazardsOfItem(item, depth);
  else for (const key in value) flags |= hazardsOfItem((value as Record<string, unknown>)[key], depth);
  return flags;
}

function hazardsOfItem(item: unknown, depth: number): number {
  if (typeof item === "object") return item === null ? 0 : findHazards(item, depth + 1);
  return typeof item === "number" && Math.abs(item) > Number.MAX_SAFE_INTEGER ? HAS_LARGE_INTEGER : 0;
}
