import { isDeepStrictEqual } from "node:util";
import { isApiError, type ClusterObject, type Resource } from "@pepr/runtime";
import type { ObjectContext } from "@pepr/sdk";
import { addressOf } from "../objects/identity.js";
import type { Writer } from "./writer.js";

const MAX_ATTEMPTS = 5;
/** The rules of Kubernetes' own Condition type, which a CRD's schema may enforce. */
const REASON = /^[A-Za-z]([\w,:]*\w)?$/;
const MAX_MESSAGE_LENGTH = 32_768;

export interface Condition {
  type: string;
  status: "True" | "False" | "Unknown";
  reason: string;
  message: string;
  observedGeneration?: number;
  lastTransitionTime?: string;
}

type WithConditions = ClusterObject & { status?: { conditions?: Condition[] } };

export function conditionOf(
  ...[type, given, reason, message = ""]: Parameters<ObjectContext["setCondition"]>
): Condition {
  const status = given === true ? "True" : given === false ? "False" : given;
  if (typeof type !== "string" || !type)
    throw new TypeError('setCondition takes a type first, such as "Ready".');
  if (!["True", "False", "Unknown"].includes(status))
    throw new TypeError(
      `setCondition takes the status "True", "False" or "Unknown", not ${JSON.stringify(status)}.`,
    );
  if (typeof reason !== "string" || !REASON.test(reason))
    throw new TypeError(
      `setCondition takes a reason of one word, such as "SecretMissing", not ${JSON.stringify(reason)}.`,
    );
  return { type, status, reason, message: String(message).slice(0, MAX_MESSAGE_LENGTH) };
}

/** Merges conditions into the stored status. `seen` is the state that they are about. */
export async function writeConditions(
  { cluster, name }: Writer,
  resource: Resource,
  seen: ClusterObject,
  changes: Condition[],
): Promise<void> {
  const address = addressOf(seen);
  const { uid, generation: observedGeneration } = seen.metadata ?? {};
  for (let attempt = 1, wasMissing = false; ; attempt++) {
    // The cache can be behind the last call's write, and would then hide a change back.
    const stored = await cluster.find<WithConditions>(resource, address);
    if (!stored || stored.metadata?.uid !== uid) return;
    if (wasMissing)
      throw new Error(`${resource.kind} has no status subresource for setCondition. Enable it in the CRD.`);

    const before = stored.status?.conditions ?? [];
    const conditions = [...before];
    const now = new Date(cluster.clock.now()).toISOString().replace(/\.\d+/, "");
    for (const change of changes) {
      const at = conditions.findIndex(({ type }) => type === change.type);
      const earlier = conditions[at];
      const lastTransitionTime = (earlier?.status === change.status && earlier.lastTransitionTime) || now;
      const condition = {
        ...earlier,
        ...change,
        ...(observedGeneration && { observedGeneration }),
        lastTransitionTime,
      };
      // Built-in kinds leave out a message that is empty.
      if (!isDeepStrictEqual(condition, { message: "", ...earlier }))
        conditions[at < 0 ? conditions.length : at] = condition;
    }
    if (isDeepStrictEqual(conditions, before)) return;

    const patch = { metadata: { resourceVersion: stored.metadata?.resourceVersion }, status: { conditions } };
    try {
      const options = { subresource: "status", fieldManager: name };
      const { status } = await cluster.mergePatch<WithConditions>(resource, address, patch, options);
      if (status?.conditions?.length) return;
      throw new Error(
        `The API server dropped the conditions. Add status.conditions to the schema of ${resource.kind}.`,
      );
    } catch (error) {
      if (!isApiError(error, 404, 409) || attempt === MAX_ATTEMPTS) throw error;
      wasMissing = error.code === 404;
    }
  }
}
