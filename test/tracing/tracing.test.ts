import { readFileSync } from "node:fs";
import { request as httpsRequest } from "node:https";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { storeCrd } from "@pepr/manifests";
import { beforeAll, describe, expect, it, vi } from "vitest";
import { traced } from "../../packages/admission-server/src/http/traced.js";
import { openPipeline } from "../../packages/runtime/src/tracing/pipeline.js";
import { readTracingSettings } from "../../packages/runtime/src/tracing/settings.js";
import { followApiRequests, observingRequests } from "../../packages/watcher/src/work/api-requests.js";
import { REPOSITORY, temporaryFolder } from "../support/cli.js";
import { describeWithCluster } from "../support/cluster.js";
import { buildTestModule, registerWebhooks, startHost } from "../support/module.js";
import type { TestHost, TestModule } from "../support/module.js";
import { Collector, type ReceivedSpan } from "./collector.js";

/** It is in the objects, and the module puts it in every place from which it could leak. */
const SECRET = "hunter2";
const WAIT = { timeout: 60_000, interval: 25 };

const SOURCE = `
import { createRequire } from "node:module";
const files = Object.keys(createRequire(process.execPath).cache);
Log.info({ isLoaded: files.some(file => file.includes("opentelemetry")) }, "Libraries");

When(a.Secret).IsCreated().Alias("stamp").Mutate(async secret => {
  const { password } = secret.Raw.data;
  await K8s(kind.ConfigMap).InNamespace("default").WithLabel("password", password).Get();
  await K8s(kind.Pod).Raw("/api/v1/namespaces/default/pods/none/proxy/" + password).catch(() => {});
  await Store.setItemAndWait(password, password);
  Log.info("Stamped");
  secret.SetLabel("password", password);
});
When(a.Secret).IsCreated().Alias("lenient").Validate(secret => secret.Deny(secret.Raw.data.password));
When(a.Secret).IsCreated().WithName("refused").Alias("strict").Validate(secret => secret.Deny(secret.Raw.data.password));
When(a.Secret).IsCreated().WithName("refused").Alias("broken").Validate(secret => {
  throw Object.assign(new Error(secret.Raw.data.password), { name: secret.Raw.data.password });
});
When(a.ServiceAccount).IsCreated().Alias("plain").Validate(account => account.Approve());

When(a.ConfigMap).IsCreated().WithName("wanted").Alias("copy").Reconcile(async (map, _phase, log, { attempt }) => {
  if (attempt === 1) throw new Error(map.data.password);
  await K8s(kind.ConfigMap).Apply({ metadata: { namespace: "default", name: "copy" }, data: map.data });
  Store.setItem(map.data.password, map.data.password);
  log.info("Copied");
});
When(a.ConfigMap).IsCreated().WithName("wanted").Alias("glance").Watch(() => {
  void K8s(kind.Namespace).Get("default");
});
OnSchedule({ name: "tick", cron: "* * * * * *", completions: 1, run: () => void K8s(kind.Pod).Raw("/version") });
`;

const collector = await Collector.start();
const tracingConfig = {
  apiVersion: "apiserver.config.k8s.io/v1beta1",
  kind: "TracingConfiguration",
  endpoint: collector.grpcAddress,
  samplingRatePerMillion: 1_000_000,
};
const configFile = join(temporaryFolder({ "tracing.json": tracingConfig }), "tracing.json");
// The hosts inherit it.
vi.stubEnv("OTEL_BSP_SCHEDULE_DELAY", "50");

let module: TestModule;
beforeAll(async () => {
  module = await buildTestModule(SOURCE, { config: { modes: { lenient: "warn" } } });
});

function spanWhere(matches: (span: ReceivedSpan) => boolean): Promise<ReceivedSpan> {
  return vi.waitUntil(() => collector.spans.find(matches), WAIT);
}

function spanAbout(name: string, object: string): Promise<ReceivedSpan> {
  return spanWhere(span => span.name === name && span.attributes["pepr.object.name"] === object);
}

function childOf({ spanId }: ReceivedSpan, name: string): Promise<ReceivedSpan> {
  return spanWhere(span => span.parentId === spanId && span.name === name);
}

function lineOf(host: TestHost, fields: object): Promise<Record<string, unknown>> {
  const matcher = expect.objectContaining(fields);
  return vi.waitUntil(() => host.logs.find(line => matcher.asymmetricMatch(line)), WAIT);
}

/** Has the host review a ServiceAccount, with no API server, and resolves to whether it is allowed. */
async function review(host: TestHost, name: string, more?: Record<string, string>): Promise<boolean> {
  const kind = { group: "", version: "v1", kind: "ServiceAccount" };
  const resource = { group: "", version: "v1", resource: "serviceaccounts" };
  const metadata = { name, namespace: "default" };
  const request = { uid: name, kind, resource, operation: "CREATE", ...metadata, object: { metadata } };
  const headers = { "content-type": "application/json", ...more };
  const url = `https://127.0.0.1:${host.port}/validate/${host.apiPath}`;
  const answer = await new Promise((resolve, reject) => {
    httpsRequest(url, { method: "POST", headers, ca: host.ca }, response => resolve(json(response)))
      .on("error", reject)
      .end(JSON.stringify({ request }));
  });
  return (answer as { response: { allowed: boolean } }).response.allowed;
}

describeWithCluster(
  "tracing, with an API server that traces",
  cluster => {
    let admission: TestHost;
    let watcher: TestHost;
    let readyAt: bigint;
    const createSecret = (name: string) =>
      cluster.request("POST", "/api/v1/namespaces/default/secrets", {
        metadata: { name },
        stringData: { password: SECRET },
      });

    beforeAll(async () => {
      await cluster.createNamespace("pepr-system");
      await cluster.installCrd(storeCrd());
      const { kubeconfig } = cluster;
      const env = {
        OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
        OTEL_EXPORTER_OTLP_HEADERS: "Authorization=Bearer%20token",
        OTEL_RESOURCE_ATTRIBUTES: "k8s.cluster.name=east",
      };
      [admission, watcher] = await Promise.all([
        startHost("admission-server", module, { kubeconfig, env }),
        startHost("watcher", module, { kubeconfig, env: { ...env, OTEL_SERVICE_NAME: "operator" } }),
      ]);
      readyAt = BigInt(Date.now()) * 1_000_000n;
      await registerWebhooks(cluster, admission);

      expect((await createSecret("taken")).status).toBe(201);
      expect((await createSecret("refused")).body.message).toContain(SECRET);
      const wanted = { metadata: { name: "wanted" }, data: { password: SECRET } };
      await cluster.must("POST", "/api/v1/namespaces/default/configmaps", wanted);
    });

    it("makes a review the child of the API server's call", async () => {
      const mutation = await spanAbout("mutate Secret", "taken");
      const validation = await spanAbout("validate Secret", "taken");
      for (const span of [mutation, validation]) {
        const call = await spanWhere(({ spanId }) => spanId === span.parentId);
        expect(call).toMatchObject({ service: "apiserver", kind: 3, traceId: mutation.traceId });
        expect(span).toMatchObject({ service: "pepr-test", kind: 2, traceId: call.traceId });
      }
      expect(mutation.resource).toMatchObject({ "k8s.cluster.name": "east", "pepr.role": "admission" });
      expect(mutation.attributes).toEqual({
        "pepr.request.uid": expect.any(String),
        "pepr.request.operation": "CREATE",
        "pepr.request.dry_run": false,
        "pepr.object.kind": "Secret",
        "pepr.object.namespace": "default",
        "pepr.object.name": "taken",
        "pepr.allowed": true,
      });
      const posted = { path: "/v1/traces", headers: { authorization: "Bearer token" } };
      expect(collector.posts[0]).toMatchObject(posted);
    });

    it("gives each rule a child with its outcome, in which a denial is no error", async () => {
      const validation = await spanAbout("validate Secret", "refused");
      expect(validation).toMatchObject({ hasFailed: false, attributes: { "pepr.allowed": false } });
      const rules = await Promise.all(
        ["lenient", "strict", "broken"].map(alias => childOf(validation, `test/${alias}`)),
      );
      expect(rules.map(({ attributes, hasFailed }) => [attributes["pepr.outcome"], hasFailed])).toEqual([
        ["warned", false],
        ["denied", false],
        ["failed", true],
      ]);
      const times = [validation.start, ...rules.flatMap(({ start, end }) => [start, end]), validation.end];
      expect(times).toEqual(times.toSorted((a, b) => Number(a - b)));
    });

    it("puts a rule's K8s calls and store writes under it, and passes the trace back to the API server", async () => {
      const rule = await childOf(await spanAbout("mutate Secret", "taken"), "test/stamp");
      const list = await childOf(rule, "GET configmaps");
      expect(list).toMatchObject({ kind: 3, attributes: { "http.response.status_code": 200 } });
      expect(await childOf(rule, "GET pods/proxy")).toMatchObject({
        hasFailed: true,
        attributes: { "error.type": "404", "pepr.object.namespace": "default", "pepr.object.name": "none" },
      });
      expect((await childOf(rule, "store set")).attributes).toEqual({ "pepr.store": "pepr-test-store" });
      const served = await spanWhere(span => [span.parentId, ...span.links].includes(list.spanId));
      expect(served).toMatchObject({ service: "apiserver", kind: 2 });
    });

    it("begins a trace with each call of the watcher", async () => {
      const [failed, retry] = await Promise.all(
        [1, 2].map(attempt =>
          spanWhere(
            span => span.name === "reconcile test/copy" && span.attributes["pepr.attempt"] === attempt,
          ),
        ),
      );
      expect(failed).toMatchObject({ service: "operator", parentId: "", hasFailed: true });
      expect(retry).toMatchObject({ parentId: "", hasFailed: false, attributes: { "pepr.phase": "ADDED" } });
      expect((await childOf(retry!, "PATCH configmaps")).attributes["pepr.object.name"]).toBe("copy");
      // Nobody waits for either of these.
      expect((await childOf(retry!, "store set")).end).toBeGreaterThan(retry!.end);
      await childOf(await spanAbout("watch test/glance", "wanted"), "GET namespaces");
      await childOf(await spanWhere(({ name }) => name === "schedule test/tick"), "GET");

      await lineOf(watcher, { msg: "Callback failed", trace_id: failed!.traceId });
      await lineOf(watcher, { msg: "Copied", trace_id: retry!.traceId, span_id: retry!.spanId });
    });

    it("puts the trace in the module's log lines and in the decision's", async () => {
      const mutation = await spanAbout("mutate Secret", "taken");
      const { traceId: trace_id, spanId } = await childOf(mutation, "test/stamp");
      const uid = mutation.attributes["pepr.request.uid"];
      await lineOf(admission, { msg: "Stamped", uid, trace_id, span_id: spanId, trace_flags: "01" });
      await lineOf(admission, { msg: "Check response", uid, trace_id, span_id: mutation.spanId });
      expect(await lineOf(admission, { msg: "Libraries" })).not.toHaveProperty("trace_id");
    });

    it("follows a caller that does not sample, and begins a trace for one that sends no valid header", async () => {
      const trace_id = "ab".repeat(16);
      await review(admission, "unsampled", { traceparent: `00-${trace_id}-${"cd".repeat(8)}-00` });
      await review(admission, "malformed", { traceparent: "nonsense" });
      expect((await spanAbout("validate ServiceAccount", "malformed")).parentId).toBe("");
      expect(collector.spans.filter(({ traceId }) => traceId === trace_id)).toEqual([]);
      await lineOf(admission, { uid: "unsampled", trace_id, trace_flags: "00" });
    });

    it("has no spans from a host's start, nor from its own watches and its Lease", async () => {
      await Promise.all([admission.stop(), watcher.stop()]);
      const ours = collector.spans.filter(({ service }) => service !== "apiserver");
      expect(ours.filter(({ service, start }) => service === "pepr-test" && start < readyAt)).toEqual([]);
      expect(ours.filter(({ name }) => /leases|peprstores/.test(name))).toEqual([]);
    });

    it("has exported nothing of an object's data", () => {
      const exported = Buffer.concat(collector.posts.map(({ body }) => body)).toString("latin1");
      for (const name of ["test/broken", "GET pods/proxy", "store set"]) expect(exported).toContain(name);
      for (const text of [SECRET, btoa(SECRET), "password", admission.apiPath, cluster.token])
        expect(exported).not.toContain(text);
      expect(admission.output).not.toContain("Bearer");
    });
  },
  { apiServerFlags: [`--tracing-config-file=${configFile}`] },
);

describe("tracing that is off", () => {
  it("loads no library, and wraps no review", async () => {
    const host = await startHost("admission-server", module);
    expect(await review(host, "a", { traceparent: `00-${"ab".repeat(16)}-${"cd".repeat(8)}-01` })).toBe(true);
    await lineOf(host, { msg: "Check response" });
    await lineOf(host, { msg: "Libraries", isLoaded: false });
    expect(host.output).not.toMatch(/trace_id|Tracing/);

    const read = (file: string) =>
      readFileSync(join(REPOSITORY, "packages/watcher/standalone", file), "utf8");
    expect(read("lazy/opentelemetry.cjs")).toContain("traceparent");
    expect(read("main.cjs")).not.toContain("traceparent");
    const untraced = vi.fn();
    expect(traced("validate", untraced)).toBe(untraced);
  });
});

describe("a collector in trouble", () => {
  it("costs no request, is logged once, and does not hold up the shutdown", async () => {
    const sick = await Collector.start();
    sick.status = 401;
    const env = {
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${sick.url}/${SECRET}`,
      OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
      // Were a request or the shutdown to wait for an export, the test would run out of time.
      OTEL_EXPORTER_OTLP_TIMEOUT: "600000",
      OTEL_BSP_EXPORT_TIMEOUT: "600000",
      OTEL_BSP_MAX_QUEUE_SIZE: "8",
      OTEL_BSP_MAX_EXPORT_BATCH_SIZE: "8",
      OTEL_EXPORTER_OTLP_COMPRESSION: "zip",
      OTEL_PROPAGATORS: "b3",
    };
    const host = await startHost("admission-server", module, { env });
    await lineOf(host, { msg: "Libraries", isLoaded: true });
    await lineOf(host, {
      problem: expect.stringMatching(/COMPRESSION is invalid, expected 'none' or 'gzip'/),
    });
    await lineOf(host, { msg: "A tracing setting is ignored", problem: expect.stringContaining('"b3"') });
    const reviewUntilPosted = async (name: string) => {
      expect(await review(host, name)).toBe(true);
      await vi.waitUntil(() => sick.posts.some(({ body }) => body.includes(`"${name}"`)), WAIT);
    };

    for (const name of ["first", "second", "third"]) await reviewUntilPosted(name);
    expect(sick.posts[0]).toMatchObject({
      path: `/${SECRET}`,
      headers: { "content-type": "application/json" },
    });
    sick.status = 200;
    await reviewUntilPosted("recovered");
    await lineOf(host, { msg: "Exporting spans again", lostSpans: 6 });

    sick.status = undefined;
    await reviewUntilPosted("hanging");
    const postsSoFar = sick.posts.length;
    for (let count = 0; count < 20; count++) expect(await review(host, "queued")).toBe(true);
    expect((await host.stop()).code).toBe(143);
    // The queue kept 8 of those 40 spans for the last flush.
    const flushed = sick.posts.slice(postsSoFar).map(({ body }) => JSON.parse(String(body)));
    expect(flushed.map(({ resourceSpans }) => resourceSpans[0].scopeSpans[0].spans.length)).toEqual([8]);

    expect(host.logs.filter(({ collector, level }) => collector && level === 40)).toMatchObject([
      {
        msg: "Cannot export spans",
        error: "the collector answered 401",
        fix: expect.stringMatching(/HEADERS/),
      },
    ]);
    expect(host.logs.filter(({ msg }) => msg.startsWith("OpenTelemetry"))).toHaveLength(1);
    expect(host.output).toContain("The collector did not take the last spans");
    expect(host.output).not.toMatch(/hunter2|overran/);
  });
});

it("does not count an export as a callback's request, even to the API server's address", async () => {
  const proxied = await Collector.start();
  followApiRequests(proxied.url);
  const { tracer, flush } = openPipeline({ url: proxied.url, protocol: "http/protobuf" }, {});
  const observer = vi.fn(() => () => {});
  observingRequests(observer, () => tracer.start({ name: "work", attributes: {} }).end());
  await expect.poll(() => proxied.spans).toHaveLength(1);
  await flush();
  expect(observer).not.toHaveBeenCalled();

  await observingRequests(observer, () => fetch(proxied.url));
  expect(observer).toHaveBeenCalledOnce();
});

describe("the variables", () => {
  const ENDPOINT = { OTEL_EXPORTER_OTLP_ENDPOINT: "http://collector:4318" };
  const URL = "http://collector:4318/v1/traces";

  it.each<[NodeJS.ProcessEnv, string | undefined, RegExp?]>([
    [{}, undefined],
    [{ OTEL_EXPORTER_OTLP_ENDPOINT: " ", OTEL_SERVICE_NAME: "mine" }, undefined],
    [ENDPOINT, URL],
    [{ OTEL_EXPORTER_OTLP_ENDPOINT: "https://vendor/otlp/" }, "https://vendor/otlp/v1/traces"],
    [{ ...ENDPOINT, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: "http://other/spans" }, "http://other/spans"],
    [{ OTEL_TRACES_EXPORTER: "otlp" }, "http://localhost:4318/v1/traces"],
    [{ ...ENDPOINT, OTEL_TRACES_EXPORTER: "none" }, undefined],
    [{ ...ENDPOINT, OTEL_SDK_DISABLED: "TRUE" }, undefined],
    [{ ...ENDPOINT, OTEL_SDK_DISABLED: "1" }, URL, /true or false/],
    [{ ...ENDPOINT, OTEL_TRACES_EXPORTER: "zipkin" }, undefined, /"zipkin".*otlp or none/],
    [{ ...ENDPOINT, OTEL_TRACES_EXPORTER: "console,otlp" }, URL, /"console"/],
    [{ ...ENDPOINT, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" }, undefined, /"grpc".*http\/protobuf.*4318/],
    [
      { ...ENDPOINT, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc", OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: "http/json" },
      URL,
    ],
    [{ OTEL_EXPORTER_OTLP_ENDPOINT: `${SECRET}:4318` }, undefined, /ENDPOINT is not an HTTP URL/],
    [{ OTEL_TRACES_SAMPLER: "always_on" }, undefined, /no collector/],
    [{ OTEL_CONFIG_FILE: "/otel.yaml" }, undefined, /file is not read/],
    [{ ...ENDPOINT, OTEL_TRACES_SAMPLER: "xray" }, URL, /"xray".*parentbased_traceidratio/],
    [{ ...ENDPOINT, OTEL_EXPORTER_OTLP_HEADERS: "Authorization=Basic YQ==, tenant=a\n" }, URL],
    [{ ...ENDPOINT, OTEL_EXPORTER_OTLP_HEADERS: `Authorization: ${SECRET}` }, URL, /HEADERS is malformed/],
    [{ ...ENDPOINT, OTEL_RESOURCE_ATTRIBUTES: "share=100%" }, URL, /ATTRIBUTES is malformed/],
  ])("%j sends to %s", (env, url, problem) => {
    const { collector, problems } = readTracingSettings(env);
    expect(collector?.url).toBe(url);
    expect(problems).toEqual(problem ? [expect.stringMatching(problem)] : []);
    expect(problems.join()).not.toContain(SECRET);
  });
});
