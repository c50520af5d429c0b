import { LOCAL_PREFIX, POD_ROLES, type Manifest } from "@pepr/manifests";
import { objectPath, type ClusterClient } from "@pepr/runtime";
import { namesOf, SYSTEM_NAMESPACE } from "@pepr/sdk/host";
import { listAll, resourceOf } from "./objects.js";

export interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
}

interface Container {
  name: string;
  image: string;
  ports?: { containerPort: number }[];
  env?: { name: string; value?: string }[];
  envFrom?: object[];
}

export interface PodSpec {
  serviceAccountName?: string;
  containers: [Container, ...Container[]];
  volumes?: { name: string; secret?: { secretName: string } }[];
}

interface ContainerStatus {
  name: string;
  ready: boolean;
  restartCount: number;
  state: { running?: object; waiting?: { reason: string; message?: string } };
  lastState: { terminated?: { reason: string; exitCode: number; message?: string; finishedAt?: string } };
}

export interface Pod extends Manifest {
  metadata: Manifest["metadata"] & { creationTimestamp: string; deletionTimestamp?: string };
  spec: PodSpec;
  status: { phase?: string; conditions?: Condition[]; containerStatuses?: ContainerStatus[] };
}

/** Why a pod is not ready, as far as its status says. */
export interface PodProblem {
  reason: string;
  fix?: string;
  /** Waiting longer will not help. */
  isFinal?: boolean;
}

const POD = { apiVersion: "v1", kind: "Pod" };
const FAILED_PULLS = ["ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName"];
const CRASHES_TO_GIVE_UP = 2;
const LOG_LINES = 5;

export function podsOf(cluster: ClusterClient, uuid: string): Promise<Pod[]> {
  const names = namesOf({ uuid });
  const lists = POD_ROLES.map(role =>
    listAll<Pod>(cluster, POD, { labelSelector: `app=${names[role]},pepr.dev/controller=${role}` }),
  );
  return Promise.all(lists).then(pods => pods.flat());
}

/** A service mesh can put its own container first. */
export function hostContainer({ containers }: PodSpec): Container {
  return containers.find(({ name }) => name === "server" || name === "watcher") ?? containers[0];
}

export function hostStatus({ spec, status }: Pod): ContainerStatus | undefined {
  return status.containerStatuses?.find(({ name }) => name === hostContainer(spec).name);
}

export function podProblemOf(pod: Pod): PodProblem | undefined {
  const { spec, status } = pod;
  const { image } = hostContainer(spec);
  const container = hostStatus(pod);
  // When a node stops reporting, its pods lose this condition, and their containers' statuses stay as they were.
  const isUnready = status.conditions?.some(({ type, status }) => type === "Ready" && status !== "True");
  if (container?.ready) return isUnready ? { reason: "is not ready" } : undefined;
  const { waiting } = container?.state ?? {};
  if (waiting && FAILED_PULLS.includes(waiting.reason)) {
    const isLocal = image.startsWith(`${LOCAL_PREFIX}/`);
    const detail = isLocal ? "no registry has it" : (waiting.message ?? waiting.reason);
    return { reason: `cannot pull ${image}: ${detail}`, fix: pullFix(isLocal), isFinal: isLocal };
  }
  const crash = container?.lastState.terminated;
  if (container && crash) {
    const isFinal = container.restartCount >= CRASHES_TO_GIVE_UP;
    return { reason: `exited with code ${crash.exitCode} (${crash.reason})`, isFinal };
  }
  const unmet = status.conditions?.find(({ status, message }) => status !== "True" && message);
  if (waiting) return { reason: waiting.message ?? waiting.reason };
  return { reason: container ? "is not ready" : (unmet?.message ?? "is pending") };
}

function pullFix(isLocal: boolean): string {
  const push = "  pepr image --push PREFIX\n  pepr deploy --image-prefix PREFIX [--pull-secret NAME]";
  if (!isLocal) return `Push the images, and name a pull secret if the registry is private:\n${push}`;
  return [
    "Build the images and load them into the cluster, then deploy again:",
    "  pepr image    # add --with-module if you deploy with --module-in-image",
    "  for file in dist/images/*.tar; do kind load image-archive $file; done    # or: k3d image import $file",
    `Or push them to a registry that the cluster can reach:\n${push}`,
  ].join("\n");
}

/** The pod's latest warning events and log lines. Whatever cannot be read is left out. */
export async function evidenceOf(cluster: ClusterClient, pod: Pod): Promise<string[]> {
  const { metadata, spec } = pod;
  const fieldSelector = `involvedObject.name=${metadata.name},type=Warning`;
  const events = await listAll(cluster, { apiVersion: "v1", kind: "Event" }, { fieldSelector }).catch(
    () => [],
  );
  // After a crash the container may be running again, with a log that is still empty.
  const container = hostStatus(pod);
  const log =
    container?.lastState.terminated?.message ??
    (await cluster
      .requestText({
        path: objectPath(resourceOf(POD), { name: metadata.name, namespace: SYSTEM_NAMESPACE }, "log"),
        query: { container: hostContainer(spec).name, tailLines: LOG_LINES },
      })
      .catch(() => ""));
  return [
    ...events.slice(-2).map(({ message }) => String(message)),
    ...log.split("\n").filter(Boolean).slice(-LOG_LINES),
  ];
}
