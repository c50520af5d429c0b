// An update is taken to be a `kubectl apply`, so what the cluster wrote into the stored object stays in it.
import { isDeepStrictEqual } from "node:util";
import type * as k8s from "@kubernetes/client-node";
import { cloneJson } from "@pepr/sdk/host";
import { groupKindOf, type KubeObject } from "../../object.js";
import { NOT_READY } from "./node-taint.js";
import { keepAllocated } from "./service-storage.js";
import { derivePodFields } from "./pod-storage.js";
import { TEMPLATE_GENERATION } from "./storage.js";

const JOB_LABEL = /^(batch\.kubernetes\.io\/)?(job-name|controller-uid)$/;

const BY_KIND: Record<string, (object: never, old: never) => void> = {
  Service: keepAllocated,
  Namespace: (namespace: k8s.V1Namespace, old: k8s.V1Namespace) =>
    keep((namespace.spec ??= {}), old.spec, "finalizers"),
  PersistentVolume: (volume: k8s.V1PersistentVolume, old: k8s.V1PersistentVolume) =>
    keep(volume.spec, old.spec, "claimRef"),
  PersistentVolumeClaim: (claim: k8s.V1PersistentVolumeClaim, old: k8s.V1PersistentVolumeClaim) =>
    keep(claim.spec, old.spec, "volumeName", "storageClassName", "dataSource", "dataSourceRef"),
  Node(node: k8s.V1Node, old: k8s.V1Node) {
    keep((node.spec ??= {}), old.spec, "podCIDR", "podCIDRs", "providerID");
    if (old.spec?.taints?.every(({ key }) => key === NOT_READY.key)) keep(node.spec, old.spec, "taints");
  },
  Pod(pod: k8s.V1Pod, old: k8s.V1Pod) {
    const spec = pod.spec!;
    keep(spec, old.spec, "nodeName", "priority", "priorityClassName", "imagePullSecrets", "tolerations");
    const token = old.spec?.volumes?.find(({ name }) => name.startsWith("kube-api-access-"));
    if (token && !spec.volumes?.some(({ name }) => name === token.name)) (spec.volumes ??= []).push(token);
    derivePodFields(pod);
  },
  ReplicationController({ metadata }: k8s.V1ReplicationController, old: k8s.V1ReplicationController) {
    // One that had no labels was given its template's.
    const { labels } = old.metadata!;
    if (labels && isDeepStrictEqual(labels, old.spec?.template?.metadata?.labels))
      metadata!.labels = { ...labels, ...metadata!.labels };
  },
  "DaemonSet.apps"({ metadata }: k8s.V1DaemonSet, old: k8s.V1DaemonSet) {
    metadata!.annotations![TEMPLATE_GENERATION] = old.metadata!.annotations![TEMPLATE_GENERATION]!;
  },
  "Job.batch"({ metadata, spec }: k8s.V1Job, old: k8s.V1Job) {
    const labels = old.spec?.template?.metadata?.labels;
    if (!spec || spec.manualSelector || !labels) return;
    const generated = Object.fromEntries(Object.entries(labels).filter(([key]) => JOB_LABEL.test(key)));
    const template = (spec.template.metadata ??= {});
    template.labels = { ...generated, ...template.labels };
    keep(spec, old.spec, "selector");
    // A Job that had no labels was given its template's.
    if (Object.keys(old.metadata!.labels ?? {}).some(key => JOB_LABEL.test(key)))
      metadata!.labels = { ...labels, ...metadata!.labels };
  },
};

/** Changes the new version of an object, before the mutations. Both versions have their defaults. */
export function carryOver(object: KubeObject, stored: KubeObject): void {
  const kind = groupKindOf(object);
  const old = cloneJson(stored);
  keep(object.metadata, old.metadata, "uid", "creationTimestamp", "generation", "resourceVersion");
  keep(object.metadata, old.metadata, "deletionTimestamp");
  if (Object.hasOwn(BY_KIND, kind)) BY_KIND[kind]!(object as never, old as never);
}

function keep<T extends object>(to: T | undefined, from: T | undefined, ...fields: (keyof T)[]): void {
  for (const field of fields) if (to && from?.[field] !== undefined) to[field] ??= from[field];
}
