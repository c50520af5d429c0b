// Which function a call reaches, as far as the syntax alone shows it.
import type * as Js from "estree";
import { childrenOf, isFunction, keyOf, type Bundle, type FunctionNode, type Variable } from "./bundle.js";

/** What a variable is declared as, if it never gets another value. */
function initializerOf(bundle: Bundle, variable: Variable | undefined): Js.Node | undefined {
  if (!variable?.declaration || variable.assignments.length > 0) return undefined;
  const parent = bundle.parentOf(variable.declaration)!;
  if (parent.type === "FunctionDeclaration" && parent.id === variable.declaration) return parent;
  return parent.type === "VariableDeclarator" ? (parent.init ?? undefined) : undefined;
}

/** To keep names, the bundler writes `keepName(function, "name")`, which returns the function. */
export function isKeepNameCall(bundle: Bundle, node: Js.Node | undefined): boolean {
  if (node?.type !== "CallExpression" || node.arguments.length !== 2) return false;
  const helper = initializerOf(bundle, bundle.variableOf(node.callee));
  const body = helper?.type === "ArrowFunctionExpression" ? helper.body : undefined;
  if (body?.type !== "CallExpression" || (body.arguments[1] as Js.Literal | undefined)?.value !== "name")
    return false;
  const define = initializerOf(bundle, bundle.variableOf(body.callee));
  return define !== undefined && globalNameOf(bundle, define) === "Object.defineProperty";
}

export function functionOf(bundle: Bundle, node: Js.Node | undefined): FunctionNode | undefined {
  const value = node?.type === "Identifier" ? initializerOf(bundle, bundle.variableOf(node)) : node;
  const bare = isKeepNameCall(bundle, value) ? (value as Js.CallExpression).arguments[0] : value;
  return bare && isFunction(bare) && !bare.generator ? bare : undefined;
}

/** Undefined if the function is also handed to other code, which could call it too. */
export function callsOf(bundle: Bundle, node: FunctionNode): Js.CallExpression[] | undefined {
  if (node.type === "FunctionExpression" && node.id) return undefined;
  const around = bundle.parentOf(node);
  const whole = isKeepNameCall(bundle, around) ? around! : node;
  const holder = node.type === "FunctionDeclaration" ? node : bundle.parentOf(whole)!;
  const name =
    holder.type === "FunctionDeclaration" || holder.type === "VariableDeclarator" ? holder.id : undefined;
  const uses = name ? bundle.variableOf(name)?.reads : [whole];
  const calls: Js.CallExpression[] = [];
  for (const use of uses ?? [node]) {
    const parent = bundle.parentOf(use);
    if (parent?.type === "CallExpression" && parent.callee === use) calls.push(parent);
    else if (!name || !isKeepNameCall(bundle, parent)) return undefined;
  }
  return calls;
}

export function returnsOf(node: FunctionNode): Js.Node[] {
  const within = (part: Js.Node): Js.Node[] => {
    if (part.type === "ReturnStatement") return part.argument ? [part.argument] : [];
    return isFunction(part) ? [] : childrenOf(part).flatMap(within);
  };
  return node.body.type === "BlockStatement" ? within(node.body) : [node.body];
}

/** Such as `Object.keys`. */
export function globalNameOf(bundle: Bundle, node: Js.Node): string | undefined {
  if (node.type === "Identifier") return bundle.variableOf(node) ? undefined : node.name;
  const holder = node.type === "MemberExpression" && globalNameOf(bundle, node.object);
  return holder ? `${holder}.${keyOf(node)}` : undefined;
}

/** The package that a variable holds the exports of. */
export function importOf(bundle: Bundle, variable: Variable | undefined): string | undefined {
  const idOf = (node: Js.Node | undefined): string | undefined => {
    if (node?.type !== "CallExpression") return undefined;
    const [first] = node.arguments;
    const isRequire = globalNameOf(bundle, node.callee) === "require";
    // For a default import, the bundler wraps the call in one more.
    return isRequire && first?.type === "Literal" ? String(first.value) : idOf(first);
  };
  return idOf(initializerOf(bundle, variable));
}

export function isSdkImport(bundle: Bundle, variable: Variable | undefined): boolean {
  return /^(pepr|@pepr\/sdk)($|\/)/.test(importOf(bundle, variable) ?? "");
}
