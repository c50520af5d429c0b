import { pause, type ClusterClient } from "@pepr/runtime";
import { counted } from "../../terminal/counted.js";
import { ok, problem, warning } from "../finding.js";
import { parseSample } from "../metric-sample.js";
import type { Check } from "./check.js";

interface Counts {
  calls: number;
  /** The calls that got no answer. A denial is an answer. */
  failures: number;
  /** Tells one API server of a cluster from another. */
  startedAt: number;
}

const RECOUNT_AFTER_MS = 2000;
const FIX =
  "If the check of the webhooks passes, the Service's cluster IP is not routed where the API server runs (see to " +
  "kube-proxy or its replacement), or the pods answer too slowly. The API server's log has each call's error.";

/** The API server's own count of real calls. Under `failurePolicy: Ignore` nothing else shows one that failed. */
export const calls: Check = {
  name: "calls",
  subject: "how the API server's calls have gone",
  isSettledByDeploy: true,
  async run(module) {
    const configurations = await module.webhookConfigurations();
    const names = configurations.flatMap(({ webhooks = [] }) => webhooks.map(({ name }) => name));
    if (names.length === 0) return [];
    const before = await count(module.cluster, names);
    const summary = `Since it started, the API server has made ${counted(before.calls, "call")}, of which ${before.failures} failed.`;
    if (before.failures === 0) return [ok(summary)];

    // The count never falls, so only a rise shows that the cause is still there.
    await pause(RECOUNT_AFTER_MS);
    const after = await count(module.cluster, names);
    const recent = after.startedAt === before.startedAt ? after.failures - before.failures : 0;
    if (recent > 0)
      return [problem(`${counted(recent, "call")} of the API server failed during this check.`, FIX)];
    if (before.failures * 2 <= before.calls) return [ok(summary)];
    return [warning(summary, `The failures may be old, as from before the pods were ready. ${FIX}`)];
  },
};

async function count(cluster: ClusterClient, webhooks: string[]): Promise<Counts> {
  const counts: Counts = { calls: 0, failures: 0, startedAt: 0 };
  for await (const line of cluster.stream({ path: "/metrics", accept: "text/plain", timeoutMs: 30_000 })) {
    if (!line.startsWith("apiserver_admission_webhook_") && !line.startsWith("process_start_time_seconds"))
      continue;
    const { name, labels, value } = parseSample(line);
    if (name === "process_start_time_seconds") counts.startedAt = value;
    if (!webhooks.includes(labels.name ?? "")) continue;
    if (name === "apiserver_admission_webhook_request_total") counts.calls += value;
    const isRefusal =
      name === "apiserver_admission_webhook_rejection_count" && labels.error_type === "calling_webhook_error";
    if (isRefusal || name === "apiserver_admission_webhook_fail_open_count") counts.failures += value;
  }
  return counts;
}
