import { Informer, type ClusterClient, type ListScope } from "@pepr/runtime";
import { POD_KIND, resourceName, SYSTEM_NAMESPACE } from "@pepr/sdk/host";
import { CliError } from "../cli-error.js";
import { warn } from "../terminal/progress.js";
import { describeDecision, parseDecision, type Decision } from "./decision.js";
import { followLog, type Pod } from "./pod-log.js";

export interface MonitorOptions {
  uuid?: string;
  denials?: boolean;
  /** How many seconds of the past to show first. */
  since: number;
  output: string;
}

const SILENT = { debug() {}, info() {}, warn() {}, error() {} };

/** Prints decisions until the process is interrupted, or its output is closed. */
export async function monitor(cluster: ClusterClient, options: MonitorOptions): Promise<void> {
  const since = performance.now() - options.since * 1000;
  const scope = await admissionPods(cluster, options.uuid);
  const stopping = new AbortController();
  const pods = new Informer<Pod>(cluster, POD_KIND, scope, {
    log: SILENT,
    onFailure: (_, failures) => failures === 3 && warn(`New pods may be missed: ${pods.lastError?.message}`),
  });

  const follow = async (pod: Pod): Promise<void> => {
    const { name, uid } = pod.metadata;
    let lastFailure = "";
    console.error(`Following ${name}`);
    const lines = followLog(cluster, pod, {
      since,
      signal: stopping.signal,
      exists: () => pods.get(pod.metadata)?.metadata.uid === uid,
      onFailure: ({ message }) => {
        if (message !== lastFailure) warn(`Retrying the log of ${name}: ${message}`);
        lastFailure = message;
      },
    });
    for await (const { time, line } of lines) show(parseDecision(line, { time, pod: name }), options);
  };

  try {
    await new Promise((resolve, reject) => {
      process.stdout.once("error", resolve);
      pods.subscribe(({ type, object }) => type === "ADDED" && void follow(object).catch(reject));
    });
  } finally {
    stopping.abort();
    pods.stop();
  }
}

async function admissionPods(cluster: ClusterClient, uuid: string | undefined): Promise<ListScope> {
  const labelSelector = `pepr.dev/controller=admission${uuid ? `,app=${resourceName(uuid)}` : ""}`;
  const scope = { namespace: SYSTEM_NAMESPACE, labelSelector };
  if (!(await cluster.list(POD_KIND, scope).next()).done) return scope;
  throw new CliError(
    `There are no admission pods${uuid ? ` of module ${uuid}` : ""} in context ${cluster.contextName}.`,
    "pepr uuid lists the modules that are deployed.",
  );
}

function show(decision: Decision | undefined, { denials, output }: MonitorOptions): void {
  if (!decision || (denials && decision.allowed)) return;
  console.log(output === "json" ? JSON.stringify(decision) : describeDecision(decision));
}
