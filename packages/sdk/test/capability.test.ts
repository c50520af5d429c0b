import { a, Capability, Log, metricsCollector, PeprModule, PeprMutateRequest, RegisterKind } from "@pepr/sdk";
import { bindHost, describeCapabilities, findConflicts, MemoryStore, parseSettings } from "@pepr/sdk/host";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { capabilityWith, createdPods, nothing, requestFor } from "./requests.js";

const recordsOf = (...capabilities) => describeCapabilities(capabilities).capabilities;
const packageJson = { pepr: { uuid: "test", onError: "reject" } };

describe("a chain", () => {
  test("makes one binding for each action, and they share its filters and alias", () => {
    const capability = capabilityWith(
      ({ When }) =>
        When(a.Pod)
          .IsCreated()
          .WithLabel("k")
          .Alias("all")
          .Mutate(nothing)
          .Validate(nothing)
          .Reconcile(nothing)
          .Owns(a.Secret)
          .Finalize(nothing),
      { mode: "warn" },
    );
    const [{ bindings }] = recordsOf(capability);
    expect(bindings).toMatchObject([
      { id: "test/0", action: "mutate", event: "CREATE", callback: "nothing" },
      { id: "test/1", action: "validate", validate: { mode: "warn" } },
      { id: "test/2", action: "reconcile", owns: [{ kind: "Secret", plural: "secrets" }] },
      { id: "test/3", action: "mutate", event: "CREATEORUPDATE" },
      { id: "test/4", action: "finalize" },
    ]);
    for (const binding of bindings)
      expect(binding).toMatchObject({ alias: "all", filters: { labels: { k: "" } } });
  });

  test("gives a callback a logger with its alias, when a unit test gives none", () => {
    const aliases = [];
    const note = (_, logger) => aliases.push(logger.bindings().alias);
    const { bindings } = capabilityWith(capability => {
      createdPods(capability).Alias("named").Mutate(note);
      createdPods(capability).Validate(note);
    });
    bindings[0].mutateCallback({});
    bindings[1].validateCallback({});
    expect(aliases).toEqual(["named", "no alias provided"]);
  });

  test.each([
    [{ finalizers: ["other"] }, ["other", "pepr.dev/finalizer"]],
    [{ finalizers: ["pepr.dev/finalizer"] }, ["pepr.dev/finalizer"]],
    [{ deletionTimestamp: "2030-01-01T00:00:00Z" }, undefined],
  ])("with Finalize leaves an object of %j with the finalizers %j", (metadata, finalizers) => {
    const { bindings } = capabilityWith(capability =>
      createdPods(capability).Watch(nothing).Finalize(nothing),
    );
    const request = new PeprMutateRequest(requestFor({ metadata }));
    bindings.find(({ isMutate }) => isMutate).mutateCallback(request);
    expect(request.Raw.metadata.finalizers).toEqual(finalizers);
  });

  test("takes a class once it is registered", () => {
    class Proxy extends a.GenericKind {}
    const define = ({ When }) => When(Proxy).IsCreated().Watch(nothing);
    expect(() => capabilityWith(define)).toThrow(/class Proxy is not known. Call RegisterKind/);
    RegisterKind(Proxy, { group: "example.com", version: "v1", kind: "Proxy" });
    expect(recordsOf(capabilityWith(define))[0].bindings[0].kind.plural).toBe("proxies");
  });

  test.each([
    [capability => createdPods(capability).Mutate(undefined), /Mutate takes a function/],
    [capability => createdPods(capability).Reconcile(nothing, { concurrency: 0 }), /concurrency is 0/],
    [({ When }) => When(a.Pod).OnSubresource("log"), /one of status, scale/],
    [({ When }) => When(undefined), /is not known/],
  ])("refuses misuse %#", (define, message) => {
    expect(() => capabilityWith(define)).toThrow(message);
  });
});

describe("a schedule", () => {
  const scheduled = (...schedules) =>
    capabilityWith(({ OnSchedule }) =>
      schedules.forEach(fields => OnSchedule({ name: "job", run: nothing, ...fields })),
    );

  test.each([
    [{ every: 10, unit: "second" }, { intervalSeconds: 10 }],
    [
      { every: 0.5, unit: "hours", completions: 2 },
      { intervalSeconds: 1800, completions: 2 },
    ],
    [
      { cron: "0 6 * * *", timeZone: "Europe/Oslo" },
      { cron: "0 6 * * *", timeZone: "Europe/Oslo" },
    ],
  ])("of %j is recorded", (fields, record) => {
    const capability = scheduled(fields);
    expect([capability.hasSchedule, recordsOf(capability)[0].schedules]).toEqual([
      true,
      [{ name: "job", ...record }],
    ]);
  });

  test.each([
    [[{ every: 9, unit: "seconds" }], /shortest interval is 10/],
    [[{ every: 1, unit: "days" }], /seconds, minutes or hours/],
    [[{ unit: "hours" }], /a number as `every`/],
    [[{ every: 1, unit: "hour", cron: "* * * * *" }], /keep one/],
    [[{ cron: "* * * * *" }, { cron: "* * * * *" }], /two schedules named "job"/],
  ])("of %j is refused", (schedules, message) => {
    expect(() => scheduled(...schedules)).toThrow(message);
  });
});

describe("a module", () => {
  test("hands its definition to the host, and with deferStart waits for start", async () => {
    const define = vi.fn();
    onTestFinished(bindHost({ define }));
    const module = new PeprModule(packageJson, [], { deferStart: true });
    const [[{ started }]] = define.mock.calls;
    expect(await Promise.race([started, "waiting"])).toBe("waiting");
    module.start(8443);
    expect(await started).toBe(8443);
  });

  test("names a capability that failed to import", () => {
    expect(() => new PeprModule(packageJson, [capabilityWith(nothing), undefined])).toThrow(
      /Item 1 .* not a Capability/,
    );
  });
});

describe("with no host", () => {
  test("each capability has a store of its own in memory", async () => {
    const { Store, ScheduleStore } = capabilityWith(nothing);
    const seen = [];
    const stop = Store.subscribe(data => seen.push(data));
    Store.setItem("empty", "");
    await Store.update("count", count => String(Number(count) + 1));
    stop();
    expect([
      Store.getItem("empty"),
      ScheduleStore.getItem("empty"),
      capabilityWith(nothing).Store.keys(),
    ]).toEqual(["", null, []]);
    Store.clear();
    expect(Store.keys()).toEqual([]);
    expect(seen).toEqual([{ "v2-empty": "" }, { "v2-empty": "", "v2-count": "1" }]);
  });

  test("metrics are counted in memory, and unknown or repeated names change nothing", async () => {
    metricsCollector.addCounter("seen", "");
    metricsCollector.incCounter("seen");
    metricsCollector.addCounter("seen", "");
    metricsCollector.incCounter("unknown");
    metricsCollector.incRetryCount(2);
    const text = await metricsCollector.getMetrics();
    expect(text.split("\n")).toEqual(
      expect.arrayContaining(["pepr_seen 1", 'pepr_resync_failure_count{count="2"} 1']),
    );
    expect(text).not.toContain("unknown");
  });
});

test("handles reach a host that is bound after they were made, from any copy of the SDK", async () => {
  vi.resetModules();
  const copy = await import("@pepr/sdk");
  expect(copy.Capability).not.toBe(Capability);
  const { Store } = new copy.Capability({ name: "library", description: "" });
  const lines = [];
  onTestFinished(
    bindHost({ openStore: name => new MemoryStore({ owner: name }), writeLog: line => lines.push(line) }),
  );

  expect(Store.getItem("owner")).toBe("library");
  copy.Log.child({ part: "x" }).error("Hello");
  expect(lines.map(line => JSON.parse(line))).toMatchObject([{ part: "x", msg: "Hello" }]);
  expect(copy.Log).toBe(Log);
});

describe("conflicts", () => {
  const conflictsOf = (config, ...capabilities) =>
    findConflicts(parseSettings({ pepr: { ...packageJson.pepr, ...config } }), recordsOf(...capabilities));
  const ignoring = { alwaysIgnore: { namespaces: ["mesh"] } };

  test.each([
    ["InNamespace", "mesh", [], /test\/0 \(nothing\): InNamespace\("mesh"\) names an ignored/],
    ["InNamespace", "bank", ["shop"], /outside the capability's namespaces \(shop\)/],
    ["InNamespaceRegex", /^ME/i, [], /matches the ignored namespace mesh/],
    ["InNamespaceRegex", /^b/, ["shop"], /matches none of the capability's/],
    ["InNamespace", "shop", ["shop"], undefined],
    ["InNamespaceRegex", /^s/, ["bank", "shop"], undefined],
  ])("%s(%s) in a capability for %j: %s", (method, value, namespaces, message) => {
    const capability = capabilityWith(own => createdPods(own)[method](value).Mutate(nothing), { namespaces });
    expect(conflictsOf(ignoring, capability)).toEqual(message ? [expect.stringMatching(message)] : []);
  });

  test("admission and watch each answer to their own ignore list", () => {
    const capability = capabilityWith(own =>
      createdPods(own).InNamespace("mesh").Mutate(nothing).Watch(nothing),
    );
    expect(conflictsOf({ admission: ignoring }, capability)).toEqual([expect.stringContaining("test/0")]);
    expect(conflictsOf({ watch: ignoring }, capability)).toEqual([expect.stringContaining("test/1")]);
  });

  test.each([
    [["My Rules"], /such as "my-rules"/],
    [[""], /needs a name/],
    [["a", "a"], /name of an earlier one/],
    [["app", "app-v2"], /share store keys with "app"/],
    [["app", "app-v20", "app-b"], undefined],
  ])("capabilities named %j: %s", (names, message) => {
    const capabilities = names.map(name => capabilityWith(nothing, { name }));
    expect(conflictsOf({}, ...capabilities)).toEqual(message ? [expect.stringMatching(message)] : []);
  });
});
