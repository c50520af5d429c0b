import { a, type Capability } from "@pepr/sdk";
import { optional } from "valibot";
import { defineRule, verdict, type RuleOptions } from "../rule.js";
import { fields, listOf, matching, text } from "../schema.js";

export interface NoDeprecatedApisOptions extends RuleOptions {
  /** The version of Kubernetes to be ready for, such as `"1.31"`. Default: `"1.34"`. */
  target?: string;
  /** More versions to refuse, such as those of your own CRDs, and what to use in their place. */
  also?: { apiVersion: string; kinds: string[]; use: string }[];
}

const APPS = ["DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"];
const WEBHOOKS = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"];
const ROLES = ["ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"];
const FLOWS = ["FlowSchema", "PriorityLevelConfiguration"];

/** The minor version that stopped serving it, the version, its kinds, and what took its place. */
const REMOVALS: [number, string, string[], string][] = [
  [16, "apps/v1beta1", APPS, "apps/v1"],
  [16, "apps/v1beta2", APPS, "apps/v1"],
  [16, "extensions/v1beta1", APPS, "apps/v1"],
  [16, "extensions/v1beta1", ["NetworkPolicy"], "networking.k8s.io/v1"],
  [16, "extensions/v1beta1", ["PodSecurityPolicy"], "the Pod Security Standards"],
  [22, "admissionregistration.k8s.io/v1beta1", WEBHOOKS, "admissionregistration.k8s.io/v1"],
  [22, "apiextensions.k8s.io/v1beta1", ["CustomResourceDefinition"], "apiextensions.k8s.io/v1"],
  [22, "apiregistration.k8s.io/v1beta1", ["APIService"], "apiregistration.k8s.io/v1"],
  [22, "extensions/v1beta1", ["Ingress"], "networking.k8s.io/v1"],
  [22, "networking.k8s.io/v1beta1", ["Ingress", "IngressClass"], "networking.k8s.io/v1"],
  [22, "rbac.authorization.k8s.io/v1beta1", ROLES, "rbac.authorization.k8s.io/v1"],
  [22, "scheduling.k8s.io/v1beta1", ["PriorityClass"], "scheduling.k8s.io/v1"],
  [22, "storage.k8s.io/v1beta1", ["CSIDriver", "StorageClass", "VolumeAttachment"], "storage.k8s.io/v1"],
  [25, "autoscaling/v2beta1", ["HorizontalPodAutoscaler"], "autoscaling/v2"],
  [25, "batch/v1beta1", ["CronJob"], "batch/v1"],
  [25, "discovery.k8s.io/v1beta1", ["EndpointSlice"], "discovery.k8s.io/v1"],
  [25, "node.k8s.io/v1beta1", ["RuntimeClass"], "node.k8s.io/v1"],
  [25, "policy/v1beta1", ["PodDisruptionBudget"], "policy/v1"],
  [25, "policy/v1beta1", ["PodSecurityPolicy"], "the Pod Security Standards"],
  [26, "autoscaling/v2beta2", ["HorizontalPodAutoscaler"], "autoscaling/v2"],
  [26, "flowcontrol.apiserver.k8s.io/v1beta1", FLOWS, "flowcontrol.apiserver.k8s.io/v1"],
  [27, "storage.k8s.io/v1beta1", ["CSIStorageCapacity"], "storage.k8s.io/v1"],
  [29, "flowcontrol.apiserver.k8s.io/v1beta2", FLOWS, "flowcontrol.apiserver.k8s.io/v1"],
  [32, "flowcontrol.apiserver.k8s.io/v1beta3", FLOWS, "flowcontrol.apiserver.k8s.io/v1"],
];

/**
 * No object may be written in an API version that Kubernetes removes by a target version. With `pepr test` it also
 * finds versions that your cluster no longer serves. It binds every kind, so in a cluster use it with the prefilter.
 * @example noDeprecatedApis({ target: "1.32" });
 */
export function noDeprecatedApis(options?: NoDeprecatedApisOptions): Capability {
  const version = fields({ apiVersion: text(), kinds: listOf(text(), 1), use: text() });
  const { capability, settings, scoped } = defineRule(
    {
      alias: "no-deprecated-apis",
      description: "Objects are written in API versions that will stay",
      schema: fields({
        target: optional(matching(/^1\.[0-9]+$/, '"1.32", in quotes'), "1.34"),
        also: optional(listOf(version), []),
      }),
    },
    options,
  );
  const everyKind = capability.When(a.GenericKind, { group: "*", version: "*", kind: "*", plural: "*" });
  scoped(everyKind.IsCreatedOrUpdated()).Validate(
    request => {
      const { target, also } = settings.get();
      const { apiVersion, kind = "" } = request.Raw;
      const removed = REMOVALS.filter(
        ([minor, old, kinds]) =>
          minor <= Number(target.slice(2)) && old === apiVersion && kinds.includes(kind),
      );
      return verdict(request, [
        ...removed.map(
          ([minor, old, , use]) => `use ${use}, since Kubernetes 1.${minor} has no ${old} ${kind}`,
        ),
        ...also
          .filter(old => old.apiVersion === apiVersion && old.kinds.includes(kind))
          .map(old => `use ${old.use}, since ${old.apiVersion} ${kind} is deprecated`),
      ]);
    },
    // A stored object can be read in any version, whichever it was written in.
    { scan: false },
  );
  return capability;
}
