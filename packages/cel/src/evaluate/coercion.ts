// JavaScript's conversions between types.
import { spendStep } from "../expression/step-budget.js";
import { about, call, double, equals, FALSE, ifElse, literal, not, TRUE } from "../expression/build.js";
import type { Expr } from "../expression/nodes.js";
import type { Run } from "./run.js";
import { isPlainText } from "./text.js";
import { choose, constant, text, when, type Leaf, type Numeric, type Value } from "./values.js";

const TYPED = "Check its type first, with typeof.";
const PLAIN_NUMBER = literal("^-?[0-9]{1,15}(?:\\.[0-9]{1,15})?$");

export function truthy(value: Value): Expr {
  return when(value, leaf => {
    if (leaf.type === "constant") return literal(Boolean(leaf.value));
    if (leaf.type === "boolean") return leaf.test;
    if (leaf.type === "text") return not(equals(leaf.term, literal("")));
    if (leaf.type === "mutable") return about(leaf.term, "is truthy");
    if (leaf.type !== "number") return TRUE;
    return not(leaf.isZero ?? equals(leaf.term, leaf.isInteger ? literal(0) : double(0)));
  });
}

export function nullish(value: Value): Expr {
  return when(value, leaf => {
    if (leaf.type === "mutable") return about(leaf.term, "is nullish");
    return literal(leaf.type === "constant" && (leaf.value === null || leaf.value === undefined));
  });
}

/** `String(value)`, as a term. */
export function textOf(run: Run, value: Value): Expr {
  return termOf(
    run,
    run.cases(value, leaf => toText(run, leaf)),
  );
}

export function toText(run: Run, leaf: Leaf): Value {
  if (leaf.type === "constant") return constant(String(leaf.value));
  if (leaf.type === "text") return leaf;
  if (leaf.type === "boolean") return choose(leaf.test, constant("true"), constant("false"));
  if (leaf.type === "mutable") return text(about(leaf.term, "as text"));
  // The items of a list of any type could be such lists again, without end.
  if (leaf.type === "list" && leaf.kind === "Array" && leaf.source?.shape.name !== "any")
    return run.callMethod(leaf, "join");
  if (leaf.type === "opaque")
    return leaf.members?.toISOString ? run.callMethod(leaf, "toISOString") : giveUpOn(run, leaf);
  if (leaf.type === "quantity") return text(run.unknown("a quantity as text", "Use equals."));
  if (leaf.type !== "number") return run.giveUp("an object or a list that is turned into text", TYPED);

  const unlike = text(run.unknown("a fraction or a huge number as text", "Compare the number itself."));
  if (!leaf.isInteger) return unlike;
  const isSafe =
    leaf.magnitude < 2 ** 53 ? TRUE : call("<", call("*", asDouble(leaf), asDouble(leaf)), double(2 ** 106));
  return choose(isSafe, text(call("string", leaf.term)), unlike);
}

/** Of a value whose leaves are all text. */
export function termOf(run: Run, value: Value): Expr {
  spendStep();
  if (value.type === "choice")
    return ifElse(value.test, termOf(run, value.then), termOf(run, value.otherwise));
  if (value.type === "text") return value.term;
  const content = value.type === "constant" ? String(value.value) : "";
  return isPlainText(content)
    ? literal(content)
    : run.unknown("text that is not whole Unicode", "Use whole characters.");
}

/** `Number(value)`. Its leaves are numbers. */
export function toNumber(run: Run, value: Value): Value {
  return run.cases(value, leaf => {
    if (leaf.type === "constant") return constant(Number(leaf.value));
    if (leaf.type === "number") return leaf;
    if (leaf.type === "opaque") return giveUpOn(run, leaf);
    if (leaf.type === "boolean") return choose(leaf.test, constant(1), constant(0));
    if (leaf.type === "mutable") return unknownNumber(about(leaf.term, "as a number"));
    return leaf.type === "text"
      ? parseNumber(run, leaf.term, PLAIN_NUMBER)
      : run.giveUp("an object or a list that is used as a number", TYPED);
  });
}

function giveUpOn(run: Run, { what }: Leaf & { type: "opaque" }): Value {
  return run.giveUp(what.construct.replace(/\W*%s/, ""), what.advice);
}

export function parseNumber(run: Run, term: Expr, pattern: Expr): Value {
  const isPlain = call("matches", term, pattern);
  const parsed = ifElse(isPlain, call("double", term), double(0));
  const other = run.unknown("text that is used as a number", `${TYPED} For a quantity, use sdk.quantity.`);
  return choose(
    isPlain,
    { type: "number", term: parsed, isInteger: false, magnitude: 1e16 },
    unknownNumber(other),
  );
}

export function unknownNumber(term: Expr): Numeric {
  return { type: "number", term, isInteger: false, magnitude: Infinity };
}

export function asDouble({ term, isInteger }: Numeric): Expr {
  return isInteger ? call("double", term) : term;
}

export function typeNameOf(run: Run, leaf: Leaf): Value {
  if (leaf.type === "constant") return constant(typeof leaf.value);
  if (leaf.type === "mutable") return text(about(leaf.term, "its type"));
  if (leaf.type === "opaque") return text(run.unknown(leaf.what.construct, leaf.what.advice));
  const names: Record<string, string> = {
    boolean: "boolean",
    text: "string",
    number: "number",
    function: "function",
    native: "function",
  };
  return constant(names[leaf.type] ?? "object");
}

export function isUndefined(value: Value): Expr {
  return when(value, leaf => {
    if (leaf.type === "mutable") return about(leaf.term, "is undefined");
    return leaf.type === "constant" && leaf.value === undefined ? TRUE : FALSE;
  });
}
