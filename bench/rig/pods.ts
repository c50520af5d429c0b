import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { workloadFile, type Rig } from "./rig.js";

export const POD = { group: "", version: "v1", kind: "Pod", plural: "pods" };

export interface Pod {
  metadata: { namespace?: string; annotations?: Record<string, string> };
  spec: Record<"containers" | "initContainers", object[]>;
}

export const REFERENCE_POD = parse(readFileSync(workloadFile("pod.yaml"), "utf8")) as Pod;

/** Creates the reference Pod, and resolves to it as it was stored. */
export function createPod({ cluster }: Pick<Rig, "cluster">, namespace: string): Promise<Pod> {
  return cluster.create(POD, { ...REFERENCE_POD, metadata: { ...REFERENCE_POD.metadata, namespace } });
}

/** The scan's measure would count any that were left. */
export async function deletePods({ cluster }: Pick<Rig, "cluster">, namespace: string): Promise<void> {
  await cluster.request({ method: "DELETE", path: `/api/v1/namespaces/${namespace}/pods` });
}
