// `sdk.quantity`, by the API server's own quantities.
import { MAX_QUANTITY_LENGTH } from "@pepr/sdk/host";
import { and, call, ifElse, literal, not } from "../expression/build.js";
import type { Expr } from "../expression/nodes.js";
import { termOf, toText, unknownNumber } from "../evaluate/coercion.js";
import type { Run } from "../evaluate/run.js";
import { boolean, text, UNDEFINED, type Leaf, type Value } from "../evaluate/values.js";
import { matches } from "./regexps.js";

type Quantity = Leaf & { type: "quantity" };
type Method = (run: Run, quantity: Quantity, args: Value[]) => Value;

/** As `parseAmount` of the SDK has it, but without the lookahead that RE2 lacks. */
const VALID = /^[-+]?(?:\d+(?:\.\d*)?|\.\d*)(?:[KMGTPE]i|[eE][-+]?0*\d{1,4}|[numkMGTPE])?$/;
const MAX_LENGTH = literal(MAX_QUANTITY_LENGTH);

export function quantityOf(run: Run, value: Value): Value {
  return run.cases(value, leaf => {
    if (leaf.type === "quantity") return leaf;
    if (leaf.type === "mutable")
      return run.giveUp("a quantity that can change, and may be malformed", "Write it into the source.");
    const isNumberOrText =
      ["text", "number"].includes(leaf.type) ||
      (leaf.type === "constant" && ["string", "number"].includes(typeof leaf.value));
    if (!isNumberOrText) return run.throwIf();
    return run.cases(toText(run, leaf), written => {
      const term = termOf(run, written);
      const isValid = and(
        call("<=", call("size", term), MAX_LENGTH),
        matches(VALID, term, run.unknown.bind(run)),
      );
      run.throwIf(not(isValid));
      return { type: "quantity", term: call("quantity", ifElse(isValid, term, literal("0"))) };
    });
  });
}

export const QUANTITY_METHODS: Record<string, Method> = {
  compare: withOther((a, b) => ({
    type: "number",
    term: call("compareTo", a, b),
    isInteger: true,
    magnitude: 1,
  })),
  equals: withOther((a, b) => boolean(call("==", call("compareTo", a, b), literal(0)))),
  isLessThan: withOther((a, b) => boolean(call("isLessThan", a, b))),
  isGreaterThan: withOther((a, b) => boolean(call("isGreaterThan", a, b))),
  add: withOther((a, b) => ({ type: "quantity", term: call("add", a, b) })),
  subtract: withOther((a, b) => ({ type: "quantity", term: call("sub", a, b) })),
  toNumber: run => unknownNumber(run.unknown("a quantity as a number", "Use isGreaterThan or isLessThan.")),
  toString: (run: Run) => text(run.unknown("a quantity as text", "Use equals.")),
};

function withOther(use: (own: Expr, other: Expr) => Value): Method {
  return (run, { term }, [other = UNDEFINED]) =>
    run.cases(quantityOf(run, other), leaf => use(term, (leaf as Quantity).term));
}
