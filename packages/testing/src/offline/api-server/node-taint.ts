import type { V1Node } from "@kubernetes/client-node";
import { groupKindOf, type KubeObject } from "../../object.js";

export const NOT_READY = { key: "node.kubernetes.io/not-ready", effect: "NoSchedule" };

/** The admission plugin that keeps Pods off a new Node. Unlike the others, it must not run for an update. */
export function taintNewNode(object: KubeObject): void {
  if (groupKindOf(object) !== "Node") return;
  const taints = (((object as V1Node).spec ??= {}).taints ??= []);
  if (!taints.some(({ key, effect }) => key === NOT_READY.key && effect === NOT_READY.effect))
    taints.push({ ...NOT_READY });
}
