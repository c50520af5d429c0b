import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, beforeEach, describe, expect, it } from "vitest";
import { REPOSITORY, temporaryFolder } from "../support/cli.js";
import { api, attempt, deploy, destroyAll, logsOf, objectsOf, run, showPodsOnFailure } from "./node.js";

const PODS = "/api/v1/namespaces/pepr-demo/pods";
const WEB_APPS = "/apis/example.com/v1/namespaces/default/webapps";
const CATALOG = "/api/v1/namespaces/webapp-catalog/configmaps";
const STORE = "/apis/pepr.dev/v1/namespaces/pepr-system/peprstores/pepr-hello-pepr-store";

/** The example needs none, and these tests also cover what becomes of a finalizer. */
const FINALIZE = "When(WebApp).IsCreatedOrUpdated().Watch(() => {}).Finalize(() => {});\n";

const EXAMPLES = ["hello-pepr", "webapp-operator"];
const folders = Object.fromEntries(EXAMPLES.map(uuid => [uuid, temporaryFolder()]));
const forBoth = (work: (uuid: string, folder: string) => Promise<unknown>) =>
  Promise.all(EXAMPLES.map(uuid => work(uuid, folders[uuid])));
const exists = (path: string) => api("GET", path).then(Boolean, () => false);

beforeEach(showPodsOnFailure);
beforeAll(async () => {
  await forBoth(async (uuid, folder) => {
    const filter = (path: string) => !/\/(node_modules|dist|test)$/.test(path);
    cpSync(join(REPOSITORY, "examples", uuid), folder, { recursive: true, filter });
    if (uuid === "webapp-operator") appendFileSync(join(folder, "capabilities/operator.ts"), FINALIZE);
    await run(["pepr", "build", "--no-type-check"], folder);
  });
  await run(["kubectl", "apply", "-f", "setup.yaml"], folders["webapp-operator"]);
  await run(["kubectl", "create", "namespace", "pepr-demo"]);
});

async function expectHelloToWork(name: string) {
  // No node has this label, so nothing tries to pull the image.
  const pod = (securityContext = {}) => ({
    metadata: { name },
    spec: {
      nodeSelector: { absent: "yes" },
      containers: [{ name: "web", image: "localhost/web:1", securityContext }],
    },
  });
  await expect(api("POST", PODS, pod({ privileged: true }))).rejects.toThrow("must not be privileged");
  expect((await api("POST", PODS, pod())).metadata.labels).toEqual({ hello: "pepr" });
  await expect.poll(() => api("GET", STORE)).toHaveProperty(["data", `hello-v2-image/${name}`]);
}

async function createWebApp(name: string) {
  const spec = { image: "localhost/web:1", replicas: 0 };
  const app = await api("POST", WEB_APPS, {
    apiVersion: "example.com/v1",
    kind: "WebApp",
    metadata: { name },
    spec,
  });
  expect(app.metadata.finalizers).toEqual(["pepr.dev/finalizer"]);
  await expect
    .poll(() => api("GET", `${WEB_APPS}/${name}`))
    .toHaveProperty("status.conditions.0.status", "True");
  await expect.poll(() => exists(`${CATALOG}/${name}.default`)).toBe(true);
}

async function expectOperatorToWork(name: string) {
  await createWebApp(name);
  await api("DELETE", `${WEB_APPS}/${name}`);
  await expect.poll(() => exists(`${WEB_APPS}/${name}`)).toBe(false);
  await expect.poll(() => exists(`${CATALOG}/${name}.default`)).toBe(false);
}

/** kube-proxy routes a Service a moment after its pods are ready. Only `pepr deploy` allows for that itself. */
async function whenBothAnswer() {
  await run(["kubectl", "rollout", "status", "deployment", "-n", "pepr-system"]);
  const metadata = { name: "probe" };
  const pod = { metadata, spec: { containers: [{ name: "web", image: "localhost/web:1" }] } };
  const app = { apiVersion: "example.com/v1", kind: "WebApp", metadata, spec: { image: "localhost/web:1" } };
  await expect.poll(() => api("POST", `${PODS}?dryRun=All`, pod)).toHaveProperty("metadata.labels.hello");
  await expect.poll(() => api("POST", `${WEB_APPS}?dryRun=All`, app)).toHaveProperty("metadata.finalizers");
}

async function expectBothToWork(name: string) {
  await Promise.all([expectHelloToWork(name), expectOperatorToWork(name)]);
  await forBoth(async uuid => expect(await logsOf(uuid)).not.toMatch(/is forbidden:/));
  await run(["pepr", "status"]);
}

async function expectOnlyData(uuid: string) {
  const others = async () => (await objectsOf(uuid)).filter(name => !name.startsWith("peprstore"));
  await expect.poll(others, { interval: 1000 }).toEqual([]);
}

describe("both examples, with scoped roles", () => {
  it("work after helm install, and helm uninstall leaves only the data and the other module", async () => {
    const install = (uuid: string) => run(["helm", "install", uuid, `dist/${uuid}-chart`], folders[uuid]);
    // The first release gets the namespace and the CRD.
    for (const uuid of EXAMPLES) await install(uuid);
    await whenBothAnswer();
    await expectBothToWork("by-helm");

    const own = ["--set", "modes.no-privileged=warn", "--set", "rbac=null", "--wait"];
    await run(["helm", "upgrade", "hello-pepr", "dist/hello-pepr-chart", ...own], folders["hello-pepr"]);
    const containers = [{ name: "web", image: "localhost/web:1", securityContext: { privileged: true } }];
    const privileged = { metadata: { name: "warned" }, spec: { containers } };
    await expect
      .poll(() => api("POST", `${PODS}?dryRun=All`, privileged))
      .toHaveProperty("metadata.labels.hello");
    const refused = await attempt(["pepr", "deploy", "--yes", "--no-type-check"], folders["hello-pepr"]);
    expect(refused.stderr).toContain("The Helm release hello-pepr holds hello-pepr");

    await run(["helm", "uninstall", "hello-pepr"]);
    await expectOperatorToWork("after-uninstall");
    // Its webhooks must go even though nothing answers them.
    await run(["kubectl", "scale", "-n", "pepr-system", "--replicas=0", "deployment/pepr-webapp-operator"]);
    await run(["helm", "uninstall", "webapp-operator"]);
    await forBoth(expectOnlyData);
    expect((await api("GET", STORE)).data).toHaveProperty(["hello-v2-image/by-helm"]);
  });

  it("work after kubectl apply", async () => {
    await forBoth((uuid, folder) => run(["kubectl", "apply", "-f", `dist/pepr-module-${uuid}.yaml`], folder));
    await whenBothAnswer();
    await expectBothToWork("by-kubectl");
    await forBoth(uuid => run(["pepr", "destroy", uuid, "--yes"]));
  });

  it("work after pepr deploy, and pepr destroy leaves only the data and the other module", async () => {
    await forBoth((_, folder) => deploy(folder));
    await expectBothToWork("by-deploy");

    await createWebApp("held");
    const output = await run(["pepr", "destroy", "--yes", "--delete-data"], folders["webapp-operator"]);
    expect(output).toMatch(/still have the finalizer.*\n {2}WebApp default\/held\n/);
    await expect.poll(() => objectsOf("webapp-operator")).toEqual([]);
    await expectHelloToWork("after-destroy");

    await run(["pepr", "destroy", "--yes"], folders["hello-pepr"]);
    await expectOnlyData("hello-pepr");
    expect((await api("GET", STORE)).data).toHaveProperty(["hello-v2-image/after-destroy"]);
    await destroyAll("hello-pepr");
  });
});
