import { webhookConfigurations, type Webhook, type WebhookConfiguration } from "@pepr/manifests";
import { certificatesIn, type Chain } from "@pepr/runtime";
import { namesOf, routeOf, SYSTEM_NAMESPACE } from "@pepr/sdk/host";
import { hostContainer } from "../../deploy/pods.js";
import { explainCallFailure } from "../call-failure.js";
import { ok, orUnchecked, problem, warning, worstLevel, type Finding } from "../finding.js";
import type { InstalledModule } from "../installed-module.js";
import { getThroughApiServer } from "../proxy.js";
import type { Check } from "./check.js";

/** The webhooks of one configuration that are called in the same way. */
interface Group extends Pick<Webhook, "clientConfig" | "failurePolicy"> {
  kind: WebhookConfiguration["kind"];
  names: string[];
}

/** Makes the finding for a cause that keeps the group's calls from succeeding. */
type Failure = (cause: string, fix: string) => Finding[];

export const FILLED_BY_PODS =
  "A running admission pod sets it within seconds. Get one running, and see that no tool overwrites the field.";

/**
 * A real call would need a write that the webhook matches, and would run the module's callbacks on it. So the API
 * server is asked to send a GET to the webhook's Service and port, and the rest of a call is compared at rest.
 */
export const webhooks: Check = {
  name: "webhooks",
  subject: "the webhooks",
  async run(module) {
    const configurations = await module.webhookConfigurations();
    const ofGroups = configurations.flatMap(groupsOf).map(group => checkGroup(module, group));
    const missing = orUnchecked("whether a webhook is missing", () => findMissing(module, configurations));
    return (await Promise.all([...ofGroups, missing])).flat();
  },
};

function groupsOf({ kind, webhooks = [] }: WebhookConfiguration): Group[] {
  const groups = new Map<string, Group>();
  for (const { name, clientConfig, failurePolicy } of webhooks) {
    const key = JSON.stringify([clientConfig, failurePolicy]);
    groups.set(key, { kind, clientConfig, failurePolicy, names: [...(groups.get(key)?.names ?? []), name] });
  }
  return [...groups.values()];
}

async function findMissing(module: InstalledModule, live: WebhookConfiguration[]): Promise<Finding[]> {
  if (!(await module.deployment("admission"))) return [];
  const registry = await module.registry();
  const fix = "Install the module again, and then run pepr audit to find what got in.";
  if (!registry)
    return live.length > 0 ? [] : [warning("The module has no webhook, so it enforces nothing.", fix)];
  return webhookConfigurations(registry)
    .filter(({ kind }) => !live.some(one => one.kind === kind && one.webhooks?.length))
    .map(({ kind }) => problem(`The ${kind} ${module.name} is missing, so its rules are not enforced.`, fix));
}

async function checkGroup(module: InstalledModule, group: Group): Promise<Finding[]> {
  const { service, caBundle } = group.clientConfig;
  const type = group.kind.startsWith("Mutating") ? "mutating" : "validating";
  const label = `the ${type} webhook${group.names.length > 1 ? "s" : ""} ${group.names.join(", ")}`;
  const effect = group.failurePolicy === "Fail" ? "refused" : "admitted unchecked";
  const fail: Failure = (cause, fix) => [
    problem(`The API server cannot call ${label}, so matching requests are ${effect}: ${cause}`, fix),
  ];
  if (service?.name !== module.nameOf("admission") || service.namespace !== SYSTEM_NAMESPACE) {
    const message = `The calls of ${label} go elsewhere than to the Service ${module.name}.`;
    return [problem(message, "Install the module again, and see that no tool edits its webhooks.")];
  }

  const reach = await orUnchecked("whether the API server reaches the webhooks", async () => {
    const answer = await getThroughApiServer(module.cluster, { ...service, kind: "Service" }, "/healthz");
    if (!answer.isReached)
      return fail(answer.reason, await explainCallFailure(module.cluster, module.uuid, answer.reason));
    if (answer.code === 200) return [ok(`The API server reaches ${label}.`)];
    return fail(`the pod answered ${answer.code} ${answer.text}`, `See ${module.logsCommand("admission")}`);
  });
  if (worstLevel(reach) === "problem") return reach;
  if (!caBundle || !service.path)
    return fail(`${caBundle ? "the path" : "caBundle"} is not set`, FILLED_BY_PODS);

  const credentials = await Promise.all([
    orUnchecked("the webhooks' caBundle", () => checkTrust(module, caBundle, fail)),
    orUnchecked("the webhooks' path", () => checkPath(module, group, fail)),
  ]).then(parts => parts.flat());
  return worstLevel(credentials) === "problem" ? credentials : [...reach, ...credentials];
}

async function checkTrust(module: InstalledModule, caBundle: string, fail: Failure): Promise<Finding[]> {
  const { secret, chain } = (await module.certificate()) ?? {};
  // The pods keep their last good certificate, and the check of the certificate names a broken Secret.
  if (typeof chain !== "object" || isTrusted(chain, atob(caBundle))) return [];
  return fail(`caBundle does not trust the certificate in the Secret ${secret}`, FILLED_BY_PODS);
}

export function isTrusted({ cert }: Chain, bundle: string): boolean {
  const presented = certificatesIn(cert);
  return certificatesIn(bundle).some(trusted =>
    presented.some(
      one => one.raw.equals(trusted.raw) || (one.checkIssued(trusted) && one.verify(trusted.publicKey)),
    ),
  );
}

/** The path is a secret. It is compared here, and not called, which would put it in the cluster's audit log. */
async function checkPath(
  module: InstalledModule,
  { kind, names, clientConfig }: Group,
  fail: Failure,
): Promise<Finding[]> {
  const deployment = await module.deployment("admission");
  if (!deployment) return [];
  const { env = [], envFrom } = hostContainer(deployment.spec.template.spec);
  const variable = ["PEPR_API_PATH", "PEPR_API_TOKEN"]
    .map(name => env.find(one => one.name === name))
    .find(Boolean);
  const stored = (await module.secretData(namesOf(module).apiPathSecret))?.value ?? "";
  const secret = variable ? variable.value : atob(stored).trim();
  // The pods may have the path from a source that is not read here.
  if (!secret || (!variable && envFrom)) return [];
  const expected = `/${routeOf(kind, names[0]!)}/${secret}`;
  return clientConfig.service?.path === expected
    ? []
    : fail("the path is not the one that the pods serve", FILLED_BY_PODS);
}
