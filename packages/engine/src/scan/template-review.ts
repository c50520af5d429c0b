import { isDeepStrictEqual } from "node:util";
import type { AdmissionRequest, MutateResponse, a } from "@pepr/sdk";
import { asRehearsal, isControllerUser, type KubeObject } from "@pepr/sdk/host";
import { addWarning, forbid, withRuleName } from "../answer.js";
import { findHazards, TOO_DEEP } from "../objects/depth-and-large-integers.js";
import type { Rehearsal } from "./rehearsal.js";
import { isWorkload } from "./workloads.js";

export type TemplateMode = "warn" | "enforce";

interface Spec extends Partial<Pick<NonNullable<a.StatefulSet["spec"]>, "replicas" | "template">> {
  jobTemplate?: unknown;
}

/**
 * Says of a workload now what the rules will say of its Pods later. The Pods still meet the rules themselves,
 * so whatever is in doubt only warns.
 */
export async function reviewTemplate(
  rehearsal: Rehearsal,
  request: AdmissionRequest,
  wanted: TemplateMode,
  deadline?: number,
): Promise<MutateResponse> {
  const response: MutateResponse = { uid: request.uid, allowed: true };
  const mode = modeFor(request, wanted);
  if (!mode) return response;
  const workload = request.object as KubeObject;
  if (findHazards(workload) & TOO_DEEP) return response;

  const decisions = await asRehearsal({}, () => rehearsal.ofTemplate(workload, deadline));
  const denials: string[] = [];
  for (const decision of decisions) {
    const { kind } = decision.request.kind;
    const part = kind === "Pod" ? "pod template" : `its ${kind}`;
    for (const { binding, outcome, message = "" } of decision.steps) {
      const said = `${part}: ${withRuleName(binding, message)}`;
      if (outcome === "denied" && mode === "enforce") denials.push(said);
      else if (outcome === "denied") addWarning(response, `${said}; its ${kind}s will be refused`);
      else if (outcome === "warned") addWarning(response, said);
      else if (outcome === "failed" || outcome === "timeout") addWarning(response, `not checked: ${said}`);
    }
    if (decision.problem) addWarning(response, `not checked: ${part}: ${decision.problem}`);
  }
  return denials.length > 0 ? forbid(response, denials.join("; ")) : response;
}

/** Undefined for a write that brings no new Pod. One that the sender cannot be asked to mend only warns. */
function modeFor(request: AdmissionRequest, wanted: TemplateMode): TemplateMode | undefined {
  const [object, old] = [request.object, request.oldObject] as (KubeObject | null | undefined)[];
  if (!object || request.subResource || !isWorkload(object)) return undefined;
  if (object.metadata?.deletionTimestamp || isControllerUser(request.userInfo?.username)) return undefined;
  const hasController = object.metadata?.ownerReferences?.some(({ controller }) => controller);
  if (!old) return hasController ? "warn" : wanted;

  const [now, before] = [object, old].map(({ spec }) => Object(spec) as Spec) as [Spec, Spec];
  const growth = (now.replicas ?? 1) - (before.replicas ?? 1);
  const isSame = isDeepStrictEqual([now.template, now.jobTemplate], [before.template, before.jobTemplate]);
  if (isSame) return growth > 0 ? "warn" : undefined;
  return hasController || growth < 0 ? "warn" : wanted;
}
