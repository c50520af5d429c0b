import { call, double, either, equals, FALSE, literal, not, TRUE } from "../expression/build.js";
import type { Expr } from "../expression/nodes.js";
import { asDouble, nullish, termOf, textOf, toNumber, truthy, unknownNumber } from "./coercion.js";
import { unknownLike, type Run } from "./run.js";
import {
  boolean,
  booleanTestOf,
  constant,
  isText,
  text,
  when,
  type Leaf,
  type Numeric,
  type Value,
} from "./values.js";

type Relation = "<" | "<=" | ">" | ">=";
type Arithmetic = "+" | "-" | "*" | "/";

const MIRRORED = { "<": ">", "<=": ">=", ">": "<", ">=": "<=" } as const;

/* eslint-disable @typescript-eslint/no-explicit-any -- the operands are whatever primitives the rule has */
const ON_CONSTANTS: Record<string, (a: any, b: any) => string | number | boolean> = {
  /* eslint-enable @typescript-eslint/no-explicit-any */
  "==": (a, b) => a == b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "**": (a, b) => a ** b,
};

export function binary(run: Run, operator: string, left: Value, right: Value): Value {
  if (operator === "===") return boolean(strictlyEqual(run, left, right));
  if (operator.startsWith("!="))
    return boolean(not(truthy(binary(run, operator.replace("!", "="), left, right))));
  if (!Object.hasOwn(ON_CONSTANTS, operator))
    return run.giveUp(`the operator ${operator}`, "Use comparisons and plain arithmetic.");
  return run.cases(left, a =>
    run.cases(right, b => {
      if (a.type === "constant" && b.type === "constant")
        return constant(ON_CONSTANTS[operator]!(a.value, b.value));
      if (operator === "==") return looselyEqual(run, a, b);
      const [mutable] = [a, b].filter(leaf => leaf.type === "mutable");
      if (operator === "+" && (isText(a) || isText(b)))
        return text(call("concatText", textOf(run, a), textOf(run, b)));
      // A sum with it may be text or a number, and a comparison either kind.
      if (mutable && [a, b].every(leaf => leaf.type === "mutable" || isPrimitive(leaf))) {
        const term = unknownLike(run, mutable.term);
        return operator in MIRRORED ? boolean(term) : { type: "mutable", term };
      }
      if (operator in MIRRORED && isText(a) && isText(b))
        return boolean(
          run.unknown("the order of two texts", "Test for equality, or use a regular expression."),
        );
      return onNumbers(run, operator, a, b);
    }),
  );
}

export function strictlyEqual(run: Run, left: Value, right: Value): Expr {
  return when(left, a => when(right, b => leavesEqual(run, a, b)));
}

function leavesEqual(run: Run, a: Leaf, b: Leaf): Expr {
  if (a.type === "constant" && b.type === "constant") return literal(a.value === b.value);
  const [mutable] = [a, b].filter(leaf => leaf.type === "mutable");
  if (mutable) return unknownLike(run, mutable.term);
  if (isText(a) && isText(b)) return equals(termOf(run, a), termOf(run, b));
  if (isNumber(a) && isNumber(b)) return compare(run, "==", a, b);
  const [first, second] = [booleanTestOf(a), booleanTestOf(b)];
  if (first && second) return either(first, second, not(second));
  if (isPrimitive(a) || isPrimitive(b)) return FALSE;
  return run.unknown("whether two objects are the same one", "Compare their names, or other fields.");
}

function looselyEqual(run: Run, a: Leaf, b: Leaf): Value {
  const isNothing = (leaf: Leaf): boolean => nullish(leaf) === TRUE;
  if (isNothing(a) || isNothing(b)) return boolean(nullish(isNothing(a) ? b : a));
  // The bundler writes `==` for `===` where both sides have one type.
  const isAlike =
    (isText(a) && isText(b)) ||
    (booleanTestOf(a) && booleanTestOf(b)) ||
    (!isPrimitive(a) && !isPrimitive(b) && ![a.type, b.type].includes("mutable"));
  const isWithChanging = [a, b].some(leaf => leaf.type === "mutable") && [a, b].some(isPrimitive);
  return isAlike || isWithChanging ? boolean(leavesEqual(run, a, b)) : onNumbers(run, "==", a, b);
}

function onNumbers(run: Run, operator: string, left: Leaf, right: Leaf): Value {
  return run.cases(toNumber(run, left), a =>
    run.cases(toNumber(run, right), b => {
      if (a.type === "constant" && b.type === "constant")
        return constant(ON_CONSTANTS[operator]!(a.value, b.value));
      if (operator === "==" || operator in MIRRORED) return boolean(compare(run, operator as Relation, a, b));
      return calculate(run, operator, a, b);
    }),
  );
}

function compare(run: Run, operator: Relation | "==", a: Leaf, b: Leaf): Expr {
  if (a.type === "constant") return compare(run, operator === "==" ? operator : MIRRORED[operator], b, a);
  const left = a as Numeric;
  if (b.type === "constant") {
    const bound = b.value as number;
    if (Number.isNaN(bound)) return FALSE;
    const holdsFor = (value: number): boolean => ON_CONSTANTS[operator]!(value, bound) as boolean;
    const isSameForAllButZero = bound <= 0 || (bound === 1 && ["<", ">="].includes(operator));
    if (left.isZero && isSameForAllButZero)
      return either(left.isZero, literal(holdsFor(0)), literal(holdsFor(1)));
    if (!Number.isFinite(bound))
      return Number.isFinite(left.magnitude)
        ? literal(holdsFor(0))
        : run.unknown("a comparison with Infinity", "Use a finite number.");
    if (left.isInteger && Number.isSafeInteger(bound)) return call(operator, left.term, literal(bound));
  }
  const right = numericOf(b);
  const isSmall = ({ isInteger, magnitude }: Numeric): boolean => isInteger && magnitude < 2 ** 53;
  return isSmall(left) && isSmall(right)
    ? call(operator, left.term, right.term)
    : call(operator, asDouble(left), asDouble(right));
}

function calculate(run: Run, operator: string, a: Leaf, b: Leaf): Value {
  const [left, right] = [numericOf(a), numericOf(b)];
  const magnitude = {
    "+": left.magnitude + right.magnitude,
    "-": left.magnitude + right.magnitude,
    "*": left.magnitude * right.magnitude,
    "/": b.type === "constant" && b.value !== 0 ? left.magnitude / right.magnitude : NaN,
  }[operator];
  // Infinity could lead to NaN, and CEL fails where it is compared.
  const isFinite = Number.isFinite(left.magnitude) && Number.isFinite(right.magnitude);
  if (magnitude === undefined || Number.isNaN(magnitude) || !isFinite) {
    const cause = [left.term, right.term].find(term => term.op === "unknown");
    return unknownNumber(
      cause
        ? unknownLike(run, cause)
        : run.unknown(`this use of ${operator}`, "Add, subtract, multiply, or divide by a constant."),
    );
  }
  const isInteger = left.isInteger && right.isInteger && magnitude < 2 ** 53 && operator !== "/";
  const operands = isInteger ? [left.term, right.term] : [asDouble(left), asDouble(right)];
  return { type: "number", term: call(operator as Arithmetic, ...operands), isInteger, magnitude };
}

export function numericOf(leaf: Leaf): Numeric {
  if (leaf.type === "number") return leaf;
  const value = (leaf as { value: number }).value;
  const isInteger = Number.isSafeInteger(value);
  return {
    type: "number",
    term: isInteger ? literal(value) : double(Number.isFinite(value) ? value : 0),
    isInteger,
    magnitude: Math.abs(value),
  };
}

function isNumber(leaf: Leaf): boolean {
  return leaf.type === "number" || (leaf.type === "constant" && typeof leaf.value === "number");
}

function isPrimitive({ type }: Leaf): boolean {
  return type === "constant" || type === "boolean" || type === "text" || type === "number";
}
