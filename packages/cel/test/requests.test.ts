// Requests other than a plain create, through the module's own webhook rules.
import { webhookConfigurations } from "@pepr/manifests";
import { beforeAll, expect, it, vi } from "vitest";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { Conditions } from "../../admission-server/src/prefilter/condition.js";
import { customKind } from "../../engine/test/reviewing.js";
import { compiled } from "./compiling.js";
import { WITH_POLICIES } from "./oracle.js";

const WIDGET = 'When(a.GenericKind, { group: "example.com", version: "v1", kind: "Widget" })';
const deny = (test: string) => `.Validate(r => (${test} ? r.Deny() : r.Approve()));`;
const widget = (version: string) => `/apis/example.com/${version}/namespaces/default/widgets/w`;
const POD = "/api/v1/namespaces/default/pods/p";
const SCALERS = (version: string) =>
  `/apis/autoscaling/${version}/namespaces/default/horizontalpodautoscalers`;

const SOURCE = [
  `${WIDGET}.IsUpdated()${deny("r.Raw.spec?.replicas === 7 && r.OldResource?.spec?.replicas === 1")}`,
  `${WIDGET}.IsUpdated().WithLabel("version")${deny('r.Request.resource.version === "v1"')}`,
  `${WIDGET}.OnSubresource("status")${deny("r.Raw.status?.bad === true")}`,
  `${WIDGET}.OnSubresource("scale")${deny("r.Raw.spec?.replicas === 9")}`,
  `When(a.HorizontalPodAutoscaler).IsUpdated()${deny("r.Raw.spec?.metrics?.some(one => one.resource?.target.averageUtilization === 99)")}`,
  `When(a.Secret).IsDeleted()${deny('r.HasLabel("keep") && r.Request.object === null')}`,
  `When(a.Pod).IsCreatedOrUpdated()${deny('sdk.containers(r).some(one => one.image === "bad")')}`,
  `When(a.Pod).OnSubresource("exec")${deny('r.Raw.tty && r.Request.name === "p"')}`,
  `When(a.ConfigMap).IsCreated()${deny('r.Request.userInfo.extra?.["scopes"]?.includes("x") || r.HasLabel("bad")')}`,
  `When(a.Job).IsCreated()${deny("r.Raw.spec?.podFailurePolicy?.rules?.some(one => one.onPodConditions?.some(c => c.status === 'False'))")}`,
].join("\n");

const job = (rule: object) => ({
  metadata: { name: "j" },
  spec: {
    podFailurePolicy: { rules: [{ action: "Ignore", ...rule }] },
    template: { spec: { restartPolicy: "Never", containers: [{ name: "c", image: "i" }] } },
  },
});

describeWithCluster(
  "the prefilter, with no server behind it",
  cluster => {
    const isCalled = async (method: string, path: string, body?: object, headers?: object) => {
      const url = `${path}${path.includes("?") ? "&" : "?"}dryRun=All`;
      const { message = "" } = (await cluster.request(method, url, body, undefined, headers)).body;
      expect(message).not.toMatch(/resulted in error|is invalid/);
      return message.includes("failed calling webhook");
    };

    beforeAll(async () => {
      const crd = customKind("Widget", ["v1", "v2"]);
      const scale = { specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.replicas" };
      for (const version of crd.spec.versions) version.subresources = { status: {}, scale };
      await cluster.installCrd(crd);
      await cluster.apply(widget("v1"), {
        apiVersion: "example.com/v1",
        kind: "Widget",
        spec: { replicas: 1 },
      });
      await cluster.apply(POD, {
        apiVersion: "v1",
        kind: "Pod",
        spec: { containers: [{ name: "c", image: "i" }] },
      });
      const spec = {
        maxReplicas: 3,
        scaleTargetRef: { kind: "Deployment", name: "d", apiVersion: "apps/v1" },
      };
      await cluster.must("POST", SCALERS("v2"), { metadata: { name: "h" }, spec });
      for (const name of ["keep", "other"])
        await cluster.must("POST", "/api/v1/namespaces/default/secrets", {
          metadata: { name, labels: { [name]: "" } },
        });

      const { prefilter, bindings, settings } = await compiled(SOURCE);
      const [configuration] = webhookConfigurations({
        module: settings,
        capabilities: [bindings[0].capability],
      });
      const conditions = new Conditions(prefilter, bindings);
      for (const webhook of configuration.webhooks) {
        const expression = conditions.expressionFor(
          "validate",
          webhook.rules.flatMap(rule => rule.resources),
        );
        webhook.matchConditions = [...(webhook.matchConditions ?? []), { name: "prefilter", expression }];
      }
      await cluster.apply(
        "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/pepr-test",
        configuration,
      );
      await vi.waitUntil(() => isCalled("DELETE", "/api/v1/namespaces/default/secrets/keep"), {
        timeout: 60_000,
      });
    });

    it.each(["v1", "v2"])("tells the writes of a custom resource apart, also in %s", async version => {
      const patch = (path: string, body: object) => isCalled("PATCH", widget(version) + path, body);
      expect([
        await patch("", { spec: { replicas: 7 } }),
        await patch("", { spec: { replicas: 2 } }),
      ]).toEqual([true, false]);
      expect(await patch("", { metadata: { labels: { version: "" } } })).toBe(true);
      expect([
        await patch("/status", { status: { bad: true } }),
        await patch("/status", { status: { bad: false } }),
      ]).toEqual([true, false]);
      expect([
        await patch("/scale", { spec: { replicas: 9 } }),
        await patch("/scale", { spec: { replicas: 2 } }),
      ]).toEqual([true, false]);
    });

    it("sees a built-in kind in the version that the rule names", async () => {
      const patch = (percent: number) =>
        isCalled("PATCH", `${SCALERS("v1")}/h`, { spec: { targetCPUUtilizationPercentage: percent } });
      expect([await patch(99), await patch(50)]).toEqual([true, false]);
    });

    it("tells deletes, debug containers and execs apart", async () => {
      expect(await isCalled("DELETE", "/api/v1/namespaces/default/secrets/other")).toBe(false);
      const debug = (image: string) =>
        isCalled("PATCH", `${POD}/ephemeralcontainers`, {
          spec: { ephemeralContainers: [{ name: "e", image }] },
        });
      expect([await debug("bad"), await debug("good")]).toEqual([true, false]);
      const exec = async (query: string) =>
        /failed calling/.test(
          (await cluster.request("POST", `${POD}/exec?command=sh&stdout=true${query}`)).body.message,
        );
      expect([await exec("&tty=true"), await exec("")]).toEqual([true, false]);
    });

    it("reads the user's extra fields, and a field that some releases write as null", async () => {
      const as = (scopes: string) => ({
        "impersonate-user": "u",
        "impersonate-group": "system:masters",
        "impersonate-extra-scopes": scopes,
      });
      const create = headers =>
        isCalled("POST", "/api/v1/namespaces/default/configmaps", { metadata: { name: "c" } }, headers);
      expect([await create(as("x")), await create(as("y")), await create({})]).toEqual([true, false, false]);
      const run = rule => isCalled("POST", "/apis/batch/v1/namespaces/default/jobs", job(rule));
      expect(await run({ onPodConditions: [{ type: "DisruptionTarget", status: "False" }] })).toBe(true);
      expect(await run({ onExitCodes: { operator: "In", values: [1] } })).toBe(false);
    });
  },
  WITH_POLICIES,
);
