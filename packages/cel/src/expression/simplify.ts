// Partial evaluation repeats itself: each branch tests again what the one around it has tested. This takes out
// what the tests beside and around a part already decide.
import { FALSE, has, ifElse, junction, not, partsOf, rebuild, TRUE } from "./build.js";
import { Facts } from "./facts.js";
import { isLoop, type Expr } from "./nodes.js";

const MAX_ROUNDS = 8;

export function simplify(test: Expr, facts = new Facts()): Expr {
  return untilStable(test, one => dropNeedlessChecks(simplifyTest(one, facts)));
}

export function simplifyTerm(term: Expr): Expr {
  return untilStable(term, one => dropNeedlessChecks(simplifyParts(one, new Facts())));
}

export function untilStable(expr: Expr, step: (expr: Expr) => Expr): Expr {
  let current = expr;
  for (let round = 0, previous; current !== previous && round < MAX_ROUNDS; round++)
    [previous, current] = [current, step(current)];
  return current;
}

function simplifyTest(test: Expr, facts: Facts): Expr {
  if (test.op === "literal") return test;
  const decided = facts.decide(test);
  if (decided) return decided;
  const simpler = simplifyParts(test, facts);
  return (simpler !== test && facts.decide(simpler)) || simpler;
}

function simplifyParts(expr: Expr, facts: Facts): Expr {
  const [first, second, third] = expr.args as [Expr, Expr, Expr];
  if (expr.op === "and" || expr.op === "or") return simplifyJunction(expr.op, expr.args, facts);
  if (expr.op === "not") return not(simplifyTest(first, facts));
  if (expr.op === "unknown") return expr;
  if (expr.op === "read" && facts.isEmpty(first)) return simplifyParts(second, facts);
  if (expr.op === "if") {
    const test = simplifyTest(first, facts);
    return ifElse(test, simplifyParts(second, facts.with(test)), simplifyParts(third, facts.with(not(test))));
  }
  if (!isLoop(expr))
    return rebuild(
      expr,
      expr.args.map(arg => simplifyParts(arg, facts)),
    );
  const simplifyBody = expr.op === "map" ? simplifyParts : simplifyTest;
  return rebuild(expr, [first, simplifyParts(second, facts), simplifyBody(third, facts.inLoopOver(first))]);
}

/** Each part may take those before it for granted. The small ones go first, since they decide the most. */
function simplifyJunction(op: "and" | "or", parts: readonly Expr[], outer: Facts): Expr {
  const facts = new Facts(outer);
  const results = new Map<Expr, Expr>();
  const isCompound = (part: Expr): number => Number(part.op === "and" || part.op === "or");
  for (const part of parts.toSorted((a, b) => isCompound(a) - isCompound(b) || a.size - b.size)) {
    const result = simplifyTest(part, facts);
    if (result === (op === "and" ? FALSE : TRUE)) return result;
    results.set(part, result);
    for (const known of [part, result])
      if (known.op !== "literal") facts.add(op === "and" ? known : not(known));
  }
  return junction(
    op,
    parts.map(part => results.get(part)!),
  );
}

/** A check that a place is filled is needless where its fallback leads to the same result. */
function dropNeedlessChecks(expr: Expr): Expr {
  const done = new Map<Expr, Expr>();
  const visit = (one: Expr): Expr => {
    if (one.op === "unknown") return one;
    if (!done.has(one)) done.set(one, withoutChecks(rebuild(one, one.args.map(visit))));
    return done.get(one)!;
  };
  return visit(expr);
}

function withoutChecks(expr: Expr): Expr {
  if (expr.op === "or") return not(withoutChecks(not(expr)));
  if (expr.op === "if") {
    const [test, then, otherwise] = expr.args as [Expr, Expr, Expr];
    const isSame = (check: Expr): boolean =>
      check.op === "has" && simplifyParts(then, new Facts().add(not(check))) === otherwise;
    return ifElse(
      junction(
        "and",
        partsOf("and", test).filter(check => !isSame(check)),
      ),
      then,
      otherwise,
    );
  }
  if (expr.op !== "and") return expr;
  let kept = expr.args;
  for (const check of expr.args.filter(part => part.op === "has")) {
    const rest = kept.filter(part => part !== check);
    const whenEmpty = new Facts().add(not(has(check.args[0]!)));
    if (rest.some(part => simplifyTest(part, whenEmpty) === FALSE)) kept = rest;
  }
  return junction("and", kept);
}
