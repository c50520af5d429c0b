// The second stage: a validation's callback, evaluated with the request left open.
import type { BindingRecord, PremiseReader } from "@pepr/sdk/host";
import { and, FALSE, literal, not, or, unknown } from "../expression/build.js";
import type { Expr, Obstacle } from "../expression/nodes.js";
import { simplify } from "../expression/simplify.js";
import { loggerValue } from "../methods/handles.js";
import type { Bundle } from "../parse/bundle.js";
import { callMethod, callValue } from "./calls.js";
import { functionValue } from "./captured.js";
import { termOf, truthy } from "./coercion.js";
import { awaited, evaluateExpression } from "./expressions.js";
import { isEmpty } from "./lists.js";
import { member, memberNamed } from "./members.js";
import { requestValue } from "./request.js";
import { Run } from "./run.js";
import { booleanTestOf, isText, mapLeaves, narrowed, text, when, type Value } from "./values.js";

/**
 * For each way in which a callback can end, a test of the request. Where `givesUp` or `throws` holds, the others
 * mean nothing.
 */
export interface Behaviour {
  /** The compiler cannot follow it, so it may have done anything. */
  givesUp: Expr;
  /** It throws, or returns something that is no verdict. */
  throws: Expr;
  denies: Expr;
  /** It approves with a warning. */
  warns: Expr;
  /** The text of its denial. */
  message: Expr;
}

export const TOO_LARGE: Obstacle = {
  construct: "a rule that would make too large an expression",
  advice: "Split it into several rules, shorten its lists, or collect faults with filter.",
};

export function givenUp(obstacle: Obstacle): Behaviour {
  return { givesUp: unknown(obstacle), throws: FALSE, denies: FALSE, warns: FALSE, message: literal("") };
}

/** It throws `TooLarge` for a rule that takes too much work. */
export function evaluateCallback(
  bundle: Bundle,
  reader: PremiseReader,
  binding: BindingRecord,
  ofStored = false,
): Behaviour {
  const run = new Run(bundle, reader, { evaluate: evaluateExpression, call: callValue, member, callMethod });
  const callback = functionValue(run, reader.callback);
  if (callback.type === "function") run.at(callback.node);
  const args = [requestValue(run, binding, ofStored), loggerValue(run)];
  return behaviourOf(run, awaited(run, callValue(run, callback, args, true)));
}

function behaviourOf(run: Run, result: Value): Behaviour {
  const allowed = memberNamed(run, result, "allowed");
  run.cases(allowed, leaf => {
    if (leaf.type === "mutable")
      return run.giveUp("a verdict that is kept between requests", "Return Approve() or Deny().");
    return booleanTestOf(leaf) ? leaf : run.throwIf();
  });
  const isAllowed = (leaf: Value): Expr => truthy(memberNamed(run, leaf, "allowed"));
  const fieldOf = (passes: (leaf: Value) => Expr, key: string): Value =>
    mapLeaves(
      narrowed(result, leaf => (leaf.type === "record" || leaf.type === "captured" ? passes(leaf) : FALSE)),
      leaf => memberNamed(run, leaf, key),
    );
  run.cases(result, leaf =>
    leaf.type === "object"
      ? run.giveUp("a part of the request as the verdict", "Return Approve() or Deny().")
      : leaf,
  );

  const warnings = fieldOf(isAllowed, "warnings");
  const warns = when(warnings, leaf =>
    leaf.type === "list" && leaf.kind === "Array" ? not(isEmpty(run, leaf)) : truthy(leaf),
  );
  const message = mapLeaves(
    fieldOf(leaf => not(isAllowed(leaf)), "statusMessage"),
    leaf =>
      isText(leaf)
        ? leaf
        : text(
            truthy(leaf) === FALSE
              ? literal("")
              : run.unknown("a message that is not text", "Pass text to Deny."),
          ),
  );
  return {
    givesUp: simplify(run.givesUp),
    throws: run.throws,
    denies: when(allowed, leaf => not(truthy(leaf))),
    warns: simplify(and(truthy(allowed), warns)),
    message: termOf(run, message),
  };
}

/** When the webhook would refuse the object, were the rule enforced. */
export function refuses({ throws, denies }: Behaviour): Expr {
  return or(throws, denies);
}
