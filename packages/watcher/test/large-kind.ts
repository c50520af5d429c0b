import { it } from "vitest";
import type { Cluster } from "../../../test/support/cluster.js";
import { buildTestModule, startHost, type TestHost } from "../../../test/support/module.js";
import { crdOf, logged, metric, scenario } from "./scenario.js";

/** Enough to be packed. */
const MAPS = 210;
const LARGE = "x".repeat(25_000);
const SMALL_HEAP = { NODE_OPTIONS: "--max-old-space-size=64 --max-semi-space-size=1" };
/** Fills the heap to 85% on a signal. */
const HOARD = `import { getHeapSpaceStatistics } from "node:v8";
  const hoard = [];
  const oldBytes = () => getHeapSpaceStatistics().reduce((sum, one) => sum + (/^new/.test(one.space_name) ? 0 : one.space_used_size), 0);
  process.on("SIGUSR2", () => setInterval(() => {
    while (oldBytes() < 54 * 2 ** 20) hoard.push(new Array(5000).fill(0));
  }, 100));`;

export function largeKindTests(cluster: Cluster): void {
  it("is packed, reaches every sort of binding whole, and is named when the heap fills", async context => {
    const { expect } = context;
    const { start, proxy, put, remove, notes, namespace, pathOf } = await scenario(
      cluster,
      context,
      `${HOARD}
      const seen = map => map.metadata.name + "=" + map.data.value.length + "/" + map.metadata.managedFields.length;
      maps().Watch((map, phase) => { note("all", phase, seen(map)); map.data.value = ""; });
      maps("IsDeleted").WithLabel("tier", "gold").Watch(map => note("left", seen(map)));
      maps().WithAnnotation("owner").Owns(a.ConfigMap).DependsOn(a.Secret, map => map.data.value)
        .Reconcile(map => note("owner", seen(map)), { skipStatusChanges: true });
      maps().WithLabel("held").Watch(() => {}).Finalize(map => note("finalized", seen(map)));`,
    );
    const names = Array.from({ length: MAPS }, (_, at) => `o${at}`);
    await Promise.all(names.map(name => put(name, LARGE)));
    const faults = await proxy();
    const host = await start({ kubeconfig: faults.kubeconfig, env: SMALL_HEAP });
    await expect.poll(() => notes("all").sort()).toEqual(names.map(name => `ADDED ${name}=25000/1`).sort());

    await put("gold", "abc", { labels: { tier: "gold" } });
    await put("gold", "abcd");
    await expect.poll(() => notes("left")).toEqual(["gold=3/1"]);

    const annotations = { owner: "yes" };
    const changes = [
      () => put("owner", "first", { annotations }),
      () => put("owner", "secret", { annotations }),
      () => cluster.must("POST", `/api/v1/namespaces/${namespace}/secrets`, { metadata: { name: "secret" } }),
      async () => {
        const { uid } = (await cluster.request("GET", pathOf("owner"))).body.metadata;
        await put("owned", 1, {
          ownerReferences: [{ apiVersion: "v1", kind: "ConfigMap", name: "owner", uid }],
        });
      },
    ];
    for (const change of changes) {
      const before = notes("owner").length;
      await change();
      await expect.poll(() => notes("owner").length).toBeGreaterThan(before);
    }
    expect(new Set(notes("owner"))).toEqual(new Set(["owner=5/1", "owner=6/1"]));

    await put("held", "ab", { labels: { held: "" }, finalizers: ["pepr.dev/finalizer"] });
    await remove("held");
    await expect.poll(async () => (await cluster.request("GET", pathOf("held"))).status).toBe(404);
    expect(notes("finalized")).toEqual(["held=2/1"]);

    // A list finds nothing changed, in objects that came by a list or by the watch.
    const watch = `ConfigMap[${namespace}]`;
    const lists = async () => (await metric(host, `pepr_watch_lists_total{watch="${watch}"}`)) ?? 0;
    await put("last");
    await expect.poll(() => notes("all").at(-1)).toBe("ADDED last=1/1");
    const calls = notes("all").length;
    faults.cutStreams();
    await expect.poll(lists).toBeGreaterThan(1);
    await put("last", 22);
    await expect.poll(() => notes("all").slice(calls)).toEqual(["MODIFIED last=2/1"]);

    const warningOf = async (one: TestHost) => {
      expect(logged(one, "Memory is nearly full")).toEqual([]);
      process.kill(one.logs[0].pid, "SIGUSR2");
      await one.waitFor(/Memory is nearly full.*\n/);
      return logged(one, "Memory is nearly full")[0];
    };
    const cached = await buildTestModule(
      `${HOARD}
      const maps = capability.Cache(a.ConfigMap, { namespace: "${namespace}" });
      When(a.Pod).IsCreated().Validate(request => (maps.list().length > 0 ? request.Approve() : request.Deny()));`,
      { config: { uuid: `${namespace}-cached` } },
    );
    const admission = await startHost("admission-server", cached, {
      kubeconfig: cluster.kubeconfig,
      env: SMALL_HEAP,
    });
    context.onTestFinished(async () => void (await admission.stop("SIGKILL")));
    expect(await Promise.all([host, admission].map(warningOf))).toMatchObject([
      {
        limit: "heap",
        limitMiB: 64,
        largest: { kind: watch, heldBy: "watch", objects: MAPS + 4, estimatedMiB: 0 },
        fix: expect.stringContaining("See what the module's code keeps"),
      },
      {
        limit: "heap",
        largest: { kind: watch, heldBy: "Cache", objects: MAPS + 4 },
        fix: expect.stringContaining("Narrow that Cache"),
      },
    ]);
  });

  it("fits a heap smaller than its few large objects, and is finalized in each of its versions", async context => {
    const { expect } = context;
    const crd = crdOf("Crate", "large.example.com");
    crd.spec.versions.push({ ...crd.spec.versions[0], name: "v2", storage: false });
    await cluster.installCrd(crd);
    const { start, notes, namespace } = await scenario(
      cluster,
      context,
      `for (const version of ["v1", "v2"])
        When(a.GenericKind, { group: "large.example.com", version, kind: "Crate" }).IsCreated().WithLabel(version)
          .Watch(() => {}).Finalize(crate => note(version, crate.metadata.name));`,
    );
    const crates = `/apis/large.example.com/v1/namespaces/${namespace}/crates`;
    const create = (metadata: object, load = "") =>
      cluster.must("POST", crates, { apiVersion: "large.example.com/v1", kind: "Crate", metadata, load });
    for (let at = 0; at < 150; at++) await create({ name: `o${at}` }, "x".repeat(250_000));
    await start({ env: SMALL_HEAP });

    for (const name of ["v1", "v2"]) {
      await create({ name, labels: { [name]: "" }, finalizers: ["pepr.dev/finalizer"] });
      await cluster.must("DELETE", `${crates}/${name}`);
      await expect.poll(async () => (await cluster.request("GET", `${crates}/${name}`)).status).toBe(404);
    }
    expect(new Set(notes())).toEqual(new Set(["v1 v1", "v2 v2"]));
  });
}
