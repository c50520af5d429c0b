import { PeprMutateRequest, type AdmissionRequest, type MutateResponse } from "@pepr/sdk";
import {
  failureMessage,
  isJsonObject,
  markHold,
  resourceName,
  stampKey,
  subjectOf,
  type SecretCodec,
  type SecretData,
  type StampValue,
} from "@pepr/sdk/host";
import { stringifyExactly, type LargeIntegers } from "./large-integers.js";
import { applyOnError } from "../answer.js";
import { invoke } from "../invoke.js";
import { fingerprintOf } from "../objects/fingerprint.js";
import { copyDeferring, diffDeferring } from "../objects/managed-fields.js";
import type { Rule } from "../rules/rules.js";
import { prepareObject } from "../objects/secrets.js";
import type { Step, Verdict } from "../decision.js";
import type { EngineOptions } from "../options.js";

type Subject = AdmissionRequest["object"];

/** Runs the mutations one by one on one copy of the object, and answers with the difference. */
export async function runMutations(
  rules: Rule[],
  request: AdmissionRequest,
  { settings, enforcement, holder, clock, detectEdits, onCall }: EngineOptions,
  deadline: number | undefined,
  integers: LargeIntegers | undefined,
): Promise<Verdict> {
  const response: MutateResponse = { uid: request.uid, allowed: true };
  const verdict: Verdict = { response, steps: [] };
  const prepared = prepareObject(request, copyDeferring(subjectOf(request)!));
  const wrapper = new PeprMutateRequest(request, prepared);
  const isDelete = (request.operation as string) === "DELETE";
  const logFields = { uid: request.uid };

  for (const rule of rules) {
    const { record, capability, binding, label } = rule;
    const exception = enforcement.exceptionFor(rule, request, clock.now());
    if (exception) {
      verdict.steps.push({ binding: record, outcome: "excepted", milliseconds: 0, exception });
      continue;
    }
    const isStamped = !isDelete && !record.subresource;
    const stamp = stampKey(settings.uuid, capability.name);
    onCall?.(label);
    if (isStamped) stampWith(wrapper, stamp, "started");
    const before = detectEdits && fingerprintOf(wrapper.Raw);
    const startedAt = performance.now();
    let ending = invoke(rule, logFields, log => binding.mutateCallback!(wrapper, log), deadline);
    if (ending instanceof Promise) ending = await ending;
    const step: Step = { binding: record, outcome: "allowed", milliseconds: performance.now() - startedAt };
    verdict.steps.push(step);
    // The answer to a delete carries no patch.
    if (detectEdits && !isDelete && fingerprintOf(wrapper.Raw) !== before) step.edited = true;

    if (isStamped) stampWith(wrapper, stamp, ending.type === "returned" ? "succeeded" : "warning");
    if (ending.type === "returned") continue;

    step.outcome = ending.type === "threw" ? "failed" : "timeout";
    step.message =
      ending.type === "threw" ? failureMessage(ending.thrown) : `${label} did not finish in time`;
    if (ending.type === "threw") step.failure = ending;
    if (!applyOnError(response, settings.onError, step.message, clock).allowed) break;
  }

  if (isDelete) response.warnings ??= [];
  else if (response.allowed) {
    try {
      if (rules.some(({ binding }) => binding.isFinalize)) {
        markHold(wrapper.Raw, request, holder ?? resourceName(settings.uuid));
      }
      attachPatch(verdict, request.object, wrapper.Raw, prepared.secret, integers);
    } catch (error) {
      const cause = failureMessage(error).split("\n")[0];
      verdict.problem = `the object is not JSON after ${rules.map(rule => rule.label).join(", ")}: ${cause}`;
      applyOnError(response, settings.onError, verdict.problem, clock);
    }
  }
  if (!response.allowed) response.result = response.status!.message;
  return verdict;
}

function stampWith(wrapper: PeprMutateRequest<Subject>, stamp: string, status: StampValue): void {
  try {
    wrapper.SetAnnotation(stamp, status);
  } catch {
    // A callback froze the annotations, or broke the object. The patch reports the second.
  }
}

function attachPatch(
  verdict: Verdict,
  before: Subject,
  after: Subject,
  secret: SecretCodec | undefined,
  integers: LargeIntegers | undefined,
): void {
  if (!isJsonObject(after)) throw new TypeError("Raw is no longer an object");
  secret?.encode(after as SecretData);
  const patch = diffDeferring(before, after);
  if (patch.length === 0) return;
  const encoded = Buffer.from(stringifyExactly(patch, integers)).toString("base64");
  verdict.response.patchType = "JSONPatch";
  verdict.response.patch = encoded;
  verdict.patch = patch;
  verdict.object = after;
}
