import { isOneOf } from "../expression/build.js";
import type { Expr } from "../expression/nodes.js";
import { choose, type Value } from "./values.js";

/** The value under a key from the request, in a table whose keys are distinct texts. */
export function lookUpIn(entries: [key: string, value: Value][], key: Expr, absent: Value): Value {
  const keysOf = (some: typeof entries): Expr =>
    isOneOf(
      key,
      some.map(([name]) => name),
    );
  // By halves, since the API server limits how deeply an expression nests.
  const among = (some: typeof entries): Value => {
    if (some.length === 1) return some[0]![1];
    const [first, second] = [some.slice(0, some.length / 2), some.slice(some.length / 2)];
    return choose(keysOf(first), among(first), among(second));
  };
  return entries.length === 0 ? absent : choose(keysOf(entries), among(entries), absent);
}
