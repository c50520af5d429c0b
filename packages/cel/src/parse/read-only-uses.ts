// Follows a value forward through the bundle, to see that no use of it writes to the object at some path within it.
import type * as Js from "estree";
import { childrenOf, isFunction, keyOf, type Bundle, type FunctionNode, type Variable } from "./bundle.js";
import { callsOf, functionOf, globalNameOf, isSdkImport } from "./call-graph.js";
import { ANY, VISITING_METHODS, type Path } from "./sources.js";

/** These neither change nor keep their receiver or their arguments. */
const READING_METHODS = new Set([
  "includes",
  "has",
  "indexOf",
  "join",
  "keys",
  "hasOwnProperty",
  "Approve",
  "Deny",
]);
const LOG_METHODS = new Set(["trace", "debug", "info", "warn", "error", "fatal"]);
const READING_GLOBALS =
  /^(Object\.(keys|hasOwn)|Array\.isArray|JSON\.stringify|String|Boolean|console\.\w+)$/;
/** These return a new collection of the same items. */
const COPYING_METHODS = new Set(["filter", "slice", "concat", "toSorted", "toReversed"]);
const COPYING_GLOBALS = /^(Object\.values|Set|Map)$/;
const ONLY_TESTS = /^(Binary|Unary)Expression$|^(Expression|If|Switch|While|ForIn)Statement$|^SwitchCase$/;
const MAX_PATH = 8;

/** Ends a search that goes in a circle, or ever deeper. */
export class Visits {
  readonly #seen = new Map<object, Set<string>>();

  once(subject: object, path: Path, isSafe: () => boolean): boolean {
    if (path.length > MAX_PATH) return false;
    const paths = this.#seen.get(subject) ?? new Set();
    this.#seen.set(subject, paths);
    const key = JSON.stringify(path);
    return paths.has(key) || (Boolean(paths.add(key)) && isSafe());
  }
}

/** Each method answers true only if it has followed every use, and found that none writes. */
export class ReadOnlyUses {
  readonly #bundle: Bundle;
  readonly #ownMethods: readonly string[];
  readonly #visits = new Visits();

  /** `ownMethods` are those of the object in question that do not write to it. */
  constructor(bundle: Bundle, ownMethods: readonly string[] = []) {
    this.#bundle = bundle;
    this.#ownMethods = ownMethods;
  }

  ofVariable(variable: Variable, path: Path): boolean {
    return variable.reads.every(read => this.of(read, path));
  }

  /** Whether no use of this expression's value writes to the object at `path` within it. */
  of(node: Js.Node, path: Path): boolean {
    return this.#visits.once(node, path, () => this.#follow(node, path));
  }

  #follow(node: Js.Node, path: Path): boolean {
    const parent = this.#bundle.parentOf(node)!;
    const around = this.#bundle.parentOf(parent)!;
    if (ONLY_TESTS.test(parent.type)) return true;
    switch (parent.type) {
      case "TemplateLiteral":
        return around.type !== "TaggedTemplateExpression";
      case "MemberExpression":
        return parent.object !== node || this.#ofMember(parent, path);
      case "ConditionalExpression":
        return parent.test === node || this.of(parent, path);
      case "LogicalExpression":
      case "SequenceExpression":
      case "ChainExpression":
        return this.of(parent, path);
      case "ArrayExpression":
        return this.of(parent, [ANY, ...path]);
      case "Property":
        return parent.value !== node || this.of(around, [keyOf(parent) ?? ANY, ...path]);
      case "SpreadElement":
        return (
          path.length === 0 ||
          (/^(Array|Object)Expression$/.test(around.type) &&
            this.of(around, around.type === "ArrayExpression" ? [ANY, ...path.slice(1)] : path))
        );
      case "VariableDeclarator":
        return this.#ofPattern(parent.id, path);
      case "AssignmentPattern":
        return this.#ofPattern(parent.left, path);
      case "AssignmentExpression":
        return parent.right === node && this.#ofPattern(parent.left, path) && this.of(parent, path);
      case "ForOfStatement": {
        const { left } = parent;
        return (
          path.length === 0 ||
          this.#ofPattern(
            left.type === "VariableDeclaration" ? left.declarations[0]!.id : left,
            path.slice(1),
          )
        );
      }
      case "ReturnStatement":
      case "ArrowFunctionExpression":
        return this.#ofResult(parent, path);
      case "CallExpression":
      case "NewExpression":
        return parent.callee === node || this.#ofArgument(parent, node, path);
      default:
        return false;
    }
  }

  #ofMember(member: Js.MemberExpression, path: Path): boolean {
    const parent = this.#bundle.parentOf(member)!;
    const key = keyOf(member);
    if (parent.type === "CallExpression" && parent.callee === member)
      return this.#ofReceiver(parent, key ?? "", path);
    if (this.#isTarget(member))
      return path.length > 0 && parent.type === "AssignmentExpression" && parent.operator === "=";
    return !leadsTo(key, path) || this.of(member, path.slice(1));
  }

  #isTarget(node: Js.Node): boolean {
    const parent = this.#bundle.parentOf(node)!;
    if (parent.type === "ChainExpression") return this.#isTarget(parent);
    if (parent.type === "UnaryExpression") return parent.operator === "delete";
    if (parent.type === "Property")
      return parent.value === node && this.#bundle.parentOf(parent)!.type === "ObjectPattern";
    if (/^(Assignment|ForIn|ForOf)/.test(parent.type))
      return (parent as Js.AssignmentExpression).left === node;
    return /^(UpdateExpression|ArrayPattern|RestElement|TaggedTemplateExpression)$/.test(parent.type);
  }

  #ofReceiver(call: Js.CallExpression, method: string, path: Path): boolean {
    if (READING_METHODS.has(method) || (path.length === 0 && this.#ownMethods.includes(method))) return true;
    if (VISITING_METHODS.has(method) && !this.#ofCallback(call.arguments[0], path)) return false;
    if (COPYING_METHODS.has(method)) return path.length === 0 || this.of(call, path);
    if (["find", "findLast", "at"].includes(method)) return path.length === 0 || this.of(call, path.slice(1));
    // A Map is taken for a list of pairs.
    if (method === "get") return path.length < 2 || this.of(call, path.slice(2));
    return VISITING_METHODS.has(method) || (path.length === 0 && ["values", "entries"].includes(method));
  }

  /** It gets an item, its position and the whole list. `forEach` of a Map hands over other parts. */
  #ofCallback(callback: Js.Node | undefined, path: Path): boolean {
    if (callback && globalNameOf(this.#bundle, callback) === "Boolean") return true;
    const local = this.#functionWithoutArguments(callback);
    if (!local || local.params.length > 2 || local.params.some(({ type }) => type === "RestElement"))
      return false;
    const depths = [1, 2].filter(depth => depth <= path.length);
    return local.params.every(parameter =>
      depths.every(depth => this.#ofPattern(parameter, path.slice(depth))),
    );
  }

  #ofArgument(call: Js.CallExpression, argument: Js.Node, path: Path): boolean {
    const global = globalNameOf(this.#bundle, call.callee) ?? "";
    if (READING_GLOBALS.test(global) || this.#isSdk(call.callee)) return true;
    if (global === "Object.freeze") return this.of(call, path);
    if (COPYING_GLOBALS.test(global)) return path.length === 0 || this.of(call, [ANY, ...path.slice(1)]);
    if (global === "Object.entries") return path.length === 0 || this.of(call, [ANY, ANY, ...path.slice(1)]);
    if (call.callee.type === "MemberExpression") {
      const method = keyOf(call.callee) ?? "";
      if (this.#bundle.definesMethod(method)) return false;
      if (method === "concat")
        return (path.length === 0 || this.of(call, path)) && this.of(call, [ANY, ...path]);
      return READING_METHODS.has(method) || LOG_METHODS.has(method);
    }

    const local = this.#functionWithoutArguments(call.callee);
    const position = call.arguments.indexOf(argument as Js.Expression);
    if (!local || call.arguments.slice(0, position).some(({ type }) => type === "SpreadElement"))
      return false;
    const parameter = local.params.find((one, at) => at === position || one.type === "RestElement");
    if (parameter?.type === "RestElement") return this.#ofPattern(parameter.argument, [ANY, ...path]);
    return !parameter || this.#ofPattern(parameter, path);
  }

  /** What the SDK exports only reads its arguments, but for the libraries that it passes on. */
  #isSdk(callee: Js.Node): boolean {
    if (callee.type !== "MemberExpression") return false;
    if (callee.object.type === "MemberExpression")
      return (
        keyOf(callee.object) === "Log" &&
        isSdkImport(this.#bundle, this.#bundle.variableOf(callee.object.object))
      );
    return (
      ["Capability", "PeprModule"].includes(keyOf(callee) ?? "") &&
      isSdkImport(this.#bundle, this.#bundle.variableOf(callee.object))
    );
  }

  #functionWithoutArguments(node: Js.Node | undefined): FunctionNode | undefined {
    const mentions = (part: Js.Node): boolean =>
      (part.type === "Identifier" && part.name === "arguments") || childrenOf(part).some(mentions);
    const local = functionOf(this.#bundle, node);
    return local && !mentions(local) ? local : undefined;
  }

  #ofResult(within: Js.Node, path: Path): boolean {
    let owner: Js.Node | undefined = within;
    while (owner && !isFunction(owner)) owner = this.#bundle.parentOf(owner);
    const calls = owner && !owner.async && !owner.generator ? callsOf(this.#bundle, owner) : undefined;
    return calls?.every(call => this.of(call, path)) ?? false;
  }

  #ofPattern(pattern: Js.Node | null, path: Path): boolean {
    switch (pattern?.type) {
      case undefined:
        return true;
      case "Identifier": {
        const variable = this.#bundle.variableOf(pattern);
        return variable !== undefined && this.ofVariable(variable, path);
      }
      case "AssignmentPattern":
        return this.#ofPattern(pattern.left, path);
      case "RestElement":
        return path.length === 0 || this.#ofPattern(pattern.argument, path);
      case "ArrayPattern":
        return (
          path.length === 0 ||
          pattern.elements.every(item =>
            this.#ofPattern(item, item?.type === "RestElement" ? path : path.slice(1)),
          )
        );
      case "ObjectPattern":
        return pattern.properties.every(one =>
          one.type === "RestElement"
            ? this.#ofPattern(one, path)
            : !leadsTo(keyOf(one), path) || this.#ofPattern(one.value, path.slice(1)),
        );
      default:
        return false;
    }
  }
}

/** Whether a member may be, or hold, the object at `path`. */
function leadsTo(key: string | undefined, path: Path): boolean {
  if (path.length === 0 || (key === "length" && path[0] === ANY)) return false;
  return key === undefined || path[0] === ANY || path[0] === key;
}
