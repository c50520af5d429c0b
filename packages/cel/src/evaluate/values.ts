// What a JavaScript value is known to be while the request is not. Each form stands for one JavaScript type, and
// a `choice` joins several, so an operation need only say what it does with each type.
import type { Reading } from "@pepr/sdk/host";
import { spendStep } from "../expression/step-budget.js";
import { and, either, FALSE, literal, not, TRUE } from "../expression/build.js";
import type { Expr, Obstacle } from "../expression/nodes.js";
import type { FunctionNode, Variable } from "../parse/bundle.js";
import type { Path } from "../parse/sources.js";
import type { Shape } from "./shapes.js";

export type Primitive = string | number | boolean | null | undefined;

/** A test that must hold, or a loop. A row of these says when, and for what, some code runs. */
export type Step = { test: Expr } | LoopStep;
export type LoopStep = { item: Expr; range: Expr };

/** Part of a list: `item`, for each way in which the steps can be taken. With no steps, it is one item. */
export interface Segment {
  steps: readonly Step[];
  item: Value;
}

/** Where a variable or a list was made. A change to it counts from there. */
export interface CreationPoint {
  steps: readonly Step[];
}

export interface List {
  type: "list";
  /** The items of a Map are pairs. */
  kind: "Array" | "Set" | "Map";
  segments: readonly Segment[];
  /** For a list in the request: where it is, and the shape of its items. */
  source?: { range: Expr; shape: Shape };
  /** It is known which items it has, but not in which order, or with `count` not even how often. */
  lacks?: "order" | "count";
  /** Absent for a list that the callback must not change. */
  createdAt?: CreationPoint;
}

/** An object in the request. It is at `place` if `guard` holds. */
export interface RequestObject {
  type: "object";
  place: Expr;
  guard: Expr;
  shape: Shape;
  /** The keys that a rest pattern has taken out. */
  without?: readonly string[];
}

export interface Numeric {
  type: "number";
  term: Expr;
  /** Whether CEL holds it as an `int`. */
  isInteger: boolean;
  /** A bound on its size, by which a result that could be `NaN` is avoided. */
  magnitude: number;
  /** For a count: a better test than comparing it. */
  isZero?: Expr;
}

export interface Cell {
  value: Value;
  createdAt: CreationPoint;
}

export interface Scope {
  cells: Map<Variable, Cell>;
  outer?: Scope;
  /** The live function whose text this is in. Variables from around it are read from its closure. */
  owner: { reading: Reading; node: FunctionNode };
}

/** State that can change, or that depends on the pod. It is taken to have the type that the code treats it as. */
export interface Mutable {
  type: "mutable";
  term: Expr;
  /** What it is at build time, if that is an object. */
  sample?: Reading;
  /** An object from the cluster, or a part of one. Any of its fields may be missing. */
  isFromCluster?: boolean;
  /** An item of a loop, such as an entry of a Map. */
  isItem?: boolean;
}

export type Leaf =
  | { type: "constant"; value: Primitive }
  | { type: "boolean"; test: Expr }
  | { type: "text"; term: Expr }
  | Numeric
  | { type: "quantity"; term: Expr }
  | List
  | RequestObject
  /** An object that the callback made. */
  | { type: "record"; fields: ReadonlyMap<string, Value> }
  /** An object from the closure that nothing writes to. With no `origin`, it is the SDK's. */
  | { type: "captured"; reading: Reading; origin?: { variable: Variable; path: Path } }
  | Mutable
  | { type: "regexp"; source: string; flags: string }
  | { type: "function"; node: FunctionNode; scope: Scope; variables: readonly Expr[] }
  | { type: "native"; call: (args: Value[]) => Value }
  | { type: "promise"; value: Value }
  /** An object or a function of which only these members can be compiled. */
  | { type: "opaque"; what: Omit<Obstacle, "offset">; members?: Record<string, Value> };

export type Value =
  | Leaf
  | { type: "choice"; test: Expr; then: Value; otherwise: Value }
  /** The code has thrown, or could not be followed. Either is on record, so the value does not matter. */
  | { type: "never" };

export const NEVER: Value = { type: "never" };
export const UNDEFINED = constant(undefined);
export const NULL = constant(null);

export function constant(value: Primitive): Leaf {
  return { type: "constant", value };
}

export function boolean(test: Expr): Leaf {
  return test.op === "literal" ? constant(test === TRUE) : { type: "boolean", test };
}

export function text(term: Expr): Leaf {
  return term.op === "literal" ? constant(term.value as string) : { type: "text", term };
}

/** A length or a position. No request is as long as the magnitude. */
export function count(term: Expr, isZero?: Expr): Leaf {
  if (term.op === "literal") return constant(term.value as number);
  return { type: "number", term, isInteger: true, magnitude: 1e9, isZero };
}

export function record(fields: Record<string, Value>): Leaf {
  return { type: "record", fields: new Map(Object.entries(fields)) };
}

export function fixedList(items: Value[], kind: List["kind"] = "Array"): List {
  return { type: "list", kind, segments: items.map(item => ({ steps: [], item })) };
}

export function native(call: (args: Value[]) => Value): Leaf {
  return { type: "native", call };
}

export function opaque(construct: string, advice: string, members?: Record<string, Value>): Leaf {
  return { type: "opaque", what: { construct, advice }, members };
}

export function choose(test: Expr, then: Value, otherwise: Value): Value {
  if (test === TRUE || (otherwise === NEVER && test !== FALSE)) return then;
  if (test === FALSE || then === NEVER || isSame(then, otherwise)) return otherwise;
  const [first, second] = [booleanTestOf(then), booleanTestOf(otherwise)];
  return first && second ? boolean(either(test, first, second)) : { type: "choice", test, then, otherwise };
}

export function isSame(a: Value, b: Value): boolean {
  return a === b || (a.type === "constant" && b.type === "constant" && Object.is(a.value, b.value));
}

/** The test that a boolean stands for. Undefined for any other value. */
export function booleanTestOf(value: Value): Expr | undefined {
  if (value.type === "boolean") return value.test;
  return value.type === "constant" && typeof value.value === "boolean" ? literal(value.value) : undefined;
}

/** When the value is a leaf that passes. */
export function when(value: Value, passes: (leaf: Leaf) => Expr): Expr {
  spendStep();
  if (value.type === "never") return FALSE;
  if (value.type !== "choice") return passes(value);
  const [then, otherwise] = [when(value.then, passes), when(value.otherwise, passes)];
  return then === FALSE ? and(not(value.test), otherwise) : either(value.test, then, otherwise);
}

export function mapLeaves(value: Value, change: (leaf: Leaf) => Value): Value {
  spendStep();
  if (value.type === "never") return value;
  if (value.type !== "choice") return change(value);
  const [then, otherwise] = [mapLeaves(value.then, change), mapLeaves(value.otherwise, change)];
  return then === value.then && otherwise === value.otherwise ? value : choose(value.test, then, otherwise);
}

/** The value where a test of it is known to hold, without the leaves that cannot pass. */
export function narrowed(value: Value, passes: (leaf: Leaf) => Expr): Value {
  return mapLeaves(value, leaf => (passes(leaf) === FALSE ? NEVER : leaf));
}

export function isText(leaf: Leaf): boolean {
  return leaf.type === "text" || (leaf.type === "constant" && typeof leaf.value === "string");
}
