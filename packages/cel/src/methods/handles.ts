// The logger, and a capability's `Store`, `Cache` and `Params`, as a compiled callback sees them.
import type { Reading } from "@pepr/sdk/host";
import { unknownLike, type Run } from "../evaluate/run.js";
import { mapLeaves, native, NULL, opaque, UNDEFINED, type Leaf, type Value } from "../evaluate/values.js";
import { lookUp } from "./mutable.js";

const LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "log"];

/**
 * Logging counts as having no effect, so a request that the prefilter holds back leaves none of the callback's
 * lines.
 */
export function loggerValue(run: Run): Leaf {
  const members = Object.fromEntries(LEVELS.map(level => [level, native(() => UNDEFINED)]));
  return opaque("the logger's %s", "Only log.", { ...members, child: native(() => loggerValue(run)) });
}

/** A `Store`, a `Cache` or `Params`, which are known by their members. */
export function handleFor(run: Run, { value, nature }: Reading): Leaf | undefined {
  if (nature !== "Object") return undefined;
  const keys = Object.keys(value as object);
  const isSdks = (key: string): boolean => {
    const method: unknown = Object.getOwnPropertyDescriptor(value, key)?.value;
    return (
      typeof method === "function" &&
      !run.bundle.definitionOf(method) &&
      !String(method).includes("[native code]")
    );
  };
  if (keys.length === 0 || !keys.every(isSdks)) return undefined;

  const name = keys.includes("setItemAndWait")
    ? "Store"
    : keys.includes("list")
      ? "Cache"
      : keys.join() === "get"
        ? "Params"
        : undefined;
  if (!name) return undefined;
  const state = run.unknown(
    `a read of ${name}`,
    "It can change at any time. Where it only adds approvals, the rest still compiles.",
  );
  const anything = native(() => ({ type: "mutable", term: unknownLike(run, state) }));
  const fromCluster = (leaf: Leaf): Leaf =>
    leaf.type === "mutable" ? { ...leaf, isFromCluster: true } : leaf;
  const objects = native(() => fromCluster({ type: "mutable", term: unknownLike(run, state) }));
  const members: Record<typeof name, Record<string, Value>> = {
    Store: { getItem: native(([key = UNDEFINED]) => lookUp(run, state, key, NULL)), keys: anything },
    Cache: {
      get: native(() => mapLeaves(lookUp(run, state, UNDEFINED, UNDEFINED), fromCluster)),
      list: objects,
      byIndex: objects,
    },
    Params: { get: anything },
  };
  return opaque(`${name}.%s`, "Move the effect to a Watch or a rule of its own.", members[name]);
}
