import { checkReachability, type ClusterClient } from "@pepr/runtime";
import { bindingLabel, type Registry } from "@pepr/sdk/host";
import { podProblemOf } from "../../deploy/pods.js";
import { counted } from "../../terminal/counted.js";
import { ok, problem, unchecked, type Finding } from "../finding.js";
import type { InstalledModule } from "../installed-module.js";
import { parseSample } from "../metric-sample.js";
import type { Check } from "./check.js";

export const bindings: Check = {
  name: "bindings",
  subject: "the bindings",
  isSettledByDeploy: true,
  async run(module) {
    const registry = await module.registry();
    return registry ? checkBindings(module.cluster, registry) : askAdmissionPod(module);
  },
};

/** Whether a request or an event can reach each binding. It needs nothing to be installed. */
export async function checkBindings(cluster: ClusterClient, registry: Registry): Promise<Finding[]> {
  const all = registry.capabilities.flatMap(capability => capability.bindings);
  const reachability = await checkReachability(cluster, all, registry.module);
  const findings = [
    ...reachability.unreachable.map(({ binding, problem: causeAndFix }) => {
      const [cause, ...fix] = causeAndFix.split(/(?<=\.) /);
      return problem(`${bindingLabel(binding)} cannot run. ${cause}`, fix.join(" "));
    }),
    ...[...new Set(reachability.unchecked.map(one => one.problem))].map(reason =>
      unchecked(
        `Cannot tell whether the cluster serves every bound kind: ${reason}`,
        "See that the API group's server is up: kubectl get apiservices",
      ),
    ),
  ];
  if (findings.length > 0 || all.length === 0) return findings;
  return [ok(`The cluster serves the kinds of ${counted(all.length, "binding")}.`)];
}

/** When the images hold the module, only its pods know its bindings. A watcher reports its own in `/readyz`. */
async function askAdmissionPod(module: InstalledModule): Promise<Finding[]> {
  if (await module.runsOnPepr()) {
    const message = "Cannot check the bindings: Pepr 1.x runs this module, and does not record them.";
    return [unchecked(message, "Take the module over with pepr deploy.")];
  }
  if (!(await module.deployment("admission"))) return [];
  const pod = (await module.pods("admission")).find(one => !podProblemOf(one));
  const answer = pod && (await module.ask(pod, "/metrics"));
  if (!answer?.isReached || answer.code !== 200) {
    const message = "Cannot check the bindings: no Secret holds the module, and no admission pod answers.";
    return [unchecked(message, "Mend the pods, and run pepr status again.")];
  }
  const unreachable = answer.text
    .split("\n")
    .filter(line => line.startsWith("pepr_admission_binding_unreachable{"));
  const fix = `The line "Binding cannot run" says why: ${module.kubectl("logs", pod!.metadata.name)}`;
  if (unreachable.length === 0) return [ok("The admission pods report no binding that cannot run.")];
  return unreachable.map(line => problem(`${parseSample(line).labels.binding} cannot run.`, fix));
}
