import { readFileSync } from "node:fs";
import { join } from "node:path";
import { checkRoundTrip, runModule } from "pepr/testing";
import { expect, it, onTestFinished } from "vitest";
import { parse } from "yaml";
import { pepr, temporaryFolder } from "../../../test/support/cli.js";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { operator } from "../capabilities/operator";

const folder = join(import.meta.dirname, "..");
const textOf = (path: string) => readFileSync(join(folder, path), "utf8");

const APPS = "/apis/example.com/v1/namespaces/default/webapps";
const OLD_APP = "/apis/example.com/v1alpha1/namespaces/default/webapps/shop";
const DEPLOYMENT = "/apis/apps/v1/namespaces/default/deployments/shop";
const SERVICE = "/api/v1/namespaces/default/services/shop";
const INGRESSES = "/apis/networking.k8s.io/v1/namespaces/default/ingresses";
const ENTRY = "/api/v1/namespaces/webapp-catalog/configmaps/shop.default";

it("is the code that the tutorial shows", () => {
  const dense = (text: string) => text.replace(/\s+/g, "");
  const files = [
    "api/v1/webapp_types.ts",
    "capabilities/operator.ts",
    "capabilities/resources.ts",
    "test/reconcile.test.ts",
  ];
  const source = dense(files.map(textOf).join());
  const samples = [...textOf("../../docs/operator-tutorial.md").matchAll(/```ts\n(.*?)```/gs)].map(
    match => match[1],
  );
  expect(samples).not.toEqual([]);
  expect(samples.filter(sample => !source.includes(dense(sample)))).toEqual([]);
});

describeWithCluster("webapp-operator", cluster => {
  const read = async (path: string) => (await cluster.request("GET", path)).body;
  const ready = async () => (await read(`${APPS}/shop`)).status?.conditions?.[0];
  const ingresses = async () => (await read(INGRESSES)).items.map(({ metadata }) => metadata.name);

  it("creates, reports, follows, converts, repairs and prunes, under its own role", async () => {
    const directory = temporaryFolder();
    expect(await pepr(["build", "--output", directory], { cwd: folder })).toMatchObject({ code: 0 });
    const sample = parse(textOf("samples.yaml"));
    checkRoundTrip(operator, [sample], { directory });
    const objects = [parse(textOf("setup.yaml"))];
    const running = await runModule({ directory, controlPlane: cluster, objects, rights: "module" });
    onTestFinished(running.stop);

    const { uid } = (await running.apply(sample)).metadata;
    await expect.poll(ready).toMatchObject({ status: "False", reason: "Progressing", observedGeneration: 1 });
    expect((await read(DEPLOYMENT)).metadata.ownerReferences).toMatchObject([{ uid, controller: true }]);
    await expect.poll(async () => (await read(ENTRY)).data).toEqual({ url: "http://shop.default.svc" });
    await expect.poll(ingresses).toEqual(["shop.shop.example.com"]);

    // This control plane has no Deployment controller to do it.
    const counts = { replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2 };
    await cluster.must("PATCH", `${DEPLOYMENT}/status`, { status: { observedGeneration: 1, ...counts } });
    await expect.poll(ready).toMatchObject({ status: "True", message: "2 of 2 replicas are available" });

    await cluster.must("PATCH", DEPLOYMENT, { spec: { replicas: 9 } });
    await expect.poll(async () => (await read(DEPLOYMENT)).spec.replicas).toBe(2);
    await cluster.must("DELETE", SERVICE);
    await expect.poll(async () => (await read(SERVICE)).spec?.ports).toMatchObject([{ targetPort: "http" }]);
    await cluster.must("PATCH", OLD_APP, { spec: { size: 3, hosts: ["new.example.com"] } });
    await expect
      .poll(ready)
      .toMatchObject({ observedGeneration: 2, message: "2 of 3 replicas are available" });
    await expect.poll(ingresses).toEqual(["shop.new.example.com"]);

    await cluster.must("PATCH", `${APPS}/shop`, { spec: { secretName: "db" } });
    await expect.poll(ready).toMatchObject({ reason: "SecretMissing" });
    const events = async () =>
      (await read("/api/v1/namespaces/default/events?fieldSelector=reason=SecretMissing")).items;
    await expect.poll(events).toMatchObject([{ type: "Warning", involvedObject: { uid } }]);
    for (const password of ["first", "second"]) {
      const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "db" }, stringData: { password } };
      const { resourceVersion } = (await running.apply(secret)).metadata;
      await expect
        .poll(async () => (await read(DEPLOYMENT)).spec.template.metadata.annotations)
        .toEqual({ "example.com/secret-version": resourceVersion });
    }

    await cluster.must("DELETE", `${APPS}/shop`);
    await expect.poll(async () => [(await read(ENTRY)).code, await ingresses()]).toEqual([404, []]);
    expect(JSON.stringify(running.logs)).not.toMatch(/forbidden|Callback failed/);
    await expect(running.apply({ ...sample, metadata: { name: "1.bad" } })).rejects.toThrow(
      "must suit a Service",
    );
    const { metadata } = await read(SERVICE);
    expect(metadata.managedFields).toMatchObject([{ manager: "pepr-webapp-operator" }]);
  });
});
