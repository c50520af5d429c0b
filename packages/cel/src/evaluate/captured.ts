// What a callback has captured. A value counts as a constant only if the bundle cannot change it.
import { readClosure, type Reading } from "@pepr/sdk/host";
import type * as Js from "estree";
import { about, unknown } from "../expression/build.js";
import type { Expr } from "../expression/nodes.js";
import { handleFor, loggerValue } from "../methods/handles.js";
import { isFunction, type Variable } from "../parse/bundle.js";
import { importOf, isSdkImport } from "../parse/call-graph.js";
import { comesFromEnvironment } from "../parse/environment.js";
import { ANY } from "../parse/sources.js";
import { isNeverWritten } from "../parse/writes.js";
import { quantityOf } from "../methods/quantities.js";
import { sdkFunction } from "../methods/sdk.js";
import type { Run } from "./run.js";
import { choose, constant, fixedList, opaque, UNDEFINED } from "./values.js";
import type { Mutable, Leaf, Primitive, Scope, Value } from "./values.js";

type Captured = Leaf & { type: "captured" };
type Origin = Captured["origin"];

const CAUSES = {
  assigned: ["a variable that is assigned more than once", "Make it a const, if it never changes."],
  environment: [
    "a value that comes from the environment",
    "Write the value into the source, if it is the same everywhere.",
  ],
  written: [
    "an object that the module may change",
    "If it never changes, write it as a literal, and hand it only to code that reads it.",
  ],
} as const;
const FOREIGN = [
  "a function that is not part of the module",
  "Use the module's own functions, and those that the docs list.",
] as const;
/** Such a member shows that the state holds objects from the cluster. */
const OBJECT_FIELDS = ["metadata", "spec", "status", "data", "labels", "annotations"];
const NEW_OBJECT = /^(Array|Object|New)Expression$/;

export function capturedVariable(run: Run, owner: Scope["owner"], variable: Variable): Value {
  const { bundle, reader } = run;
  if (bundle.hasEval)
    return run.giveUp(
      "a variable in a module that calls eval",
      "Remove the call, or the package that makes it.",
    );
  const read = (): Reading => reader.read(owner.reading, "variable", variable.name);
  if (isSdkImport(bundle, variable)) return { type: "captured", reading: read() };
  if (importOf(bundle, variable)) return opaque(...FOREIGN);

  const scope = readClosure(owner.reading.value as object)?.scopes.find(one =>
    Object.hasOwn(one, variable.name),
  );
  if (!scope || !variable.declaration)
    return run.giveUp("a variable that the build cannot see", "Pass the value as an argument.");
  const value = scope[variable.name];
  const isObject = Object(value) === value;
  if (variable.assignments.length > 0 || (value === undefined && mayNotBeSetYet(run, variable.declaration))) {
    const term = termFor(run, scope, variable, "assigned");
    const isAlwaysSet =
      value !== undefined &&
      value !== null &&
      variable.assignments.every(
        one => one && (NEW_OBJECT.test(one.type) || (one.type === "Literal" && one.value !== null)),
      );
    const state = isObject ? mutableObject(run, read(), term) : ({ type: "mutable", term } as const);
    return isAlwaysSet ? state : orNullish(term, state);
  }
  if (typeof value !== "function" && comesFromEnvironment(bundle, variable)) {
    const term = termFor(run, scope, variable, "environment");
    if (isObject) return mutableObject(run, read(), term);
    return hasFallback(run, variable.declaration)
      ? { type: "mutable", term }
      : orNullish(term, { type: "mutable", term });
  }
  return valueOf(run, read(), { variable, path: [] });
}

export function capturedMember(run: Run, { reading, origin }: Captured, key: string): Value {
  if (origin && hasGetter(reading.value as object, key))
    return run.giveUp("a getter", "Use a plain value, or a function.");
  const member = run.reader.read(reading, "property", key);
  return valueOf(run, member, origin && { variable: origin.variable, path: [...origin.path, key] });
}

export function capturedKeys(run: Run, { reading }: Captured): string[] {
  return itemsOf(run, run.reader.read(reading, "contents")).map(({ value }) => value as string);
}

/**
 * A member of mutable state. It is taken to be present, unless it is an index, is missing at build time, or is a
 * field of an object from the cluster.
 */
export function mutableMember(run: Run, holder: Mutable, key: string): Value {
  const { term, sample } = holder;
  const own = about(term, `member ${key}`);
  const isFromCluster = !sample && (holder.isFromCluster || OBJECT_FIELDS.includes(key));
  const state: Mutable = { type: "mutable", term: own, isFromCluster };
  if (/^\d+$/.test(key) || (isFromCluster && key !== "metadata")) return orNullish(own, state);
  if (!sample || (key === "size" && ["Set", "Map"].includes(sample.nature))) return state;
  if (hasGetter(sample.value as object, key))
    return run.giveUp("a getter", "Use a plain value, or a function.");
  const now: unknown = Reflect.get(sample.value as object, key);
  if (now === undefined || now === null) return orNullish(own, state);
  return Object(now) === now ? mutableObject(run, run.reader.read(sample, "property", key), own) : state;
}

/** `value`, or else null or undefined. Which of the three is a question about the unknown `term`. */
export function orNullish(term: Expr, value: Value): Value {
  return choose(about(term, "is there"), value, choose(about(term, "is null"), constant(null), UNDEFINED));
}

export function functionValue(run: Run, reading: Reading): Leaf {
  const node = run.bundle.definitionOf(reading.value as object);
  if (!node) return opaque(...FOREIGN);
  return { type: "function", node, scope: { cells: new Map(), owner: { reading, node } }, variables: [] };
}

function valueOf(run: Run, reading: Reading, origin: Origin): Value {
  const { nature, value } = reading;
  if (["string", "number", "boolean", "null", "undefined"].includes(nature))
    return constant(value as Primitive);
  if (nature.startsWith("sdk.")) return sdkFunction(run, nature);
  if (nature === "function") return functionValue(run, reading);
  if (nature === "RegExp")
    return { type: "regexp", source: (value as RegExp).source, flags: (value as RegExp).flags };
  if (nature === "Quantity") return quantityOf(run, constant(String(value)));
  if (nature === "logger") return loggerValue(run);
  if (Object(value) !== value) return opaque(`a ${nature}`, "Use a number or text.");
  if (!origin) return { type: "captured", reading };
  // Freezing does not stop a Set or a Map from changing.
  const isFrozen = ["Object", "Array"].includes(nature) && Object.isFrozen(value);
  if (nature === "other" || !(isFrozen || isNeverWritten(run.bundle, origin.variable, origin.path)))
    return mutableObject(run, reading, termFor(run, value as object, undefined, "written"));
  if (nature === "Object") return { type: "captured", reading, origin };

  const within = (item: Reading, ...keys: string[]): Value =>
    valueOf(run, item, { ...origin, path: [...origin.path, ...keys] });
  const items = itemsOf(run, nature === "Array" ? reading : run.reader.read(reading, "contents"));
  if (nature === "Array" && items.length !== Object.keys(value as object).length)
    return opaque("a list with holes", "Fill them.");
  const values = items.map(item =>
    nature === "Map" ? fixedList(itemsOf(run, item).map(part => within(part, ANY, ANY))) : within(item, ANY),
  );
  return fixedList(values, nature as "Array" | "Set" | "Map");
}

function mutableObject(run: Run, sample: Reading, term: Expr): Value {
  if (sample.nature === "logger") return loggerValue(run);
  if (typeof sample.value === "function")
    return opaque("a function that the module may replace", "Call it through a const.");
  return handleFor(run, sample) ?? { type: "mutable", term, sample };
}

function itemsOf(run: Run, list: Reading): Reading[] {
  const { value: length } = run.reader.read(list, "property", "length");
  return Array.from({ length: length as number }, (_, at) => run.reader.read(list, "property", String(at)));
}

/**
 * The unknown that stands for a mutable value. Two closures can hold one variable of the source in different
 * scopes, with different values, so they share an unknown only if they share the scope.
 */
function termFor(run: Run, holder: object, variable: Variable | undefined, cause: keyof typeof CAUSES): Expr {
  const [construct, advice] = CAUSES[cause];
  if (!run.mutableTerms.has(holder)) run.mutableTerms.set(holder, unknown(run.obstacle(construct, advice)));
  const shared = run.mutableTerms.get(holder)!;
  if (!variable) return shared;
  if (!run.mutableTerms.has(variable))
    run.mutableTerms.set(variable, unknown(run.obstacle(construct, advice)));
  return about(run.mutableTerms.get(variable)!, `in scope ${shared.id}`);
}

function hasGetter(object: object | null, key: string): boolean {
  if (object === null || object === Object.prototype) return false;
  const own = Object.getOwnPropertyDescriptor(object, key);
  return own ? own.get !== undefined : hasGetter(Object.getPrototypeOf(object) as object | null, key);
}

/** An async function can still be waiting before the declaration when the build looks. */
function mayNotBeSetYet(run: Run, declaration: Js.Node): boolean {
  let isDeclared = false;
  for (let node: Js.Node | undefined = declaration; node; node = run.bundle.parentOf(node)) {
    if (isFunction(node)) return isDeclared && Boolean(node.async || node.generator);
    isDeclared ||= node.type === "VariableDeclarator";
  }
  return false;
}

/** As in `process.env.REGISTRY ?? "example.com"`. */
function hasFallback(run: Run, declaration: Js.Node): boolean {
  const parent = run.bundle.parentOf(declaration)!;
  const init = parent.type === "VariableDeclarator" ? parent.init : undefined;
  const last = init?.type === "LogicalExpression" && init.operator !== "&&" ? init.right : init;
  return (
    last?.type === "BinaryExpression" ||
    last?.type === "TemplateLiteral" ||
    (last?.type === "Literal" && last.value !== null)
  );
}
