import { beforeEach, expect, it } from "vitest";
import { moduleFolder } from "../support/module.js";
import { api, destroyAll, logsOf, podsOf, run, showPodsOnFailure } from "./node.js";
import { create } from "./writes.js";

const CONFIGURATION = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/pepr-filter";
const condition = async () => (await api("GET", CONFIGURATION)).webhooks[0].matchConditions?.[0]?.expression;
const outcomeOf = (labels = {}) =>
  create(labels).then(
    () => "stored",
    error => (/denied/.test(error.message) ? "denied" : "failed"),
  );

beforeEach(showPodsOnFailure);

it("the prefilter follows a Helm upgrade and its rollback, and admits with no pod", async () => {
  const forbidding = async (label: string) => {
    const source = `When(a.ConfigMap).IsCreated().InNamespace("default").Validate(map => (map.HasLabel("${label}") ? map.Deny() : map.Approve()));`;
    const folder = moduleFolder(source, { config: { uuid: "filter", rbacMode: "scoped" } });
    await run(["pepr", "build", "--no-type-check"], folder);
    const values = [
      "prefilter=true",
      "admission.replicas=1",
      "admission.env[0].name=PEPR_SHUTDOWN_DELAY_SECONDS",
    ];
    const flags = [...values.flatMap(value => ["--set", value]), "--set-string", "admission.env[0].value=0"];
    await run(["helm", "upgrade", "--install", "filter", "dist/filter-chart", "--wait", ...flags], folder);
  };
  await forbidding("red");
  await expect.poll(condition).toContain("labels.red");
  await forbidding("blue");
  await expect.poll(condition).toContain("labels.blue");
  await run(["helm", "rollback", "filter", "--wait"]);
  await expect.poll(condition).toContain("labels.red");
  await expect.poll(() => outcomeOf({ red: "" })).toBe("denied");
  expect(await logsOf("filter")).not.toMatch(/is forbidden:/);

  await run(["kubectl", "scale", "-n", "pepr-system", "deployment/pepr-filter", "--replicas=0"]);
  await expect.poll(() => podsOf("pepr-filter")).toEqual([]);
  expect([await outcomeOf({ blue: "" }), await outcomeOf({ red: "" })]).toEqual(["stored", "failed"]);
  await run(["helm", "uninstall", "filter"]);
  await destroyAll("filter");
});
