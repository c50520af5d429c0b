import { storeCrd } from "@pepr/manifests";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { startFaultProxy } from "../../../test/support/fault-proxy.js";
import { buildTestModule, registerWebhooks, startHost } from "../../../test/support/module.js";
import { installStore, isPatch, NAMESPACE, testModule } from "./replicas.js";

const CONFIG_MAPS = "/api/v1/namespaces/default/configmaps";
const SOURCE = `
When(a.ConfigMap).IsCreated().WithLabel("remember").Mutate(async request => {
  await new Promise(resolve => setTimeout(resolve));
  Store.setItem(request.Raw.metadata.name, "hunter" + 2);
});
When(a.ConfigMap).IsCreated().WithLabel("read").Mutate(async () => {
  for (let call = 0; call < 30; call++) await K8s(a.Namespace).Get("default");
});`;

let module;
beforeAll(async () => void (module = await buildTestModule(SOURCE)));

it("says what is missing when a host has no cluster", async () => {
  const host = await startHost("admission-server", module);
  const object = { metadata: { name: "a", labels: { remember: "yes" } } };
  const request = {
    uid: "1",
    kind: { group: "", version: "v1", kind: "ConfigMap" },
    operation: "CREATE",
    object,
  };
  const review = { apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", request };
  const { body } = await host.request(`/mutate/${host.apiPath}`, review);
  expect(body.response.status.message).toContain("The store needs a cluster");
});

describeWithCluster("the store in an admission pod", cluster => {
  const create = (name, label, query = "") =>
    cluster.must("POST", CONFIG_MAPS + query, { metadata: { name, labels: { [label]: "yes" } } });

  async function serve() {
    await installStore(cluster);
    const proxy = await startFaultProxy(cluster);
    onTestFinished(proxy.close);
    const env = { LOG_LEVEL: "trace" };
    const host = await startHost("admission-server", module, { kubeconfig: proxy.kubeconfig, env });
    onTestFinished(() => host.stop());
    onTestFinished(await registerWebhooks(cluster, host));
    return { host, proxy };
  }

  it("keeps the pod unready until it has loaded", async () => {
    await cluster.createNamespace(NAMESPACE);
    const host = await startHost("admission-server", module, {
      kubeconfig: cluster.kubeconfig,
      listening: true,
    });
    onTestFinished(() => host.stop());
    await host.waitFor(/peprstores.pepr.dev is not installed/);
    expect(await host.request("/readyz")).toEqual({
      status: 503,
      body: expect.stringContaining("is not installed"),
    });
    await cluster.installCrd(storeCrd());
    await expect.poll(async () => (await host.request("/readyz")).status).toBe(200);
  });

  it("skips dry runs, reports its size, logs no value, and is flushed on SIGTERM", async () => {
    const { host, proxy } = await serve();
    const stored = () => testModule(cluster, "pepr-test").stored("test");
    await create("dry", "remember", "?dryRun=All");
    await create("first", "remember");
    await expect.poll(stored).toEqual({ first: "hunter2" });
    await expect
      .poll(async () => (await host.request("/metrics")).body)
      .toContain('pepr_store_size_bytes{area="store"} 64');

    proxy.rule = request => isPatch(request) && { type: "refuse", status: 503 };
    await create("last", "remember");
    const stopped = host.stop();
    await host.waitFor(/Shutting down/);
    proxy.rule = undefined;
    await stopped;
    expect(await stored()).toEqual({ first: "hunter2", last: "hunter2" });
    expect(host.output).not.toContain("hunter2");
  });

  it("shares connections among the module's own API calls", async () => {
    const { proxy } = await serve();
    const before = proxy.connections;
    await create("reader", "read");
    expect(proxy.requests.filter(({ path }) => path === "/api/v1/namespaces/default")).toHaveLength(30);
    expect(proxy.connections - before).toBeLessThan(5);
  });
});
