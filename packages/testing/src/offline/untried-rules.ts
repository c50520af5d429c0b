import type { KubernetesObject } from "@kubernetes/client-node";
import {
  compileObjectMatcher,
  isAnyKind,
  operationsOf,
  takesVersion,
  type LiveBinding,
} from "@pepr/sdk/host";
import { groupKind, typeOf, type KubeObject } from "../object.js";
import { ruleName } from "../result.js";
import { builtinTypeOf, isInBuiltinGroup } from "@pepr/sdk/kinds";
import type { OfflineCluster } from "./offline-cluster.js";
import type { Answer } from "./submission.js";

/** The API server keeps one set of Events under two groups. */
const EVENT_GROUPS = ["", "events.k8s.io"];

/** Whether a binding is for a kind, in whichever version. */
export function isForKind(
  { record }: LiveBinding,
  { group, kind }: { group: string; kind: string },
): boolean {
  if (record.subresource || (record.kind.kind !== kind && !isAnyKind(record.kind))) return false;
  const isEvent =
    kind === "Event" && EVENT_GROUPS.includes(group) && EVENT_GROUPS.includes(record.kind.group);
  return isEvent || takesVersion(record, { group, version: record.kind.version });
}

/** Says which rules an object seems meant for and did not meet, and why. */
export function untriedRules(
  answer: Answer,
  operation: "CREATE" | "UPDATE",
  bindings: readonly LiveBinding[],
  cluster: OfflineCluster,
): string[] {
  const { sent } = answer;
  const type = typeOf(sent);
  const own = bindings.filter(
    one => isForKind(one, type) && operationsOf(one.record.event).includes(operation),
  );
  const byReason = new Map<string, string[]>();
  for (const binding of answer.allowed ? own : []) {
    const result = answer.bindings.find(({ id }) => id === binding.record.id);
    if (result?.outcome !== "skipped") continue;
    const object = binding.record.action === "mutate" ? sent : answer.stored;
    const reason = reasonFor(binding, object, cluster, result.message);
    if (reason) byReason.set(reason, [...(byReason.get(reason) ?? []), ruleName(result)]);
  }

  const notes = [...byReason].map(([reason, rules]) => `Not tried: ${rules.join(", ")}. ${reason}`);
  if (own.length > 0 && !builtinTypeOf(sent) && !isInBuiltinGroup(sent) && !cluster.kinds.crdOf(sent))
    notes.push(
      `The rules saw ${groupKind(type)} with no defaults, and as a kind that has a namespace. Add its CRD, with --cached.`,
    );
  return notes;
}

function reasonFor(
  { record, capability }: LiveBinding,
  object: KubeObject,
  cluster: OfflineCluster,
  mismatch: string | undefined,
): string | undefined {
  const { namespace } = object.metadata ?? {};
  const holdsWith = (labels: Record<string, string>): boolean => {
    const scope = { capabilityNamespaces: capability.namespaces ?? [], ignoredNamespaces: [] };
    return !compileObjectMatcher(record, { ...scope, labelsOfNamespace: () => labels })(
      object as KubernetesObject,
    );
  };
  const labels = cluster.labelsOf(namespace ?? "");
  if (!holdsWith(labels)) {
    if (!namespace || cluster.find("Namespace", namespace)) return undefined;
    if (!holdsWith({ ...record.filters.namespaceLabels, ...labels })) return undefined;
    return `The labels of the namespace ${namespace} are not known. Add it to the input, or to --cached.`;
  }
  if (takesVersion(record, typeOf(object)) || !mismatch?.startsWith("the request is not for")) {
    const where =
      namespace && !mismatch?.includes(namespace) ? `In the namespace ${namespace}` : "In a cluster too";
    return `${where}, ${mismatch}.`;
  }
  const crd = cluster.kinds.crdOf(object);
  const fix = builtinTypeOf(object)
    ? "Use --server."
    : !crd
      ? "Add its CRD, with --cached."
      : crd.conversion?.strategy === "Webhook"
        ? "That takes the CRD's conversion webhook."
        : "The CRD does not serve both.";
  const wanted = [record.kind.group, record.kind.version].filter(Boolean).join("/");
  return `A cluster converts this ${object.kind} from ${object.apiVersion} to ${wanted} for that. ${fix}`;
}
