import { TRUE } from "./build.js";
import { functionNamed } from "./functions.js";
import { EMPTY_MAP, type Expr, type JsonType, type Literal } from "./nodes.js";

/** How tightly each form binds. */
enum Precedence {
  If,
  Or,
  And,
  Relation,
  Sum,
  Product,
  Not,
  Member,
}

interface Printed {
  text: string;
  precedence: Precedence;
}

interface Layout {
  names: ReadonlyMap<Expr, string>;
  /** Undefined keeps everything on one line. */
  indent: string | undefined;
}

const WIDTH = 80;
const TYPE_NAMES = { boolean: "bool", string: "string", list: "list", map: "map" };
const RESERVED = new Set(
  (
    "as break const continue else false for function if import in let loop namespace null package return true var " +
    "void while object oldObject request params variables authorizer bool int uint double string bytes list map type optional"
  ).split(" "),
);

/** A test or a term on one line. */
export function print(expr: Expr): string {
  return write(expr, { names: new Map(), indent: undefined }).text;
}

/** A test, broken into lines for people. The API server accepts this too. */
export function printReadably(test: Expr): string {
  const { text } = write(test, { names: new Map(), indent: "" });
  // The API server wants to see that the result is a boolean, and a field could be anything.
  return test.op === "read" ? `${text} == true` : text;
}

function write(expr: Expr, layout: Layout): Printed {
  const [first, second, third] = expr.args as [Expr, Expr, Expr];
  const at = (precedence: Precedence, part: Expr): string => operand(part, precedence, layout);
  const member = (text: string): Printed => ({ text, precedence: Precedence.Member });
  switch (expr.op) {
    case "literal":
      return member(literalText(expr.value, expr.isDouble));
    case "root":
      return member(expr.name);
    case "variable":
      return member(layout.names.get(expr)!);
    case "select":
      return member(
        at(Precedence.Member, first) +
          (isName(second) ? `.?${String(second.value)}` : `[?${at(Precedence.If, second)}]`),
      );
    case "has": {
      const [holder, key] = first.args as [Expr, Expr];
      return member(
        isName(key)
          ? `has(${at(Precedence.Member, holder)}.${String(key.value)})`
          : `${at(Precedence.Member, first)}.hasValue()`,
      );
    }
    case "read":
      return first.op === "select"
        ? member(`${at(Precedence.Member, first)}.orValue(${at(Precedence.If, second)})`)
        : write(first, layout);
    case "isType":
      return typeTest(at(Precedence.Sum, first), expr.type, true);
    case "list":
      return member(`[${expr.args.map(item => at(Precedence.If, item)).join(", ")}]`);
    case "if":
      return {
        text: `${at(Precedence.Or, first)} ? ${at(Precedence.Or, second)} : ${at(Precedence.If, third)}`,
        precedence: Precedence.If,
      };
    case "and":
    case "or":
      return junctionOf(expr, layout);
    case "not":
      return negationOf(first, layout);
    case "call":
      return callOf(expr.name, expr.args, layout);
    case "unknown":
      throw new TypeError(`CEL cannot compute ${expr.obstacle.construct}.`);
    default:
      return loopOf(expr, layout);
  }
}

function operand(expr: Expr, precedence: Precedence, layout: Layout): string {
  const printed = write(expr, layout);
  return printed.precedence < precedence ? `(${printed.text})` : printed.text;
}

function isName(key: Expr): key is Expr & { op: "literal" } {
  return (
    key.op === "literal" &&
    /^[A-Za-z_]\w*$/.test(String(key.value)) &&
    !["in", "null", "true", "false"].includes(String(key.value))
  );
}

function literalText(value: Literal, isDouble = false): string {
  if (value === EMPTY_MAP) return "{}";
  if (Array.isArray(value)) return `[${value.map((item: Literal) => literalText(item)).join(", ")}]`;
  // Controls and separators are spelled out, so that the text is safe in a terminal and in YAML.
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const text = JSON.stringify(value).replace(
    /[\u007f-\u00a0\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g,
    escape,
  );
  return isDouble && /^-?\d+$/.test(text) ? `${text}.0` : text;
}

function typeTest(term: string, type: JsonType, holds: boolean): Printed {
  const operator = holds ? "==" : "!=";
  if (type === "null") return { text: `${term} ${operator} null`, precedence: Precedence.Relation };
  const test = (name: string): string => `type(${term}) ${operator} ${name}`;
  if (type !== "number") return { text: test(TYPE_NAMES[type]), precedence: Precedence.Relation };
  return {
    text: [test("int"), test("double")].join(holds ? " || " : " && "),
    precedence: holds ? Precedence.Or : Precedence.And,
  };
}

function junctionOf(expr: Expr, layout: Layout): Printed {
  const [operator, precedence] = expr.op === "and" ? ["&&", Precedence.And] : ["||", Precedence.Or];
  const { indent } = layout;
  const partsIn = (own: Layout): string[] => expr.args.map(part => operand(part, Precedence.Relation, own));
  const line = partsIn({ ...layout, indent: undefined }).join(` ${operator} `);
  if (indent === undefined || line.length <= WIDTH) return { text: line, precedence };
  return { text: partsIn({ ...layout, indent: `${indent}  ` }).join(` ${operator}\n${indent}`), precedence };
}

function negationOf(test: Expr, layout: Layout): Printed {
  if (test.op === "isType") return typeTest(operand(test.args[0]!, Precedence.Sum, layout), test.type, false);
  if (test.op === "call" && test.name === "==")
    return {
      text: test.args.map(side => operand(side, Precedence.Sum, layout)).join(" != "),
      precedence: Precedence.Relation,
    };
  return { text: `!${operand(test, Precedence.Member, layout)}`, precedence: Precedence.Not };
}

function callOf(name: string, args: readonly Expr[], layout: Layout): Printed {
  const { form } = functionNamed(name);
  const listed = (parts: readonly Expr[]): string => parts.map(part => write(part, layout).text).join(", ");
  if (form === "global") return { text: `${name}(${listed(args)})`, precedence: Precedence.Member };
  if (form === "method")
    return {
      text: `${operand(args[0]!, Precedence.Member, layout)}.${name}(${listed(args.slice(1))})`,
      precedence: Precedence.Member,
    };
  const operator = name.startsWith("concat") ? "+" : name;
  const precedence = "*/".includes(operator)
    ? Precedence.Product
    : "+-".includes(operator)
      ? Precedence.Sum
      : Precedence.Relation;
  const left = operand(args[0]!, Math.max(precedence, Precedence.Sum), layout);
  return { text: `${left} ${operator} ${operand(args[1]!, precedence + 1, layout)}`, precedence };
}

function loopOf(expr: Expr, layout: Layout): Printed {
  const [item, range, body] = expr.args as [Expr, Expr, Expr];
  if (expr.op === "exists" && body === TRUE)
    return { text: `size(${write(range, layout).text}) > 0`, precedence: Precedence.Relation };
  const name = nameFor(range, new Set(layout.names.values()));
  const indent = layout.indent === undefined ? undefined : `${layout.indent}  `;
  const { text } = write(body, { names: new Map(layout.names).set(item, name), indent });
  const gap = text.includes("\n") ? `\n${indent}` : " ";
  return {
    text: `${operand(range, Precedence.Member, layout)}.${expr.op}(${name},${gap}${text})`,
    precedence: Precedence.Member,
  };
}

/** `container`, for an item of `containers`. */
function nameFor(range: Expr, taken: ReadonlySet<string>): string {
  let source = range;
  while (source.op === "call") source = source.args[0]!;
  const key = source.op === "read" && source.args[1]!.op === "literal" && source.args[0]!.args[1];
  const [, singular] =
    (key && key.op === "literal" && /^([a-z][a-zA-Z]*[^s])s$/.exec(String(key.value))) || [];
  const isMap = source.op === "read" && (source.args[1] as { value?: Literal }).value === EMPTY_MAP;
  const stem = isMap
    ? "key"
    : singular && /^\w+$/.test(singular) && !RESERVED.has(singular)
      ? singular
      : "item";
  let name = stem;
  for (let count = 2; taken.has(name); count++) name = `${stem}${count}`;
  return name;
}
