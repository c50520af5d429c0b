import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { Agent, request as httpsRequest } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { connect } from "node:tls";
import { createAuthority, issueCertificate } from "@pepr/runtime";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { temporaryFolder } from "../../../test/support/cli.js";
import { buildTestModule, servingCredentials, startHost } from "../../../test/support/module.js";
import { configMap, patched, requestFor } from "../../engine/test/reviewing.js";

const SOURCE = `const maps = () => When(a.ConfigMap).IsCreated();
maps().WithLabel("plain").Mutate(map => map.SetLabel("seen", "yes")).Validate(map => map.Approve()).Validate(map => map.Approve());
maps().WithLabel("throw").Alias("thrower").Validate(() => {
  throw new Error("lookup failed");
});
maps().WithLabel("hang").Validate(() => new Promise(() => {}));
maps().WithLabel("stray").Mutate(() => {
  void Promise.reject(new Error("stray rejection"));
  setTimeout(() => { throw new Error("stray exception"); });
});
maps().WithLabel("store").Validate(map => (Store.getItem("key"), map.Approve()));
maps().WithLabel("spin").Alias("spinner").Validate(async () => {
  await null;
  for (;;);
});
maps().InNamespace("regex").WithNameRegex(/^(a+)+$/).Alias("backtracker").Validate(map => map.Approve());
maps().WithLabel("hold").Validate(async map => {
  Log.warn("holding");
  await new Promise(resolve => process.once("SIGUSR2", resolve));
  return map.Approve();
});
maps().WithLabel("libraries").Mutate(async map => {
  const client = await import("@kubernetes/client-node");
  map.Raw.data = { sum: String(R.sum([1, 2])), api: client.CoreV1Api.name, yaml: client.dumpYaml({ a: 1 }) };
});
maps().WithLabel("copy").Mutate(map => void (map.Raw.data.copy = map.Raw.data.pad.slice(0, 30000)));
maps().WithLabel("late").Validate(map => (capability.Cache(a.Pod).list(), map.Approve()));
When(a.Secret).IsCreated().Mutate(secret => void (secret.Raw.data.copy = secret.Raw.data.password)).Validate(secret => secret.Deny("no"));`;

const reviewOf = (object, overrides = {}) => ({
  apiVersion: "admission.k8s.io/v1",
  kind: "AdmissionReview",
  request: requestFor(object, overrides),
});
const labelled = (label, overrides = {}, data = {}) =>
  reviewOf(configMap(data, { labels: { [label]: "yes" } }), overrides);
const send = (host, action, review, query = "") => host.request(`/${action}/${host.apiPath}${query}`, review);
const linesAbout = (host, uid) => host.logs.filter(line => line.uid === uid);
const metric = async (host, series) => {
  const line = (await host.request("/metrics")).body.split("\n").find(line => line.startsWith(`${series} `));
  return line && Number(line.split(" ").at(-1));
};
/** The line of pepr.ts that holds `code`. */
const lineOf = (module, code) =>
  readFileSync(join(module.folder, "pepr.ts"), "utf8")
    .split("\n")
    .findIndex(line => line.includes(code)) + 1;

let module;
beforeAll(async () => {
  module = await buildTestModule(SOURCE);
});

describe("with no cluster", () => {
  let host;
  beforeAll(async () => {
    host = await startHost("admission-server", module);
  });

  it("answers probes, and reviews in the version that asked", async () => {
    for (const path of ["/healthz", "/livez", "/readyz"]) {
      expect(await host.request(path)).toEqual({ status: 200, body: "OK" });
    }
    const review = { ...labelled("plain"), apiVersion: "admission.k8s.io/v1beta1" };
    const { body } = await send(host, "mutate", review);
    expect(body).toMatchObject({
      apiVersion: review.apiVersion,
      kind: "AdmissionReview",
      response: { uid: "request-1" },
    });
    expect(patched(review.request.object, body.response).metadata.labels.seen).toBe("yes");
  });

  it("supplies the libraries that it loads late", async () => {
    const review = labelled("libraries");
    const { body } = await send(host, "mutate", review);
    expect(patched(review.request.object, body.response).data).toEqual({
      sum: "3",
      api: "ObjectCoreV1Api",
      yaml: "a: 1\n",
    });
  });

  it("says that the store needs one", async () => {
    const { body } = await send(host, "validate", labelled("store"));
    expect(body.response.status.message).toContain("The store needs a cluster");
  });

  it("refuses a Cache that a callback declares, and stays ready", async () => {
    const { body } = await send(host, "validate", labelled("late"));
    expect(body.response.status.message).toContain("Call it outside any callback");
    expect((await host.request("/readyz")).status).toBe(200);
  });

  it("refuses a wrong path, counts it, and logs neither it nor the right one", async () => {
    for (const path of ["guess-api-path", "test-api-patX", "", "test-api-path/more"]) {
      expect((await host.request(`/validate/${path}`, labelled("plain"))).status).toBe(401);
    }
    expect(await metric(host, "pepr_alerts")).toBe(4);
    expect(host.output).not.toMatch(/api-pat/);
  });

  it("takes 7 MiB and refuses more before it is sent", async () => {
    const padded = size => {
      const frame = JSON.stringify(labelled("plain", {}, { pad: "" }));
      return frame.replace('"pad":""', `"pad":"${"x".repeat(size - frame.length)}"`);
    };
    expect((await send(host, "validate", padded(7 * 2 ** 20))).body.response.allowed).toBe(true);
    const headers = { "content-type": "application/json", "content-length": 7 * 2 ** 20 + 1 };
    const request = httpsRequest(`https://127.0.0.1:${host.port}/validate/${host.apiPath}`, {
      method: "POST",
      headers,
      ca: host.ca,
    });
    request.on("error", () => {}).flushHeaders();
    expect((await once(request, "response"))[0].statusCode).toBe(413);
    request.destroy();
  });

  it.each([
    ["", "not JSON"],
    ['{"request":{"password":"hunter2"', "not JSON"],
    ["null", "no valid request."],
    ['{"request":{"uid":"1"}}', "request.kind"],
    [JSON.stringify(labelled("plain", { object: [] })), "request.object"],
  ])("refuses the malformed review %j", async (body, reason) => {
    const reply = await send(host, "mutate", body);
    expect(reply).toEqual({ status: 400, body: expect.stringContaining(reason) });
    expect(reply.body).not.toContain("hunter2");
  });

  it("answers 200 or 400, whatever one field of a review holds", async () => {
    const paths = [
      "uid",
      "kind",
      "kind.kind",
      "operation",
      "subResource",
      "resource",
      "name",
      "namespace",
      "dryRun",
      "object",
      "oldObject",
    ].concat(
      [
        "metadata",
        "metadata.labels",
        "metadata.annotations",
        "metadata.generateName",
        "data",
        "__proto__",
      ].map(path => `object.${path}`),
    );
    const junk = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constant(JSON.parse('{"__proto__":{"allowed":1},"toString":1}')),
    );
    const kinds = fc.constantFrom("ConfigMap", "Secret");
    const property = fc.asyncProperty(
      fc.constantFrom(...paths),
      junk,
      kinds,
      fc.constantFrom("mutate", "validate"),
      async (path, value, kind, action) => {
        const review = reviewOf({ ...configMap({}, { labels: { plain: "yes" } }), kind });
        const keys = path.split(".");
        const last = keys.pop();
        Object.defineProperty(
          keys.reduce((node, key) => node[key], review.request),
          last,
          { value, enumerable: true },
        );
        expect([200, 400]).toContain((await send(host, action, review)).status);
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 250 });
  });

  it("sends a thrown message to the caller, and logs the module's own line", async () => {
    const { body } = await send(host, "validate", labelled("throw", { uid: "thrown" }));
    expect(body.response).toMatchObject({
      allowed: false,
      status: { message: expect.stringContaining("lookup failed") },
    });
    await expect
      .poll(() => linesAbout(host, "thrown")[0])
      .toMatchObject({
        msg: "Callback failed",
        binding: `test/3 (thrower, pepr.ts:${lineOf(module, "thrower")})`,
        stack: expect.stringContaining(`pepr.ts:${lineOf(module, "lookup failed")}:`),
      });
  });

  it("answers for a callback that overruns the API server's timeout", async () => {
    const { body } = await send(host, "validate", labelled("hang"), "?timeout=1s");
    expect(body.response).toMatchObject({
      allowed: false,
      status: { message: expect.stringContaining("did not finish in time") },
    });
    expect(await metric(host, "pepr_validate_timeouts")).toBe(1);
  });

  it("outlives a stray rejection and a stray exception", async () => {
    await send(host, "mutate", labelled("stray"));
    await host.waitFor(/stray rejection[^]*stray exception/);
    expect(await metric(host, "pepr_uncaught_errors_total")).toBe(2);
  });

  it("logs one line for a matched request, and none for another", async () => {
    await send(host, "validate", labelled("other", { uid: "unmatched" }));
    await send(host, "validate", labelled("plain", { uid: "matched" }));
    await expect
      .poll(() => linesAbout(host, "matched"))
      .toMatchObject([
        {
          msg: "Check response",
          namespace: "shop",
          name: "/settings",
          admissionKind: "Validate",
          res: { allowed: true },
        },
      ]);
    expect(linesAbout(host, "unmatched")).toEqual([]);
  });

  it("measures requests and each binding", async () => {
    const labels = 'binding="test/0",action="mutate",alias=""';
    const series = [
      "pepr_mutate_count",
      'pepr_admission_duration_seconds_bucket{action="mutate",le="+Inf"}',
      `pepr_admission_binding_duration_seconds_count{${labels}}`,
      `pepr_admission_binding_outcomes_total{${labels},outcome="allowed"}`,
    ];
    const read = () => Promise.all(series.map(name => metric(host, name)));
    await send(host, "mutate", labelled("plain"));
    const before = await read();
    await send(host, "mutate", labelled("plain"));
    expect(await read()).toEqual(before.map(count => count + 1));
    expect(await metric(host, "pepr_mutate_sum")).toBeGreaterThan(0);
  });

  it("keeps a connection on which a large request follows a large answer at once", async () => {
    const agent = new Agent({ keepAlive: true, ca: host.ca });
    const options = { method: "POST", agent, headers: { "content-type": "application/json" } };
    const body = JSON.stringify(labelled("copy", {}, { pad: "x".repeat(100_000) }));
    const client = async () => {
      for (let round = 0; round < 30; round++) {
        const request = httpsRequest(`https://127.0.0.1:${host.port}/mutate/${host.apiPath}`, options);
        const [response] = await once(request.end(body), "response");
        expect(JSON.parse(await text(response)).response.patch.length).toBeGreaterThan(40_000);
      }
    };
    await Promise.all(Array.from({ length: 16 }, client));
    agent.destroy();
  });

  it("regains the room of pipelined requests whose connection is lost", async () => {
    const post = (body, length = body.length) =>
      `POST /validate/${host.apiPath}?timeout=30s HTTP/1.1\r\nHost: localhost\r\n` +
      `Content-Type: application/json\r\nContent-Length: ${length}\r\n\r\n${body}`;
    const sockets = Array.from({ length: 4 }, () =>
      connect({ host: "127.0.0.1", port: host.port, ca: host.ca }),
    );
    for (const socket of sockets)
      socket.write(post(JSON.stringify(labelled("hang"))) + post("", 7 * 2 ** 20));
    await expect.poll(() => metric(host, "pepr_admission_waiting")).toBeGreaterThan(0);
    for (const socket of sockets) socket.destroy();
    const large = labelled("plain", {}, { pad: "x".repeat(5 * 2 ** 20) });
    expect((await send(host, "validate", large, "?timeout=30s")).body.response.allowed).toBe(true);
  });

  it("keeps idle connections longer than the API server does", async () => {
    const agent = new Agent({ keepAlive: true, ca: host.ca });
    const [response] = await once(
      httpsRequest(`https://127.0.0.1:${host.port}/livez`, { agent }).end(),
      "response",
    );
    expect(response.headers["keep-alive"]).toBe("timeout=300");
    agent.destroy();
  });
});

it("logs the detail at debug, every line as JSON, and no Secret data", async () => {
  const host = await startHost("admission-server", module, { env: { LOG_LEVEL: "debug" } });
  const password = "correct-horse-battery";
  const secret = {
    kind: "Secret",
    metadata: { name: "s", namespace: "shop" },
    data: { password: btoa(password) },
  };
  const { body } = await send(host, "mutate", reviewOf(secret));
  await send(host, "validate", reviewOf(secret));
  await send(host, "validate", labelled("plain", { uid: "detailed" }));
  await host.stop();

  const messages = linesAbout(host, "detailed").map(line => line.msg);
  expect(messages.filter(msg => msg !== "Binding skipped")).toEqual([
    "Incoming request",
    "Check response",
    "Check response",
    "Outgoing response",
  ]);
  expect(linesAbout(host, "detailed").map(line => line.reason)).toContain("WithLabel(hang) does not hold");
  expect(host.logs).toHaveLength(host.output.trim().split("\n").length);
  for (const form of [password, btoa(password), body.response.patch]) expect(host.output).not.toContain(form);
});

it("serves a changed certificate, and keeps the old one while the pair is half written", async () => {
  const folder = temporaryFolder();
  cpSync(servingCredentials().folder, folder, { recursive: true });
  const env = { SSL_CERT_PATH: join(folder, "tls.crt"), SSL_KEY_PATH: join(folder, "tls.key") };
  const host = await startHost("admission-server", module, { env });
  const authority = await createAuthority("renewed");
  const { cert, key } = await issueCertificate(authority, ["127.0.0.1"]);

  writeFileSync(env.SSL_CERT_PATH, cert);
  await host.waitFor(/Keeping the current certificate/);
  expect((await host.request("/livez")).status).toBe(200);
  writeFileSync(env.SSL_KEY_PATH, key);
  await host.waitFor(/Certificate reloaded/);
  await expect(host.request("/livez")).rejects.toThrow(/certificate/);
  host.ca = authority.cert;
  expect((await host.request("/livez")).status).toBe(200);
});

describe("on SIGTERM", () => {
  it("keeps serving, and asks callers to close their connections", async () => {
    const host = await startHost("admission-server", module, { env: { PEPR_SHUTDOWN_DELAY_SECONDS: "600" } });
    host.child.kill("SIGTERM");
    await host.waitFor(/Shutting down/);
    const agent = new Agent({ keepAlive: true, ca: host.ca });
    const options = { method: "POST", agent, headers: { "content-type": "application/json" } };
    const request = httpsRequest(`https://127.0.0.1:${host.port}/validate/${host.apiPath}`, options);
    const [response] = await once(request.end(JSON.stringify(labelled("plain"))), "response");
    expect(response.headers.connection).toBe("close");
    expect(JSON.parse(await text(response)).response.allowed).toBe(true);
    expect((await host.request("/readyz")).status).toBe(503);
    expect((await host.request("/healthz")).status).toBe(200);
    await host.stop("SIGKILL");
  });

  it("finishes the requests in flight, then exits", async () => {
    const host = await startHost("admission-server", module);
    const reply = send(host, "validate", labelled("hold"), "?timeout=30s");
    await host.waitFor(/holding/);
    host.child.kill("SIGTERM");
    await expect.poll(() => host.request("/livez").catch(error => error.code)).toBe("ECONNREFUSED");
    host.child.kill("SIGUSR2");
    expect((await reply).body.response.allowed).toBe(true);
    expect((await host.finished).code).toBe(143);
  });
});

it("exits when a callback spins, and logs the binding and the line", async () => {
  const host = await startHost("admission-server", module, { env: { PEPR_STALL_LIMIT_SECONDS: "2" } });
  await expect(send(host, "validate", labelled("spin"))).rejects.toThrow();
  expect((await host.finished).code).not.toBe(0);
  expect(host.logs.at(-1)).toMatchObject({
    msg: "Code does not yield; exiting",
    lastBinding: expect.stringContaining("spinner"),
    stack: expect.stringContaining("pepr.ts:"),
  });
});

it("exits when a filter's pattern backtracks, and logs that binding", async () => {
  const host = await startHost("admission-server", module, { env: { PEPR_STALL_LIMIT_SECONDS: "2" } });
  await send(host, "validate", labelled("plain"));
  const object = configMap({}, { name: `${"a".repeat(60)}b`, namespace: "regex" });
  await expect(send(host, "validate", reviewOf(object))).rejects.toThrow();
  await host.finished;
  expect(host.logs.at(-1).lastBinding).toContain("backtracker");
});

it("sheds what does not fit in memory with the onError answer, and recovers", async () => {
  const host = await startHost("admission-server", module);
  const large = labelled("hold", {}, { pad: "x".repeat(6.5 * 2 ** 20) });
  const held = [1, 2, 3].map(() => send(host, "validate", large, "?timeout=30s"));
  await host.waitFor(/(holding[^]*){3}/);

  const { body } = await send(host, "validate", large, "?timeout=1s");
  expect(body.response).toMatchObject({
    uid: "request-1",
    allowed: false,
    status: { message: expect.stringContaining("overloaded") },
  });
  expect(await metric(host, "pepr_admission_shed_total")).toBe(1);

  host.child.kill("SIGUSR2");
  for (const reply of held) expect((await reply).body.response.allowed).toBe(true);
  large.request.object.metadata.labels = { plain: "yes" };
  expect((await send(host, "validate", large)).body.response.allowed).toBe(true);
});
