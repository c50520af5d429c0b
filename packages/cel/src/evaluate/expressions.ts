import type * as Js from "estree";
import { call, literal, not } from "../expression/build.js";
import { construct, globalValue } from "../methods/globals.js";
import { push } from "../methods/lists.js";
import { keyOf } from "../parse/bundle.js";
import { globalNameOf, isKeepNameCall } from "../parse/call-graph.js";
import { callMethod, callValue } from "./calls.js";
import { capturedVariable } from "./captured.js";
import { nullish, termOf, textOf, truthy, typeNameOf } from "./coercion.js";
import { iterable, newList, singleItem } from "./lists.js";
import { withFreshVariables, readCell, segmentsOf } from "./loops.js";
import { hasMember, member, withoutKeys } from "./members.js";
import { binary } from "./operators.js";
import { bind } from "./destructuring.js";
import type { Run } from "./run.js";
import { cellOf } from "./scopes.js";
import { boolean, constant, narrowed, NEVER, record, text, UNDEFINED } from "./values.js";
import type { Leaf, List, Primitive, Scope, Value } from "./values.js";

export function evaluateExpression(run: Run, node: Js.Node, scope: Scope): Value {
  const valueOf = (part: Js.Node): Value => run.evaluate(part, scope);
  switch (node.type) {
    case "Literal":
      if ("regex" in node) return { type: "regexp", source: node.regex.pattern, flags: node.regex.flags };
      return "bigint" in node ? run.giveUp("a bigint", "Use a number.") : constant(node.value as Primitive);
    case "Identifier":
      return readVariable(run, node, scope);
    case "TemplateLiteral": {
      const parts = node.quasis.flatMap(({ value }, at) => {
        const inserted = node.expressions[at];
        return [termOf(run, constant(value.cooked)), inserted ? textOf(run, valueOf(inserted)) : literal("")];
      });
      return text(parts.reduce((a, b) => call("concatText", a, b)));
    }
    case "ArrayExpression":
      return arrayOf(run, node.elements, scope);
    case "ObjectExpression":
      return objectOf(run, node, scope);
    case "ArrowFunctionExpression":
    case "FunctionExpression":
    case "FunctionDeclaration":
      return { type: "function", node, scope, variables: run.variables };
    case "SequenceExpression":
      return node.expressions.map(valueOf).at(-1)!;
    case "ConditionalExpression":
      return run.branch(
        truthy(valueOf(node.test)),
        () => valueOf(node.consequent),
        () => valueOf(node.alternate),
      );
    case "LogicalExpression":
      return logical(run, node.operator, valueOf(node.left), () => valueOf(node.right));
    case "UnaryExpression":
      return unary(run, node.operator, valueOf(node.argument));
    case "BinaryExpression": {
      const [left, right] = [valueOf(node.left), valueOf(node.right)];
      return node.operator === "in"
        ? hasMember(run, right, left, true)
        : binary(run, node.operator, left, right);
    }
    case "AssignmentExpression":
    case "UpdateExpression":
      return assignment(run, node, scope);
    case "AwaitExpression":
      return awaited(run, valueOf(node.argument));
    case "ChainExpression":
      return valueOf(node.expression);
    case "MemberExpression":
    case "CallExpression":
      return evaluateChain(run, node, scope, value => value);
    case "NewExpression":
      return withArguments(run, node, scope, args =>
        construct(run, globalNameOf(run.bundle, node.callee), args),
      );
    default:
      return run.giveUp(
        node.type === "ThisExpression" ? "this" : `a ${node.type}`,
        "Use plain functions and their arguments.",
      );
  }
}

export function awaited(run: Run, value: Value): Value {
  // Other code can run meanwhile.
  run.mutableTerms.clear();
  return run.cases(value, leaf => {
    if (leaf.type === "promise") return awaited(run, leaf.value);
    const mayWait =
      leaf.type === "mutable" ||
      leaf.type === "opaque" ||
      (leaf.type === "record" && leaf.fields.has("then"));
    return mayWait
      ? run.giveUp("await of a promise from outside the callback", "Keep what it gives in a Map or a Cache.")
      : leaf;
  });
}

function readVariable(run: Run, name: Js.Identifier, scope: Scope): Value {
  const variable = run.bundle.variableOf(name);
  if (!variable) return globalValue(run, name.name);
  const cell = cellOf(scope, variable);
  if (cell) return readCell(run, cell);
  const { node } = scope.owner;
  const [start, end] = node.range!;
  const at = variable.declaration?.range![0] ?? start;
  const isOwnName = node.type === "FunctionDeclaration" && variable.declaration === node.id;
  if (at < start || at >= end || isOwnName) return capturedVariable(run, scope.owner, variable);
  return run.giveUp("arguments, or a variable before its declaration", "Declare it first.");
}

function logical(run: Run, operator: string, left: Value, right: () => Value): Value {
  const keeps = {
    "&&": (leaf: Value) => not(truthy(leaf)),
    "||": truthy,
    "??": (leaf: Value) => not(nullish(leaf)),
  }[operator]!;
  return run.branch(
    keeps(left),
    () =>
      left.type === "boolean" && operator !== "??" ? constant(operator === "||") : narrowed(left, keeps),
    right,
  );
}

function unary(run: Run, operator: string, value: Value): Value {
  if (operator === "!") return boolean(not(truthy(value)));
  if (operator === "void") return UNDEFINED;
  if (operator === "typeof") return run.cases(value, leaf => typeNameOf(run, leaf));
  if (operator === "+" || operator === "-")
    return binary(run, "*", value, constant(operator === "+" ? 1 : -1));
  return run.giveUp(`the operator ${operator}`, "Do without it.");
}

function assignment(run: Run, node: Js.AssignmentExpression | Js.UpdateExpression, scope: Scope): Value {
  const target = node.type === "UpdateExpression" ? node.argument : node.left;
  const store = (value: Value): Value => (bind(run, target, value, scope, "assign"), value);
  if (node.operator === "=") return store(run.evaluate(node.right, scope));
  const before = run.evaluate(target, scope);
  const operator = node.operator.slice(0, -1);
  if (node.type === "UpdateExpression") {
    const number = unary(run, "+", before);
    const after = store(binary(run, operator, number, constant(1)));
    return node.prefix ? after : number;
  }
  const right = (): Value => run.evaluate(node.right, scope);
  return ["&&", "||", "??"].includes(operator)
    ? logical(run, operator, before, () => store(right()))
    : store(binary(run, operator, before, right()));
}

function arrayOf(run: Run, elements: readonly (Js.Node | null)[], scope: Scope): List {
  const spread: List[] = [];
  const segments = elements.flatMap(element => {
    if (!element) return singleItem(run.giveUp("a list with holes", "Fill them."));
    if (element.type !== "SpreadElement") return singleItem(run.evaluate(element, scope));
    spread.push(iterable(run, run.evaluate(element.argument, scope)));
    return segmentsOf(run, spread.at(-1)!).map(segment => withFreshVariables(run, segment));
  });
  return newList(run, segments, spread);
}

function objectOf(run: Run, { properties }: Js.ObjectExpression, scope: Scope): Value {
  const extend = (object: Value, more: Value): Value =>
    run.cases(object, a =>
      run.cases(more, b => {
        if (a.type === "record" && b.type === "record")
          return { type: "record", fields: new Map([...a.fields, ...b.fields]) };
        if (a.type === "record" && a.fields.size === 0) return b;
        return run.giveUp(
          "a spread of an object from the request beside other fields",
          "Name the fields that you need.",
        );
      }),
    );
  return properties.reduce((object: Value, property) => {
    if (property.type === "SpreadElement")
      return extend(object, withoutKeys(run, run.evaluate(property.argument, scope), []));
    const name = keyOf(property);
    const key = name === undefined ? run.evaluate(property.key, scope) : constant(name);
    if (key.type !== "constant" || key.value === "__proto__" || property.kind !== "init")
      return run.giveUp("a computed key or a getter in an object", "Use plain keys and values.");
    return extend(object, record({ [String(key.value)]: run.evaluate(property.value, scope) }));
  }, record({}));
}

/** One link of a chain. `rest` is the links after it, which a `?.` skips. */
function evaluateChain(run: Run, node: Js.Node, scope: Scope, rest: (value: Value) => Value): Value {
  const unlessNullish = (isOptional: boolean, value: Value, use: (present: Value) => Value): Value =>
    isOptional
      ? run.branch(
          nullish(value),
          () => UNDEFINED,
          () => use(narrowed(value, leaf => not(nullish(leaf)))),
        )
      : use(value);
  const keyAt = (access: Js.MemberExpression): Value => {
    const name = keyOf(access);
    const key = name === undefined ? run.evaluate(access.property, scope) : constant(name);
    run.at(access.property);
    return key;
  };
  if (node.type === "MemberExpression")
    return evaluateChain(run, node.object, scope, holder =>
      unlessNullish(node.optional, holder, present => rest(member(run, present, keyAt(node)))),
    );
  if (node.type !== "CallExpression") return rest(run.evaluate(node, scope));
  if (isKeepNameCall(run.bundle, node)) return rest(run.evaluate(node.arguments[0]!, scope));

  const { callee } = node;
  const { type: use } = run.bundle.parentOf(node)!;
  // The engine awaits what the callback itself returns.
  const isAwaited = use === "AwaitExpression" || (run.callers.length === 1 && /^(Return|Arrow)/.test(use));
  const method = callee.type === "MemberExpression" && !node.optional ? keyOf(callee) : undefined;
  if (callee.type !== "MemberExpression" || method === undefined) {
    return evaluateChain(run, callee, scope, value =>
      unlessNullish(node.optional, value, present =>
        rest(withArguments(run, node, scope, args => callValue(run, present, args, isAwaited))),
      ),
    );
  }
  const callOn = (receiver: Value): Value => {
    // The one method that is often given a spread of any length.
    if (method === "push") return push(run, receiver, arrayOf(run, node.arguments, scope));
    // Nothing else holds the list that `split` has just made.
    const source = callee.object.type === "CallExpression" ? callee.object.callee : undefined;
    if (method === "pop" && source?.type === "MemberExpression" && keyOf(source) === "split")
      return run.cases(receiver, leaf => callMethod(run, leaf, "at", [constant(-1)]));
    return withArguments(run, node, scope, args => {
      run.at(callee.property);
      return run.cases(receiver, (leaf: Leaf) => callMethod(run, leaf, method, args, isAwaited));
    });
  };
  return evaluateChain(run, callee.object, scope, holder =>
    unlessNullish(callee.optional, holder, present => rest(callOn(present))),
  );
}

function withArguments(
  run: Run,
  node: Js.SimpleCallExpression | Js.NewExpression,
  scope: Scope,
  use: (args: Value[]) => Value,
): Value {
  const { segments, lacks } = arrayOf(run, node.arguments, scope);
  run.at(node);
  if (lacks || segments.some(({ steps }) => steps.length > 0))
    return run.giveUp("a spread of a list from the request into a call", "Pass the list itself.");
  const args = segments.map(({ item }) => item);
  return args.includes(NEVER) ? NEVER : use(args);
}
