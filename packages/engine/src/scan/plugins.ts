// The admission plugins that every cluster runs before its webhooks, and again if those change the object.
import type { a } from "@pepr/sdk";
import { groupKindOf, type KubeObject } from "@pepr/sdk/host";
import { GENERATED_ENDING } from "./controllers.js";

/** Finds a stored object. `kind` is written like `PriorityClass.scheduling.k8s.io`. */
export type Lookup = (kind: string, name: string, namespace?: string) => KubeObject | undefined;

type PodSpec = NonNullable<a.Pod["spec"]>;
type Volume = NonNullable<PodSpec["volumes"]>[number];
type PriorityClass = { value?: number; preemptionPolicy?: string };

const TOKEN_PATH = "/var/run/secrets/kubernetes.io/serviceaccount";
const TOKEN_VOLUME = "kube-api-access-";
const SYSTEM_PRIORITIES = new Map([
  ["system-cluster-critical", 2_000_000_000],
  ["system-node-critical", 2_000_001_000],
]);
const PROTECTIONS = new Map([
  ["PersistentVolumeClaim", "kubernetes.io/pvc-protection"],
  ["PersistentVolume", "kubernetes.io/pv-protection"],
  ["VolumeAttributesClass.storage.k8s.io", "kubernetes.io/vac-protection"],
]);

/** Changes an object that has its defaults. A second run changes nothing more. */
export function runPlugins(object: KubeObject, lookup: Lookup): void {
  const kind = groupKindOf(object);
  const metadata = object.metadata!;
  const finalizer = PROTECTIONS.get(kind);
  if (finalizer) metadata.finalizers = [...new Set([...(metadata.finalizers ?? []), finalizer])];
  const { spec } = object as a.Pod;
  if (kind !== "Pod" || !spec) return;

  const account = (spec.serviceAccount = spec.serviceAccountName ??= "default");
  useAccount(spec, lookup("ServiceAccount", account, metadata.namespace) as a.ServiceAccount | undefined);
  const name = spec.priorityClassName ?? "";
  const priorityClass = lookup("PriorityClass.scheduling.k8s.io", name) as PriorityClass | undefined;
  spec.priority ??= priorityClass?.value ?? SYSTEM_PRIORITIES.get(name) ?? 0;
  spec.preemptionPolicy ??= priorityClass?.preemptionPolicy ?? "PreemptLowerPriority";
  for (const key of ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"]) {
    const isTolerated = spec.tolerations?.some(
      one => (one.key ?? key) === key && (one.effect ?? "NoExecute") === "NoExecute",
    );
    if (!isTolerated)
      (spec.tolerations ??= []).push({
        key,
        operator: "Exists",
        effect: "NoExecute",
        tolerationSeconds: 300,
      });
  }
}

function useAccount(spec: PodSpec, account: a.ServiceAccount | undefined): void {
  if (account?.imagePullSecrets) spec.imagePullSecrets ??= structuredClone(account.imagePullSecrets);
  if (!(spec.automountServiceAccountToken ?? account?.automountServiceAccountToken ?? true)) return;
  const existing = spec.volumes?.find(({ name }) => name.startsWith(TOKEN_VOLUME));
  const volume = existing ?? tokenVolume();
  const lacking = [spec.initContainers ?? [], spec.containers ?? []]
    .flat()
    .filter(({ volumeMounts }) => !volumeMounts?.some(({ mountPath }) => mountPath === TOKEN_PATH));
  for (const container of lacking)
    (container.volumeMounts ??= []).push({ name: volume.name, readOnly: true, mountPath: TOKEN_PATH });
  if (lacking.length > 0 && !existing) (spec.volumes ??= []).push(volume);
}

function tokenVolume(): Volume {
  const namespace = { path: "namespace", fieldRef: { apiVersion: "v1", fieldPath: "metadata.namespace" } };
  return {
    name: `${TOKEN_VOLUME}${GENERATED_ENDING}`,
    projected: {
      defaultMode: 420,
      sources: [
        { serviceAccountToken: { expirationSeconds: 3607, path: "token" } },
        { configMap: { name: "kube-root-ca.crt", items: [{ key: "ca.crt", path: "ca.crt" }] } },
        { downwardAPI: { items: [namespace] } },
      ],
    },
  };
}
