import type { ClusterObject, Informer, ObjectChange } from "@pepr/runtime";

/** Subscribes until `signal` aborts. */
export function follow(
  informer: Informer,
  signal: AbortSignal,
  listener: (change: ObjectChange<ClusterObject>) => void,
): void {
  if (!signal.aborted) signal.addEventListener("abort", informer.subscribe(listener));
}
