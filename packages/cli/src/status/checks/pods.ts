import { neededRoles, POD_ROLES, type PodRole } from "@pepr/manifests";
import { evidenceOf, hostStatus, podProblemOf, type Pod } from "../../deploy/pods.js";
import type { Deployment } from "../../deploy/rollout.js";
import { counted } from "../../terminal/counted.js";
import { describeDuration, HOUR_MS, MINUTE_MS } from "../duration.js";
import { ok, orUnchecked, problem, warning, type Finding } from "../finding.js";
import type { InstalledModule } from "../installed-module.js";
import type { Check } from "./check.js";

/** A younger pod that has not failed is taken to be starting. */
const STARTING_MS = 2 * MINUTE_MS;
const RECENT_RESTART_MS = HOUR_MS;

export const pods: Check = {
  name: "pods",
  subject: "the pods",
  async run(module) {
    const byRole = POD_ROLES.map(async role => {
      const deployment = await module.deployment(role);
      if (deployment) return checkDeployment(module, role, deployment);
      return orUnchecked(`whether the module needs ${role} pods`, () => checkAbsence(module, role));
    });
    const secret = orUnchecked("the module's Secret", () => checkModuleSecret(module));
    return (await Promise.all([...byRole, secret])).flat();
  },
};

async function checkAbsence(module: InstalledModule, role: PodRole): Promise<Finding[]> {
  const name = module.nameOf(role);
  // Turning a role off removes its Service too.
  if (await module.find({ apiVersion: "v1", kind: "Service" }, name))
    return [problem(`The Deployment ${name} is missing.`, "Install the module again.")];
  if (role === "scanner") return [];
  if (!(await module.anyDeployment()))
    return [
      problem("The module has no Deployment.", `Install it again, or run pepr destroy ${module.uuid}.`),
    ];
  const registry = await module.registry();
  if (!registry || !neededRoles(registry)[role]) return [];
  const message = `The module has work for ${role} pods, but none are installed.`;
  return [warning(message, `Unless that is meant, set the value ${role}.enabled.`)];
}

async function checkModuleSecret(module: InstalledModule): Promise<Finding[]> {
  const secret = await module.mountedSecret("module");
  if (!secret || (await module.secretData(secret))) return [];
  const message = `The pods mount the Secret ${secret}, which does not exist, so no new pod can start.`;
  return [problem(message, "Install the module again. kubectl rollout undo does not bring the Secret back.")];
}

async function checkDeployment(
  module: InstalledModule,
  role: PodRole,
  deployment: Deployment,
): Promise<Finding[]> {
  const { metadata, spec, status } = deployment;
  const target = `deployment/${metadata.name}`;
  if (spec.replicas === 0) {
    const scale = module.kubectl("scale", target, `--replicas=${role === "admission" ? 2 : 1}`);
    return [problem(`${metadata.name} is scaled to 0.`, `Run ${scale}`)];
  }
  const all = await module.pods(role);
  const ready = all.filter(pod => !podProblemOf(pod)).length;
  const ofPods = (await Promise.all(all.map(pod => checkPod(module, pod)))).flat();
  const count = `${metadata.name} has ${ready} of ${counted(spec.replicas, "pod")} ready.`;
  const describe = `See ${module.kubectl("describe", target)}`;

  const failure = status.conditions?.find(
    one =>
      (one.type === "ReplicaFailure" && one.status === "True") || one.reason === "ProgressDeadlineExceeded",
  );
  if (failure) return [problem(`${count} Its rollout is stuck: ${failure.message}`, describe), ...ofPods];
  if (ready >= spec.replicas) return [ok(count), ...ofPods];
  return [(ready === 0 ? problem : warning)(count, describe), ...ofPods];
}

async function checkPod(module: InstalledModule, pod: Pod): Promise<Finding[]> {
  const { name, creationTimestamp } = pod.metadata;
  const now = module.cluster.clock.now();
  const trouble = podProblemOf(pod);
  const crash = hostStatus(pod)?.lastState.terminated;
  if (!trouble) {
    const age = now - Date.parse(crash?.finishedAt ?? "");
    if (!crash || !(age < RECENT_RESTART_MS)) return [];
    const message = `The pod ${name} exited with code ${crash.exitCode} (${crash.reason}) ${describeDuration(age)} ago.`;
    const log = `See ${module.kubectl("logs", name, "--previous")}`;
    return [warning(message, crash.reason === "OOMKilled" ? "Raise its memory limit." : log)];
  }

  const message = `The pod ${name} ${trouble.reason}.`;
  if (trouble.fix) return [problem(message, trouble.fix)];
  const describe = module.kubectl("describe", `pod/${name}`);
  if (!crash && now - Date.parse(creationTimestamp) < STARTING_MS)
    return [warning(message, `It is new, so give it a moment, or see ${describe}`)];
  const evidence = (await evidenceOf(module.cluster, pod)).map(line => `\n  ${line}`);
  return [problem(message + evidence.join(""), `Mend what its events and its log name. See ${describe}`)];
}
