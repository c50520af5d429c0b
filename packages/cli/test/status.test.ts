import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { parseAllDocuments } from "yaml";
import { pepr, REPOSITORY, startPepr } from "../../../test/support/cli.js";
import { describeWithCluster, type Cluster } from "../../../test/support/cluster.js";
import { startFaultProxy } from "../../../test/support/fault-proxy.js";
import { buildTestModule, moduleFolder, startHost } from "../../../test/support/module.js";
import { PodNetwork } from "../../../test/support/pod-network.js";
import { issueChain } from "../../runtime/src/certificates/chain.js";

const SYSTEM = "/api/v1/namespaces/pepr-system";
const DEPLOYMENTS = "/apis/apps/v1/namespaces/pepr-system/deployments";
const ADMISSION = "/apis/admissionregistration.k8s.io/v1";
const MUTATING = `${ADMISSION}/mutatingwebhookconfigurations`;
const VALIDATING = `${ADMISSION}/validatingwebhookconfigurations`;
const ROLE = "/apis/rbac.authorization.k8s.io/v1/clusterroles/pepr-shop";
const STORE = "/apis/pepr.dev/v1/namespaces/pepr-system/peprstores/pepr-shop-store";
const CONFIG_MAPS = "/api/v1/namespaces/default/configmaps";
const DEPLOY = ["deploy", "--yes", "--no-type-check"];
const DAY_MS = 86_400_000;

const WIDGETS = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "widgets.example.com" },
  spec: {
    group: "example.com",
    scope: "Namespaced",
    names: { kind: "Widget", plural: "widgets" },
    versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } }],
  },
};
const SOURCE = `
  When(a.ConfigMap).IsCreated().InNamespace("default").Watch(() => {}).Finalize(() => false);
  When(a.GenericKind, { group: "example.com", kind: "Widget" }).IsCreated().Validate(request => request.Approve());
  When(a.Job).IsCreated().Reconcile((job, phase, log, { setCondition, event }) => {});`;
const OPTIONS = { config: { uuid: "shop", onError: "ignore", rbacMode: "scoped" } };
/** Addresses for documentation. The API server can dial them only through the test's tunnel. */
const PODS = {
  admission: { app: "pepr-shop", program: "admission-server", ip: "192.0.2.1" },
  watcher: { app: "pepr-shop-watcher", program: "watcher", ip: "192.0.2.2" },
} as const;

const network = new PodNetwork();
describeWithCluster("a module's status", moduleStatus, { apiServerFlags: network.apiServerFlags });

// The hosts are real. The tests stand in for the controllers and the kubelet, which test/node has.
function moduleStatus(cluster: Cluster) {
  const cwd = moduleFolder(SOURCE, OPTIONS);
  const hosts = {};
  let serviceAddress: string;
  const env = () => ({ KUBECONFIG: cluster.kubeconfig });
  const namesAt = async (path: string) =>
    (await cluster.must("GET", path)).items.map(({ metadata }) => metadata.name);

  async function status(KUBECONFIG = cluster.kubeconfig, uuid = ["shop"]) {
    const { code, stdout } = await pepr(["status", ...uuid, "-o", "json"], { env: { KUBECONFIG } });
    const { findings } = JSON.parse(stdout).modules[0];
    const faults = findings.filter(({ level }) => level !== "ok");
    for (const { message, fix } of faults) expect(fix, message).toBeTruthy();
    return { code, faults: faults.map(one => `${one.level} ${one.check}: ${one.message}\n${one.fix}`) };
  }
  const matching = (...patterns: RegExp[]) => patterns.map(pattern => expect.stringMatching(pattern));

  /** Sets top-level fields of an object until the test ends. */
  async function change(path: string, patch: object) {
    const before = await cluster.must("GET", path);
    await cluster.must("PATCH", `${path}?fieldManager=pepr-deploy`, patch);
    const restore = Object.keys(patch).map(key => ({ op: "add", path: `/${key}`, value: before[key] }));
    onTestFinished(() => cluster.must("PATCH", `${path}?fieldManager=pepr-deploy`, restore));
  }
  function unroute(address: string) {
    const port = network.routes.get(address)!;
    network.routes.delete(address);
    network.cut();
    onTestFinished(() => void network.routes.set(address, port));
  }
  async function throughProxy(clockSkewMs = 0) {
    const proxy = await startFaultProxy(cluster);
    onTestFinished(() => proxy.close());
    return Object.assign(proxy, { clockSkewMs });
  }

  async function startPods() {
    const module = await buildTestModule(SOURCE, OPTIONS);
    const { kubeconfig } = await cluster.serviceAccount({ name: "pepr-shop", namespace: "pepr-system" });
    const own = { PEPR_CERTIFICATE_SECRET: "pepr-shop-certificates", PEPR_API_PATH: undefined };
    const starts = Object.entries(PODS).map(async ([role, { app, program, ip }]) => {
      hosts[role] = await startHost(program, module, { kubeconfig, env: own });
      const { metadata, spec } = await cluster.must("GET", `${DEPLOYMENTS}/${app}`);
      const { template } = spec;
      // A port of the pod's own, and a service mesh's container ahead of the host's.
      const host = { ...template.spec.containers[0], ports: [{ containerPort: 8443 }] };
      await cluster.must("POST", `${SYSTEM}/pods`, {
        metadata: { ...template.metadata, name: `${app}-0` },
        spec: {
          ...template.spec,
          priorityClassName: null,
          containers: [{ name: "mesh", image: "mesh" }, host],
        },
      });
      const containerStatuses = [{ name: host.name, ready: true, state: { running: {} } }];
      await cluster.must("PATCH", `${SYSTEM}/pods/${app}-0/status`, {
        status: { phase: "Running", podIP: ip, containerStatuses },
      });
      const targetRef = { kind: "Pod", name: `${app}-0`, namespace: "pepr-system" };
      await cluster.must("POST", `${SYSTEM}/endpoints`, {
        metadata: { name: app },
        subsets: [{ addresses: [{ ip, targetRef }], ports: [{ name: "https", port: 8443 }] }],
      });
      network.routes.set(`${ip}:8443`, hosts[role].port);
      const counts = ["replicas", "updatedReplicas", "readyReplicas", "availableReplicas"];
      const ready = Object.fromEntries(counts.map(count => [count, spec.replicas]));
      await cluster.must("PATCH", `${DEPLOYMENTS}/${app}/status`, {
        status: { ...ready, observedGeneration: metadata.generation },
      });
    });
    await Promise.all(starts);
    // The second admission pod is the same process.
    const { metadata, spec, status } = await cluster.must("GET", `${SYSTEM}/pods/pepr-shop-0`);
    await cluster.must("POST", `${SYSTEM}/pods`, {
      metadata: { name: "pepr-shop-1", labels: metadata.labels },
      spec,
    });
    await cluster.must("PATCH", `${SYSTEM}/pods/pepr-shop-1/status`, {
      status: { ...status, podIP: "192.0.2.3", podIPs: null },
    });
    network.routes.set("192.0.2.3:8443", hosts["admission"].port);
  }

  beforeAll(async () => {
    await cluster.installCrd(WIDGETS);
    await pepr([...DEPLOY, "--wait", "0.1"], { cwd, env: env() });
    await startPods();
    serviceAddress = `${(await cluster.must("GET", `${SYSTEM}/services/pepr-shop`)).spec.clusterIP}:443`;
  });

  test("deploy enables no webhook when the API server cannot reach the pods, and names the likely cause", async () => {
    network.routes.set(serviceAddress, "drop");
    const policies = "/apis/networking.k8s.io/v1/namespaces/pepr-system/networkpolicies";
    await cluster.must("POST", policies, { metadata: { name: "deny-all" }, spec: { podSelector: {} } });
    const { code, stderr } = await pepr([...DEPLOY, "--wait", "0.1"], { cwd, env: env() });
    expect([code, stderr]).toEqual([
      1,
      ...matching(/cannot reach them[^]*firewall.*deny-all.*port 3000[^]*enforces nothing/),
    ]);
    expect([await namesAt(MUTATING), await namesAt(VALIDATING)]).toEqual([[], []]);
  });

  test("deploy waits until the Service is routed, and then finds nothing to warn of", async () => {
    network.routes.delete(serviceAddress);
    const running = startPepr(DEPLOY, { cwd, env: env() });
    await vi.waitUntil(async () => (await namesAt(MUTATING)).length > 0, { timeout: 90_000 });
    expect(await namesAt(MUTATING)).toEqual(["probe-pepr-shop"]);
    network.routes.set(serviceAddress, hosts["admission"].port);
    expect(await running.finished).toMatchObject({ code: 0, stderr: expect.not.stringContaining("warning") });
    expect([await namesAt(MUTATING), await namesAt(VALIDATING)]).toEqual([["pepr-shop"], ["pepr-shop"]]);
  });

  test("says that a module works, from the cluster alone, with no write and no secret", async () => {
    const proxy = await throughProxy();
    const { code, stdout } = await pepr(["status"], { env: { KUBECONFIG: proxy.kubeconfig } });
    expect([code, stdout.split("\n")[0]]).toEqual([0, "shop: working"]);
    for (const line of [
      /pods +pepr-shop has 2 of 2 pods ready/,
      /leader +\S+ leads/,
      /webhooks +The API server reaches the mutating webhook pepr-shop.pepr.dev/,
      /webhooks +The API server reaches the validating webhook/,
      /certificate +.* (seconds?|minutes) old, and expires in 364 days/,
      /bindings +.* 5 bindings/,
      /watches +The pods may watch ConfigMap/,
      /store +pepr-shop-store holds \d+ of 1,400,000 bytes/,
      /finalizers +The module holds 0 ConfigMap objects/,
    ])
      expect(stdout).toMatch(line);
    const writes = proxy.requests.filter(({ method }) => method !== "GET").map(({ path }) => path);
    expect(new Set(writes)).toEqual(new Set(["/apis/authorization.k8s.io/v1/subjectaccessreviews"]));
    const apiPath = atob((await cluster.must("GET", `${SYSTEM}/secrets/pepr-shop-api-path`)).data.value);
    expect(stdout + proxy.requests.map(({ path }) => path).join()).not.toContain(apiPath);
  });

  test("says which rights it lacks, and makes the other checks", async () => {
    const read = (group: string, ...resources: string[]) => ({
      apiGroups: [group],
      resources,
      verbs: ["get", "list"],
    });
    const { kubeconfig } = await cluster.serviceAccount({
      name: "viewer",
      clusterRules: [
        read("", "pods", "services"),
        read("apps", "deployments"),
        read("coordination.k8s.io", "leases"),
        read("admissionregistration.k8s.io", "*"),
      ],
    });
    const { code, faults } = await status(kubeconfig);
    expect([code, faults.filter(fault => !fault.startsWith("unchecked"))]).toEqual([2, []]);
    expect(faults).toEqual(
      expect.arrayContaining(
        matching(
          /health: .* cannot get resource "pods\/proxy"/,
          /webhooks: .* cannot get resource "services\/proxy"/,
          /calls: .* cannot get path "\/metrics"/,
          /certificate: .* cannot get resource "secrets"/,
          /store: .* cannot get resource "peprstores"/,
        ),
      ),
    );
    expect(faults.join()).not.toContain("leader:");
  });

  test("deploy says so when it may not register its probe, and goes on", async () => {
    const proxy = await throughProxy();
    proxy.rule = ({ path }) => /probe-pepr|\/proxy\//.test(path) && { type: "refuse", status: 403 };
    const { code, stderr } = await pepr(DEPLOY, { cwd, env: { KUBECONFIG: proxy.kubeconfig } });
    expect([code, stderr]).toEqual([0, ...matching(/Cannot prove[^]*not be made in full: health, webhooks/)]);
  });

  test("deploy names every conflict before it changes anything", async () => {
    const selector = { key: "control-plane", operator: "DoesNotExist" };
    const path = "/webhooks/0/namespaceSelector/matchExpressions";
    for (const configurations of [MUTATING, VALIDATING]) {
      const edit = [{ op: "add", path: `${path}/-`, value: selector }];
      await cluster.must("PATCH", `${configurations}/pepr-shop?fieldManager=admissionsenforcer`, edit);
    }
    const proxy = await throughProxy();
    const upgrade = moduleFolder(`${SOURCE} Log.info("new");`, OPTIONS);
    const { code, stderr } = await pepr(DEPLOY, { cwd: upgrade, env: { KUBECONFIG: proxy.kubeconfig } });
    expect([code, stderr]).toEqual([
      1,
      ...matching(/Mutating.*namespaceSelector, set by "admissionsenforcer"\n.*Validating[^]*AKS.*--force/),
    ]);
    expect(proxy.requests.filter(({ method, query }) => method !== "GET" && !query.has("dryRun"))).toEqual(
      [],
    );
  });

  test("finds a pod and a Service that the API server cannot reach", async () => {
    unroute("192.0.2.1:8443");
    expect(await status()).toEqual({
      code: 1,
      faults: matching(
        /^problem health: .* cannot reach the pod pepr-shop-0/,
        /^problem webhooks: .* mutating .* admitted unchecked: .*refused[^]*listen on port 3000/,
        /^problem webhooks: .* validating /,
      ),
    });
  });

  test("finds kinds that are not served or may not be watched, a full store, and a failing pod", async () => {
    const crd = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/widgets.example.com";
    await change(crd, { spec: { versions: [{ ...WIDGETS.spec.versions[0], served: false }] } });
    const { rules } = await cluster.must("GET", ROLE);
    await change(ROLE, {
      rules: rules.map(rule => ({ ...rule, verbs: rule.resourceNames ? rule.verbs : ["list", "watch"] })),
    });
    await change(STORE, { data: { "test-v2-large": "x".repeat(1_390_000) } });
    const lastState = { terminated: { reason: "Error", exitCode: 1, message: "no \x1b[2Jdatabase" } };
    await change(`${SYSTEM}/pods/pepr-shop-1/status`, {
      status: { containerStatuses: [{ name: "server", ready: false, restartCount: 3, lastState }] },
    });
    await expect.poll(status).toEqual({
      code: 1,
      faults: matching(
        /^warning pods: pepr-shop has 1 of 2 pods ready/,
        /^problem pods: The pod pepr-shop-1 exited with code 1[^]*database/,
        /^problem bindings: test\/3 .* does not serve Widget[^]*install its CRD/,
        /^problem watches: The pods may not patch ConfigMap[^]*"verbs":\["patch"\]/,
        /^problem watches: The pods may not get Job/,
        /^problem watches: The pods may not patch the status of Job[^]*"resources":\["jobs\/status"\]/,
        /^problem watches: The pods may not get or create or patch Event/,
        /^problem store: .*\(99%\)/,
      ),
    });
    const { stdout } = await pepr(["status"], { env: env() });
    expect(stdout).toMatch(/^shop: 7 problems, 1 warning\n[^]*no \\u001b\[2Jdatabase\n +Fix: /);
  });

  test("finds stuck objects and an overdue certificate by the API server's clock, and the leader despite it", async () => {
    await cluster.must("POST", CONFIG_MAPS, { metadata: { name: "stuck" } });
    await cluster.must("DELETE", `${CONFIG_MAPS}/stuck`);
    await cluster.createNamespace("outside");
    await cluster.must("POST", "/api/v1/namespaces/outside/configmaps", {
      metadata: {
        name: "left",
        finalizers: ["pepr.dev/finalizer"],
        annotations: { "shop.pepr.dev/test": "succeeded", "bank.pepr.dev/test": "succeeded" },
      },
    });
    const proxy = await throughProxy(300 * DAY_MS);
    expect((await status(proxy.kubeconfig)).faults).toEqual(
      matching(
        /^problem certificate: .* 300 days old.* should have renewed/,
        /^problem finalizers: 1 ConfigMap object stuck.*\n {2}default\/stuck, for \d+ days[^]*kubectl .* patch configmaps\/stuck/,
        /^warning finalizers: .* no Finalize .*\n {2}outside\/left\n/,
      ),
    );
    for (const place of ["default/configmaps/stuck", "outside/configmaps/left"])
      await cluster.must("PATCH", `/api/v1/namespaces/${place}`, { metadata: { finalizers: null } });
  });

  test("finds real calls that fail although the pods can be reached", async () => {
    unroute(serviceAddress);
    let isDone = false;
    const write = () =>
      cluster.must("POST", `${CONFIG_MAPS}?dryRun=All`, { metadata: { name: "unchecked" } });
    await write();
    const writing = vi.waitUntil(() => write().then(() => isDone), { timeout: 90_000, interval: 100 });
    const { faults } = await status().finally(() => (isDone = true));
    await writing;
    expect(faults).toEqual(matching(/^problem calls: .* failed during this check[^]*kube-proxy/));
  });

  test("asks the pods when no Secret holds the module, and shows what they report", async () => {
    const { spec } = await cluster.must("GET", `${DEPLOYMENTS}/pepr-shop`);
    const volumes = spec.template.spec.volumes.map(({ name }) => ({ name, emptyDir: {} }));
    await change(`${DEPLOYMENTS}/pepr-shop`, { spec: { template: { spec: { volumes } } } });
    await change(`${SYSTEM}/secrets/pepr-shop-api-path`, { data: { value: btoa("Not A Path") } });
    // The log has the same message from the test that narrowed the role, so wait for this cause.
    await hosts["admission"].waitFor(/lower-case/);
    // A pod looks at its kinds once a minute, and may have done so while an earlier test had removed one.
    const stdout = await vi.waitFor(
      async () => {
        const { stdout } = await pepr(["status"], { env: env() });
        expect(stdout).toMatch(/ok +bindings +The admission pods report no binding/);
        return stdout;
      },
      { timeout: 90_000, interval: 2000 },
    );
    expect(stdout).toMatch(/problem +health +pepr-shop-0, pepr-shop-1: degraded certificate: .* lower-case/);
    expect(stdout).toMatch(/problem +webhooks +.* the path is not the one/);
  });

  test("finds no leader, a caBundle that no pod mends, and a missing configuration", async () => {
    await hosts["watcher"].stop();
    await cluster.must("DELETE", `${SYSTEM}/pods/pepr-shop-watcher-0`);
    await cluster.must("DELETE", `${VALIDATING}/pepr-shop`);
    await change(ROLE, { rules: [{ apiGroups: [""], resources: ["configmaps"], verbs: ["*"] }] });
    const other = await issueChain("other", ["other"]);
    const edit = [{ op: "replace", path: "/webhooks/0/clientConfig/caBundle", value: other["ca.crt"] }];
    await expect
      .poll(() => cluster.must("PATCH", `${MUTATING}/pepr-shop`, edit).then(() => status()))
      .toHaveProperty(
        "faults",
        expect.arrayContaining(
          matching(
            /^problem pods: pepr-shop-watcher has 0 of 1 pod ready/,
            /^problem leader: No watcher leads/,
            /^problem webhooks: .* mutating .* caBundle does not trust/,
            /^problem webhooks: The ValidatingWebhookConfiguration pepr-shop is missing/,
          ),
        ),
      );
  });

  test("finds a kind with no watch, a cached one that is not served, and a user's certificate near its end", async () => {
    const source = `When(a.GenericKind, { group: "", version: "v1", kind: "ComponentStatus" }).IsCreated().Watch(() => {});
      class Gadget extends a.GenericKind {}
      RegisterKind(Gadget, { group: "example.com", version: "v1", kind: "Gadget" });
      capability.Cache(Gadget);`;
    const folder = moduleFolder(source, { config: { uuid: "mill", certificateSecret: "own" } });
    const { stderr } = await pepr([...DEPLOY, "--wait", "0.1"], { cwd: folder, env: env() });
    expect(stderr).toContain("Waiting for pepr-mill");
    const data = await issueChain("own", ["own"], { now: Date.now() - 85 * DAY_MS, lifetimeMs: 90 * DAY_MS });
    await cluster.must("POST", `${SYSTEM}/secrets`, { metadata: { name: "own" }, data });
    expect((await status(cluster.kubeconfig, ["mill"])).faults).toEqual(
      expect.arrayContaining(
        matching(
          /^warning certificate: .* 85 days old, and expires in 4 days.\nPut a new/,
          /^problem watches: ComponentStatus cannot be watched/,
          /^problem watches: .* does not serve Gadget/,
        ),
      ),
    );

    // As an interrupted deploy leaves it.
    await cluster.must("POST", MUTATING, { metadata: { name: "probe-pepr-mill" } });
    await pepr(["destroy", "mill", "--yes"], { env: env() });
    expect(await namesAt(MUTATING)).toEqual(["pepr-shop"]);
  });

  test("expects no Lease of Pepr's watcher, and a takeover conflicts only with a third tool", async () => {
    const old = parseAllDocuments(readFileSync(join(REPOSITORY, "test/node/pepr-1.1.4-module.yaml"), "utf8"))
      .map(document => document.toJS())
      .find(({ kind, metadata }) => kind === "Deployment" && metadata.name === "pepr-legacy-watcher");
    await cluster.must("POST", `${DEPLOYMENTS}?fieldManager=kubectl-create`, old);
    const path = `${DEPLOYMENTS}/pepr-legacy-watcher`;
    onTestFinished(() => cluster.must("DELETE", path));
    await cluster.must("PATCH", `${path}/scale?fieldManager=kubectl`, { spec: { replicas: 0 } });
    expect((await status(cluster.kubeconfig, ["legacy"])).faults).toEqual(
      matching(
        /pods: .* scaled to 0/,
        /pods: .* Secret pepr-legacy-module/,
        /certificate: .* pepr-legacy-tls/,
        /^unchecked bindings: .* Pepr 1.x/,
      ),
    );

    // A scale to 0 leaves the field with no owner, and the subresource tracks only a field that has one.
    await cluster.must("PATCH", `${path}?fieldManager=kubectl-create`, { spec: { replicas: 1 } });
    await cluster.must("PATCH", `${path}/scale?fieldManager=kubectl`, { spec: { replicas: 2 } });
    const folder = moduleFolder("When(a.Pod).IsCreated().Watch(() => {});", { config: { uuid: "legacy" } });
    const { stderr } = await pepr([...DEPLOY, "--wait", "0.1"], { cwd: folder, env: env() });
    expect(stderr.match(/^ +Deployment.*/gm), stderr).toEqual([
      '  Deployment/pepr-legacy-watcher .spec.replicas, set by "kubectl"',
    ]);
  });

  test("finds webhooks whose pods are gone, and a module that is not there", async () => {
    for (const { app } of Object.values(PODS)) {
      await cluster.must("DELETE", `${DEPLOYMENTS}/${app}`);
      await cluster.must("DELETE", `${SYSTEM}/services/${app}`);
    }
    expect((await status(cluster.kubeconfig, [])).faults).toEqual(
      expect.arrayContaining(
        matching(/pods: The module has no Deployment/, /webhooks: [^]*Service pepr-shop is missing/),
      ),
    );
    expect(await status(cluster.kubeconfig, ["bank"])).toEqual({
      code: 1,
      faults: matching(/has no module bank/),
    });
  });
}
