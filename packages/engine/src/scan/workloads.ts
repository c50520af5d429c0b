import { groupKindOf, type KubeObject } from "@pepr/sdk/host";

interface Status {
  replicas?: number;
  updatedReplicas?: number;
  updatedNumberScheduled?: number;
  active?: number;
  conditions?: { type: string; status: string }[];
}

const hasEnded = ({ conditions = [] }: Status): boolean =>
  conditions.some(({ type, status }) => (type === "Complete" || type === "Failed") && status === "True");

/** For each kind that holds a template: whether what it would make is stored already, or will never be made. */
const HAS_PODS_OR_ENDED = new Map<string, (status: Status) => unknown>([
  ["Deployment.apps", status => status.updatedReplicas],
  ["StatefulSet.apps", status => status.updatedReplicas],
  ["DaemonSet.apps", status => status.updatedNumberScheduled],
  ["ReplicaSet.apps", status => status.replicas],
  ["ReplicationController", status => status.replicas],
  ["Job.batch", status => status.active || hasEnded(status)],
  ["CronJob.batch", () => false],
]);

export function isWorkload(type: Pick<KubeObject, "apiVersion" | "kind">): boolean {
  return HAS_PODS_OR_ENDED.has(groupKindOf(type));
}

/**
 * Whether only its template can show what a stored object would create. Where it has Pods of that template, they
 * show it better, having met every webhook. Where another workload owns it, that one has the template too.
 */
export function needsTemplateCheck(object: KubeObject): boolean {
  const hasPodsOrEnded = HAS_PODS_OR_ENDED.get(groupKindOf(object));
  if (
    !hasPodsOrEnded ||
    object.metadata?.deletionTimestamp ||
    hasPodsOrEnded(Object(object.status) as Status)
  )
    return false;
  // What any controller has scaled to nothing is an old revision, which it keeps for a rollback.
  const isIdle = Object(object.spec).replicas === 0;
  return !object.metadata?.ownerReferences?.some(owner => owner.controller && (isIdle || isWorkload(owner)));
}
