import { readFileSync } from "node:fs";
import { join } from "node:path";
import { imageNames, moduleObjects, storeCrd } from "@pepr/manifests";
import { expect, it } from "vitest";
import { parse, parseAllDocuments } from "yaml";
import { buildModule } from "../../../packages/cli/src/build/build-module.js";
import { writeModule } from "../../../packages/cli/src/build/compile.js";
import { temporaryFolder } from "../../../test/support/cli.js";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { registerWebhooks, startHost } from "../../../test/support/module.js";

const folder = join(import.meta.dirname, "..");
const objectsIn = (file: string) => parseAllDocuments(readFileSync(file, "utf8")).map(one => one.toJS());

const APPS = "/apis/example.com/v1/namespaces/default/webapps";
const DEPLOYMENT = "/apis/apps/v1/namespaces/default/deployments/shop";
const SERVICE = "/api/v1/namespaces/default/services/shop";
const ENTRY = "/api/v1/namespaces/webapp-catalog/configmaps/shop.default";

it("is the code that the tutorial shows", () => {
  const dense = (text: string) => text.replace(/\s+/g, "");
  const read = (path: string) => readFileSync(join(folder, path), "utf8");
  const source = dense(
    ["operator", "resources", "webapp"].map(name => read(`capabilities/${name}.ts`)).join(),
  );
  const samples = [...read("../../docs/operator-tutorial.md").matchAll(/```ts\n(.*?)```/gs)].map(
    match => match[1],
  );
  expect(samples).not.toEqual([]);
  expect(samples.filter(sample => !source.includes(dense(sample)))).toEqual([]);
});

describeWithCluster("webapp-operator", cluster => {
  const read = async (path: string) => (await cluster.request("GET", path)).body;
  const ready = async (name = "shop") => (await read(`${APPS}/${name}`)).status?.conditions?.[0];

  /** Builds the example, and runs it with no more rights than its manifests grant. */
  async function install() {
    const dist = temporaryFolder();
    const built = await buildModule({ directory: folder, typeCheck: true });
    await writeModule(built, dist);
    const { registry } = built;
    const module = { folder, dist, registry };
    const bundle = readFileSync(join(dist, registry.bundle.file));
    const manifests = moduleObjects({ registry, bundle, images: imageNames("test") });
    const rulesOf = (kind: string) => manifests.filter(one => one.kind === kind).flatMap(role => role.rules);
    const { kubeconfig } = await cluster.serviceAccount({
      name: "operator",
      namespace: "pepr-system",
      rules: rulesOf("Role"),
      clusterRules: rulesOf("ClusterRole"),
    });
    const [crd, catalog] = objectsIn(join(folder, "setup.yaml"));
    await Promise.all([cluster.installCrd(crd), cluster.installCrd(storeCrd())]);
    await cluster.createNamespace(catalog.metadata.name);
    await registerWebhooks(cluster, await startHost("admission-server", module));
    const start = () => startHost("watcher", module, { kubeconfig });
    return Promise.all([start(), start()]);
  }

  it("creates, reports, repairs and cleans up", async () => {
    const watchers = await install();
    const sample = parse(readFileSync(join(folder, "samples.yaml"), "utf8"));
    const { uid } = (await cluster.must("POST", APPS, sample)).metadata;
    await expect.poll(ready).toMatchObject({ status: "False", reason: "Progressing", observedGeneration: 1 });
    expect((await read(DEPLOYMENT)).metadata.ownerReferences).toMatchObject([{ uid, controller: true }]);
    expect((await read(ENTRY)).data).toEqual({ url: "http://shop.default.svc" });

    // This control plane has no Deployment controller to do it.
    const counts = { replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2 };
    await cluster.must("PATCH", `${DEPLOYMENT}/status`, { status: { observedGeneration: 1, ...counts } });
    await expect.poll(ready).toMatchObject({ status: "True", message: "2 of 2 replicas are available" });

    await cluster.must("PATCH", DEPLOYMENT, { spec: { replicas: 9 } });
    await expect.poll(async () => (await read(DEPLOYMENT)).spec.replicas).toBe(2);
    await cluster.must("DELETE", SERVICE);
    await expect.poll(async () => (await read(SERVICE)).spec?.ports).toMatchObject([{ targetPort: 8080 }]);
    await cluster.must("PATCH", `${APPS}/shop`, { spec: { replicas: 3 } });
    await expect
      .poll(ready)
      .toMatchObject({ observedGeneration: 2, message: "2 of 3 replicas are available" });

    await cluster.must("DELETE", `${APPS}/shop`);
    await expect.poll(async () => (await read(`${APPS}/shop`)).code).toBe(404);
    expect((await read(ENTRY)).code).toBe(404);
    expect(watchers.map(watcher => watcher.output).join()).not.toMatch(/forbidden|Callback failed/);

    await cluster.must("POST", APPS, { ...sample, metadata: { name: "1.bad" } });
    await expect.poll(() => ready("1.bad")).toMatchObject({ status: "False", reason: "InvalidName" });
    await cluster.must("DELETE", `${APPS}/1.bad`);
    await expect.poll(async () => (await read(`${APPS}/1.bad`)).code).toBe(404);
  });
});
