import { asDryRun, failureMessage } from "@pepr/sdk/host";
import type { AdmissionRequest, ValidateActionResponse, ValidateResponse } from "@pepr/sdk";
import { addAuditNote, addWarning, applyOnError, fail, forbid, withRuleName } from "../answer.js";
import type { Ending } from "../ending.js";
import { Isolation } from "./isolation.js";
import type { Rule } from "../rules/rules.js";
import { findHazards, TOO_DEEP } from "../objects/depth-and-large-integers.js";
import type { Step, Verdict } from "../decision.js";
import type { Clock, EngineOptions } from "../options.js";

/** How far past the deadline a validation that began late may run. The API server waits at least 500 ms more. */
const LATE_START_GRACE_MS = 300;

/** Runs every validation, in order. Any denial wins. */
export async function runValidations(
  rules: Rule[],
  request: AdmissionRequest,
  options: EngineOptions,
  deadline: number | undefined,
): Promise<Verdict> {
  const steps: Step[] = [];
  const isolation = new Isolation(request, options.detectEdits);
  for (const rule of rules) {
    const startedAt = performance.now();
    options.onCall?.(rule.label);
    const limit = deadline && Math.max(deadline, Math.min(startedAt, deadline) + LATE_START_GRACE_MS);
    let ending = isolation.call(rule, limit, rule === rules.at(-1));
    if (ending instanceof Promise) ending = await ending;

    const response: ValidateResponse = { uid: request.uid, allowed: true };
    const milliseconds = performance.now() - startedAt;
    const step: Step = { binding: rule.record, outcome: "allowed", milliseconds, response };
    steps.push(step);
    if (isolation.wasEdited) step.edited = true;
    recordEnding(step, response, ending, rule, options);
    if (!response.allowed) await applyEnforcement(step, response, rule, request, options, deadline);
    options.hooks?.afterHook?.(response);
  }
  return { response: combine(request.uid, steps, options.clock), steps };
}

function answerOf(ending: Ending): ValidateActionResponse | undefined {
  const answer =
    ending.type === "returned" ? (ending.value as ValidateActionResponse | undefined) : undefined;
  return typeof answer?.allowed === "boolean" ? answer : undefined;
}

function reasonOf({ statusMessage }: ValidateActionResponse, { label }: Rule): string {
  return statusMessage ? failureMessage(statusMessage) : `Denied by ${label}`;
}

function recordEnding(
  step: Step,
  response: ValidateResponse,
  ending: Ending,
  rule: Rule,
  { settings, clock }: EngineOptions,
): void {
  const { label } = rule;
  const answer = answerOf(ending);
  if (answer) {
    const { allowed, statusCode, statusMessage, warnings } = answer;
    response.allowed = allowed;
    if (statusCode || statusMessage)
      response.status = { code: statusCode || 400, message: reasonOf(answer, rule) };
    if (warnings) for (const warning of [warnings].flat()) addWarning(response, warning);
    if (allowed) return;
    step.outcome = "denied";
    step.message = reasonOf(answer, rule);
  } else if (ending.type === "overran") {
    step.outcome = "timeout";
    applyOnError(response, settings.onError, (step.message = `${label} did not finish in time`), clock);
  } else {
    // Whatever `onError` says: an object that makes a rule throw must not slip past it.
    const thrown = ending.type === "threw" ? ending.thrown : `${label} returned neither Approve() nor Deny()`;
    step.outcome = "failed";
    step.failure = { thrown };
    fail(response, (step.message = `Action failed with error: ${failureMessage(thrown)}`));
  }
}

/** Lets a denial through if an exception, the old object or the rule's mode says so. */
async function applyEnforcement(
  step: Step,
  response: ValidateResponse,
  rule: Rule,
  request: AdmissionRequest,
  { enforcement, clock, settings }: EngineOptions,
  deadline: number | undefined,
): Promise<void> {
  const exception = enforcement.exceptionFor(rule, request, clock.now());
  const mode = enforcement.modeOf(rule, request);
  const isOld =
    !exception &&
    step.outcome === "denied" &&
    rule.record.validate?.tolerateExisting &&
    (await oldObjectFailsAlike(rule, request, step.message, deadline));
  const { record } = rule;
  const violation = settings.nameRules
    ? withRuleName(record, step.message!)
    : `${record.alias ?? record.id}: ${step.message}`;
  if (!exception && !isOld && mode === "enforce") {
    if (settings.nameRules) response.status = { code: 400, ...response.status, message: violation };
    return;
  }

  response.allowed = true;
  delete response.status;
  if (exception) step.exception = exception;
  else if (mode === "audit") addAuditNote(response, violation, clock);
  else addWarning(response, isOld ? `${violation} (tolerated: the stored object has this too)` : violation);
  if (step.outcome !== "denied") return;
  if (exception) step.outcome = "excepted";
  else step.outcome = isOld ? "tolerated" : mode === "warn" ? "warned" : "audited";
}

async function oldObjectFailsAlike(
  rule: Rule,
  request: AdmissionRequest,
  reason: string | undefined,
  deadline: number | undefined,
): Promise<boolean> {
  if (!request.oldObject || findHazards(request.oldObject) & TOO_DEEP) return false;
  const unchanged = { ...request, object: request.oldObject, dryRun: true };
  if (rule.mismatch(unchanged)) return false;
  const answer = answerOf(await asDryRun(() => new Isolation(unchanged).call(rule, deadline, true)));
  return answer?.allowed === false && reasonOf(answer, rule) === reason;
}

function combine(uid: string, steps: Step[], clock: Clock): ValidateResponse {
  const reply: ValidateResponse = { uid, allowed: true, status: { code: 200, message: "" } };
  const reasons: string[] = [];
  for (const { response, message } of steps) {
    const { allowed, warnings, auditAnnotations } = response!;
    if (!allowed) reasons.push(response!.status?.message ?? message!);
    if (warnings) reply.warnings = reply.warnings?.concat(warnings) ?? warnings;
    if (auditAnnotations)
      for (const note of Object.values(auditAnnotations)) addAuditNote(reply, note, clock);
  }
  return reasons.length > 0 ? forbid(reply, reasons.join("; ")) : reply;
}
