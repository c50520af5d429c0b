// An exact rule as validations of a policy: one for each thing that the API server can do about a violation.
import {
  bindingLabel,
  isAnyKind,
  PremiseReader,
  type LiveBinding,
  type ModuleSettings,
} from "@pepr/sdk/host";
import { evaluateCallback, refuses, TOO_LARGE } from "../evaluate/callback.js";
import { isOperation } from "../evaluate/request.js";
import {
  and,
  call,
  equals,
  FALSE,
  ifElse,
  literal,
  not,
  or,
  rebuild,
  root,
  TRUE,
} from "../expression/build.js";
import { compact } from "../expression/compact.js";
import { ifNotTooLarge } from "../expression/step-budget.js";
import { obstaclesIn, type Expr, type Obstacle } from "../expression/nodes.js";
import { print, printReadably } from "../expression/print.js";
import { simplifyTerm } from "../expression/simplify.js";
import type { Bundle } from "../parse/bundle.js";
import { hasMode, isExcepted } from "./enforcement.js";
import { hasOwnOperation, passesFilters } from "./filters.js";
import { printWithin } from "./limits.js";
import type { CompiledRule } from "./rules.js";

export type PolicyAction = "Deny" | "Warn" | "Audit";

export interface Validation {
  action: PolicyAction;
  expression: string;
  message: string;
  messageExpression?: string;
}

export interface PolicyContext {
  bundle: Bundle;
  settings: ModuleSettings;
  bindings: LiveBinding[];
  /** An exception that has expired by then is passed over. */
  now: number;
}

/** `operations` are those that the policy is sent. The result is an obstacle if no policy can stand in for the rule. */
export function validationsOf(
  rule: CompiledRule,
  operations: string[],
  context: PolicyContext,
): Validation[] | Obstacle {
  if (rule.grade !== "exact") return rule.obstacles[0]!;
  const violations = ifNotTooLarge(() => violationsOf(rule, operations, context));
  if (!violations) return TOO_LARGE;
  const [obstacle] = Object.values(violations).flatMap(obstaclesIn);
  if (obstacle) return obstacle;

  const validations: Validation[] = [];
  for (const [action, test] of Object.entries(violations).filter(([, test]) => test !== FALSE)) {
    const expression = printWithin(not(test), printReadably);
    if (!expression) return TOO_LARGE;
    const isBare = action === "Deny" && !context.settings.nameRules;
    validations.push({
      action: action as PolicyAction,
      expression,
      ...messageOf(rule, isBare, context.settings),
    });
  }
  return validations;
}

function violationsOf(
  rule: CompiledRule,
  operations: string[],
  context: PolicyContext,
): Record<PolicyAction, Expr> {
  const { live, behaviour } = rule;
  const { settings, bindings, now } = context;
  const violates = and(
    hasOwnOperation(live.record, operations),
    passesFilters(live, undefined, !isAnyKind(live.record.kind)),
    not(isExcepted(live, settings, bindings, now)),
    compact(refuses(behaviour)),
  );
  const isTolerated = live.record.validate?.tolerateExisting ? storedFailsAlike(rule, context.bundle) : FALSE;
  const isEnforced = hasMode(live, settings, "enforce");
  return {
    Deny: compact(and(isEnforced, violates, not(isTolerated))),
    Warn: compact(and(or(hasMode(live, settings, "warn"), and(isEnforced, isTolerated)), violates)),
    Audit: compact(and(hasMode(live, settings, "audit"), violates)),
  };
}

function storedFailsAlike({ live, behaviour }: CompiledRule, bundle: Bundle): Expr {
  const { event } = live.record;
  if (event === "CREATE" || event === "CONNECT") return FALSE;
  const stored = evaluateCallback(bundle, new PremiseReader(live), live.record, true);
  return and(
    event === "CREATEORUPDATE" ? isOperation("UPDATE") : TRUE,
    not(behaviour.throws),
    passesFilters(live, root("oldObject"), true),
    not(or(stored.givesUp, stored.throws)),
    stored.denies,
    behaviour.message === stored.message
      ? TRUE
      : equals(simplifyTerm(behaviour.message), simplifyTerm(stored.message)),
  );
}

function messageOf(
  { live: { record }, behaviour }: CompiledRule,
  isBare: boolean,
  { nameRules }: ModuleSettings,
): Omit<Validation, "action" | "expression"> {
  const before = isBare ? "" : `${nameRules ? record.key : (record.alias ?? record.id)}: `;
  const after = nameRules && record.validate?.link ? ` (see ${record.validate.link})` : "";
  // The API server refuses a message of several lines.
  const framed = (text: string): string => (before + text + after).replace(/\s*[\r\n]\s*/g, " ").trim();
  const fallback = framed(`Denied by ${bindingLabel(record)}`);
  const said = ifNotTooLarge(() => {
    const text = withLikelyBranches(simplifyTerm(behaviour.message));
    if (text.op === "literal") return text;
    const whole = [literal(before), text, literal(after)].reduce((a, b) => call("concatText", a, b));
    return ifElse(compact(or(behaviour.throws, equals(text, literal("")))), literal(fallback), whole);
  });
  if (said?.op === "literal")
    return {
      message: String(said.value).trim() && said.value !== fallback ? framed(said.value as string) : fallback,
    };
  // The API server wants to see that the result is text.
  const messageExpression = said && !said.hasUnknown && printWithin(call("string", said), print);
  return { message: fallback, ...(messageExpression && { messageExpression }) };
}

/**
 * Drops the branches of a message that CEL cannot compute. They are for odd input, such as a huge number, and a
 * message that is right for all other input is better than none.
 */
function withLikelyBranches(term: Expr): Expr {
  if (!term.hasUnknown || term.op === "unknown") return term;
  const args = term.args.map(withLikelyBranches);
  const [test, then, otherwise] = args as [Expr, Expr, Expr];
  if (term.op === "if" && !test.hasUnknown && [then.op, otherwise.op].includes("unknown"))
    return then.op === "unknown" ? otherwise : then;
  return rebuild(term, args);
}
