// Whether an object that a rule has captured stays as it is. This follows the variable back to the literals that
// may have made the object, and from each literal forward to every use. Whatever it cannot follow counts as a write.
import type * as Js from "estree";
import { childrenOf, isFunction, keyOf, type Bundle, type Variable } from "./bundle.js";
import { functionOf, globalNameOf, isKeepNameCall, returnsOf } from "./call-graph.js";
import { ANY, sourcesOf, type Path } from "./sources.js";
import { ReadOnlyUses, Visits } from "./read-only-uses.js";

/** Whether the part at `path` of a variable's value is never written to. */
export function isNeverWritten(bundle: Bundle, variable: Variable, path: Path): boolean {
  return new UnwrittenOrigins(bundle).ofVariable(variable, path);
}

const HOLDS_NO_OBJECT = /^(Literal|TemplateLiteral|BinaryExpression|UnaryExpression|UpdateExpression)$/;

/**
 * Each method answers true only if it has found every literal that a value can come from, and none is written
 * to.
 */
class UnwrittenOrigins {
  readonly #bundle: Bundle;
  readonly #uses: ReadOnlyUses;
  readonly #visits = new Visits();

  constructor(bundle: Bundle) {
    this.#bundle = bundle;
    this.#uses = new ReadOnlyUses(bundle);
  }

  ofVariable(variable: Variable, path: Path): boolean {
    if (!variable.declaration || variable.assignments.length > 0) return false;
    const sources = sourcesOf(this.#bundle, variable.declaration, path);
    // A rest pattern makes an object of its own, which only the variable holds.
    return (
      sources !== undefined &&
      sources.every(source => this.#of(source.node, source.path)) &&
      (this.#bundle.parentOf(variable.declaration)!.type !== "RestElement" ||
        this.#uses.ofVariable(variable, []))
    );
  }

  #of(node: Js.Node, path: Path): boolean {
    return this.#visits.once(node, path, () => this.#follow(node, path));
  }

  #follow(node: Js.Node, path: Path): boolean {
    if (HOLDS_NO_OBJECT.test(node.type) || isFunction(node) || isKeepNameCall(this.#bundle, node))
      return path.length === 0 || !isFunction(node);
    switch (node.type) {
      case "Identifier": {
        const variable = this.#bundle.variableOf(node);
        return variable ? this.ofVariable(variable, path) : node.name === "undefined";
      }
      case "MemberExpression":
        return this.#of(node.object, [keyOf(node) ?? ANY, ...path]);
      case "ChainExpression":
        return this.#of(node.expression, path);
      case "LogicalExpression":
        return this.#of(node.left, path) && this.#of(node.right, path);
      case "ConditionalExpression":
        return this.#of(node.consequent, path) && this.#of(node.alternate, path);
      case "ArrayExpression":
        return this.#made(node, path, () =>
          node.elements.every(item => !item || this.#ofMember(item, ANY, path)),
        );
      case "ObjectExpression":
        return this.#ofObject(node, path);
      case "CallExpression":
      case "NewExpression":
        return this.#ofCall(node, path);
      default:
        return false;
    }
  }

  /** Its own functions can be called, unless one could write through `this`. */
  #ofObject(node: Js.ObjectExpression, path: Path): boolean {
    const methods = node.properties.flatMap(one => {
      const method = one.type === "Property" && functionOf(this.#bundle, one.value);
      return method ? { name: keyOf(one) ?? "", method } : [];
    });
    if (methods.some(({ method }) => mentionsThis(method))) return false;
    const uses = new ReadOnlyUses(
      this.#bundle,
      methods.map(({ name }) => name),
    );
    const ofProperty = (one: Js.Property | Js.SpreadElement): boolean =>
      one.type === "Property"
        ? this.#ofMember(one.value, keyOf(one) ?? ANY, path)
        : this.#ofMember(one, ANY, path);
    return uses.of(node, []) && (path.length === 0 || node.properties.every(ofProperty));
  }

  /** A new object must itself stay as it is, whether it is the one in question or holds it. */
  #made(node: Js.Node, path: Path, ofMembers: () => boolean): boolean {
    return this.#uses.of(node, []) && (path.length === 0 || ofMembers());
  }

  #ofMember(member: Js.Node, key: string, path: Path): boolean {
    if (member.type === "SpreadElement") return this.#of(member.argument, path);
    return (key !== ANY && path[0] !== ANY && key !== path[0]) || this.#of(member, path.slice(1));
  }

  #ofCall(call: Js.SimpleCallExpression | Js.NewExpression, path: Path): boolean {
    const { callee, arguments: args } = call;
    const ofFirst = (own: Path): boolean => !args[0] || this.#of(args[0], own);
    switch (globalNameOf(this.#bundle, callee)) {
      case "Object.freeze":
        return ofFirst(path);
      case "RegExp":
        return true;
      case "Object.keys":
      case "Object.values":
      case "Set":
      case "Map":
        return this.#made(call, path, () => ofFirst([ANY, ...path.slice(1)]));
      case "Object.entries":
        return this.#made(
          call,
          path,
          () => this.#uses.of(call, [ANY]) && (path.length === 1 || ofFirst([ANY, ...path.slice(2)])),
        );
    }
    if (callee.type === "MemberExpression") {
      const name = keyOf(callee) ?? "";
      if (this.#bundle.definesMethod(name) && !this.#of(callee.object, [])) return false;
      if (name === "split" || name === "map")
        return this.#made(call, path, () => name === "split" || this.#holdsNoObject(args[0]));
      if (!["filter", "slice", "concat", "toSorted"].includes(name)) return false;
      const parts = name === "concat" ? [callee.object, ...args] : [callee.object];
      return this.#made(call, path, () =>
        parts.every(part => this.#of(part, path) && this.#of(part, path.slice(1))),
      );
    }
    const local = call.type === "CallExpression" ? functionOf(this.#bundle, callee) : undefined;
    return local !== undefined && !local.async && returnsOf(local).every(result => this.#of(result, path));
  }

  #holdsNoObject(callback: Js.Node | undefined): boolean {
    const local = functionOf(this.#bundle, callback);
    return local !== undefined && returnsOf(local).every(({ type }) => HOLDS_NO_OBJECT.test(type));
  }
}

function mentionsThis(node: Js.Node): boolean {
  return node.type === "ThisExpression" || childrenOf(node).some(mentionsThis);
}
