// A call of the module's own function is evaluated in place, with what is known of its arguments.
import type * as Js from "estree";
import { FALSE, TRUE } from "../expression/build.js";
import { MUTABLE_METHODS } from "../methods/mutable.js";
import { ARRAY_METHODS, MAP_METHODS, SET_METHODS } from "../methods/lists.js";
import { QUANTITY_METHODS } from "../methods/quantities.js";
import { REGEXP_METHODS } from "../methods/regexps.js";
import { onConstantText, STRING_METHODS } from "../methods/strings.js";
import { alternativeTo } from "../methods/alternatives.js";
import { childrenOf, isFunction } from "../parse/bundle.js";
import { nullish, termOf } from "./coercion.js";
import { newList, singleItem } from "./lists.js";
import { hasMember, memberNamed } from "./members.js";
import { bind } from "./destructuring.js";
import type { Run } from "./run.js";
import { declare, innerScope } from "./scopes.js";
import { executeBlock } from "./statements.js";
import { choose, isText, UNDEFINED, type Leaf, type Value } from "./values.js";

const MAX_NESTING = 4;
const LIST_METHODS = { Array: ARRAY_METHODS, Set: SET_METHODS, Map: MAP_METHODS };
/** The names that a class of the module is likely to give methods of its own. */
const COMMON_NAMES = ["get", "has", "test", "find"];

/** With `isAwaited`, what an async function throws is thrown by the caller. */
export function callValue(run: Run, callee: Value, args: Value[], isAwaited = false): Value {
  return run.cases(callee, leaf => {
    if (leaf.type === "native") return leaf.call(args);
    if (leaf.type === "opaque") {
      const call = leaf.members?.["()"];
      return call
        ? callValue(run, call, args)
        : run.giveUp(leaf.what.construct.replace(".%s", ""), leaf.what.advice);
    }
    if (leaf.type === "mutable")
      return run.giveUp("a function that the module may replace", "Call it through a const.");
    if (leaf.type !== "function") return run.throwIf();
    if (leaf.node.generator) return run.giveUp("a generator", "Return a list.");
    if (isTooDeep(run, leaf))
      return run.giveUp("a function that calls itself", "Write out the levels that an object can have.");
    if (!leaf.node.async) return inline(run, leaf, args);
    if (isAwaited) return { type: "promise", value: inline(run, leaf, args) };

    if (hasAwait(leaf.node.body))
      return run.giveUp(
        "an async function that is not awaited at once, and so ends later",
        "Put await before the call, in a for…of loop.",
      );
    const outer = run.throws;
    run.throws = FALSE;
    const value = inline(run, leaf, args);
    const rejects = run.throws;
    run.throws = outer;
    run.giveUp(
      "an async function that can fail and is not awaited at once",
      "Put await before the call.",
      rejects,
    );
    return { type: "promise", value };
  });
}

function hasAwait(node: Js.Node): boolean {
  return node.type === "AwaitExpression" || (!isFunction(node) && childrenOf(node).some(hasAwait));
}

/**
 * A function may be inside its own call without recursing, as in `allOf(allOf(a, b), c)`, so a few levels are
 * allowed.
 */
function isTooDeep({ callers }: Run, { node }: Leaf & { type: "function" }): boolean {
  return callers.filter(caller => caller === node).length === MAX_NESTING;
}

function inline(run: Run, callee: Leaf & { type: "function" }, args: Value[]): Value {
  const { node } = callee;
  const scope = innerScope(callee.scope);
  const { offset } = run;
  run.callers.push(node);
  run.at(node);
  for (const variable of run.bundle.hoistedIn(node)) declare(run, scope, variable, UNDEFINED);
  for (const [at, parameter] of node.params.entries()) {
    if (parameter.type !== "RestElement") bind(run, parameter, args[at] ?? UNDEFINED, scope, "declare");
    else
      bind(
        run,
        parameter.argument,
        newList(
          run,
          args.slice(at).flatMap(arg => singleItem(arg)),
        ),
        scope,
        "declare",
      );
  }
  const { body } = node;
  const { returns, value } =
    body.type === "BlockStatement"
      ? executeBlock(run, body.body, scope)
      : { returns: TRUE, value: run.evaluate(body, scope) };
  run.callers.pop();
  run.offset = offset;
  return choose(returns, value, UNDEFINED);
}

/** `receiver.name(...args)`. */
export function callMethod(run: Run, receiver: Leaf, name: string, args: Value[], isAwaited = false): Value {
  const from = <Receiver>(
    table: Record<string, (run: Run, self: Receiver, args: Value[]) => Value>,
    self: Receiver,
    prototype: object,
  ): Value => {
    if (Object.hasOwn(table, name)) return table[name]!(run, self, args);
    return name in prototype ? run.giveUp(`the method ${name}`, alternativeTo(name)) : run.throwIf();
  };
  if (nullish(receiver) === TRUE) return run.throwIf();
  if (isText(receiver))
    return (
      onConstantText(run, receiver, name, args) ??
      from(STRING_METHODS, termOf(run, receiver), String.prototype)
    );
  if (receiver.type === "list")
    return from(LIST_METHODS[receiver.kind], receiver, globalThis[receiver.kind].prototype);
  if (receiver.type === "quantity") return from(QUANTITY_METHODS, receiver, Object.prototype);
  if (receiver.type === "regexp") return from(REGEXP_METHODS, receiver, RegExp.prototype);
  if (receiver.type === "mutable") {
    const isBuiltIn = receiver.sample
      ? ["Array", "Set", "Map", "RegExp"].includes(receiver.sample.nature)
      : !(COMMON_NAMES.includes(name) && run.bundle.definesMethod(name));
    if (isBuiltIn && Object.hasOwn(MUTABLE_METHODS, name)) return MUTABLE_METHODS[name]!(run, receiver, args);
    return run.giveUp(
      `the method ${name} of an object that can change`,
      "Only read such an object, and keep it in a Map, a Set or a list.",
    );
  }
  const isPlain = ["object", "record", "captured"].includes(receiver.type);
  if (name === "hasOwnProperty" && isPlain) {
    // A field of that name hides the method.
    return run.cases(memberNamed(run, receiver, name), found =>
      found.type === "opaque" ? hasMember(run, receiver, args[0] ?? UNDEFINED) : callValue(run, found, args),
    );
  }
  return callValue(run, memberNamed(run, receiver, name), args, isAwaited);
}
