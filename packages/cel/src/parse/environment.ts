// Finds the variables that are made from the environment, the clock or a file, so that no build writes their
// values into CEL. It need not find them all, since each pod checks the values that were written.
import type * as Js from "estree";
import { childrenOf, isFunction, keyOf, type Bundle, type Variable } from "./bundle.js";
import { globalNameOf, importOf, isSdkImport } from "./call-graph.js";
import { sourcesOf } from "./sources.js";

const ENVIRONMENT_GLOBALS =
  /^(process|Date|performance|crypto|fetch|Math\.random|globalThis|__dirname|__filename)$/;

export function comesFromEnvironment(bundle: Bundle, start: Variable): boolean {
  const seen = new Set<Variable | Js.Node>();
  const isNew = (one: Variable | Js.Node): boolean => !seen.has(one) && Boolean(seen.add(one));

  const inVariable = (variable: Variable): boolean => {
    if (!isNew(variable) || !variable.declaration) return false;
    if (isFunctionName(bundle, variable.declaration))
      return inExpression(bundle.parentOf(variable.declaration)!);
    // The search has come into this function from a call, and has that call's arguments already.
    if (isParameterOfAny(bundle, variable.declaration, seen)) return false;
    if (importOf(bundle, variable)) return !isSdkImport(bundle, variable);
    const sources = (sourcesOf(bundle, variable.declaration, []) ?? []).map(({ node }) => node);
    return [
      ...sources,
      ...variable.assignments,
      ...variable.reads.flatMap(read => storedIn(bundle, read)),
    ].some(node => node && inExpression(node));
  };
  const inExpression = (node: Js.Node): boolean => {
    if (!isNew(node)) return false;
    if (ENVIRONMENT_GLOBALS.test(globalNameOf(bundle, node) ?? "") && !isKey(bundle, node)) return true;
    const variable = bundle.variableOf(node);
    if (variable) return inVariable(variable);
    return childrenOf(node).some(inExpression);
  };
  return inVariable(start);
}

function isParameterOfAny(bundle: Bundle, pattern: Js.Node, functions: Set<object>): boolean {
  const parent = bundle.parentOf(pattern);
  if (!parent || parent.type === "VariableDeclarator") return false;
  return isFunction(parent) ? functions.has(parent) : isParameterOfAny(bundle, parent, functions);
}

function isFunctionName(bundle: Bundle, name: Js.Node): boolean {
  const parent = bundle.parentOf(name)!;
  return parent.type === "FunctionDeclaration" && parent.id === name;
}

/** What is put into an object here, as by `config.token = …` or `list.push(…)`. */
function storedIn(bundle: Bundle, object: Js.Node): Js.Node[] {
  const parent = bundle.parentOf(object)!;
  if (parent.type === "MemberExpression") return parent.object === object ? storedIn(bundle, parent) : [];
  if (object.type !== "MemberExpression") return [];
  if (parent.type === "AssignmentExpression") return parent.left === object ? [parent.right] : [];
  return parent.type === "CallExpression" && ["push", "set", "add"].includes(keyOf(object) ?? "")
    ? parent.arguments
    : [];
}

function isKey(bundle: Bundle, node: Js.Node): boolean {
  const parent = bundle.parentOf(node)!;
  return (
    (parent.type === "MemberExpression" && parent.property === node) ||
    (parent.type === "Property" && parent.value !== node)
  );
}
