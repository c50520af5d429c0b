import { it } from "vitest";
import type { Cluster } from "../../../test/support/cluster.js";
import { startHost } from "../../../test/support/module.js";
import { crdOf, logged, metric, scenario } from "./scenario.js";

export function watchTests(cluster: Cluster): void {
  it("serves ten bindings from one narrowed list and watch, each with its own copy", async context => {
    const { expect } = context;
    const { start, proxy, put, notes, namespace } = await scenario(
      cluster,
      context,
      `for (let i = 0; i < 10; i++) {
        maps().WithLabel("app", "shop").WithLabel("tier", "t" + i % 2).WithName("a")[i < 5 ? "Watch" : "Reconcile"](
          (map, phase, log) => {
            note(i, phase, map.apiVersion, map.kind, show(map), log.bindings().alias);
            map.data.value = map.metadata.labels.tier = "edited";
          });
      }`,
    );
    const labels = { app: "shop", tier: "t0" };
    await put("a", 1, { labels });
    const { kubeconfig, requests } = await proxy();
    await start({ kubeconfig });
    await expect.poll(notes).toHaveLength(5);
    await put("a", 2, { labels });
    const expected = (phase: string, value: number) =>
      [0, 2, 4, 6, 8].map(i => `${i} ${phase} v1 ConfigMap a=${value} no alias provided`);
    await expect.poll(notes).toEqual([...expected("ADDED", 1), ...expected("MODIFIED", 2)]);

    const seen = requests
      .filter(({ path }) => path.endsWith("/configmaps"))
      .map(({ path, query }) => `${path} ${query.get("labelSelector")} ${query.get("fieldSelector")}`);
    expect(seen).toEqual(
      Array(2).fill(`/api/v1/namespaces/${namespace}/configmaps app=shop,tier metadata.name=a`),
    );
  });

  it.for([
    ["the API server", ""],
    ["the watcher", "maps().Watch(() => {});"],
  ])("shows a label gained as ADDED and lost as DELETED, when %s filters", async ([, widener], context) => {
    const { start, put, remove, notes } = await scenario(
      cluster,
      context,
      `${widener}
      for (const event of ["IsCreated", "IsUpdated", "IsDeleted"]) {
        maps(event).WithLabel("on").Watch((map, phase) => note("label", event, phase, show(map)));
      }
      maps().WithLabel("on").WithAnnotation("marked").Watch((map, phase) => note("annotation", phase, show(map)));`,
    );
    const labels = { on: "" };
    await put("first", 0, { labels });
    await start();
    await context.expect.poll(notes).toHaveLength(1);
    await put("a", 1);
    await put("a", 2, { labels });
    await put("a", 3, { labels, annotations: { marked: "" } });
    await put("a", 4, { labels });
    await put("a", 5);
    await remove("a");
    await remove("first");
    await context.expect
      .poll(() => notes("label"))
      .toEqual([
        "IsCreated ADDED first=0",
        "IsCreated ADDED a=2",
        "IsUpdated MODIFIED a=3",
        "IsUpdated MODIFIED a=4",
        "IsDeleted DELETED a=4",
        "IsDeleted DELETED first=0",
      ]);
    context.expect(notes("annotation")).toEqual(["MODIFIED a=3"]);
  });

  it("follows namespace labels, and ignores only the namespaces on the watch list", async context => {
    const { start, put, notes, namespace } = await scenario(
      cluster,
      context,
      `for (const event of ["IsCreatedOrUpdated", "IsDeleted"]) {
        When(a.ConfigMap)[event]().WithNamespaceLabel(NS).Watch((map, phase) => note(phase, show(map)));
      }`,
      name => ({
        admission: { alwaysIgnore: { namespaces: [name] } },
        watch: { alwaysIgnore: { namespaces: [`${name}-ignored`] } },
      }),
    );
    const label = (name: string, labels: object) =>
      cluster.apply(`/api/v1/namespaces/${name}`, {
        apiVersion: "v1",
        kind: "Namespace",
        metadata: { labels },
      });
    for (const name of [`${namespace}-ignored`, `${namespace}-labelled`])
      await label(name, { [namespace]: "" });
    await put("ignored", 1, {}, `${namespace}-ignored`);
    await put("early", 1, {}, `${namespace}-labelled`);
    await put("late");
    await start();
    await context.expect.poll(notes).toEqual(["ADDED early=1"]);
    await label(namespace, { [namespace]: "" });
    await label(namespace, {});
    await context.expect.poll(notes).toEqual(["ADDED early=1", "ADDED late=1", "DELETED late=1"]);
  });

  it("names each kind that it cannot watch, serves the others, and catches up", async context => {
    const { expect } = context;
    const { start, put, notes, namespace } = await scenario(
      cluster,
      context,
      `When(a.GenericKind, { group: "late.example.com", version: "v1", kind: "Gadget" })
        .IsCreated().Watch(gadget => note(gadget.kind));
      When(a.Secret).IsCreated().InNamespace(NS).Watch(() => {});
      maps().Watch(async map => { note(show(map)); await K8s(kind.Service).InNamespace(NS).Get(); });`,
    );
    const { kubeconfig } = await cluster.serviceAccount({
      name: namespace,
      clusterRules: [
        {
          apiGroups: ["pepr.dev", "coordination.k8s.io", "late.example.com"],
          resources: ["*"],
          verbs: ["*"],
        },
        { apiGroups: [""], resources: ["configmaps"], verbs: ["list", "watch"] },
      ],
    });
    await put("a");
    const host = await start({ kubeconfig });
    await expect.poll(notes).toEqual(["a=1"]);
    const readiness = () => host.request("/readyz");
    await expect.poll(readiness).toEqual({
      status: 200,
      body: expect.stringMatching(
        /watch Gadget.*Is its CRD installed.*\n.*watch Secret.*cannot list resource "secrets"/,
      ),
    });
    await host.waitFor(/"watch":"Gadget.v1.late.example.com".*Cannot watch/);
    await host.waitFor(/"watch":"Secret.*Add this rule.*secrets.*Cannot watch/);
    await expect
      .poll(() => logged(host, "Callback failed")[0]?.fix)
      .toContain('"resources":["services"],"verbs":["list"]');

    await cluster.installCrd(crdOf("Gadget", "late.example.com"));
    const gadget = { apiVersion: "late.example.com/v1", kind: "Gadget" };
    await cluster.apply(`/apis/late.example.com/v1/namespaces/${namespace}/gadgets/one`, gadget);
    await expect.poll(notes).toEqual(["a=1", "Gadget"]);
    await expect
      .poll(() => metric(host, 'pepr_watcher_watch_up{watch="Gadget.v1.late.example.com"}'))
      .toBe(1);
    expect(await metric(host, `pepr_watcher_watch_up{watch="Secret[${namespace}]"}`)).toBe(0);
  });

  it("logs whatever a callback throws under its binding, and goes on past one that hangs", async context => {
    const { expect } = context;
    const { start, put, notes } = await scenario(
      cluster,
      context,
      `const cycle = { password: "hunter2" };
      cycle.self = cycle;
      const trap = { get message() { throw new Error("trap"); }, get name() { throw new Error("trap"); } };
      const thrown = { text: "plain", nothing: undefined, nil: null, big: 1n, symbol: Symbol("s"), cycle, trap };
      maps().Alias("bad").Watch(map => {
        const { name } = map.metadata;
        if (name === "hang") return new Promise(() => {});
        if (name in thrown) throw thrown[name];
        note("watch", name);
      });
      maps().Alias("worse").Reconcile(async ({ metadata: { name } }, _phase, _log, { attempt }) => {
        if (name in thrown && attempt === 1) throw thrown[name];
        note("reconcile", name);
      }, { concurrency: 1 });`,
    );
    const names = ["big", "cycle", "nil", "nothing", "symbol", "text", "trap"];
    for (const name of [...names, "hang", "zz"]) await put(name);
    const host = await start();
    await expect.poll(() => notes("reconcile").sort()).toEqual([...names, "hang", "zz"].sort());
    expect(notes("watch")).toEqual(["zz"]);
    for (const binding of [/^test\/0 \(bad, pepr.ts:\d+\)$/, /^test\/1 \(worse, /]) {
      await expect
        .poll(() => logged(host, "Callback failed").filter(line => binding.test(line.binding)))
        .toMatchObject(names.map(name => ({ name, kind: "ConfigMap", error: expect.any(String) })));
    }
    expect(host.output).not.toContain("hunter2");
    expect(await metric(host, 'pepr_watcher_callback_failures_total{binding="test/0"}')).toBe(7);
    expect(await metric(host, 'pepr_watcher_running{binding="test/0"}')).toBe(1);
    expect(await metric(host, 'pepr_watcher_running_age_seconds{binding="test/0"}')).toBeGreaterThan(0);
  });

  it("refuses to start with no cluster", async context => {
    const { module } = await scenario(cluster, context, "maps().Watch(() => {});");
    await context.expect(startHost("watcher", module)).rejects.toThrow(/need a cluster. Set KUBECONFIG/);
  });
}
