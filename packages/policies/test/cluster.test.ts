import { expireByTtl } from "@pepr/policies";
import { a } from "@pepr/sdk";
import { beforeAll, expect, test, vi } from "vitest";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { installForHosts } from "../../../test/support/installed.js";
import { registerWebhooks, startHost } from "../../../test/support/module.js";
import { buildLibraryModule, podWith } from "./modules.js";

const RULES = [
  'allowedRegistries({ registries: ["docker.io"], params: true })',
  'execByGroup({ groups: ["on-call"] })',
  "expireByTtl({ kinds: [a.ConfigMap, a.Job, a.ClusterRole] })",
  'clonePullSecret({ secret: { namespace: "shop", name: "registry" }, namespaceLabels: { pulls: "" } })',
  'namespaceDefaults({ namespaceLabels: { team: "" }, quota: { pods: 5 }, defaultRequests: { cpu: 0.1 }, params: true })',
  "noWildcardRbac()",
  "safeRoleBindings()",
  "uniqueIngressHosts()",
];
const SHOP = "/api/v1/namespaces/shop";

describeWithCluster("with only the rights that the rules ask for", cluster => {
  const statusOf = async (path: string) => (await cluster.request("GET", path)).status;

  const label = (namespace: string, labels: object) =>
    cluster.must("PATCH", `/api/v1/namespaces/${namespace}`, { metadata: { labels } });
  let watcher;

  beforeAll(async () => {
    const module = await buildLibraryModule(RULES, { config: { rbacMode: "scoped" } });
    for (const name of ["shop", "billing"]) await cluster.createNamespace(name);
    const kubeconfig = await installForHosts(cluster, module);
    watcher = await startHost("watcher", module, { kubeconfig });
    await registerWebhooks(cluster, await startHost("admission-server", module, { kubeconfig }));
    await cluster.must("POST", `${SHOP}/pods`, podWith("nginx:1"));
  });

  test("a change of the parameters takes effect", async () => {
    const refusal = async () =>
      (
        await cluster.request(
          "POST",
          "/api/v1/namespaces/billing/pods?dryRun=All",
          podWith("quay.io/app:1", {}, "billing"),
        )
      ).body.message;
    expect(await refusal()).toContain("an image from docker.io");
    await cluster.must("PATCH", "/api/v1/namespaces/pepr-system/configmaps/pepr-test-params", {
      data: { "allowed-registries": "registries: [docker.io, quay.io]" },
    });
    await expect.poll(refusal).toBeUndefined();
  });

  test("only the group may exec, attach or debug", async () => {
    const debugging = { spec: { ephemeralContainers: [{ name: "sh", image: "busybox:1" }] } };
    const outcomesFor = async (groups: string[]) => {
      const as = { "impersonate-user": "someone", "impersonate-group": ["system:masters", ...groups] };
      const replies = [
        await cluster.request(
          "POST",
          `${SHOP}/pods/web/exec?command=sh&stdout=true`,
          undefined,
          undefined,
          as,
        ),
        await cluster.request("POST", `${SHOP}/pods/web/attach?stdout=true`, undefined, undefined, as),
        await cluster.request("PATCH", `${SHOP}/pods/web/ephemeralcontainers`, debugging, undefined, as),
        await cluster.request(
          "PATCH",
          `${SHOP}/pods/web`,
          { metadata: { labels: { a: "b" } } },
          undefined,
          as,
        ),
      ];
      return replies.map(({ body }) => body.message?.replace(/.*denied the request: /, ""));
    };
    expect(await outcomesFor([])).toEqual([
      ...["exec into", "attach to", "debug"].map(
        action => `to ${action} a Pod, you must be in the group on-call`,
      ),
      undefined,
    ]);
    // No node runs the Pod, which the API server finds only after admission.
    const noNode = expect.stringContaining("does not have a host assigned");
    expect(await outcomesFor(["on-call"])).toEqual([noNode, noNode, undefined, undefined]);
  });

  test("a host belongs to the namespace that has it, until that lets go", async () => {
    const pathIn = (namespace: string) => `/apis/networking.k8s.io/v1/namespaces/${namespace}/ingresses`;
    const ingress = name => ({ metadata: { name }, spec: { rules: [{ host: "www.example.com" }] } });
    const refusal = async (namespace: string) =>
      (await cluster.request("POST", `${pathIn(namespace)}?dryRun=All`, ingress("second"))).body.message ??
      "";
    await cluster.must("POST", pathIn("shop"), ingress("first"));
    await expect.poll(() => refusal("billing")).toContain("choose another host than www.example.com");
    expect(await refusal("shop")).toBe("");
    await cluster.must("DELETE", `${pathIn("shop")}/first`);
    await expect.poll(() => refusal("billing")).toBe("");
  });

  test("an object goes when its time is up, and no other does", async () => {
    const create = async (collection: string, name: string, ttl?: string, fields = {}) => {
      await cluster.must("POST", collection, {
        metadata: { name, labels: ttl && { "pepr.dev/ttl": ttl } },
        ...fields,
      });
      return `${collection}/${name}`;
    };
    const maps = `${SHOP}/configmaps`;
    const staying = [await create(maps, "unlabelled"), await create(maps, "long", "999999d")];
    const shortened = await create(maps, "shortened", "1h");
    await cluster.must("PATCH", shortened, { metadata: { labels: { "pepr.dev/ttl": "0s" } } });
    const template = { spec: { ...podWith("nginx:1").spec, restartPolicy: "Never" } };
    const going = [
      shortened,
      await create(maps, "short", "2s"),
      // By default a Job would wait for the garbage collector to orphan its Pods.
      await create("/apis/batch/v1/namespaces/shop/jobs", "once", "1s", { spec: { template } }),
      await create("/apis/rbac.authorization.k8s.io/v1/clusterroles", "for:now", "1s"),
    ];
    await expect.poll(() => Promise.all(going.map(statusOf))).toEqual([404, 404, 404, 404]);
    expect(await Promise.all(staying.map(statusOf))).toEqual([200, 200]);
  });

  test("an object that was given more time since it was seen stays", async () => {
    vi.stubEnv("KUBECONFIG", cluster.kubeconfig);
    const { watchCallback } = expireByTtl({ kinds: [a.ConfigMap], label: "ttl" }).bindings.at(-1);
    const path = `${SHOP}/configmaps/extended`;
    const withTtl = (ttl: string) =>
      cluster.apply(path, { apiVersion: "v1", kind: "ConfigMap", metadata: { labels: { ttl } } });
    const seen = await withTtl("0s");
    await withTtl("1h");
    await watchCallback(seen, "ADDED");
    expect(await statusOf(path)).toBe(200);
    await watchCallback(await withTtl("0s"), "MODIFIED");
    expect(await statusOf(path)).toBe(404);
    await expect(watchCallback(seen, "MODIFIED")).resolves.toBeUndefined();
  });

  test("a chosen namespace gets its defaults, follows the parameters, and loses them again", async () => {
    await cluster.createNamespace("team");
    const pathsIn = (namespace: string) =>
      [
        `/apis/networking.k8s.io/v1/namespaces/${namespace}/networkpolicies`,
        `/api/v1/namespaces/${namespace}/resourcequotas`,
        `/api/v1/namespaces/${namespace}/limitranges`,
      ].map(path => `${path}/namespace-defaults`);
    const specsIn = (namespace: string) =>
      Promise.all(pathsIn(namespace).map(async path => (await cluster.request("GET", path)).body.spec));
    for (const namespace of ["pepr-system", "team"]) await label(namespace, { team: "a" });
    const limits = { limits: [{ type: "Container", defaultRequest: { cpu: "100m" } }] };
    await expect
      .poll(() => specsIn("team"))
      .toEqual([
        { podSelector: {}, policyTypes: ["Ingress"], ingress: [{ from: [{ podSelector: {} }] }] },
        { hard: { pods: "5" } },
        limits,
      ]);
    for (const namespace of ["pepr-system", "billing"])
      expect((await specsIn(namespace)).filter(Boolean)).toEqual([]);

    await cluster.must("PATCH", "/api/v1/namespaces/pepr-system/configmaps/pepr-test-params", {
      data: { "namespace-defaults": "{ ingressFrom: nobody, quota: { pods: 9 } }" },
    });
    await expect
      .poll(() => specsIn("team"), { timeout: 20_000 })
      .toEqual([{ podSelector: {}, policyTypes: ["Ingress"] }, { hard: { pods: "9" } }, limits]);
    await label("team", { team: null });
    await expect.poll(async () => (await specsIn("team")).filter(Boolean)).toEqual([]);
  });

  test("a pull secret is copied once it exists, kept current, and taken back", async () => {
    const login = (password: string) => ({
      ".dockerconfigjson": btoa(JSON.stringify({ auths: { "example.com": { password } } })),
    });
    const copy = async () =>
      (await cluster.request("GET", "/api/v1/namespaces/billing/secrets/registry")).body.data;
    for (const namespace of ["shop", "billing"]) await label(namespace, { pulls: "yes" });
    await watcher.waitFor(/shop\/registry does not exist/);
    const type = "kubernetes.io/dockerconfigjson";
    await cluster.must("POST", `${SHOP}/secrets`, {
      metadata: { name: "registry" },
      type,
      data: login("old"),
    });
    await expect.poll(copy).toEqual(login("old"));
    await cluster.must("PATCH", `${SHOP}/secrets/registry`, { data: login("new") });
    await expect.poll(copy).toEqual(login("new"));
    for (const namespace of ["shop", "billing"]) await label(namespace, { pulls: null });
    await expect.poll(copy).toBeUndefined();
    expect(await statusOf(`${SHOP}/secrets/registry`)).toBe(200);
  });

  test("the API server can put back its own roles, with their wildcards", async () => {
    const paths = ["clusterroles", "clusterrolebindings"].map(
      plural => `/apis/rbac.authorization.k8s.io/v1/${plural}/cluster-admin`,
    );
    for (const path of paths) await cluster.must("DELETE", path);
    await cluster.restartApiServer();
    await expect.poll(() => Promise.all(paths.map(statusOf))).toEqual([200, 200]);
  });
});
