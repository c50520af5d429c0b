// Which kinds a module must see, beyond those that it binds, to judge what controllers will make of them.
import { groupKind } from "../objects/kube-object.js";
import { isAnyKind, reachOf } from "./reach.js";
import type { BindingRecord, KindRecord } from "./records.js";

const CLAIM = "PersistentVolumeClaim";

/** What the controller of each kind creates. Each is written like `Job.batch`. */
const CREATES = new Map([
  ["Deployment.apps", ["ReplicaSet.apps"]],
  ["StatefulSet.apps", [CLAIM, "Pod"]],
  ["DaemonSet.apps", ["Pod"]],
  ["ReplicaSet.apps", ["Pod"]],
  ["ReplicationController", ["Pod"]],
  ["Job.batch", ["Pod"]],
  ["CronJob.batch", ["Job.batch"]],
  ["Pod", [CLAIM]],
]);

/** The kinds that hold a pod template. */
export const WORKLOAD_KINDS: readonly KindRecord[] = [...CREATES.keys()]
  .filter(name => name !== "Pod")
  .map(name => {
    const [kind = "", group = ""] = name.split(".");
    return { group, version: "v1", kind, plural: `${kind.toLowerCase()}s` };
  });

/** A kind, and all that controllers can come to create from it. */
export function lineageOf(kind: string): string[] {
  return [kind, ...(CREATES.get(kind)?.flatMap(lineageOf) ?? [])];
}

/** Whether a binding validates new objects of one kind. */
export function judgesCreation(record: BindingRecord): boolean {
  const [{ subresource, operations }] = reachOf(record).targets;
  return (
    record.action === "validate" && !isAnyKind(record.kind) && !subresource && operations.includes("CREATE")
  );
}

/** The kinds whose templates can break one of the bindings. */
export function workloadsJudgedBy(records: readonly BindingRecord[]): KindRecord[] {
  const judged = new Set(records.filter(judgesCreation).map(({ kind }) => groupKind(kind)));
  return WORKLOAD_KINDS.filter(kind =>
    lineageOf(groupKind(kind))
      .slice(1)
      .some(one => judged.has(one)),
  );
}

const CONTROLLER_ACCOUNTS = "system:serviceaccount:kube-system:";
const CONTROLLER_MANAGER = "system:kube-controller-manager";

/** Whether a write is by one of Kubernetes' own controllers, which only carry out what someone else has asked for. */
export function isControllerUser(username = ""): boolean {
  return (
    username === CONTROLLER_MANAGER ||
    (username.startsWith(CONTROLLER_ACCOUNTS) && username.endsWith("-controller"))
  );
}

/** The opposite, as a webhook's match condition. */
export const NOT_A_CONTROLLER = `!(request.userInfo.username == "${CONTROLLER_MANAGER}" || (request.userInfo.username.startsWith("${CONTROLLER_ACCOUNTS}") && request.userInfo.username.endsWith("-controller")))`;
