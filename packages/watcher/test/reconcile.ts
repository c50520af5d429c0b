import { it } from "vitest";
import type { Cluster } from "../../../test/support/cluster.js";
import { crdOf, logged, metric, scenario } from "./scenario.js";

export function reconcileTests(cluster: Cluster): void {
  it("keeps order for each object across bindings, and runs other objects meanwhile", async context => {
    const { expect } = context;
    const { start, put, remove, notes, open } = await scenario(
      cluster,
      context,
      `for (const event of ["IsCreated", "IsUpdated", "IsDeleted"]) {
        maps(event).Reconcile(async map => {
          note(event, show(map));
          if (map.metadata.name.startsWith("slow")) await opened("go");
        });
      }`,
    );
    for (const name of ["slow", "slow2"]) await put(name);
    const host = await start();
    await expect.poll(notes).toHaveLength(2);
    await put("slow", 2);
    await put("slow", 3);
    await remove("slow");
    await put("slow", 4);
    await put("quick");
    await expect.poll(notes).toEqual(["IsCreated slow=1", "IsCreated slow2=1", "IsCreated quick=1"]);
    expect(await metric(host, 'pepr_watcher_queue_depth{binding="test/1"}')).toBe(2);
    expect(await metric(host, 'pepr_watcher_queue_age_seconds{binding="test/1"}')).toBeGreaterThan(0);
    open("go");
    await expect
      .poll(() => notes().slice(3))
      .toEqual(["IsUpdated slow=2", "IsUpdated slow=3", "IsDeleted slow=3", "IsCreated slow=4"]);
    expect(await metric(host, 'pepr_watcher_callback_seconds_count{binding="test/1"}')).toBe(2);
  });

  it("runs as many at once as each strategy allows", async context => {
    const { start, put, notes, namespace } = await scenario(
      cluster,
      context,
      `for (const kind of [a.ConfigMap, a.Secret]) {
        When(kind).IsCreated().InNamespace(NS, NS + "-2").Reconcile(() => new Promise(() => note("began")));
      }`,
    );
    await cluster.createNamespace(`${namespace}-2`);
    await Promise.all([put("a"), put("b"), put("c", 1, {}, `${namespace}-2`)]);
    await cluster.apply(`/api/v1/namespaces/${namespace}/secrets/a`, { apiVersion: "v1", kind: "Secret" });
    for (const [strategy, running] of Object.entries({ global: 1, kind: 2, kindNs: 3, unknown: 4 })) {
      const before = notes().length;
      const host = await start({ env: { PEPR_RECONCILE_STRATEGY: strategy } });
      const waiting = async () =>
        (await metric(host, 'pepr_watcher_queue_depth{binding="test/0"}')) +
        (await metric(host, 'pepr_watcher_queue_depth{binding="test/1"}'));
      await context.expect
        .poll(async () => [notes().length - before, await waiting()])
        .toEqual([running, 4 - running]);
      await host.stop("SIGKILL");
      await cluster.must(
        "DELETE",
        `/apis/coordination.k8s.io/v1/namespaces/pepr-system/leases/pepr-${namespace}-watcher`,
      );
    }
  });

  it("retries a failure with backoff on the newest object, outside the queue", async context => {
    const { expect } = context;
    const { start, put, notes, entries } = await scenario(
      cluster,
      context,
      `maps("IsCreated").Reconcile((map, phase, _log, { attempt }) => {
        note(map.metadata.name, phase, map.data.value, attempt);
        if (map.metadata.name === "terminal") throw new TerminalError("no use");
        if (map.metadata.name === "flaky" && (attempt < 4 || map.data.value === "1")) throw new Error("not yet");
      });`,
    );
    for (const name of ["flaky", "other", "terminal"]) await put(name);
    const host = await start({ env: { PEPR_RECONCILE_STRATEGY: "global" } });
    await expect.poll(() => notes("flaky").length).toBeGreaterThan(1);
    await put("flaky", 2);
    await expect.poll(() => notes("flaky").at(-1)).toMatch(/^ADDED 2 [4-9]$/);

    expect(notes().slice(0, 4)).toEqual([
      "flaky ADDED 1 1",
      "other ADDED 1 1",
      "terminal ADDED 1 1",
      "flaky ADDED 1 2",
    ]);
    expect(notes("terminal")).toHaveLength(1);
    const times = entries().flatMap(({ text, time }) => (text.startsWith("flaky") ? time : []));
    [120, 245, 495].forEach((least, i) => expect(times[i + 1] - times[i]).toBeGreaterThanOrEqual(least));
    expect(await metric(host, 'pepr_watcher_retries_total{binding="test/0"}')).toBe(times.length - 1);
  });

  it("retries a deletion, and drops a retry that no longer applies", async context => {
    const { expect } = context;
    const { start, put, remove, notes, open } = await scenario(
      cluster,
      context,
      `maps("IsDeleted").Reconcile(async (map, _phase, _log, { attempt }) => {
        note("deleted", show(map));
        await opened("go");
        if (attempt < 3) throw new Error("not yet");
      });
      maps().Reconcile(async map => {
        note("exists", show(map));
        if (map.metadata.name === "doomed") await opened("go").then(() => Promise.reject(new Error("never")));
      });
      maps().WithName("last").Watch(() => note("caught up"));`,
    );
    for (const name of ["doomed", "gone", "reborn"]) await put(name);
    await start();
    await expect.poll(notes).toHaveLength(3);
    for (const name of ["doomed", "gone", "reborn"]) await remove(name);
    await put("reborn", 2);
    await put("last");
    await expect.poll(notes).toContain("caught up");
    open("go");
    await expect
      .poll(() => notes("deleted").sort().join())
      .toBe("doomed=1,doomed=1,doomed=1,gone=1,gone=1,gone=1,reborn=1");
    expect(notes("exists").sort()).toEqual(["doomed=1", "gone=1", "last=1", "reborn=1", "reborn=2"]);
  });

  it("collapses a backlog, limits concurrency, requeues and resyncs", async context => {
    const { expect } = context;
    const { start, put, notes, open } = await scenario(
      cluster,
      context,
      `maps().WithNameRegex(/^busy/).Reconcile(async (map, phase) => {
        note("busy", phase, show(map));
        await opened("go");
      }, { collapse: true, concurrency: 2 });
      let calls = 0;
      maps().WithName("again").Reconcile((_map, phase) => {
        note("requeue", phase);
        return { requeueAfter: [20, 0, "5s"][calls++] };
      });
      maps().WithName("last").Reconcile((_map, phase) => note("resync", phase), { resyncEvery: 100 });`,
    );
    for (const name of ["again", "busy1", "busy2", "busy3"]) await put(name);
    const host = await start();
    await expect.poll(() => notes("busy")).toHaveLength(2);
    for (const value of [2, 3, 4]) for (const name of ["busy1", "busy3"]) await put(name, value);
    await put("last");
    await expect.poll(() => notes("resync").slice(0, 3)).toEqual(["ADDED", "MODIFIED", "MODIFIED"]);
    expect(notes("busy")).toHaveLength(2);
    open("go");
    await expect.poll(() => notes("busy").slice(2).sort()).toEqual(["ADDED busy3=4", "MODIFIED busy1=4"]);
    expect(notes("requeue")).toEqual(["ADDED", "MODIFIED", "MODIFIED"]);
    await host.waitFor(/test\/1.*Ignored requeueAfter/);
  });

  it("skips status changes, and reconciles an owner when what it owns changes", async context => {
    const { expect } = context;
    const { start, put, remove, notes, namespace } = await scenario(
      cluster,
      context,
      `class Widget extends a.GenericKind {}
      RegisterKind(Widget, { group: "example.com", version: "v1", kind: "Widget" });
      let writes = 0;
      When(Widget).IsCreatedOrUpdated().InNamespace(NS).Owns(a.ConfigMap).Reconcile(async (widget, phase) => {
        const { name, namespace } = widget.metadata;
        await K8s(Widget).PatchStatus({ metadata: { name, namespace }, status: { writes: ++writes } });
        note(phase, widget.spec.size);
      }, { skipStatusChanges: true });`,
    );
    await cluster.installCrd(crdOf("Widget", "example.com"));
    const type = { apiVersion: "example.com/v1", kind: "Widget" };
    const resize = (size: number) =>
      cluster.apply(`/apis/example.com/v1/namespaces/${namespace}/widgets/w`, { ...type, spec: { size } });
    const { uid } = (await resize(1)).metadata;
    const host = await start();
    await expect.poll(notes).toEqual(["ADDED 1"]);

    const ownedBy = (uid: string) => ({ ownerReferences: [{ ...type, name: "w", uid }] });
    await put("stranger", 1, ownedBy("an earlier w"));
    const changes = [
      () => put("part", 1, ownedBy(uid)),
      () => put("part", 2),
      () => put("part", 3, ownedBy(uid)),
      () => remove("part"),
    ];
    for (const [i, change] of changes.entries()) {
      await change();
      await expect.poll(notes).toHaveLength(i + 2);
    }
    await resize(2);
    await expect.poll(notes).toEqual(["ADDED 1", ...Array(4).fill("MODIFIED 1"), "MODIFIED 2"]);
    expect(logged(host, "Callback failed")).toEqual([]);
  });
}
