// Makes a simplified test cheaper to run: rules that loop over the same list share one loop.
import { and, junction, loop, not, or, partsOf, rebuild } from "./build.js";
import type { Expr } from "./nodes.js";
import { simplify, untilStable } from "./simplify.js";

export function compact(test: Expr): Expr {
  return untilStable(simplify(test), one => simplify(regroup(one)));
}

function regroup(test: Expr): Expr {
  if (test.op === "and") return not(regroupAlternatives(test.args.map(part => not(regroup(part)))));
  if (test.op === "or") return regroupAlternatives(test.args.map(regroup));
  if (test.op === "not") return not(regroup(test.args[0]!));
  if (test.op !== "exists") return test;
  const [item, range, body] = test.args as [Expr, Expr, Expr];
  const parts = partsOf("and", regroup(body));
  const varies = (part: Expr): boolean => part.free.has(item);
  return and(
    ...parts.filter(part => !varies(part)),
    rebuild(test, [item, range, and(...parts.filter(varies))]),
  );
}

function regroupAlternatives(alternatives: readonly Expr[]): Expr {
  return factor(mergeLoops(alternatives.flatMap(one => partsOf("or", one))));
}

function mergeLoops(alternatives: readonly Expr[]): Expr[] {
  const merged = new Map<string, Expr>();
  for (const one of alternatives) {
    const [item, range, body] = one.args as [Expr, Expr, Expr];
    const key = one.op === "exists" ? `${item.id} ${range.id}` : String(one.id);
    const earlier = one.op === "exists" ? merged.get(key) : undefined;
    merged.set(key, earlier ? loop("exists", item, range, or(earlier.args[2]!, body)) : one);
  }
  return [...merged.values()];
}

/** `a && b || a && c` is `a && (b || c)`. */
function factor(alternatives: readonly Expr[]): Expr {
  const counts = new Map<Expr, number>();
  for (const part of alternatives.flatMap(one => partsOf("and", one)))
    counts.set(part, (counts.get(part) ?? 0) + 1);
  const [common, count = 0] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  if (!common || count < 2) return junction("or", alternatives);

  const sharing = alternatives.filter(one => partsOf("and", one).includes(common));
  const rests = sharing.map(one => and(...partsOf("and", one).filter(part => part !== common)));
  const joined = and(common, regroupAlternatives(rests));
  return factor(
    alternatives.flatMap(one => (one === sharing[0] ? joined : sharing.includes(one) ? [] : one)),
  );
}
