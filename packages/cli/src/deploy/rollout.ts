import type { Manifest } from "@pepr/manifests";
import { pause, type ClusterClient } from "@pepr/runtime";
import { CliError } from "../cli-error.js";
import { listAll, resourceOf } from "./objects.js";
import {
  evidenceOf,
  podsOf,
  podProblemOf,
  type Condition,
  type Pod,
  type PodSpec,
  type PodProblem,
} from "./pods.js";

export interface Deployment extends Manifest {
  metadata: Manifest["metadata"] & { generation: number };
  spec: { replicas: number; template: { spec: PodSpec } };
  status: {
    observedGeneration?: number;
    replicas?: number;
    updatedReplicas?: number;
    availableReplicas?: number;
    conditions?: Condition[];
  };
}

export interface RolloutOptions {
  uuid: string;
  seconds: number;
  update: (label: string) => void;
}

export const POLL_MS = 500;
const REVISION = "deployment.kubernetes.io/revision";

/** Resolves when every pod of the Deployments is a new one, and ready. Otherwise it says why one is not. */
export async function awaitRollout(
  cluster: ClusterClient,
  deployments: Manifest[],
  { uuid, seconds, update }: RolloutOptions,
): Promise<void> {
  const deadline = performance.now() + seconds * 1000;
  await retryFailedPods(cluster, uuid);
  for (let shown = ""; ; await pause(POLL_MS)) {
    const all = await Promise.all(
      deployments.map(one => cluster.get<Deployment>(resourceOf(one), one.metadata)),
    );
    const pending = all.filter(deployment => !isRolledOut(deployment));
    if (pending.length === 0) return;

    const pods = await newPods(cluster, uuid, pending);
    const unready = pods.flatMap(pod => [podProblemOf(pod) ?? []].flat().map(problem => ({ pod, problem })));
    const final = unready.find(({ problem }) => problem.isFinal);
    if (final) throw await podFailure(cluster, final.pod, final.problem, "The pod");

    const ready = pods.length - unready.length;
    const wanted = pending.reduce((sum, { spec }) => sum + spec.replicas, 0);
    const names = pending.map(({ metadata }) => metadata.name).join(" and ");
    const label = `Waiting for ${names}: ${ready} of ${wanted} new pods ready`;
    if (label !== shown) update((shown = label));

    if (performance.now() > deadline) {
      const [first] = unready;
      if (first) throw await podFailure(cluster, first.pod, first.problem, `After ${seconds} s, the pod`);
      throw deploymentFailure(pending[0]!, seconds);
    }
  }
}

function isRolledOut({ metadata, spec, status }: Deployment): boolean {
  const counts = [status.replicas, status.updatedReplicas, status.availableReplicas];
  return status.observedGeneration === metadata.generation && counts.every((n = 0) => n === spec.replicas);
}

/** The user may have mended the cause since the last deploy, and the kubelet waits minutes to try again. */
async function retryFailedPods(cluster: ClusterClient, uuid: string): Promise<void> {
  for (const pod of await podsOf(cluster, uuid)) {
    const problem = podProblemOf(pod);
    if (problem?.isFinal || problem?.fix) await cluster.delete(resourceOf(pod), pod.metadata);
  }
}

async function newPods(cluster: ClusterClient, uuid: string, deployments: Deployment[]): Promise<Pod[]> {
  const hashes: (string | undefined)[] = [];
  for (const { metadata, status } of deployments) {
    if (status.observedGeneration !== metadata.generation) continue;
    const labelSelector = `app=${metadata.name}`;
    const sets = await listAll(cluster, { apiVersion: "apps/v1", kind: "ReplicaSet" }, { labelSelector });
    const current = sets.find(
      set => set.metadata.annotations?.[REVISION] === metadata.annotations?.[REVISION],
    );
    // Under `Recreate` the old set stays the current one, scaled to 0, until its pods have gone.
    if ((current?.spec as Deployment["spec"] | undefined)?.replicas === 0) continue;
    hashes.push(current?.metadata.labels?.["pod-template-hash"]);
  }
  return (await podsOf(cluster, uuid)).filter(
    ({ metadata }) => !metadata.deletionTimestamp && hashes.includes(metadata.labels?.["pod-template-hash"]),
  );
}

async function podFailure(
  cluster: ClusterClient,
  pod: Pod,
  problem: PodProblem,
  opening: string,
): Promise<CliError> {
  const message = `${opening} ${pod.metadata.name} ${problem.reason}.`;
  if (problem.fix) return new CliError(message, problem.fix);
  const evidence = (await evidenceOf(cluster, pod)).map(line => `  ${line}`);
  return new CliError(
    message,
    [...evidence, "Mend that and deploy again. The webhooks are as they were."].join("\n"),
  );
}

function deploymentFailure({ metadata, status }: Deployment, seconds: number): CliError {
  const failure = status.conditions?.find(({ type }) => type === "ReplicaFailure")?.message;
  return new CliError(
    `After ${seconds} s, the Deployment ${metadata.name} has not rolled out${failure ? `: ${failure}` : "."}`,
    `See kubectl describe deployment -n ${metadata.namespace} ${metadata.name}, or give more time with --wait.`,
  );
}
