// Makes nodes, and folds what is plain at once. `not` ends up only around tests that are no `and` or `or`.
//
// CEL cannot catch an error, and under `failurePolicy: Ignore` one would let a write past the rule. So each
// test that is made here has a result for every object: a place is read with a fallback, and a value of an
// uncertain type is wrapped in an `if`. `simplify.ts` drops such a wrapper only beside the same test.
import { functionNamed, type FunctionName } from "./functions.js";
import { EMPTY_MAP, isLoop, node, type Expr, type JsonType, type Literal, type Obstacle } from "./nodes.js";

export const TRUE = literal(true);
export const FALSE = literal(false);

export function literal(value: Literal): Expr {
  return typeof value === "number" && !Number.isSafeInteger(value)
    ? double(value)
    : node({ op: "literal", value });
}

export function double(value: number): Expr {
  return node({ op: "literal", value, isDouble: true });
}

export function root(name: "object" | "oldObject" | "request" | "namespaceObject"): Expr {
  return node({ op: "root", name });
}

let counter = 0;

/** With no name, one that nothing else has. */
export function variable(name = `#${++counter}`): Expr {
  return node({ op: "variable", name });
}

/** A new unknown, which can differ for each value of the `variables`. */
export function unknown(obstacle: Obstacle, variables: readonly Expr[] = []): Expr {
  return node({ op: "unknown", name: `#${++counter}`, obstacle }, variables);
}

/** Something about an unknown. The same question gives the same node, so that a test of it can guard a use. */
export function about(subject: Expr, question: string, ...more: Expr[]): Expr {
  if (subject.op !== "unknown") throw new TypeError("The subject is known.");
  return node({ op: "unknown", name: question, obstacle: subject.obstacle }, [subject, ...more]);
}

export function select(holder: Expr, ...keys: (string | Expr)[]): Expr {
  return keys.reduce<Expr>(
    (place, key) => node({ op: "select" }, [place, typeof key === "string" ? literal(key) : key]),
    holder,
  );
}

export function has(place: Expr): Expr {
  return place.op === "select" ? node({ op: "has" }, [place]) : TRUE;
}

export function read(place: Expr, fallback: Expr): Expr {
  return node({ op: "read" }, [place, fallback]);
}

export function isType(term: Expr, type: JsonType): Expr {
  if (term.op !== "literal") return node({ op: "isType", type }, [term]);
  const { value } = term;
  const found =
    value === null ? "null" : Array.isArray(value) ? "list" : value === EMPTY_MAP ? "map" : typeof value;
  return literal(found === type);
}

export function call(name: FunctionName, ...args: Expr[]): Expr {
  const { fold } = functionNamed(name);
  const values = args.flatMap(arg => (arg.op === "literal" ? [arg.value] : []));
  if (fold && values.length === args.length) return literal(fold(...(values as never[])));
  const [first, second] = args as [Expr, Expr];
  if (name === "==" && second === literal("") && isNeverEmpty(first)) return FALSE;
  // The API server converts a literal when it is given the expression, even in a branch that is never taken.
  if (name === "double" && first.op === "literal")
    return double(Number.isFinite(Number(first.value)) ? Number(first.value) : 0);
  if (name === "concatText" || name === "concatLists") {
    const nothing = literal(name === "concatText" ? "" : []);
    if (args.includes(nothing)) return first === nothing ? second : first;
  }
  return node({ op: "call", name }, args);
}

function isNeverEmpty(text: Expr): boolean {
  if (text.op === "literal") return text.value !== "";
  return text.op === "call" && text.name === "concatText" && text.args.some(isNeverEmpty);
}

export function equals(a: Expr, b: Expr): Expr {
  return a.op === "literal" ? call("==", b, a) : call("==", a, b);
}

export function isOneOf(term: Expr, values: readonly string[]): Expr {
  const distinct = [...new Set(values)];
  return distinct.length > 1
    ? call("in", term, literal(distinct))
    : or(...distinct.map(one => equals(term, literal(one))));
}

export function listOf(...items: Expr[]): Expr {
  return node({ op: "list" }, items);
}

const negations = new WeakMap<Expr, Expr>();

export function not(test: Expr): Expr {
  if (test.op === "literal") return literal(!test.value);
  if (test.op === "not") return test.args[0]!;
  if (test.op !== "and" && test.op !== "or") return node({ op: "not" }, [test]);
  if (!negations.has(test))
    negations.set(test, junction(test.op === "and" ? "or" : "and", test.args.map(not)));
  return negations.get(test)!;
}

export function and(...tests: Expr[]): Expr {
  return junction("and", tests);
}

export function or(...tests: Expr[]): Expr {
  return junction("or", tests);
}

export function junction(op: "and" | "or", tests: readonly Expr[]): Expr {
  const [neutral, decisive] = op === "and" ? [TRUE, FALSE] : [FALSE, TRUE];
  const parts = new Set(tests.flatMap(test => partsOf(op, test)));
  parts.delete(neutral);
  if (parts.has(decisive)) return decisive;
  for (const part of parts) if (part.op === "not" && parts.has(part.args[0]!)) return decisive;
  return parts.size > 1 ? node({ op }, [...parts]) : ([...parts][0] ?? neutral);
}

export function partsOf(op: "and" | "or", test: Expr): readonly Expr[] {
  return test.op === op ? test.args : [test];
}

/** One of two tests. */
export function either(test: Expr, then: Expr, otherwise: Expr): Expr {
  if (then === otherwise) return then;
  if (then === TRUE) return or(test, otherwise);
  if (otherwise === TRUE) return or(not(test), then);
  return or(and(test, then), and(not(test), otherwise));
}

/** One of two terms. */
export function ifElse(test: Expr, then: Expr, otherwise: Expr): Expr {
  if (test === TRUE || then === otherwise) return then;
  return test === FALSE ? otherwise : node({ op: "if" }, [test, then, otherwise]);
}

export function loop(op: "exists" | "filter" | "map", item: Expr, range: Expr, body: Expr): Expr {
  const isEmpty = range === literal([]) || range === literal(EMPTY_MAP);
  if (isEmpty || (op !== "map" && body === FALSE)) return op === "exists" ? FALSE : literal([]);
  return node({ op }, [item, range, body]);
}

/** The same node with other arguments. */
export function rebuild(expr: Expr, args: readonly Expr[]): Expr {
  if (args.every((arg, at) => arg === expr.args[at])) return expr;
  const [first, second, third] = args as [Expr, Expr, Expr];
  switch (expr.op) {
    case "and":
    case "or":
      return junction(expr.op, args);
    case "not":
      return not(first);
    case "if":
      return ifElse(first, second, third);
    case "isType":
      return isType(first, expr.type);
    case "call":
      return call(expr.name as FunctionName, ...args);
    case "exists":
    case "filter":
    case "map":
      return loop(expr.op, first, second, third);
    default:
      return node(expr, args);
  }
}

export function substitute(expr: Expr, item: Expr, replacement: Expr): Expr {
  const done = new Map<Expr, Expr>([[item, replacement]]);
  const visit = (one: Expr): Expr => {
    if (!one.free.has(item)) return one;
    if (!done.has(one)) done.set(one, rebuild(one, argumentsOf(one)));
    return done.get(one)!;
  };
  const argumentsOf = (one: Expr): readonly Expr[] => {
    if (!isLoop(one)) return one.args.map(visit);
    const [own, range, body] = one.args as [Expr, Expr, Expr];
    if (own === item) return [own, visit(range), body];
    // The replacement must not fall under a loop that has one of its variables.
    const renamed = replacement.free.has(own) ? variable() : own;
    return [renamed, visit(range), visit(renamed === own ? body : substitute(body, own, renamed))];
  };
  return visit(expr);
}
