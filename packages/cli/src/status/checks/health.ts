import { POD_ROLES, type PodRole } from "@pepr/manifests";
import { namesOf } from "@pepr/sdk/host";
import { hostStatus, type Pod } from "../../deploy/pods.js";
import { counted } from "../../terminal/counted.js";
import { explainCallFailure } from "../call-failure.js";
import { ok, problem, unchecked, warning, type Finding } from "../finding.js";
import type { InstalledModule } from "../installed-module.js";
import type { Check } from "./check.js";

/** A line of `/readyz`. Whatever a host reports through its `Readiness` shows here. */
const REPORT = /^(waiting for|degraded) /;
const IN_PROGRESS = /: (loading|listing)$/;

/** What the pods themselves know: a watch that is down, a store that cannot be written, a Lease that cannot be used. */
export const health: Check = {
  name: "health",
  subject: "what the pods report",
  async run(module) {
    if (await module.runsOnPepr()) return [];
    return (await Promise.all(POD_ROLES.map(role => checkRole(module, role)))).flat();
  },
};

async function checkRole(module: InstalledModule, role: PodRole): Promise<Finding[]> {
  const running = (await module.pods(role)).filter(pod => hostStatus(pod)?.state.running);
  const answers = await Promise.all(
    running.map(async pod => ({ pod, ...(await module.ask(pod, "/readyz")) })),
  );
  const reached = answers.filter(answer => answer.isReached);
  // A pod that is not ready may not listen yet.
  const silent = answers.filter(answer => !answer.isReached).filter(({ pod }) => hostStatus(pod)?.ready);

  const findings: Finding[] = [];
  for (const { pod, reason } of silent) {
    const message = `The API server cannot reach the pod ${pod.metadata.name}: ${reason}`;
    // It never has to call a watcher. If it reaches no admission pod, the check of the webhooks says so.
    if (role === "admission" && reached.length > 0)
      findings.push(problem(message, await explainCallFailure(module.cluster, module.uuid, reason)));
    else findings.push(unchecked(message, `Let it reach the pod's port, or see ${module.logsCommand(role)}`));
  }

  const reporters = new Map<string, Pod[]>();
  for (const { pod, text } of reached) {
    for (const line of text.split("\n").filter(line => REPORT.test(line)))
      reporters.set(line, [...(reporters.get(line) ?? []), pod]);
  }
  for (const [line, pods] of reporters) {
    const message = `${pods.map(({ metadata }) => metadata.name).join(", ")}: ${line}`;
    const isInProgress = IN_PROGRESS.test(line);
    findings.push(
      isInProgress ? warning(message, "Give it a moment.") : problem(message, fixFor(line, module, role)),
    );
  }
  if (reached.length > 0 && reporters.size === 0)
    findings.push(ok(`${counted(reached.length, `${role} pod`)} answered, and reported no trouble.`));
  return findings;
}

function fixFor(line: string, module: InstalledModule, role: PodRole): string {
  if (/failed with 403/.test(line))
    return `Give the ServiceAccount ${module.name} that right, or install the module again to restore its roles.`;
  const command = /To install (?:it|them): (.*)/.exec(line)?.[1];
  if (command) return `Run ${command}`;
  if (/^degraded ConfigMap/.test(line))
    return `Run ${module.kubectl("edit", `configmap/${namesOf(module).params}`)}`;
  if (/does not serve/.test(line)) return "Install the kind's CRD. The pods need no restart.";
  return `See ${module.logsCommand(role)}`;
}
