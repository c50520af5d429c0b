import { join } from "node:path";
import { beforeEach, expect, it } from "vitest";
import { startPepr } from "../support/cli.js";
import { moduleFolder } from "../support/module.js";
import { api, deploy, destroyAll, podsOf, run, showPodsOnFailure, STATE } from "./node.js";

beforeEach(showPodsOnFailure);

it("pepr monitor shows a module's decisions, also after all of its pods are replaced", async () => {
  await deploy(
    moduleFolder(
      `When(a.ConfigMap).IsCreated().InNamespace("default")
        .Mutate(request => request.SetLabel("seen", "yes"))
        .Validate(request => request.HasLabel("forbidden") ? request.Deny("not that label") : request.Approve());`,
      { config: { uuid: "watched", rbacMode: "scoped", webhookTimeout: 30 } },
    ),
  );
  expect(await run(["pepr", "uuid"])).toMatch(/^watched\b/m);

  const env = { KUBECONFIG: join(STATE, "kubeconfig") };
  const all = startPepr(["monitor"], { env });
  const denials = startPepr(["monitor", "watched", "--denials", "--output", "json"], { env });
  await Promise.all([all, denials].map(monitor => monitor.waitFor(/Following[^]*Following/)));
  const create = (name, labels = {}) =>
    api("POST", "/api/v1/namespaces/default/configmaps?dryRun=All", { metadata: { name, labels } });

  await create("fine");
  await all.waitFor(/🔀 MUTATE +default\/fine .*\n( +.*\n)*? +.*"seen":"yes"/);
  await all.waitFor(/✅ VALIDATE default\/fine/);
  await expect(create("before", { forbidden: "" })).rejects.toThrow("not that label");
  await all.waitFor(/❌ VALIDATE default\/before .*\n +not that label/);

  const podNames = async () => (await podsOf("pepr-watched")).map(({ metadata }) => metadata.name);
  const first = await podNames();
  await run(["kubectl", "rollout", "restart", "-n", "pepr-system", "deployment/pepr-watched"]);
  await expect.poll(async () => (await podNames()).filter(name => first.includes(name))).toEqual([]);
  await expect(create("after", { forbidden: "" })).rejects.toThrow("not that label");
  await denials.waitFor(/"after".*\n/);

  const shown = (await denials.stop()).stdout
    .trim()
    .split("\n")
    .map(line => JSON.parse(line));
  expect(shown.map(({ name, pod }) => [name, first.includes(pod)])).toEqual([
    ["before", true],
    ["after", false],
  ]);
  await all.stop();
  await destroyAll("watched");
});
