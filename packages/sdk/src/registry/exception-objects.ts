// A PeprException's approval is in its status, which a create drops and only the subresource can write. It names
// the generation that was approved, which the API server raises at each edit of the spec.
import type { ClusterObject } from "../objects/kube-object.js";
import { SYSTEM_NAMESPACE } from "../objects/names.js";
import { describeWithValue, check } from "./field-errors.js";
import type { KindRecord, PolicyException } from "./records.js";
import { policyException } from "./settings-schema.js";

export const EXCEPTION_KIND: KindRecord = {
  group: "pepr.dev",
  version: "v1",
  kind: "PeprException",
  plural: "peprexceptions",
};

const CONDITIONS = ["kinds", "namespaces", "names", "labels", "users", "groups"] as const;

export type ExceptionState = "Waiting" | "Active" | "Expired" | "NoRule" | "Invalid";

export interface ExceptionObject extends ClusterObject {
  spec?: Partial<PolicyException> & { module?: string };
  status?: {
    /** With the uid, so that it does not hold for a copy that a backup tool has made. */
    approval?: { uid?: string; generation?: number; by?: string; at?: string };
    state?: ExceptionState;
    message?: string;
    observedGeneration?: number;
  };
}

export interface ExceptionStanding {
  state: ExceptionState;
  message: string;
  /** What it exempts until it expires. Present only if it is approved, or needs no approval. */
  granted?: PolicyException;
}

/** `namesRule` says whether the module has the rule. Leave it out if that is not known. */
export function standingOf(
  { metadata = {}, spec = {}, status }: ExceptionObject,
  now: number,
  namesRule: (exception: PolicyException) => boolean = () => true,
): ExceptionStanding {
  const { module, ...fields } = spec;
  const { namespace = "", name, uid, generation } = metadata;
  const [blank] = Object.entries(fields).find(([, value]) => value === null) ?? [];
  if (blank) return { state: "Invalid", message: `spec.${blank} is blank. Fill it in, or remove it.` };
  const parsed = check(policyException, fields, "spec");
  if (parsed.errors) return { state: "Invalid", message: describeWithValue(parsed.errors[0]!) };
  const asked = parsed.value;
  if (!namesRule(asked))
    return { state: "NoRule", message: `The module ${module} has no rule ${JSON.stringify(asked.rule)}.` };

  const isCentral = namespace === SYSTEM_NAMESPACE;
  if (!isCentral && asked.namespaces?.some(other => other !== namespace))
    return { state: "Invalid", message: `It can apply only in ${namespace}. Remove spec.namespaces.` };
  // `kubectl apply` drops a list whose last item was taken out, and here nobody would approve the result.
  if (isCentral && !CONDITIONS.some(key => asked[key]))
    return { state: "Invalid", message: 'It has no condition. To exempt every object, write names: ["*"].' };
  if (metadata.deletionTimestamp) return { state: "Expired", message: "It has been deleted." };
  const { approval } = status ?? {};
  const isApproved =
    Boolean(uid && generation) && approval?.uid === uid && approval?.generation === generation;
  const granted = isCentral ? asked : isApproved ? { ...asked, namespaces: [namespace] } : undefined;
  if (asked.expires && now >= Date.parse(asked.expires))
    return { state: "Expired", message: `It expired on ${asked.expires}.`, granted };
  if (isCentral) return { state: "Active", message: `In ${SYSTEM_NAMESPACE} it needs no approval.`, granted };
  if (granted)
    return { state: "Active", message: `Approved${approval!.by ? ` by ${approval!.by}` : ""}.`, granted };
  const why = approval ? "It has changed since its approval" : "It has no approval";
  return { state: "Waiting", message: `${why}: pepr exception approve ${name} -n ${namespace}` };
}

/** What an object exempts from the rules of the module `uuid`. The engine tests the expiry at each request. */
export function grantedTo(uuid: string, object: ExceptionObject): PolicyException | undefined {
  return object.spec?.module === uuid ? standingOf(object, 0).granted : undefined;
}
