import { storeCrd } from "@pepr/manifests";
import { connectCluster } from "@pepr/runtime";
import type { AuditReport } from "@pepr/testing";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { pepr } from "../../../test/support/cli.js";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { startFaultProxy } from "../../../test/support/fault-proxy.js";
import { moduleFolder } from "../../../test/support/module.js";
import { guardCluster } from "../../testing/src/cluster-guard.js";

const SOURCE = `const maps = capability.Cache(a.ConfigMap);
When(a.ConfigMap).IsCreatedOrUpdated().WithNamespaceLabel("stage", "prod").Alias("owner")
  .Validate(map => map.HasLabel(Store.getItem("label")) ? map.Approve() : map.Deny("no owner " + (map.Raw.data?.text ?? "")), { mode: "audit", tolerateExisting: true });
When(a.ConfigMap).IsCreated().InNamespace("lab").Alias("alone").Validate(map => maps.list("lab").length > 0 ? map.Deny() : map.Approve());
When(a.ConfigMap).IsCreated().InNamespace("lab").Mutate(() => { throw new Error("mutated"); });
When(a.ConfigMap).IsUpdated().Alias("frozen").Validate(map => map.Deny());
When(a.Namespace).IsCreated().WithName("lab").Alias("writer").Validate(async request => {
  await Store.setItemAndWait("label", "changed");
  const { metadata } = await K8s(a.ConfigMap).InNamespace("lab").Get("only");
  await K8s(a.ConfigMap).InNamespace("lab").Delete(metadata.name);
  return request.Approve();
});
When(a.GenericKind, { group: "example.com", version: "v1", kind: "Absent" }).IsCreated().Validate(one => one.Deny());`;
const CONFIG_MAPS = { group: "", version: "v1", kind: "ConfigMap", plural: "configmaps" };
const HOSTILE = "</script><img src=x>\x1b[2J";
const STORE = "/apis/pepr.dev/v1/namespaces/pepr-system/peprstores/pepr-test-store";
const exceptions = [
  { rule: "owner", reason: "Being retired", names: ["legacy-*"] },
  { rule: "owner", reason: "Was new", names: ["bad"], expires: "2020-01-01" },
];

describeWithCluster(
  "pepr audit",
  cluster => {
    const cwd = moduleFolder(SOURCE, { config: { exceptions } });
    const audit = (args: string[], KUBECONFIG = cluster.kubeconfig) =>
      pepr(["audit", ...args], { cwd, env: { KUBECONFIG } });

    beforeAll(async () => {
      for (const name of ["lab", "pepr-system"]) await cluster.createNamespace(name);
      await cluster.must("POST", "/api/v1/namespaces", {
        metadata: { name: "shop", labels: { stage: "prod" } },
      });
      await cluster.installCrd(storeCrd());
      await cluster.apply(STORE, {
        apiVersion: "pepr.dev/v1",
        kind: "PeprStore",
        data: { "test-v2-label": "owner" },
      });

      const client = connectCluster({ kubeconfig: cluster.kubeconfig })!;
      const create = (metadata: object, data = {}) => client.create(CONFIG_MAPS, { metadata, data });
      await create({ namespace: "lab", name: "only" });
      await create({ namespace: "shop", name: "bad" }, { text: HOSTILE });
      await create({ namespace: "shop", name: "legacy-1" });
      await create({ namespace: "shop", name: "on-the-last-page" });
      for (let i = 0; i < 300; i++)
        await create({ namespace: "shop", name: `good-${i}`, labels: { owner: "a" } });
      client.close();
    });

    it("finds violations on every page, with the cluster's store, caches and namespace labels, and writes nothing", async () => {
      const { code, stdout } = await audit(["-o", "json"]);
      const report: AuditReport = JSON.parse(stdout);
      expect(report.findings).toMatchObject([
        {
          rule: "owner",
          key: "test/owner",
          source: "pepr.ts:7",
          status: "violation",
          namespace: "shop",
          name: "bad",
        },
        { rule: "owner", status: "excepted", name: "legacy-1", reason: "Being retired" },
        { rule: "owner", status: "violation", name: "on-the-last-page" },
        {
          rule: "writer",
          status: "error",
          message: expect.stringContaining("configmaps/only was refused: an audit only reads"),
        },
      ]);
      expect(report.rules.slice(0, 2)).toMatchObject([
        { rule: "owner", mode: "audit", source: "pepr.ts:7", checked: 303, violation: 2, excepted: 1 },
        { rule: "alone", checked: 1, violation: 0 },
      ]);
      expect(report.notes.join("\n")).toMatch(/frozen.* was not run.*\n.*does not serve Absent.*\n.*DELETE/);
      expect(report.problems).toEqual([]);
      expect(code).toBe(1);
      await cluster.must("GET", "/api/v1/namespaces/lab/configmaps/only");
      expect((await cluster.must("GET", STORE)).data).toEqual({ "test-v2-label": "owner" });
    });

    it("prints a table and a page in which an object's text stays text", async () => {
      const [text, html] = await Promise.all([audit(["-n", "shop"]), audit(["-n", "shop", "-o", "html"])]);
      expect(text.stdout).toMatch(/^owner +audit +303 +shop +2 +1 +0$/m);
      expect(text.stdout).toContain("ConfigMap shop/bad: no owner </script><img src=x>\\u001b[2J");
      expect(text.stdout).toContain("Exception to owner (expired 2020-01-01): Was new");
      const data = /<script type="application\/json" id="report">(.*?)<\/script>/s.exec(html.stdout)![1];
      expect(JSON.parse(data).findings[0].message).toBe(`no owner ${HOSTILE}`);
      expect(html.stdout).not.toContain("<img");
    });

    it("exits 0 with no findings, and 2 when a kind may not be listed", async () => {
      const clusterRules = [{ apiGroups: [""], resources: ["configmaps"], verbs: ["list"] }];
      const { kubeconfig } = await cluster.serviceAccount({ name: "auditor", clusterRules });
      const source =
        "for (const k of [a.Pod, a.ConfigMap]) When(k).IsCreated().Validate(one => one.Approve());";
      const [partial, clean] = await Promise.all([
        pepr(["audit"], { cwd: moduleFolder(source), env: { KUBECONFIG: kubeconfig } }),
        audit(["-n", "lab"]),
      ]);
      expect(partial.stdout).toMatch(
        /may not read the module's PeprStore.*\n.*may not list deployments, .*cronjobs.*\nIncomplete: Pod: .*403.*\n30\d objects/,
      );
      expect([partial.code, clean.code]).toEqual([2, 0]);
    });

    it("judges the template of each workload that has no Pod of it, after the mutations, as pepr test does", async () => {
      await cluster.createNamespace("work");
      const make = (path, name, image, spec, more = {}) => {
        const containers = [{ name: "app", image, resources: { limits: { cpu: "1" } } }];
        const restartPolicy = path.startsWith("batch") ? "Never" : "Always";
        const template = { metadata: { labels: { name } }, spec: { containers, restartPolicy } };
        const object = { metadata: { name, ...more }, spec: spec(template) };
        return cluster.must("POST", `/apis/${path.replace("/", "/v1/namespaces/work/")}`, object);
      };
      const cron = template => ({ schedule: "0 0 * * *", jobTemplate: { spec: { template } } });
      const selecting = template => ({ selector: { matchLabels: template.metadata.labels }, template });
      await make("batch/cronjobs", "nightly", "app:latest", cron);
      await make("batch/cronjobs", "pinned", "app:1", cron);
      const { metadata } = await make("apps/deployments", "stuck", "app:latest", selecting);
      const owner = { apiVersion: "apps/v1", kind: "Deployment", name: "stuck", uid: metadata.uid };
      const ownerReferences = [{ ...owner, controller: true }];
      await make("apps/replicasets", "stuck-1", "app:latest", selecting, { ownerReferences });
      await make("apps/deployments", "running", "app:latest", selecting);
      await cluster.must("PATCH", "/apis/apps/v1/namespaces/work/deployments/running/status", {
        status: { replicas: 1, updatedReplicas: 1 },
      });

      const source = `const exempt = process.env.PEPR_WATCH_MODE === "false" ? ["nightly"] : [];
When(a.Pod).IsCreated().Mutate(pod => pod.SetLabel("team", "work")).Validate(pod => {
  const [{ image, resources }] = pod.Raw.spec.containers;
  if (!pod.HasLabel("team") || !resources.requests) return pod.Deny("not as a cluster would send it");
  return image.endsWith(":latest") && exempt.length === 0 ? pod.Deny("pin it") : pod.Approve();
});`;
      const env = { KUBECONFIG: cluster.kubeconfig };
      const { code, stdout } = await pepr(["audit", "-n", "work"], { cwd: moduleFolder(source), env });
      expect(stdout).toMatch(/^test\/validate-pod +enforce +3 +work +2 +0 +0$/m);
      expect(stdout).toContain(
        "test/validate-pod (pepr.ts:6)\n  CronJob work/nightly (pod template): pin it\n  Deployment work/stuck (pod template): pin it\n\n",
      );
      expect([code, stdout]).toEqual([1, expect.stringContaining("Note: The module reads PEPR_WATCH_MODE")]);
    });

    it("exits 2 for a namespace that does not exist", async () => {
      const { code, stderr } = await audit(["-n", "shpo"]);
      expect([code, stderr]).toEqual([2, expect.stringContaining("has no namespace shpo")]);
    });

    it("sees each object once when the list's snapshot expires between pages", async () => {
      const proxy = await startFaultProxy(cluster);
      onTestFinished(() => proxy.close());
      const client = connectCluster({ kubeconfig: proxy.kubeconfig })!;
      const names = [];
      const paging = { namespace: "shop", pageSize: 250, outlastSnapshot: true };
      for await (const { items } of client.listPages(CONFIG_MAPS, paging)) {
        names.push(...items.map(({ metadata }) => metadata?.name));
        await cluster.compactHistory();
      }
      client.close();
      expect([names.length, new Set(names).size]).toEqual([303, 303]);
      expect(proxy.requests.map(({ status }) => status)).toEqual([200, 410, 200]);
    });

    it("lets callbacks read through its proxy, and nobody without the token", async () => {
      const client = connectCluster({ kubeconfig: cluster.kubeconfig })!;
      const guard = await guardCluster(client);
      const guarded = connectCluster()!;
      try {
        const maps = "/api/v1/namespaces/lab/configmaps";
        await expect(guarded.request({ path: `${maps}/none` })).rejects.toMatchObject({
          code: 404,
          reason: "NotFound",
        });
        for await (const line of guarded.stream({
          path: maps,
          query: { watch: true, resourceVersion: "0" },
        })) {
          expect(JSON.parse(line)).toMatchObject({ type: "ADDED", object: { metadata: { name: "only" } } });
          break;
        }
        const exec = guarded.request({ path: "/api/v1/namespaces/lab/pods/web/exec" });
        await expect(exec).rejects.toThrow("an audit only reads");
        expect((await fetch(new URL(maps, guarded.server))).status).toBe(401);
        // As the published fluent client asks, which drops the server's path.
        const headers = { authorization: `Bearer ${guarded.server.split("/").at(-1)}` };
        expect((await fetch(new URL(maps, guarded.server), { headers })).status).toBe(200);
      } finally {
        await guard.close();
        for (const one of [guarded, client]) one.close();
      }
    });
  },
  { apiServerFlags: ["--watch-cache=false"] },
);
