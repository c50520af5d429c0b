import { readFileSync, writeFileSync } from "node:fs";
import { get } from "node:https";
import { join } from "node:path";
import { imageNames, releaseFiles } from "@pepr/manifests";
import { Capability, defineKind } from "@pepr/sdk";
import { checkRoundTrip, runModule } from "@pepr/testing";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { pepr, Running, startPepr, temporaryFolder } from "../../../test/support/cli.js";
import { describeWithCluster, type Cluster } from "../../../test/support/cluster.js";
import { buildTestModule, startHost, type TestHost, type TestModule } from "../../../test/support/module.js";
import { PodNetwork } from "../../../test/support/pod-network.js";
import { findTool } from "../../../test/support/tools.js";
import { issueChain } from "../../runtime/src/certificates/chain.js";
import { conversionProblems } from "../src/crd/conversion-checks.js";

const CRD = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/shops.example.com";
const SYSTEM = "/api/v1/namespaces/pepr-system";
const DEPLOYMENT = "/apis/apps/v1/namespaces/pepr-system/deployments/pepr-test";
const WAIT = { timeout: 90_000, interval: 100 };
const helm = findTool("helm");

const shops = version => `/apis/example.com/${version}/namespaces/default/shops`;
const shop = (version, name, spec) => ({
  apiVersion: `example.com/${version}`,
  kind: "Shop",
  metadata: { name },
  spec,
});
const types = (version, spec, more = "") => ({
  [`api/${version}/shop.ts`]: `import { defineKind } from "pepr";
    export const Shop = defineKind<${spec}>({ group: "example.com", version: "${version}", kind: "Shop", ${more} });`,
});
const OLD = types("v1alpha1", "{\n/** {{ .Values }}\n * @integer */\nsize: number }");
const NEW = types("v1", "{\n/** @integer */\nreplicas: number; tier?: string }", "storage: true");
const config = { rbacMode: "scoped" };

/** It caches what it converts, and its webhook fails closed for the very CRD that it must patch. */
const CONVERTING = `import { Shop as OldShop } from "./api/v1alpha1/shop";
  import { Shop } from "./api/v1/shop";
  capability.Convert(OldShop, Shop, {
    up({ metadata, spec }) {
      if (spec.size === 13) throw new Error("unlucky");
      const { tier, ...annotations } = metadata.annotations ?? {};
      return { metadata: { annotations }, spec: { replicas: spec.size, tier } };
    },
    down: ({ metadata, spec }) => ({
      metadata: { annotations: { ...metadata.annotations, tier: spec.tier } },
      spec: { size: spec.replicas },
    }),
  });
  const caches = [capability.Cache(Shop), capability.Cache(OldShop)];
  When(Shop).IsCreated().Validate(request => request.Approve([caches.map(one => one.list().length).join()]));
  When(a.CustomResourceDefinition).IsUpdated().Validate(request => request.Approve());`;

let first: TestModule;
let second: TestModule;
beforeAll(async () => {
  second = await buildTestModule(CONVERTING, { config, files: { ...OLD, ...NEW } });
  first = await shipping("v1alpha1", "When(a.Ingress).IsCreated().Validate(request => request.Approve());");
});

/** A module with one of the two versions. It is in a file, since reading types would take most of each build. */
function shipping(version: string, source = ""): Promise<TestModule> {
  const [{ metadata, spec }] = second.registry.crds!;
  const versions = [{ ...spec.versions.find(({ name }) => name === version), storage: true }];
  const type = { apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition" };
  const files = { "shop.json": { ...type, metadata, spec: { ...spec, versions } } };
  return buildTestModule(source, { config: { ...config, crds: ["shop.json"] }, files });
}

const network = new PodNetwork();
describeWithCluster("a deployed module's CRD", deployed, { apiServerFlags: network.apiServerFlags });

// No kubelet runs here. A test starts a host with the pods' rights, and routes the Service to it once it is ready.
function deployed(cluster: Cluster) {
  const env = () => ({ KUBECONFIG: cluster.kubeconfig });
  let pod: TestHost | undefined;

  async function startPod(module: TestModule) {
    const { kubeconfig } = await cluster.serviceAccount({ name: "pepr-test", namespace: "pepr-system" });
    const variables = { PEPR_CERTIFICATE_SECRET: "pepr-test-certificates", PEPR_API_PATH: undefined };
    const next = await startHost("admission-server", module, { kubeconfig, env: variables, listening: true });
    const { data } = await cluster.must("GET", `${SYSTEM}/secrets/pepr-test-certificates`);
    const options = { ca: atob(data["ca.crt"]), servername: "pepr-test.pepr-system.svc", agent: false };
    const probe = () =>
      new Promise(resolve =>
        get(`https://127.0.0.1:${next.port}/readyz`, options, reply => resolve(reply.resume().statusCode)),
      );
    await expect.poll(probe, WAIT).toBe(200);
    const { spec } = await cluster.must("GET", `${SYSTEM}/services/pepr-test`);
    network.routes.set(`${spec.clusterIP}:443`, next.port);
    network.cut();
    await pod?.stop("SIGKILL");
    pod = next;
    await next.waitFor(/Controller startup complete/);
  }

  async function deploy(module: TestModule) {
    const generation = async () => (await cluster.request("GET", DEPLOYMENT)).body.metadata.generation;
    const before = await generation();
    const running = startPepr(["deploy", "--yes", "--no-type-check"], { cwd: module.folder, env: env() });
    await vi.waitUntil(async () => (await generation()) !== before || running.child.exitCode !== null, WAIT);
    expect(running.child.exitCode, running.output).toBe(null);
    await startPod(module);
    const counts = { replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2 };
    await cluster.must("PATCH", `${DEPLOYMENT}/status`, {
      status: { ...counts, observedGeneration: await generation() },
    });
    expect(await running.finished).toMatchObject({ code: 0 });
    return running.output;
  }

  const specOf = async (version, name) =>
    (await cluster.request("GET", `${shops(version)}/${name}`)).body.spec;

  test("a deploy installs it", async () => {
    await deploy(first);
    await cluster.must("POST", shops("v1alpha1"), shop("v1alpha1", "old", { size: 2 }));
    expect(await specOf("v1alpha1", "old")).toEqual({ size: 2 });
  });

  test("an upgrade that moves the storage to a new version does not wait for itself", async () => {
    expect(await deploy(second)).not.toMatch(/cannot run|CRD/);
    expect(pod!.output).toContain("Serving conversions, so that the caches can load");
    expect(await specOf("v1", "old")).toEqual({ replicas: 2 });
    expect(
      (await cluster.request("POST", shops("v1"), shop("v1", "new", { replicas: 1, tier: "gold" }))).warnings,
    ).toEqual(["1,1"]);
  });

  test("an edit in the old version keeps the new one's field, and a long integer its digits", async () => {
    await cluster.must("PATCH", `${shops("v1alpha1")}/new`, '{"spec":{"size":9007199254740993}}');
    const accept = { accept: "application/yaml" };
    const { body } = await cluster.request("GET", `${shops("v1")}/new`, undefined, undefined, accept);
    expect(body).toContain("spec:\n  replicas: 9007199254740993\n  tier: gold");
  });

  test("a conversion that throws fails its request, and says why", async () => {
    const { body } = await cluster.request("POST", shops("v1alpha1"), shop("v1alpha1", "bad", { size: 13 }));
    expect(body.message).toContain("Shop default/bad: up of Convert(Shop v1alpha1, v1) threw: unlucky");
    await pod!.waitFor(/"Conversion failed"/);
  });

  test("no conversion fails while the certificate is replaced", async () => {
    await cluster.must("PATCH", `${SYSTEM}/secrets/pepr-test-certificates`, { data: null });
    const hasSwitched = () => pod!.logs.filter(({ msg }) => msg === "Serving certificate").length > 1;
    for (let isLast = false; !isLast;) {
      isLast = hasSwitched();
      network.cut();
      await cluster.must("GET", `${shops("v1alpha1")}/new`);
    }
  });

  test("a cold start with a new certificate and a new API server does not wait for itself", async () => {
    await pod!.stop("SIGKILL");
    network.routes.clear();
    await cluster.must("PATCH", `${SYSTEM}/secrets/pepr-test-certificates`, {
      data: await issueChain("other", ["pepr-test.pepr-system.svc"]),
    });
    await cluster.restartApiServer();
    const status = await pepr(["status", "test"], { env: env() });
    expect(status.stdout).toContain("cannot convert shops.example.com: its caBundle");
    await startPod(second);
    const { data } = await cluster.must("GET", `${SYSTEM}/secrets/pepr-test-api-path`);
    expect(pod!.output).not.toContain(atob(data.value));
    expect(await specOf("v1", "old")).toEqual({ replicas: 2 });
  });

  test("a deploy drops no version that is stored, and drops the conversion with the last Convert", async () => {
    const third = await shipping("v1");
    const refused = await pepr(["deploy", "--yes", "--no-type-check"], { cwd: third.folder, env: env() });
    expect(refused.stderr).toContain("may still be stored as v1alpha1");
    await cluster.must("PATCH", `${shops("v1")}/old`, { metadata: { labels: { moved: "yes" } } });
    await cluster.must("PATCH", `${CRD}/status`, { status: { storedVersions: ["v1"] } });
    await deploy(third);
    expect((await cluster.must("GET", CRD)).spec).toMatchObject({
      conversion: { strategy: "None" },
      versions: [{ name: "v1" }],
    });
  });

  test("destroy leaves the CRD and its objects, even with --delete-data", async () => {
    const { stdout } = await pepr(["destroy", "test", "--yes", "--delete-data"], { env: env() });
    expect(stdout).toContain("kubectl delete crd shops.example.com");
    expect(await specOf("v1", "old")).toEqual({ replicas: 2 });
  });
}

describeWithCluster("a module's CRD on this machine", cluster => {
  const removeCrd = async () => {
    await cluster.must("PATCH", CRD, { spec: { conversion: null } });
    await cluster.must("DELETE", CRD);
    await expect.poll(async () => (await cluster.request("GET", CRD)).status, WAIT).toBe(404);
  };

  test("runModule installs it and converts, also over what an earlier run has stored", async () => {
    for (const name of ["a", "b"]) {
      const objects = [shop("v1alpha1", name, { size: 3 })];
      const running = await runModule({ directory: second.dist, controlPlane: cluster, objects });
      onTestFinished(running.stop);
      expect((await cluster.must("GET", `${shops("v1")}/${name}`)).spec).toEqual({ replicas: 3 });
      await running.stop();
    }
  });

  test("dev leaves one that it has not installed, and keeps its own up to date", async () => {
    const dev = (module: TestModule) =>
      startPepr(["dev", "--host", "127.0.0.1", "--port", "0", "--yes", "--no-type-check"], {
        cwd: module.folder,
        env: { KUBECONFIG: cluster.kubeconfig },
      });
    const { generation } = (await cluster.must("GET", CRD)).metadata;
    const guest = dev(first);
    await guest.waitFor(/pepr dev did not install the CRD shops.example.com/);
    await guest.stop("SIGINT");
    expect((await cluster.must("GET", CRD)).metadata.generation).toBe(generation);
    await removeCrd();

    const owner = dev(second);
    await owner.waitFor(/Ready: /);
    await cluster.must("POST", shops("v1alpha1"), shop("v1alpha1", "c", { size: 4 }));
    expect((await cluster.must("GET", `${shops("v1")}/c`)).spec).toEqual({ replicas: 4 });
    const file = join(second.folder, "api/v1/shop.ts");
    writeFileSync(file, readFileSync(file, "utf8").replace("tier?", "colour?: string; tier?"));
    await owner.waitFor(/Reloaded/);
    expect((await owner.stop("SIGINT")).stderr).toContain("shops.example.com cannot be converted");
    const { spec } = await cluster.must("GET", CRD);
    expect(JSON.stringify(spec.versions)).toContain("colour");
    expect(Object.keys(spec.conversion.webhook.clientConfig)).toEqual(["service"]);
    await removeCrd();
  });

  // Under --reuse-values, the values of a chart that had no CRDs can lack installCRDs.
  test.skipIf(!helm)("Helm installs it unless told not to, and an uninstall leaves it", async () => {
    const cwd = temporaryFolder(
      releaseFiles({ registry: first.registry, bundle: Buffer.from(""), images: imageNames("test") }),
    );
    const env = { KUBECONFIG: cluster.kubeconfig, HOME: cwd };
    const run = async (...args: string[]) =>
      expect(await new Running(helm!, args, { cwd, env }).finished).toMatchObject({ code: 0 });
    await run("install", "shop", "test-chart", "--set", "installCRDs=false");
    expect((await cluster.request("GET", CRD)).status).toBe(404);
    await run("upgrade", "shop", "test-chart", "--set", "installCRDs=null");
    expect((await cluster.request("GET", CRD)).status).toBe(200);
    await run("uninstall", "shop");
    expect(JSON.stringify((await cluster.must("GET", CRD)).spec)).toContain("{{ .Values }}");
  });
});

describe("the build", () => {
  test("puts the CRDs in the YAML, or beside it when that must be safe to delete", () => {
    const holders = omitShared =>
      Object.entries(
        releaseFiles({
          registry: first.registry,
          bundle: Buffer.from(""),
          images: imageNames("test"),
          omitShared,
        }),
      )
        .filter(([path, text]) => path.startsWith("pepr-") && text.includes("shops.example.com"))
        .map(([path]) => path);
    expect([holders(false), holders(true)]).toEqual([["pepr-module-test.yaml"], ["pepr-crds-test.yaml"]]);
  });

  test("ships a kind that comments declare only if its file is named", async () => {
    const files = {
      "api/v1/shop.ts": "// Kind: Shop\n// Group: retail\nexport interface ShopSpec {}",
      "crds/gateway.yaml": readFileSync(join(import.meta.dirname, "fixtures/gateway.crd.yaml"), "utf8"),
    };
    expect((await buildTestModule("", { files })).registry.crds).toBeUndefined();
    const { registry } = await buildTestModule("", { files, config: { crds: ["crds/gateway.yaml"] } });
    expect(registry.crds!.map(({ metadata }) => metadata.name)).toEqual(["tlsgateways.net.example.com"]);
  });

  test.each([
    [["v1 v2"], /No Convert leads from v3 to v1/],
    [["v1 v2", "v2 v3", "v1 v3"], /two ways between v1 and v3/],
    [["v1 v9"], /names Shop v9/],
  ])("refuses the conversions %j", (pairs, problem) => {
    const kind = version => ({ group: "example.com", version, kind: "Shop", plural: "shops" });
    const conversions = pairs.map(pair => pair.split(" ").map(kind)).map(([from, to]) => ({ from, to }));
    const [crd] = first.registry.crds!;
    const versions = ["v1", "v2", "v3"].map(name => ({ name, served: true, storage: name === "v1" }));
    expect(conversionProblems([{ ...crd, spec: { ...crd.spec, versions } }], conversions)).toEqual([
      expect.stringMatching(problem),
    ]);
    expect(conversionProblems([], conversions)).toEqual([
      expect.stringContaining("needs the module to ship the CRD"),
    ]);
  });

  test("crd generate writes the module's conversion, and so warns of no loss", async () => {
    expect(await pepr(["crd", "generate"], { cwd: second.folder })).toMatchObject({ code: 0, stderr: "" });
    expect(readFileSync(join(second.folder, "crds/shop.yaml"), "utf8")).toContain("strategy: Webhook");
  });
});

test("checkRoundTrip names a field that only the API server would drop", () => {
  const [OldShop, Shop] = ["v1alpha1", "v1"].map(version =>
    defineKind<object>({ group: "example.com", version, kind: "Shop" }),
  );
  const capability = new Capability({ name: "a", description: "" });
  capability.Convert(OldShop, Shop, {
    up: ({ spec: { size, ...rest } }) => ({ spec: { ...rest, replicas: size } }),
    down: ({ spec: { replicas, ...rest } }) => ({ spec: { ...rest, size: replicas } }),
  });
  const check = (...objects) => checkRoundTrip(capability, objects, { directory: second.dist });
  check(shop("v1alpha1", "a", { size: 1 }), shop("v1", "b", { replicas: 1 }));
  expect(() => check(shop("v1", "c", { replicas: 1, tier: "gold" }))).toThrow(
    'Shop c, from v1 to v1alpha1 and back: spec.tier is lost. It was "gold".',
  );
  expect(() => check(shop("v2", "d", {}))).toThrow("No Convert takes Shop d");
});
