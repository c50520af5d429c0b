import type { ClusterObject } from "@pepr/runtime";
import type { KindRecord } from "@pepr/sdk/host";

export type QueueKey = (object: ClusterObject) => string;

/** Names the queue of each object of a kind. An unknown strategy means `kindNsName`. */
export function queueKey({ group, kind }: KindRecord, strategy = "kindNsName"): QueueKey {
  const prefix = group ? `${kind}.${group}` : kind;
  if (strategy === "global") return () => "global";
  if (strategy === "kind") return () => prefix;
  if (strategy === "kindNs") return ({ metadata }) => `${prefix}/${metadata?.namespace ?? ""}`;
  // One is kept for each call that waits, and a template would leave it as a chain of parts, at twice the size.
  return ({ metadata }) => [prefix, metadata?.namespace, metadata?.name].join("/");
}
