// What Kubernetes' own controllers create from an object. A webhook is sent each of those too.
import type { a } from "@pepr/sdk";
import { cloneJson, groupKindOf, isJsonObject, type KubeObject } from "@pepr/sdk/host";

/** In the place of the random ending that a cluster gives a name. */
export const GENERATED_ENDING = "xxxxx";

export interface Child {
  object: KubeObject;
  /** The controller that would create it. */
  user: { username: string; groups: string[] };
}

interface Controller {
  account: string;
  create(owner: never): KubeObject[];
}

/** In the place of a template's hash, a scheduled minute, and a node's name. */
const HASH = GENERATED_ENDING.repeat(2);
const MINUTE = "30000000";
const NODE = "node";
const CLAIM = "PersistentVolumeClaim";
const COMPLETION_INDEX = "batch.kubernetes.io/job-completion-index";

const CONTROLLERS = new Map<string, Controller>([
  ["Deployment.apps", { account: "deployment-controller", create: replicaSetOf }],
  ["ReplicaSet.apps", { account: "replicaset-controller", create: one => [podOf(one)] }],
  ["ReplicationController", { account: "replication-controller", create: one => [podOf(one)] }],
  ["StatefulSet.apps", { account: "statefulset-controller", create: firstMemberOf }],
  ["DaemonSet.apps", { account: "daemon-set-controller", create: daemonOf }],
  ["CronJob.batch", { account: "cronjob-controller", create: jobOf }],
  ["Job.batch", { account: "job-controller", create: workerOf }],
  ["Pod", { account: "ephemeral-volume-controller", create: ephemeralClaimsOf }],
]);

/** One of each thing that a controller would create from a well-formed object. */
export function childrenOf(owner: KubeObject): Child[] {
  const kind = groupKindOf(owner);
  const controller = CONTROLLERS.get(kind);
  const { spec } =
    kind === "CronJob.batch" ? ((owner as a.CronJob).spec?.jobTemplate ?? {}) : (owner as Owner);
  const hasTemplate = isJsonObject(spec?.template?.spec);
  if (!controller || !(hasTemplate || kind === "Pod")) return [];
  const user = {
    username: `system:serviceaccount:kube-system:${controller.account}`,
    groups: ["system:serviceaccounts", "system:serviceaccounts:kube-system", "system:authenticated"],
  };
  const created = controller.create(cloneJson(owner) as never);
  // As on the wire, where an undefined field goes.
  return created.map(object => ({ object: JSON.parse(JSON.stringify(object)) as KubeObject, user }));
}

type Named = Pick<a.Pod, "apiVersion" | "kind" | "metadata">;
interface Owner extends Named {
  spec?: { template?: Pick<a.Pod, "metadata" | "spec"> };
}
type Pod = KubeObject & { spec: NonNullable<a.Pod["spec"]> };

function nameOf({ metadata }: Named): string {
  return metadata?.name ?? `${metadata?.generateName ?? ""}${GENERATED_ENDING}`;
}

function ownedBy(owner: Named, from: a.Pod["metadata"] = {}): NonNullable<KubeObject["metadata"]> {
  const { apiVersion = "", kind = "", metadata: { namespace, uid = "" } = {} } = owner;
  const reference = {
    apiVersion,
    kind,
    name: nameOf(owner),
    uid,
    controller: true,
    blockOwnerDeletion: true,
  };
  const { labels, annotations } = from;
  return {
    namespace,
    ...(labels && { labels }),
    ...(annotations && { annotations }),
    ownerReferences: [reference],
  };
}

function podOf(owner: Owner, labels?: Record<string, string>): Pod {
  const { metadata: from, spec } = owner.spec!.template!;
  const metadata = { ...ownedBy(owner, from), generateName: `${nameOf(owner)}-` };
  if (labels) metadata.labels = { ...metadata.labels, ...labels };
  if (from?.finalizers) metadata.finalizers = from.finalizers;
  return { apiVersion: "v1", kind: "Pod", metadata, spec: spec! };
}

function replicaSetOf(deployment: a.Deployment): KubeObject[] {
  const { template, selector, replicas = 1, minReadySeconds, strategy } = deployment.spec!;
  const hash = { "pod-template-hash": HASH };
  const labels = { ...template.metadata?.labels, ...hash };
  const surge = String(strategy?.rollingUpdate?.maxSurge ?? 0);
  const extra = surge.endsWith("%") ? Math.ceil((replicas * parseInt(surge)) / 100) : Number(surge);
  const annotations: Record<string, string> = {
    ...deployment.metadata?.annotations,
    "deployment.kubernetes.io/revision": "1",
    "deployment.kubernetes.io/desired-replicas": String(replicas),
    "deployment.kubernetes.io/max-replicas": String(replicas + extra),
  };
  delete annotations["kubectl.kubernetes.io/last-applied-configuration"];
  const metadata = { ...ownedBy(deployment, { labels, annotations }), name: `${nameOf(deployment)}-${HASH}` };
  const spec = {
    replicas,
    minReadySeconds,
    selector: { ...selector, matchLabels: { ...selector?.matchLabels, ...hash } },
    template: { ...template, metadata: { ...template.metadata, labels } },
  };
  return [{ apiVersion: "apps/v1", kind: "ReplicaSet", metadata, spec }];
}

function firstMemberOf(set: a.StatefulSet): KubeObject[] {
  const { ordinals, serviceName, selector, volumeClaimTemplates: templates = [] } = set.spec!;
  const index = String(ordinals?.start ?? 0);
  const name = `${nameOf(set)}-${index}`;
  const pod = podOf(set, {
    "controller-revision-hash": `${nameOf(set)}-${HASH}`,
    "statefulset.kubernetes.io/pod-name": name,
    "apps.kubernetes.io/pod-index": index,
  });
  pod.metadata!.name = name;
  Object.assign(pod.spec, { hostname: name }, serviceName && { subdomain: serviceName });

  const claims = templates.map(
    ({ metadata: { name: volume = "", labels, annotations, finalizers } = {}, spec }) => {
      const metadata = {
        name: `${volume}-${name}`,
        namespace: set.metadata?.namespace,
        annotations,
        finalizers,
      };
      return { volume, spec, metadata: { ...metadata, labels: { ...labels, ...selector?.matchLabels } } };
    },
  );
  if (claims.length > 0) {
    pod.spec.volumes = [
      ...claims.map(({ volume, metadata }) => ({
        name: volume,
        persistentVolumeClaim: { claimName: metadata.name },
      })),
      ...(pod.spec.volumes ?? []).filter(own => !claims.some(({ volume }) => volume === own.name)),
    ];
  }
  return [...claims.map(({ metadata, spec }) => ({ apiVersion: "v1", kind: CLAIM, metadata, spec })), pod];
}

function daemonOf(set: a.DaemonSet): KubeObject[] {
  const pod = podOf(set, { "controller-revision-hash": HASH, "pod-template-generation": "1" });
  const tolerations = (pod.spec.tolerations ??= []);
  const unfit = ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"];
  for (const [effect, conditions] of [
    ["NoExecute", ["not-ready", "unreachable"]],
    ["NoSchedule", pod.spec.hostNetwork ? [...unfit, "network-unavailable"] : unfit],
  ] as const) {
    for (const key of conditions.map(condition => `node.kubernetes.io/${condition}`)) {
      const at = tolerations.findIndex(
        one => one.key === key && one.effect === effect && one.operator === "Exists",
      );
      tolerations[at === -1 ? tolerations.length : at] = { key, operator: "Exists", effect };
    }
  }
  ((pod.spec.affinity ??= {}).nodeAffinity ??= {}).requiredDuringSchedulingIgnoredDuringExecution = {
    nodeSelectorTerms: [{ matchFields: [{ key: "metadata.name", operator: "In", values: [NODE] }] }],
  };
  return [pod];
}

function jobOf(cronJob: a.CronJob): KubeObject[] {
  const { metadata: from, spec } = cronJob.spec!.jobTemplate;
  const scheduled = new Date(Number(MINUTE) * 60_000).toISOString().replace(".000", "");
  const annotations = { ...from?.annotations, "batch.kubernetes.io/cronjob-scheduled-timestamp": scheduled };
  const metadata = { ...ownedBy(cronJob, { ...from, annotations }), name: `${nameOf(cronJob)}-${MINUTE}` };
  return [{ apiVersion: "batch/v1", kind: "Job", metadata, spec }];
}

function workerOf(job: a.Job): KubeObject[] {
  const isIndexed = job.spec!.completionMode === "Indexed";
  const pod = podOf(job, isIndexed ? { [COMPLETION_INDEX]: "0" } : undefined);
  const metadata = pod.metadata!;
  metadata.finalizers = [...(metadata.finalizers ?? []), "batch.kubernetes.io/job-tracking"];
  if (!isIndexed) return [pod];

  metadata.annotations = { ...metadata.annotations, [COMPLETION_INDEX]: "0" };
  metadata.generateName += "0-";
  pod.spec.hostname = `${nameOf(job)}-0`;
  for (const container of [pod.spec.initContainers ?? [], pod.spec.containers ?? []].flat()) {
    const valueFrom = { fieldRef: { fieldPath: `metadata.labels['${COMPLETION_INDEX}']` } };
    const env = (container.env ??= []);
    if (!env.some(({ name }) => name === "JOB_COMPLETION_INDEX"))
      env.push({ name: "JOB_COMPLETION_INDEX", valueFrom });
  }
  return [pod];
}

function ephemeralClaimsOf(pod: a.Pod): KubeObject[] {
  return (pod.spec?.volumes ?? []).flatMap(({ name, ephemeral }) => {
    if (!ephemeral?.volumeClaimTemplate) return [];
    const { metadata: from, spec } = ephemeral.volumeClaimTemplate;
    return {
      apiVersion: "v1",
      kind: CLAIM,
      metadata: { ...ownedBy(pod, from), name: `${nameOf(pod)}-${name}` },
      spec,
    };
  });
}
