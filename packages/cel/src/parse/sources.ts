// Where a variable gets its value from: a declaration, a loop, a default, or the calls of its function.
import type * as Js from "estree";
import { isFunction, keyOf, type Bundle, type FunctionNode } from "./bundle.js";
import { callsOf } from "./call-graph.js";

/** The keys that lead from a value to a part of it. `ANY` is any key, and any item of a list. */
export type Path = readonly string[];
export const ANY = "*";

/** The variable's value is the part at `path` of this expression's. */
export interface Source {
  node: Js.Node;
  path: Path;
}

/** The array methods that call their first argument with each item. */
export const VISITING_METHODS = new Set([
  "some",
  "every",
  "filter",
  "find",
  "findIndex",
  "findLast",
  "forEach",
  "map",
  "flatMap",
]);

/**
 * The sources of the part at `path` of what a pattern is given. Undefined if the syntax does not show them all.
 * A rest pattern makes a new object, which has no source.
 */
export function sourcesOf(bundle: Bundle, pattern: Js.Node, path: Path): Source[] | undefined {
  const parent = bundle.parentOf(pattern)!;
  switch (parent.type) {
    case "AssignmentPattern": {
      const given = sourcesOf(bundle, parent, path);
      return given && [...given, { node: parent.right, path }];
    }
    case "Property":
      return sourcesOf(bundle, bundle.parentOf(parent)!, [keyOf(parent) ?? ANY, ...path]);
    case "ArrayPattern":
      return sourcesOf(bundle, parent, [ANY, ...path]);
    case "RestElement": {
      const whole = bundle.parentOf(parent)!;
      if (path.length === 0) return [];
      return isFunction(whole)
        ? argumentsFor(bundle, whole, parent, path.slice(1))
        : sourcesOf(bundle, whole, path);
    }
    case "VariableDeclarator": {
      const around = bundle.parentOf(bundle.parentOf(parent)!)!;
      if (around.type === "ForOfStatement") return [{ node: around.right, path: [ANY, ...path] }];
      return parent.init ? [{ node: parent.init, path }] : [];
    }
    default:
      if (!isFunction(parent)) return undefined;
      return parent.params.includes(pattern as Js.Pattern) ? argumentsFor(bundle, parent, pattern, path) : [];
  }
}

function argumentsFor(
  bundle: Bundle,
  callee: FunctionNode,
  parameter: Js.Node,
  path: Path,
): Source[] | undefined {
  const position = callee.params.indexOf(parameter as Js.Pattern);
  const around = bundle.parentOf(callee)!;
  const method =
    around.type === "CallExpression" && around.callee.type === "MemberExpression" ? around.callee : undefined;
  if (method && VISITING_METHODS.has(keyOf(method) ?? ""))
    return position === 0 ? [{ node: method.object, path: [ANY, ...path] }] : undefined;

  const calls = callsOf(bundle, callee);
  if (!calls || calls.some(call => call.arguments.some(({ type }) => type === "SpreadElement")))
    return undefined;
  const end = parameter.type === "RestElement" ? undefined : position + 1;
  return calls.flatMap(call => call.arguments.slice(position, end)).map(node => ({ node, path }));
}
