import { FALSE, not, rebuild, TRUE } from "./build.js";
import type { Expr } from "./nodes.js";

/** A test with nothing unknown in it, which holds wherever the given one might. */
export function mightHold(test: Expr): Expr {
  return bound(test, TRUE);
}

function bound(test: Expr, inDoubt: Expr): Expr {
  if (!test.hasUnknown) return test;
  if (test.op === "and" || test.op === "or")
    return rebuild(
      test,
      test.args.map(part => bound(part, inDoubt)),
    );
  if (test.op === "not") return not(bound(test.args[0]!, not(inDoubt)));
  if (test.op !== "exists") return inDoubt;

  const [item, range, body] = test.args as [Expr, Expr, Expr];
  const known = bound(body, inDoubt);
  if (!range.hasUnknown) return rebuild(test, [item, range, known]);
  // An unknown list may be empty, and what must hold for any of its items holds without it.
  if (inDoubt === FALSE) return FALSE;
  return known.free.has(item) ? TRUE : known;
}
