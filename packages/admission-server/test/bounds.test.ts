import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Agent, request as httpsRequest } from "node:https";
import { connect as connectTcp, type Socket } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { connect as connectTls } from "node:tls";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { REPOSITORY, temporaryFolder } from "../../../test/support/cli.js";
import { buildTestModule, servingCredentials, startHost, TestHost } from "../../../test/support/module.js";
import { configMap, requestFor } from "../../engine/test/reviewing.js";

const SOURCE = `const maps = () => When(a.ConfigMap).IsCreated();
const repeat = (times, action) => map => { for (let i = 0; i < times; i++) action(i); return map.Approve(); };
const long = "x".repeat(20000);
maps().WithLabel("log").Validate(repeat(500, () => Log.warn(long)));
maps().WithLabel("console").Validate(repeat(500, () => console.log(long)));
maps().WithLabel("stderr").Validate(repeat(500, () => console.error(long)));
maps().WithLabel("short").Validate(repeat(100000, () => process.stdout.write("x\\n")));
metricsCollector.addGauge("seen", "By name", ["name"]);
maps().WithLabel("gauge").Validate(repeat(10050, i => metricsCollector.incGauge("seen", { name: "n" + i })));`;

/** Connections that have not given the secret path. */
const MAX_UNKNOWN = 1024;

const review = (label = "none") => ({ request: requestFor(configMap({}, { labels: { [label]: "yes" } })) });
const isAllowed = async (host: TestHost, label?: string) =>
  (await host.request(`/validate/${host.apiPath}`, review(label))).body.response.allowed;
const metric = async (host: TestHost, series: string) => {
  const line = (await host.request("/metrics")).body.split("\n").find(line => line.startsWith(`${series} `));
  return line && Number(line.split(" ").at(-1));
};
const logged = (host: TestHost, start: string) => host.logs.filter(line => line.msg.startsWith(start));

let module;
beforeAll(async () => {
  module = await buildTestModule(SOURCE);
});

describe("output that nobody reads", () => {
  const dropped = (host: TestHost) => metric(host, "pepr_log_lines_dropped_total");

  it.each([
    ["log", "stdout", 500],
    ["console", "stdout", 500],
    ["stderr", "stderr", 500],
    ["short", "stdout", 100_000],
  ])("is dropped and counted, and said once the reader is back: %s", async (label, stream, lines) => {
    const host = await startHost("admission-server", module, { env: { PEPR_STALL_LIMIT_SECONDS: "0" } });
    host.child[stream].pause();
    expect(await isAllowed(host, label)).toBe(true);
    expect(await dropped(host)).toBeGreaterThan(0);

    host.child[stream].resume();
    await expect.poll(() => host.stdout.includes('"msg":"Log lines were dropped')).toBe(true);
    const [said] = logged(host, "Log lines were dropped");
    expect(said).toMatchObject({ stream, lines: await dropped(host) });
    await host.stop();
    // The line about the review itself may be among those that were dropped.
    const kept = host[stream].split("\n").filter(line => /^x+$|"xxx/.test(line)).length;
    expect([lines, lines + 1]).toContain(kept + said.lines);
  });

  it("does not keep the host from stopping", async () => {
    const host = await startHost("admission-server", module);
    onTestFinished(() => void host.child.stdout.resume());
    host.child.stdout.pause();
    await isAllowed(host, "log");
    host.child.kill("SIGTERM");
    expect(await once(host.child, "exit")).toEqual([143, null]);
  });

  // A child's streams are sockets. Node writes to a pipe through other code, and to a file synchronously.
  it.each([
    ["a pipe is dropped", 'mkfifo "$OUT" && exec "$@" 2<>"$OUT"', true],
    ["a file is all kept", 'exec "$@" 2>"$OUT"', false],
  ])("in %s", async (_name, script, drops) => {
    const OUT = join(temporaryFolder(), "out");
    const host = await startRedirected(script, { OUT });
    expect(await isAllowed(host, "stderr")).toBe(true);
    expect((await dropped(host)) > 0).toBe(drops);
    expect((await host.stop()).code).toBe(143);
    if (!drops) expect(readFileSync(OUT, "utf8")).toHaveLength(500 * 20_001);
  });

  it("is counted when the reader has gone for good", async () => {
    const host = await startHost("admission-server", module);
    host.child.stdout.destroy();
    expect(await isAllowed(host, "console")).toBe(true);
    await expect.poll(() => dropped(host)).toBeGreaterThanOrEqual(500);
  });

  async function startRedirected(script: string, env: object): Promise<TestHost> {
    const { ca, folder } = servingCredentials();
    const program = [process.execPath, join(REPOSITORY, "packages/admission-server/standalone/main.cjs")];
    const host = new TestHost("sh", ["-c", script, "sh", ...program, module.dist], {
      env: {
        ...env,
        PORT: "0",
        SSL_CERT_PATH: join(folder, "tls.crt"),
        SSL_KEY_PATH: join(folder, "tls.key"),
        PEPR_API_PATH: "test-api-path",
      },
    });
    const [, port] = await host.waitFor(/"port":(\d+).*"Controller startup complete"/);
    return Object.assign(host, { ca, port: Number(port) });
  }
});

describe("idle connections", () => {
  /** A connection that goes silent at one of three stages. */
  async function idle({ port, ca }: TestHost, stage: "tcp" | "tls" | "request"): Promise<Socket> {
    const socket = stage === "tcp" ? connectTcp(port, "127.0.0.1") : connectTls(port, "127.0.0.1", { ca });
    onTestFinished(() => void socket.destroy());
    await once(socket, stage === "tcp" ? "connect" : "secureConnect");
    if (stage === "request") socket.write("GET /livez HTTP/1.1\r\nHost: x\r\n");
    return socket.on("error", () => {}).resume();
  }

  const post = (host: TestHost, agent: Agent) =>
    new Promise<{ status: number; isReused: boolean }>((resolve, reject) => {
      const options = { method: "POST", headers: { "content-type": "application/json" }, agent };
      const url = `https://127.0.0.1:${host.port}/validate/${host.apiPath}`;
      const request = httpsRequest(url, options, response =>
        text(response).then(() => resolve({ status: response.statusCode, isReused: request.reusedSocket })),
      );
      request.on("error", reject).end(JSON.stringify(review()));
    });

  it("are closed oldest first past a limit, while probes and the API server's connections work", async () => {
    const host = await startHost("admission-server", module, { env: { PEPR_HEADERS_TIMEOUT_MS: "300000" } });
    const apiServer = new Agent({ ca: host.ca, keepAlive: true, maxFreeSockets: 1000 });
    onTestFinished(() => apiServer.destroy());
    await post(host, apiServer);

    const sockets = [await idle(host, "tls"), await idle(host, "request")];
    while (sockets.length < MAX_UNKNOWN + 200) sockets.push(await idle(host, "tcp"));
    await expect.poll(() => sockets.filter(({ closed }) => closed).length).toBe(200);
    expect(sockets.findIndex(({ closed }) => !closed)).toBe(200);

    expect(await post(host, apiServer)).toEqual({ status: 200, isReused: true });
    expect(await host.request("/readyz")).toEqual({ status: 200, body: "OK" });
    const burst = await Promise.all(Array.from({ length: 600 }, () => post(host, apiServer)));
    expect(burst.filter(({ status }) => status !== 200)).toEqual([]);
    expect(await metric(host, "pepr_connections_evicted_total")).toBeGreaterThan(200);
    expect(await metric(host, 'pepr_connections{caller="api-server"}')).toBeGreaterThanOrEqual(599);
    expect(logged(host, "Too many connections")).not.toEqual([]);
    expect(logged(host, "Too many connections").length).toBeLessThan(10);
  });

  it("do not hold up a shutdown", async () => {
    const host = await startHost("admission-server", module);
    for (const stage of ["tcp", "tls", "request"] as const) await idle(host, stage);
    await host.request("/livez");
    expect((await host.stop()).code).toBe(143);
    expect(logged(host, "Shutdown phase overran")).toEqual([]);
  });

  it("are closed when their handshake or their headers take too long", async () => {
    const host = await startHost("admission-server", module, { env: { PEPR_HEADERS_TIMEOUT_MS: "2000" } });
    const sockets = await Promise.all((["tcp", "tls", "request"] as const).map(stage => idle(host, stage)));
    await expect.poll(() => sockets.map(({ closed }) => closed)).toEqual([true, true, true]);
  });

  it("cannot make the host keep a body that is sent to no route", async () => {
    const host = await startHost("admission-server", module);
    const socket = await idle(host, "tls");
    let answer = "";
    socket.on("data", chunk => (answer += chunk));
    socket.write(
      "POST /other HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\nContent-Length: 900000\r\n\r\n{",
    );
    await expect.poll(() => answer).toMatch(/^HTTP\/1.1 404/);
  });
});

it("limits the series of a module's gauge, says so once, and goes on counting those that it has", async () => {
  const host = await startHost("admission-server", module, { env: { PEPR_STALL_LIMIT_SECONDS: "0" } });
  await isAllowed(host, "gauge");
  await isAllowed(host, "gauge");
  const { body } = await host.request("/metrics");
  expect(body.match(/^pepr_seen\{.* 2$/gm).length).toBe(10_000);
  await host.stop();
  expect(logged(host, "A metric has too many")).toMatchObject([{ metric: "pepr_seen" }]);
});
