import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { beforeAll, expect, it } from "vitest";
import { REPOSITORY, Running, temporaryFolder } from "../../../test/support/cli.js";
import { buildTestModule, servingCredentials, startHost } from "../../../test/support/module.js";
import { configMap, requestFor } from "../../engine/test/reviewing.js";

const SOURCE = `import { a, Capability, Log, PeprModule } from "pepr";
import packageJson from "./package.json";
const capability = new Capability({ name: "test", description: "" });
const { When } = capability;
const { EXTRA } = process.env;
When(a.ConfigMap).IsCreated().InNamespace("shop").Validate(map => map.Approve());
if (EXTRA === "routed") When(a.ConfigMap).IsCreated().InNamespace("shop").WithName("settings").Validate(map => map.Deny("live rule"));
if (EXTRA === "kind") When(a.Pod).IsCreated().Alias("pod-rule").Validate(pod => pod.Approve());
if (EXTRA === "event") When(a.ConfigMap).IsDeleted().InNamespace("shop").Validate(map => map.Approve());
if (EXTRA === "namespace") When(a.ConfigMap).IsCreated().Validate(map => map.Approve());
if (EXTRA === "cache") capability.Cache(a.Ingress);
void (async () => {
  await new Promise(resolve => EXTRA === "hang" || setImmediate(resolve));
  if (EXTRA === "throw") throw new Error("no settings");
  const module = new PeprModule(packageJson, [capability], { deferStart: EXTRA?.startsWith("defer") });
  Log.warn({ mode: process.env.PEPR_WATCH_MODE, colour: process.env.COLOUR }, "defined");
  if (EXTRA === "defer") setInterval(() => {}, 1000);
  process.once("SIGUSR2", () => module.start());
})();`;

let module;
beforeAll(async () => {
  module = await buildTestModule(SOURCE, { config: { webhookSelectors: true, env: { COLOUR: "blue" } } });
});

async function launch(env = {}, dist = module.dist) {
  const { folder } = servingCredentials();
  const credentials = {
    SSL_CERT_PATH: join(folder, "tls.crt"),
    SSL_KEY_PATH: join(folder, "tls.key"),
    PEPR_API_PATH: "path",
  };
  const program = join(REPOSITORY, "packages/admission-server/standalone/main.cjs");
  return new Running(process.execPath, [program, dist], { env: { PORT: "0", ...credentials, ...env } });
}

async function refusal(env, dist = module.dist) {
  const { code, stdout } = await (await launch(env, dist)).finished;
  expect(code).toBe(1);
  return JSON.parse(stdout.trim().split("\n").at(-1)).error;
}

/** A copy of the build, with one file changed. */
function changed(file, change) {
  const dist = temporaryFolder();
  cpSync(module.dist, dist, { recursive: true });
  writeFileSync(join(dist, file), change(readFileSync(join(dist, file), "utf8")));
  return dist;
}

it("waits for a module that is defined late, and gives it its environment", async () => {
  const host = await startHost("admission-server", module);
  expect(host.logs[0]).toMatchObject({ msg: "defined", mode: "false", colour: "blue" });
});

it("listens only once a deferred module starts", async () => {
  const host = await launch({ EXTRA: "defer", PEPR_LOAD_TIMEOUT_SECONDS: "2" });
  await host.waitFor(/has not called start/);
  expect(host.output).not.toContain("Server listening");
  host.child.kill("SIGUSR2");
  await host.waitFor(/Server listening/);
});

it("serves a binding that the build did not see, if the webhooks cover it", async () => {
  const host = await startHost("admission-server", module, { env: { EXTRA: "routed" } });
  const { body } = await host.request(`/validate/${host.apiPath}`, { request: requestFor(configMap()) });
  expect(body.response.status.message).toBe("live rule");
  expect(host.logs).toContainEqual(expect.objectContaining({ added: ["test/1"], removed: [] }));
});

it("reads a build that is gzipped, or was saved with a BOM and CRLF", async () => {
  const dist = changed("registry.json", text => `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  const bundle = join(dist, module.registry.bundle.file);
  writeFileSync(`${bundle}.gz`, gzipSync(readFileSync(bundle)));
  rmSync(bundle);
  const host = await startHost("admission-server", { ...module, dist });
  expect((await host.request("/healthz")).status).toBe(200);
});

it.each([
  [{ EXTRA: "kind" }, /test\/1 \(pod-rule\) \(validate Pod\).*webhooks would not call it/],
  [{ EXTRA: "event" }, /webhooks would not call it/],
  [{ EXTRA: "namespace" }, /webhooks would not call it/],
  [{ EXTRA: "cache" }, /Cache\(Ingress\) needs a cluster/],
  [{ EXTRA: "throw" }, /threw while loading: no settings.*pepr\.ts:14/],
  [{ EXTRA: "hang" }, /never calls `new PeprModule/],
  [{ EXTRA: "defer for ever" }, /never calls start\(\)/],
  [{ PORT: "http", LOG_LEVEL: "loud" }, /LOG_LEVEL is "loud".*\nPORT is "http"/],
  [{ PEPR_ENFORCEMENT: '{"modes":{"test":"never"}}' }, /PEPR_ENFORCEMENT\.modes\.test/],
  [{ PEPR_API_PATH: "" }, /Set PEPR_API_PATH/],
  [{ SSL_KEY_PATH: "/absent/tls.key" }, /Cannot read \/absent\/tls\.key.*SSL_KEY_PATH/],
])("refuses to start with %j", async (env, reason) => {
  expect(await refusal(env)).toMatch(reason);
});

it("refuses a bundle or a registry that is not what the build wrote", async () => {
  const edited = changed(module.registry.bundle.file, code => `${code}\n`);
  expect(await refusal({}, edited)).toMatch(/SHA-256 .* expects/);
  const newer = changed("registry.json", () => JSON.stringify({ ...module.registry, version: 2 }));
  expect(await refusal({}, newer)).toMatch(/format version 2.*Update the host/);
  const cut = changed("registry.json", text => text.slice(0, 100));
  expect(await refusal({}, cut)).toMatch(/registry\.json is not a registry/);
  expect(await refusal({}, temporaryFolder())).toMatch(/registry\.json does not exist\. Run `pepr build`/);
});
