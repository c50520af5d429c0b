import { withinBudget } from "../expression/cost.js";
import type { Expr } from "../expression/nodes.js";
import { print } from "../expression/print.js";

/** The API server allows an expression a cost of 1,000,000, a length of 100,000 and a depth of 250. */
export const MAX_COST = 900_000;
export const MAX_LENGTH = 80_000;
const MAX_DEPTH = 100;

/** A condition that holds wherever the test does, if one fits. */
export function textWithin(test: Expr, cost = MAX_COST, length = MAX_LENGTH): string | undefined {
  const guarded = withinBudget(test, cost);
  return guarded && printWithin(guarded, print, length);
}

/** Undefined if the API server would not parse it. */
export function printWithin(expr: Expr, printer: typeof print, length = MAX_LENGTH): string | undefined {
  const text = depthOf(expr) <= MAX_DEPTH ? printer(expr) : undefined;
  return text && text.length <= length ? text : undefined;
}

function depthOf({ args }: Expr): number {
  return 1 + args.reduce((deepest, arg) => Math.max(deepest, depthOf(arg)), 0);
}
