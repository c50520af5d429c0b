// The methods that only read state which can change. Their results are unknown, but they have no effect.
import { about } from "../expression/build.js";
import type { Expr } from "../expression/nodes.js";
import { textOf } from "../evaluate/coercion.js";
import { unknownItems } from "../evaluate/lists.js";
import { unknownLike, type Run } from "../evaluate/run.js";
import { boolean, choose, isText, UNDEFINED, type Mutable, type Value } from "../evaluate/values.js";
import { VISITING } from "./lists.js";

type Method = (run: Run, state: Mutable, args: Value[]) => Value;

const anything: Method = (run, { term }) => ({ type: "mutable", term: unknownLike(run, term) });
const test: Method = (run, { term }) => boolean(unknownLike(run, term));
/** These turn their argument into text, which can fail. */
const testOfText: Method = (run, state, args) => (
  args.forEach(arg => textOf(run, arg)),
  test(run, state, args)
);

export const MUTABLE_METHODS: Record<string, Method> = {
  ...Object.fromEntries(
    Object.entries(VISITING).map(([name, method]): [string, Method] => [
      name,
      (run, { term, isFromCluster }, args) => method(run, unknownItems(term, isFromCluster), args),
    ]),
  ),
  has: (run, { term }, [key = UNDEFINED]) =>
    withEntry(run, term, key, entry => boolean(about(entry, "is there"))),
  get: (run, { term }, [key = UNDEFINED]) => lookUp(run, term, key, UNDEFINED),
  includes: (run, state, args) => (state.sample ? test : testOfText)(run, state, args),
  startsWith: testOfText,
  endsWith: testOfText,
  test: (run, state, args) =>
    /[gy]/.test((state.sample?.value as RegExp | undefined)?.flags ?? "")
      ? run.giveUp("test with the flag g or y", "Remove the flag.")
      : testOfText(run, state, args),
  keys: anything,
  values: anything,
  entries: anything,
  join: anything,
  split: anything,
  trim: anything,
  toLowerCase: anything,
  toUpperCase: anything,
};

/** What is under a key may be missing, whatever the types say. */
export function lookUp(run: Run, state: Expr, key: Value, missing: Value): Value {
  return withEntry(run, state, key, term =>
    choose(about(term, "is there"), { type: "mutable", term }, missing),
  );
}

/** The same key gives the same entry, so that `has` can guard a `get`. */
function withEntry(run: Run, state: Expr, key: Value, use: (entry: Expr) => Value): Value {
  return run.cases(key, leaf =>
    use(isText(leaf) ? about(state, "entry", textOf(run, leaf)) : unknownLike(run, state)),
  );
}
