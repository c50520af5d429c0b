import { imageNames, moduleObjects, webhookConfigurations } from "@pepr/manifests";
import { afterEach, beforeAll, expect, test } from "vitest";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { installForHosts, pathOf } from "../../../test/support/installed.js";
import { buildTestModule, startHost, type TestHost, type TestModule } from "../../../test/support/module.js";
import { POD_SECURITY } from "../../cel/test/compiling.js";

const config = { prefilter: true, rbacMode: "scoped" };
const CONFIGURATIONS = ["mutating", "validating"].map(
  type => `/apis/admissionregistration.k8s.io/v1/${type}webhookconfigurations/pepr-test`,
);
const PODS = "/api/v1/namespaces/pepr-system/pods";

/** Which colour is forbidden depends on the environment, in a way that the build cannot see. */
const forbidding = (colour: string) => `
  function forbid(colour) {
    When(a.ConfigMap).IsCreated().Validate(map => (map.Raw.data?.colour === colour ? map.Deny(colour) : map.Approve()));
  }
  if (process.env.STRICT) forbid("green"); else forbid("${colour}");
  When(a.Service).IsCreated().Validate(service => (service.HasLabel("bad") ? service.Deny() : service.Approve()));
  When(a.ConfigMap).IsCreated().WithAnnotation("paint").WithNameRegex(/^m/).Mutate(map => void map.SetLabel("painted", "yes"));`;

describeWithCluster("the prefilter", cluster => {
  let red: TestModule, blue: TestModule, kubeconfig: string;
  let hosts: TestHost[] = [];

  beforeAll(async () => {
    [red, blue] = await Promise.all(
      ["red", "blue"].map(colour => buildTestModule(forbidding(colour), { config })),
    );
    kubeconfig = await installForHosts(cluster, red);
    await cluster.apply("/api/v1/namespaces/default/serviceaccounts/default", {
      apiVersion: "v1",
      kind: "ServiceAccount",
    });
  });
  afterEach(async () => {
    await Promise.all(hosts.splice(0).map(host => host.stop()));
    for (const path of [...CONFIGURATIONS, `${PODS}?gracePeriodSeconds=0`])
      await cluster.request("DELETE", path);
  });

  const start = async (module: TestModule, env = {}) => {
    hosts = [...hosts, await startHost("admission-server", module, { kubeconfig, env })];
    return hosts.at(-1);
  };
  /** Applies the webhooks of the module's manifests, aimed at a host. */
  const apply = async ({ registry }: TestModule, host: TestHost, values = {}) => {
    const endpoint = { url: `https://127.0.0.1:${host.port}`, apiPath: host.apiPath, caBundle: host.ca };
    const objects = moduleObjects({ registry, bundle: Buffer.from(""), images: imageNames("test"), values });
    for (const { kind, webhooks } of webhookConfigurations(registry, { endpoint })) {
      const object = objects.find(one => one.kind === kind);
      const aimed = object.webhooks.map((webhook, at) => ({
        ...webhook,
        clientConfig: webhooks[at].clientConfig,
      }));
      await cluster.must(
        "PATCH",
        `${pathOf(object)}?fieldManager=installer`,
        { ...object, webhooks: aimed },
        "application/apply-patch+yaml",
      );
    }
  };
  /** There is no kubelet here, so the object only stands for a host. */
  const addPod = (version: string) =>
    cluster.must("POST", PODS, {
      metadata: { name: version, labels: { app: "pepr-test", "pod-template-hash": version } },
      spec: { serviceAccountName: "pepr-test", containers: [{ name: "server", image: "server" }] },
    });
  const condition = async () =>
    (await cluster.must("GET", CONFIGURATIONS[1])).webhooks[0].matchConditions?.[0]?.expression;
  const create = async (colour: string, annotations = {}) => {
    const map = { metadata: { name: "map", annotations }, data: { colour } };
    const { status, body } = await cluster.request(
      "POST",
      "/api/v1/namespaces/default/configmaps?dryRun=All",
      map,
    );
    return status === 201
      ? body.metadata.labels?.painted
        ? "painted"
        : "stored"
      : /denied/.test(body.message)
        ? "denied"
        : "failed";
  };

  test("stores a compliant Pod under the restricted level with every pod down, and refuses a privileged one", async () => {
    const module = await buildTestModule(POD_SECURITY("restricted"), { config });
    const host = await start(module);
    await apply(module, host);
    await host.waitFor(/Prefilter in force/);
    const pod = (more = {}) =>
      cluster.request("POST", "/api/v1/namespaces/default/pods", {
        metadata: {
          generateName: "web-",
          labels: { app: "web" },
          annotations: { "example.com/owner": "shop" },
        },
        spec: {
          securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
          volumes: [{ name: "tmp", emptyDir: {} }],
          containers: [
            {
              name: "web",
              image: "registry.example.com/web:1",
              ports: [{ containerPort: 8080 }],
              readinessProbe: { httpGet: { port: 8080 } },
              securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] }, ...more },
            },
          ],
        },
      });
    const privileged = async () =>
      (await pod({ privileged: true, allowPrivilegeEscalation: true })).body.message;
    await expect.poll(privileged).toContain("must not be privileged");

    await host.stop();
    await expect.poll(async () => (await pod()).status).toBe(201);
    expect(await privileged()).toContain("failed calling webhook");
  });

  test("spares a mutation the writes that its filters leave out, and survives an apply of the same manifests", async () => {
    const host = await start(red);
    await apply(red, host);
    await expect.poll(() => host.logs.filter(({ msg }) => msg === "Prefilter in force").length).toBe(2);
    await expect.poll(() => create("red")).toBe("denied");
    expect(await create("green", { paint: "" })).toBe("painted");

    await host.stop();
    await apply(red, host);
    await expect.poll(() => create("green")).toBe("stored");
    expect([await create("red"), await create("green", { paint: "" })]).toEqual(["failed", "failed"]);
  });

  test("sends every request for a kind whose rule is another one in the pod", async () => {
    const host = await start(red, { STRICT: "yes" });
    await apply(red, host, { admission: { failurePolicy: "Ignore" } });
    await expect.poll(condition).toMatch(/^request.resource.resource in \["configmaps"\] \|\| .*"Service"/);
    await expect.poll(() => create("green")).toBe("denied");
    expect(host.logs).toContainEqual(
      expect.objectContaining({ level: 40, bindings: [expect.stringContaining("test/0")] }),
    );
  });

  test("is off while two versions run, through an upgrade and its rollback", async () => {
    await addPod("red");
    const old = await start(red);
    await apply(red, old);
    await expect.poll(condition).toContain('"red"');

    // The old pods are down, so the new one must see to it before it is ready.
    await old.stop();
    await addPod("blue");
    const next = await start(blue);
    expect(await condition()).toBeUndefined();
    await apply(blue, next);
    await expect.poll(() => create("blue")).toBe("denied");
    expect(await condition()).toBeUndefined();
    await cluster.must("DELETE", `${PODS}/red?gracePeriodSeconds=0`);
    await expect.poll(condition).toContain('"blue"');

    // The pod that comes now may be of a release with no prefilter, so the running one makes way.
    await addPod("red");
    await expect.poll(condition).toBeUndefined();
    await next.stop();
    await cluster.must("DELETE", `${PODS}/blue?gracePeriodSeconds=0`);
    await apply(red, await start(red));
    await expect.poll(condition).toContain('"red"');
  });

  test("stays off once two pods of one version disagree", async () => {
    await addPod("red");
    const first = await start(red);
    await apply(red, first);
    await expect.poll(condition).toContain('"red"');
    const second = await start(red, { STRICT: "yes" });
    expect(await condition()).toBe("true");
    await second.waitFor(/not right for this one/);
    await start(red);
    expect(await condition()).toBe("true");
  });

  test("goes when it is turned off, by the running pod or else by the next", async () => {
    const first = await start(red);
    await apply(red, first);
    await expect.poll(condition).toBeDefined();
    await apply(red, first, { prefilter: false });
    await expect.poll(condition).toBeUndefined();

    await apply(red, first);
    await expect.poll(condition).toBeDefined();
    await first.stop();
    await apply(red, first, { prefilter: false });
    const env = { PEPR_FEATURES: '{"prefilter":false}', PEPR_CERTIFICATE_SECRET: "pepr-test-certificates" };
    await start(red, env);
    expect(await condition()).toBeUndefined();
  });
});
