import type * as k8s from "@kubernetes/client-node";
import { defaultPod, defaultPullPolicy } from "@pepr/engine";
import { NAMESPACE_NAME_LABEL, setField } from "@pepr/sdk/host";
import type { TypeName } from "@pepr/sdk/kinds";

const RBAC = "rbac.authorization.k8s.io";
const MAX_INT32 = 2 ** 31 - 1;

/** The defaults that depend on other fields, by type. Each runs before the constant ones, from the outside in. */
export const DEPENDENT_DEFAULTS: Record<TypeName, (value: never) => void> = {
  "core.v1.Container": defaultPullPolicy,
  "core.v1.EphemeralContainer": defaultPullPolicy,
  "core.v1.Volume"(volume: k8s.V1Volume) {
    if (Object.keys(volume).every(field => field === "name")) volume.emptyDir = {};
  },
  "core.v1.PodSpec"(spec: k8s.V1PodSpec) {
    const account = spec.serviceAccountName ?? spec.serviceAccount;
    if (account) spec.serviceAccountName = spec.serviceAccount = account;
  },
  "core.v1.Pod": defaultPod,
  "core.v1.ReplicationController"(controller: k8s.V1ReplicationController) {
    const labels = controller.spec?.template?.metadata?.labels;
    if (!labels) return;
    controller.spec!.selector ??= { ...labels };
    (controller.metadata ??= {}).labels ??= { ...labels };
  },
  "core.v1.Namespace"({ metadata }: k8s.V1Namespace) {
    if (metadata?.name) metadata.labels = { ...metadata.labels, [NAMESPACE_NAME_LABEL]: metadata.name };
  },
  "core.v1.Secret"(secret: k8s.V1Secret) {
    for (const [key, text] of Object.entries(secret.stringData ?? {}))
      setField((secret.data ??= {}), key, Buffer.from(String(text)).toString("base64"));
    delete secret.stringData;
  },
  "core.v1.ServicePort"(port: k8s.V1ServicePort) {
    port.targetPort ||= port.port;
  },
  "core.v1.ServiceSpec"(spec: k8s.V1ServiceSpec) {
    const { type = "ClusterIP" } = spec;
    if (spec.sessionAffinity !== "ClientIP") delete spec.sessionAffinityConfig;
    else ((spec.sessionAffinityConfig ??= {}).clientIP ??= {}).timeoutSeconds ??= 10_800;
    if (type === "ExternalName") return;
    spec.internalTrafficPolicy ??= "Cluster";
    if (type !== "ClusterIP" || spec.externalIPs) spec.externalTrafficPolicy ??= "Cluster";
    if (type === "LoadBalancer") spec.allocateLoadBalancerNodePorts ??= true;
  },
  "core.v1.PersistentVolume"(volume: k8s.V1PersistentVolume) {
    volume.spec = { persistentVolumeReclaimPolicy: "Retain", volumeMode: "Filesystem", ...volume.spec };
  },
  "core.v1.LimitRangeItem"(item: k8s.V1LimitRangeItem & { default?: Record<string, string> }) {
    if (item.type !== "Container") return;
    if (item.max) item.default = { ...item.max, ...item.default };
    if (item.default ?? item.min)
      item.defaultRequest = { ...item.min, ...item.default, ...item.defaultRequest };
  },
  "apps.v1.DeploymentStrategy": rollingUpdate,
  "apps.v1.DaemonSetUpdateStrategy": rollingUpdate,
  "apps.v1.DaemonSet"(set: k8s.V1DaemonSet) {
    ((set.metadata ??= {}).annotations ??= {})["deprecated.daemonset.template.generation"] ??= "0";
  },
  "apps.v1.StatefulSetUpdateStrategy"(strategy: k8s.V1StatefulSetUpdateStrategy) {
    if (!strategy.type) strategy.rollingUpdate ??= {};
    if (strategy.rollingUpdate) strategy.rollingUpdate.partition ??= 0;
  },
  "apps.v1.StatefulSetSpec"({ volumeClaimTemplates = [] }: k8s.V1StatefulSetSpec) {
    for (const claim of volumeClaimTemplates)
      Object.assign(claim, { apiVersion: "v1", kind: "PersistentVolumeClaim" });
  },
  "batch.v1.Job"(job: k8s.V1Job) {
    const spec = (job.spec ??= { template: {} });
    if (spec.parallelism === undefined) spec.completions ??= 1;
    spec.parallelism ??= 1;
    spec.backoffLimit ??= spec.backoffLimitPerIndex === undefined ? 6 : MAX_INT32;
    spec.completionMode ??= "NonIndexed";
    spec.suspend ??= false;
    spec.manualSelector ??= false;
    spec.podReplacementPolicy ??= spec.podFailurePolicy ? "Failed" : "TerminatingOrFailed";
    const labels = spec.template?.metadata?.labels;
    if (labels) (job.metadata ??= {}).labels ??= { ...labels };
  },
  "autoscaling.v2.HorizontalPodAutoscalerBehavior"(behavior: k8s.V2HorizontalPodAutoscalerBehavior) {
    const doubling = { type: "Percent", value: 100, periodSeconds: 15 };
    const policies = [{ type: "Pods", value: 4, periodSeconds: 15 }, doubling];
    behavior.scaleUp = { stabilizationWindowSeconds: 0, policies, ...behavior.scaleUp };
    behavior.scaleDown = { policies: [{ ...doubling }], ...behavior.scaleDown };
  },
  "networking.v1.NetworkPolicySpec"(spec: k8s.V1NetworkPolicySpec) {
    spec.policyTypes ??= spec.egress ? ["Ingress", "Egress"] : ["Ingress"];
  },
  "rbac.v1.Subject"(subject: k8s.RbacV1Subject) {
    if (subject.kind === "User" || subject.kind === "Group") subject.apiGroup ??= RBAC;
  },
  "apiextensions.v1.CustomResourceDefinitionSpec"(spec: k8s.V1CustomResourceDefinitionSpec) {
    spec.conversion ??= { strategy: "None" };
    if (!spec.names?.kind) return;
    spec.names.singular ??= spec.names.kind.toLowerCase();
    spec.names.listKind ??= `${spec.names.kind}List`;
  },
};

function rollingUpdate(strategy: k8s.V1DeploymentStrategy): void {
  if ((strategy.type ?? "RollingUpdate") === "RollingUpdate") strategy.rollingUpdate ??= {};
}
