// The methods of strings. To add one, add an entry here and a row in `test/methods.ts`.
import { call, equals, ifElse, literal } from "../expression/build.js";
import type { FunctionName } from "../expression/functions.js";
import type { Expr } from "../expression/nodes.js";
import { termOf, textOf, toNumber } from "../evaluate/coercion.js";
import { newList, singleItem } from "../evaluate/lists.js";
import { hasWideCharacter } from "../evaluate/text.js";
import { numericOf } from "../evaluate/operators.js";
import { listOver } from "../evaluate/request-values.js";
import type { Run } from "../evaluate/run.js";
import { shapeNamed } from "../evaluate/shapes.js";
import {
  boolean,
  choose,
  constant,
  count,
  isText,
  NULL,
  opaque,
  text,
  UNDEFINED,
} from "../evaluate/values.js";
import type { Leaf, Primitive, Value } from "../evaluate/values.js";
import { matches } from "./regexps.js";

type Method = (run: Run, subject: Expr, args: Value[]) => Value;

const BEYOND_ASCII = literal("[^\\x00-\\x7f]");
/** Only one of JavaScript and Go takes each of these for a space. */
const ODD_SPACE = literal("[\\x{85}\\x{feff}]");
const WIDE = [
  "a position in text that has an emoji",
  "Use split, startsWith, endsWith or a regular expression.",
] as const;

export const STRING_METHODS: Record<string, Method> = {
  startsWith: test("startsWith"),
  endsWith: test("endsWith"),
  includes: test("contains"),
  indexOf: position("indexOf"),
  lastIndexOf: position("lastIndexOf"),
  toLowerCase: unless(
    BEYOND_ASCII,
    "lowerAscii",
    "a change of case beyond ASCII",
    "Use a regular expression with the flag i.",
  ),
  toUpperCase: unless(
    BEYOND_ASCII,
    "upperAscii",
    "a change of case beyond ASCII",
    "Use a regular expression with the flag i.",
  ),
  trim: unless(
    ODD_SPACE,
    "trim",
    "trim, which differs for two rare spaces",
    "Use a regular expression with \\s.",
  ),
  toString: (_run: Run, subject: Expr) => text(subject),
  slice: (run, subject, [start = UNDEFINED, end = UNDEFINED]) =>
    withIndex(run, subject, start, literal(0), from =>
      withIndex(run, subject, end, call("size", subject), to => {
        const part = ifElse(call("<", from, to), call("substring", subject, from, to), literal(""));
        return choose(hasWideCharacter(subject), text(run.unknown(...WIDE)), text(part));
      }),
    ),
  split(run, subject, args) {
    const separator = soleText(run, args);
    if (!separator)
      return run.giveUp("split with these arguments", "Give it one constant text that is not empty.");
    return listOver(call("split", subject, separator), shapeNamed("string"));
  },
  match: (run, subject, [pattern = UNDEFINED]) =>
    run.cases(pattern, leaf => {
      if (leaf.type !== "regexp" || leaf.flags.includes("y"))
        return run.giveUp(
          "a pattern that is made for each request, and may be malformed",
          "Make the RegExp once, and call its test.",
        );
      const groups = opaque("the groups of a match", "Use test, or split.");
      return choose(
        matches(leaf, subject, (construct, advice) => run.unknown(construct, advice)),
        groups,
        NULL,
      );
    }),
  replace: rewriting,
  replaceAll: (run, subject, args) =>
    args[0]?.type === "regexp" && !args[0].flags.includes("g")
      ? run.throwIf()
      : rewriting(run, subject, args),
};

/** With constants alone, any method can simply be called. */
export function onConstantText(run: Run, receiver: Leaf, name: string, args: Value[]): Value | undefined {
  const method: unknown = Reflect.get(String.prototype, name);
  const isPure =
    typeof method === "function" && !/locale|^(match|repeat|pad|normalize|constructor|__)/i.test(name);
  if (!isPure || receiver.type !== "constant" || !args.every(arg => arg.type === "constant"))
    return undefined;
  let result: Primitive | string[];
  try {
    result = Reflect.apply(
      method,
      receiver.value,
      args.map(({ value }) => value),
    ) as typeof result;
  } catch {
    return run.throwIf();
  }
  return Array.isArray(result)
    ? newList(
        run,
        result.flatMap(part => singleItem(constant(part))),
      )
    : constant(result);
}

function test(name: FunctionName): Method {
  return (run, subject, [part = UNDEFINED, from]) =>
    from
      ? run.giveUp("a search from a position", "Use slice first.")
      : boolean(call(name, subject, textOf(run, part)));
}

function position(name: FunctionName): Method {
  return (run, subject, args) => {
    const part = soleText(run, args);
    if (!part)
      return run.giveUp(`${name} with these arguments`, "Give it one constant text that is not empty.");
    // Some releases of CEL fail on an empty text.
    const isThere = call("contains", subject, part);
    const exact = ifElse(isThere, call(name, subject, part), literal(0));
    const isZero = equals(exact, literal(0));
    return choose(
      isThere,
      choose(hasWideCharacter(subject), count(run.unknown(...WIDE), isZero), count(exact, isZero)),
      constant(-1),
    );
  };
}

/** A method that CEL has too, and that agrees unless the text has one of some characters. */
function unless(odd: Expr, name: FunctionName, construct: string, advice: string): Method {
  return (run, subject) =>
    choose(call("matches", subject, odd), text(run.unknown(construct, advice)), text(call(name, subject)));
}

/** The result is not known, but making it cannot fail, so a message may use it. */
function rewriting(run: Run, _subject: Expr, [pattern = UNDEFINED, replacement = UNDEFINED]: Value[]): Value {
  if (pattern.type !== "regexp") textOf(run, pattern);
  else if (pattern.flags.includes("y")) return run.giveUp("a pattern with the flag y", "Remove the flag.");
  textOf(run, replacement);
  return text(run.unknown("text that is rewritten", "Use a test of the text as it is."));
}

function soleText(run: Run, args: Value[]): Expr | undefined {
  const [only] = args;
  const term = args.length === 1 && only?.type === "constant" && isText(only) ? termOf(run, only) : undefined;
  return term?.op === "literal" && term.value !== "" ? term : undefined;
}

/** An argument of `slice`, as a position within the text. */
function withIndex(
  run: Run,
  subject: Expr,
  index: Value,
  fallback: Expr,
  use: (position: Expr) => Value,
): Value {
  return run.cases(index, given => {
    if (given.type === "constant" && given.value === undefined) return use(fallback);
    return run.cases(toNumber(run, given), leaf => {
      const { term, isInteger, magnitude } = numericOf(leaf);
      if (!isInteger || magnitude >= 2 ** 53)
        return text(
          run.unknown("a position that may not be a small whole number", "Use a constant, or indexOf."),
        );
      const size = call("size", subject);
      const fromEnd = ifElse(call("<", call("+", size, term), literal(0)), literal(0), call("+", size, term));
      return use(ifElse(call("<", term, literal(0)), fromEnd, ifElse(call("<", size, term), size, term)));
    });
  });
}
