import {
  backoffMs,
  isApiError,
  objectPath,
  pause,
  type ClusterClient,
  type ClusterObject,
} from "@pepr/runtime";
import { POD_KIND } from "@pepr/sdk/host";

export interface Pod extends ClusterObject {
  metadata: { name: string; namespace: string; uid: string };
  spec: { containers: { name: string }[] };
}

export interface FollowOptions {
  /** The `performance.now()` from which lines are wanted. The node's clock need not agree with ours. */
  since: number;
  /** Whether the pod is still there. Until it is not, a log that ends is opened again. */
  exists: () => boolean;
  onFailure: (error: Error) => void;
  signal: AbortSignal;
}

/** Each line of a pod's log once, across container restarts and broken connections. */
export async function* followLog(
  cluster: ClusterClient,
  pod: Pod,
  { since, exists, onFailure, signal }: FollowOptions,
): AsyncGenerator<{ time: string; line: string }> {
  const names = pod.spec.containers.map(({ name }) => name);
  const container = names.includes("server") ? "server" : names[0];
  const path = objectPath(POD_KIND, pod.metadata, "log");
  // A log resumes only from a whole second, so what was already seen comes again.
  let last = { time: "", count: 0 };

  for (let failures = 1; exists() && !signal.aborted; failures++) {
    const start = last.time
      ? { sinceTime: last.time }
      : { sinceSeconds: Math.ceil((performance.now() - since) / 1000) + 1 };
    const query = { container, follow: true, timestamps: true, ...start };
    const seen = { ...last };
    try {
      for await (const stamped of cluster.stream({ path, query, signal })) {
        const [, time, line] = /^(\d{4}-\S+) (.*)$/s.exec(stamped) ?? [];
        if (!time || time < seen.time || (time === seen.time && seen.count-- > 0)) continue;
        last = { time, count: time === last.time ? last.count + 1 : 1 };
        failures = 1;
        yield { time, line: line! };
      }
    } catch (error) {
      if (isApiError(error, 401, 403)) throw error;
      // 400 is a container that has not started, and 404 a pod that has just gone.
      if (!isApiError(error, 400, 404) && !signal.aborted) onFailure(error as Error);
    }
    await pause(backoffMs(failures, 200, 2000), signal);
  }
}
