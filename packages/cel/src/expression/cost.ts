// The API server stops an expression that passes its cost limit, and that is an error like any other. So before
// each loop and each scan of a text comes a check of its size, and an object that is too large goes to the webhook.
import { and, call, FALSE, literal, loop, not, or, rebuild, TRUE } from "./build.js";
import { functionNamed } from "./functions.js";
import { isLoop, type Expr } from "./nodes.js";

interface Limits {
  /** The most items in a list that is looped over, and in one that is looped over within another loop. */
  outerItems: number;
  innerItems: number;
  characters: number;
}

/** The first that is cheap enough is taken. */
const LIMITS: Limits[] = [
  { outerItems: 256, innerItems: 256, characters: 4096 },
  { outerItems: 128, innerItems: 128, characters: 1024 },
  { outerItems: 64, innerItems: 64, characters: 512 },
  { outerItems: 32, innerItems: 64, characters: 512 },
  { outerItems: 32, innerItems: 32, characters: 512 },
  { outerItems: 16, innerItems: 16, characters: 256 },
  { outerItems: 8, innerItems: 8, characters: 256 },
];

/** Each is above what cel-go charges: 1 for most steps, 10 to make a list, 30 to make a map. */
const STEP_COST = 2;
const LITERAL_COST = 30;
const ROUND_COST = 15;

/** A test that holds wherever the given one does, and costs at most `budget`. Undefined if there is none. */
export function withinBudget(test: Expr, budget: number): Expr | undefined {
  for (const limits of LIMITS) {
    const guarded = guard(test, limits, 0);
    if (costOf(guarded, limits, 0) <= budget) return guarded;
  }
  return undefined;
}

function itemsAt(depth: number, limits: Limits): number {
  return depth === 0 ? limits.outerItems : limits.innerItems;
}

/** CEL evaluates from the left, and stops at the first alternative that holds. */
function guard(test: Expr, limits: Limits, depth: number, inDoubt = TRUE): Expr {
  if (test.op === "and" || test.op === "or")
    return rebuild(
      test,
      test.args.map(part => guard(part, limits, depth, inDoubt)),
    );
  if (test.op === "not") return not(guard(test.args[0]!, limits, depth, not(inDoubt)));
  const unless = (isLarge: Expr, rest: Expr): Expr =>
    inDoubt === TRUE ? or(isLarge, rest) : and(not(isLarge), rest);
  if (test.op !== "exists") return unless(isTooLarge(test, limits, depth), test);

  const [item, range, body] = test.args as [Expr, Expr, Expr];
  if (body === TRUE)
    return unless(isTooLarge(range, limits, depth), call(">", call("size", range), literal(0)));
  const guarded = loop("exists", item, range, guard(body, limits, depth + 1, inDoubt));
  return unless(isTooLong(range, itemsAt(depth, limits), limits, depth), guarded);
}

function isTooLarge(expr: Expr, limits: Limits, depth: number): Expr {
  if (expr.op === "call" && expr.name === "join") return TRUE;
  if (isLoop(expr)) {
    const [item, range, body] = expr.args as [Expr, Expr, Expr];
    const inBody = loop("exists", item, range, isTooLarge(body, limits, depth + 1));
    return or(isTooLong(range, itemsAt(depth, limits), limits, depth), inBody);
  }
  if (expr.op === "if") {
    // A branch may have a result only when it is chosen.
    const [test, then, otherwise] = expr.args.map(arg => isTooLarge(arg, limits, depth)) as [
      Expr,
      Expr,
      Expr,
    ];
    return or(test, and(expr.args[0]!, then), and(not(expr.args[0]!), otherwise));
  }
  if (expr.op === "and" || expr.op === "or") {
    // A part beside a test of a type may fail where that test does not hold, and so may a check of its size.
    const isLarge = or(...expr.args.map(part => isTooLarge(part, limits, depth)));
    return isLarge !== FALSE && testsType(expr) ? TRUE : isLarge;
  }
  const scanned = scannedBy(expr);
  return or(
    ...expr.args.map(arg =>
      scanned.includes(arg)
        ? isTooLong(arg, limits.characters, limits, depth)
        : isTooLarge(arg, limits, depth),
    ),
  );
}

function testsType(expr: Expr): boolean {
  return expr.op === "isType" || expr.args.some(testsType);
}

function isTooLong(term: Expr, most: number, limits: Limits, depth: number): Expr {
  if (term.op === "literal") return FALSE;
  return or(isTooLarge(term, limits, depth), call(">", call("size", term), literal(most)));
}

/** The operands whose length a call's cost depends on. */
function scannedBy(expr: Expr): readonly Expr[] {
  if (expr.op !== "call") return [];
  const [first, second] = expr.args as [Expr, Expr | undefined];
  if (expr.name === "==") return second!.op !== "literal" && !isNumeric(first) ? expr.args : [];
  if (!functionNamed(expr.name).costPerCharacter) return [];
  return expr.name === "substring" ? [first] : expr.args;
}

function isNumeric(term: Expr): boolean {
  if (term.op === "literal") return typeof term.value === "number";
  // A fallback has the type of its place, and a branch that of the other.
  if (term.op === "read" || term.op === "if") return isNumeric(term.args[1]!);
  return term.op === "call" && Boolean(functionNamed(term.name).isNumeric);
}

function costOf(expr: Expr, limits: Limits, depth: number): number {
  if (expr.op === "literal")
    return Array.isArray(expr.value)
      ? LITERAL_COST + expr.value.length
      : typeof expr.value === "object"
        ? LITERAL_COST
        : 0;
  if (isLoop(expr)) {
    const [, range, body] = expr.args as [Expr, Expr, Expr];
    return (
      costOf(range, limits, depth) + itemsAt(depth, limits) * (ROUND_COST + costOf(body, limits, depth + 1))
    );
  }
  const ofArguments = expr.args.reduce((sum, arg) => sum + costOf(arg, limits, depth), 0);
  // The test for a number names its term twice.
  if (expr.op === "isType") return 2 * (2 * STEP_COST + ofArguments);
  if (expr.op === "list") return LITERAL_COST + ofArguments;
  if (expr.op !== "call") return STEP_COST + ofArguments;

  const [first = 0, second = 0] = expr.args.map(arg =>
    arg.op === "literal" ? String(arg.value).length : limits.characters,
  );
  const rate = functionNamed(expr.name).costPerCharacter?.(second) ?? (expr.name === "==" ? 0.1 : 0);
  const scanned = expr.name === "==" ? Math.min(first, second) : Math.max(first, second) + 10;
  return STEP_COST + ofArguments + Math.ceil(rate * scanned);
}
