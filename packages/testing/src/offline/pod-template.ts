import { cloneJson, isJsonObject } from "@pepr/sdk/host";
import { groupKind, typeOf, type KubeObject } from "../object.js";

interface Workload {
  path: string[];
  /** What owns the Pods, where that is not the workload itself. */
  owner?: string;
  controller: string;
}

const TEMPLATE = ["spec", "template"];
const WORKLOADS = new Map<string, Workload>([
  ["Deployment.apps", { path: TEMPLATE, owner: "ReplicaSet", controller: "replicaset-controller" }],
  ["ReplicaSet.apps", { path: TEMPLATE, controller: "replicaset-controller" }],
  ["StatefulSet.apps", { path: TEMPLATE, controller: "statefulset-controller" }],
  ["DaemonSet.apps", { path: TEMPLATE, controller: "daemon-set-controller" }],
  ["Job.batch", { path: TEMPLATE, controller: "job-controller" }],
  [
    "CronJob.batch",
    { path: ["spec", "jobTemplate", ...TEMPLATE], owner: "Job", controller: "job-controller" },
  ],
  ["ReplicationController", { path: TEMPLATE, controller: "replication-controller" }],
]);

export interface TemplatePod {
  pod: KubeObject;
  /** The controller that would create it. */
  user: { username: string; groups: string[] };
}

/** The Pod that a workload's controller would create, or undefined for any other object. */
export function podOfTemplate(object: KubeObject): TemplatePod | undefined {
  const workload = WORKLOADS.get(groupKind(typeOf(object)));
  const template = workload?.path.reduce<unknown>(
    (at, key) => (isJsonObject(at) ? at[key] : undefined),
    object,
  );
  if (!workload || !isJsonObject(template)) return undefined;

  const { metadata, spec } = cloneJson(template) as Partial<KubeObject>;
  const { name = "workload", namespace, uid = "" } = object.metadata ?? {};
  const owner = { apiVersion: object.apiVersion, kind: workload.owner ?? object.kind, name, uid };
  return {
    pod: {
      apiVersion: "v1",
      kind: "Pod",
      metadata: {
        ...(object.kind === "StatefulSet" && { name: `${name}-0` }),
        generateName: `${name}-`,
        namespace,
        ...(metadata?.labels && { labels: metadata.labels }),
        ...(metadata?.annotations && { annotations: metadata.annotations }),
        ownerReferences: [{ ...owner, controller: true }],
      },
      spec,
    },
    user: {
      username: `system:serviceaccount:kube-system:${workload.controller}`,
      groups: ["system:serviceaccounts", "system:serviceaccounts:kube-system", "system:authenticated"],
    },
  };
}
