import { imageNames, moduleObjects } from "@pepr/manifests";
import { connectCluster } from "@pepr/runtime";
import { it, type TestContext } from "vitest";
import { temporaryFolder } from "../../../test/support/cli.js";
import type { Cluster } from "../../../test/support/cluster.js";
import { installedObjects } from "../../cli/src/deploy/objects.js";
import { moduleAccount } from "../../testing/src/run/module-account.js";
import { crdOf, logged, metric, scenario } from "./scenario.js";

const SCOPED = () => ({ rbacMode: "scoped" });

/** Each runs under the roles that the build derives, and no others. */
export function operatorTests(cluster: Cluster): void {
  const read = async (path: string) => (await cluster.request("GET", path)).body;
  const secretPath = (namespace: string, name: string) => `/api/v1/namespaces/${namespace}/secrets/${name}`;
  const putSecret = (namespace: string, name: string, value: string, metadata = {}) =>
    cluster.apply(secretPath(namespace, name), {
      apiVersion: "v1",
      kind: "Secret",
      metadata,
      data: { value: btoa(value) },
    });

  async function scoped(context: TestContext, source: string, config: () => object = SCOPED) {
    const made = await scenario(cluster, context, source, config);
    const { registry } = made.module;
    const client = connectCluster({ kubeconfig: cluster.kubeconfig })!;
    const kubeconfig = await moduleAccount(client, registry, cluster.kubeconfig, temporaryFolder()).finally(
      () => client.close(),
    );
    const roles = moduleObjects({ registry, bundle: new Uint8Array(), images: imageNames("test") }).filter(
      ({ kind, metadata }) => kind.endsWith("Role") && metadata.namespace !== "pepr-system",
    );
    const rights = roles.flatMap(({ metadata, rules }) =>
      (rules as Record<string, string[]>[])
        .filter(({ apiGroups }) => apiGroups[0] !== "admissionregistration.k8s.io")
        .map(rule =>
          [metadata.namespace && "local", rule.resources, rule.resourceNames, rule.verbs]
            .filter(Boolean)
            .join(" "),
        ),
    );
    return { ...made, rights, start: () => made.start({ kubeconfig }) };
  }

  it("caches only what is asked for, under a right that is as narrow", async context => {
    const { expect } = context;
    const { namespace, put, notes, start, rights } = await scoped(
      context,
      `const one = capability.Cache(a.Secret, { namespace: NS, name: "one" });
      const marked = capability.Cache(a.Secret, { namespace: NS, labels: { team: "" }, metadataOnly: true,
        indexes: { team: secret => secret.metadata.labels.team } });
      const elsewhere = capability.Cache(a.Node, { host: "admission" });
      maps().Reconcile(() => {
        note("one", atob(one.get("one").data.value), one.list().length);
        note("marked", JSON.stringify(marked.list().map(({ kind, data, metadata }) => [kind, metadata.name, data, metadata.annotations])));
        note("index", ["red", "blue"].map(team => marked.byIndex("team", team).length));
        try { elsewhere.list(); } catch (error) { note("refused", error.message); }
      }, { resyncEvery: 100 });`,
    );
    expect(rights).toEqual([
      "configmaps list,watch",
      "nodes list,watch",
      "local secrets list,watch",
      "local secrets one list,watch",
    ]);
    const client = connectCluster({ kubeconfig: cluster.kubeconfig })!;
    const removable = await installedObjects(client, namespace).finally(() => client.close());
    const local = removable.filter(({ metadata }) => metadata.namespace === namespace);
    expect(local.map(({ kind }) => kind)).toEqual(["RoleBinding", "Role"]);
    await putSecret(namespace, "one", "first");
    const annotations = { "kubectl.kubernetes.io/last-applied-configuration": "hidden", kept: "yes" };
    await putSecret(namespace, "two", "hidden", { labels: { team: "red" }, annotations });
    await put("map");
    const host = await start();
    await expect
      .poll(() => notes("refused")[0])
      .toMatch(/Cache\(Node\) has host: "admission".*Set host: "both"/);
    expect([notes("one")[0], notes("marked")[0], notes("index")[0]]).toEqual([
      "first 1",
      '[["Secret","two",null,{"kept":"yes"}]]',
      "1,0",
    ]);
    await putSecret(namespace, "two", "hidden", { labels: { team: "blue" } });
    await expect.poll(() => notes("index").at(-1)).toBe("0,1");
    expect(await metric(host, 'pepr_watch_lists_total{watch="Node"}')).toBeUndefined();
  });

  it("follows references in both directions", async context => {
    const { expect } = context;
    const { namespace, put, notes, start, rights } = await scoped(
      context,
      `maps().DependsOn(a.Secret, map => map.data.value.split(",").map(name => name === "far" ? { name: NS, namespace: "default" } : name))
        .TriggeredBy(a.Service, service => service.spec.externalName)
        .Reconcile(map => void note(map.metadata.name));`,
    );
    expect(rights).toEqual(["configmaps list,watch", "secrets get,list,watch", "services list,watch"]);
    await Promise.all([put("a", "x,far"), put("b", "y"), put("marker", "marker")]);
    await start();
    await expect.poll(() => notes().length).toBeGreaterThanOrEqual(3);
    let round = 0;
    /** One watch has all the Secrets, so the marker's call comes after any that the change causes. */
    const after = async (change: () => Promise<unknown>) => {
      const seen = notes().length;
      await change();
      await putSecret(namespace, "marker", `${round++}`);
      await expect.poll(() => notes().slice(seen)).toContain("marker");
      return notes()
        .slice(seen)
        .filter(name => name !== "marker");
    };
    // The first list of the Secrets can cause calls too, and the first marker can be a part of it.
    for (let n = 0; n < 2; n++) await after(async () => {});
    expect(await after(() => putSecret(namespace, "x", "1"))).toEqual(["a"]);
    expect(await after(() => putSecret(namespace, "x", "2"))).toEqual(["a"]);
    expect(await after(() => putSecret("default", namespace, "1"))).toEqual(["a"]);
    expect(await after(() => putSecret("default", "y", namespace))).toEqual([]);
    await put("a", "y");
    await expect.poll(() => notes().at(-1)).toBe("a");
    expect(await after(() => cluster.must("DELETE", secretPath(namespace, "x")))).toEqual([]);
    expect((await after(() => putSecret(namespace, "y", "1"))).sort()).toEqual(["a", "b"]);
    expect((await after(() => cluster.must("DELETE", secretPath(namespace, "y")))).sort()).toEqual([
      "a",
      "b",
    ]);

    const point = async (externalName: string, expected: string[]) => {
      const seen = notes().length;
      const service = { apiVersion: "v1", kind: "Service", spec: { type: "ExternalName", externalName } };
      await cluster.apply(`/api/v1/namespaces/${namespace}/services/pointer`, service);
      await expect.poll(() => notes().slice(seen).sort()).toEqual(expected);
    };
    await point("a", ["a"]);
    await point("b", ["a", "b"]);
  });

  it("follows only metadata, and notices a deletion that the watch could not see", async context => {
    const { expect } = context;
    const { namespace, put, notes, start, proxy } = await scenario(
      cluster,
      context,
      `maps().DependsOn(a.Secret, () => "x").Reconcile(() =>
        K8s(a.Secret).InNamespace(NS).Get("x").then(() => note("there"), () => note("gone")));`,
    );
    const faults = await proxy();
    const isFollowing = ({ path }) => path === "/api/v1/secrets";
    faults.rule = request => isFollowing(request) && { type: "refuse", status: 500 };
    await Promise.all([put("a"), putSecret(namespace, "x", "1")]);
    await start({ kubeconfig: faults.kubeconfig });
    await expect.poll(notes).toEqual(["there"]);
    await cluster.must("DELETE", secretPath(namespace, "x"));
    faults.rule = undefined;
    await expect.poll(notes).toEqual(["there", "gone"]);
    for (const { headers } of faults.requests.filter(isFollowing))
      expect(headers.accept).toContain("as=PartialObjectMetadata");
  });

  it("generates, repairs and prunes, also after downtime, and leaves other objects alone", async context => {
    const { expect } = context;
    const { namespace, put, remove, start, rights } = await scoped(
      context,
      `maps().WithAnnotation("on").Generate([a.Secret], map => {
        if (map.data.value === "throw") throw new Error("no");
        if (map.data.value === "nothing") return;
        return map.data.value.split(",").map(name => ({ metadata: { name, namespace: NS + "-far" }, stringData: { [map.metadata.annotations.on]: name } }));
      });`,
    );
    expect(rights).toEqual(["configmaps get,list,watch", "secrets create,delete,get,list,patch,watch"]);
    const far = `${namespace}-far`;
    await cluster.createNamespace(far);
    const on = (key = "value") => ({ annotations: { on: key } });
    const names = async () =>
      (await read(secretPath(far, ""))).items.map(({ metadata }) => metadata.name).join();
    const foreign = await putSecret(far, "foreign", "mine");
    await Promise.all([put("one", "a,b,foreign", on()), put("two", "c", on()), put("three", "d", on())]);
    let host = await start();
    const failures = () =>
      logged(host, "Callback failed")
        .map(({ error }) => error)
        .join();
    await expect.poll(names).toBe("a,b,c,d,foreign");
    await expect.poll(failures).toMatch(/foreign exists, and this module did not make it/);

    const a = secretPath(far, "a");
    await cluster.must("PATCH", a, { data: { value: btoa("edited") } });
    await expect.poll(async () => (await read(a)).data).toEqual({ value: btoa("a") });
    await cluster.must("PATCH", a, { metadata: { labels: null, annotations: null } });
    await expect.poll(async () => (await read(a)).metadata.labels).toBeDefined();
    await cluster.must("DELETE", a);
    await expect.poll(async () => (await read(a)).data).toEqual({ value: btoa("a") });
    const { labels, annotations, uid } = (await read(a)).metadata;
    await putSecret(far, "copy", "mine", { labels, annotations });

    await put("one", "throw", on());
    await expect.poll(failures).toMatch(/,no(,|$)/);
    await put("one", "nothing", on());
    await expect.poll(failures).toMatch(/Return \[\] for none/);
    expect(await names()).toBe("a,b,c,copy,d,foreign");
    await put("one", "a,c", on("other"));
    await expect.poll(names).toBe("a,c,copy,d,foreign");
    await expect.poll(failures).toMatch(/is already generated for ConfigMap.*two/);
    expect(await read(a)).toMatchObject({ metadata: { uid } });
    expect((await read(a)).data).toEqual({ other: btoa("a") });
    await put("one", "a,e", on("other"));
    await put("two", "c");
    await expect.poll(names).toBe("a,copy,d,e,foreign");

    const before = await read(a);
    await host.stop("SIGTERM");
    await Promise.all([remove("three"), put("one", "a", on("other"))]);
    host = await start();
    await expect.poll(names).toBe("a,copy,foreign");
    expect(await read(a)).toEqual(before);
    await remove("one");
    await expect.poll(names).toBe("copy,foreign");
    expect(await read(secretPath(far, "foreign"))).toEqual(foreign);
    expect(host.output).not.toMatch(/forbidden/);
  });

  it("removes nothing that a binding which throws might return, though the bindings have changed places", async context => {
    const { expect } = context;
    const { namespace, put, open, start } = await scenario(
      cluster,
      context,
      `const isUpgraded = isOpen("upgraded");
      const named = name => ({ metadata: { name } });
      const dropped = () => (isUpgraded ? [] : named("dropped"));
      const callbacks = [() => {
        if (isUpgraded && !isOpen("mended")) throw new Error("no");
        return named("kept");
      }, () => dropped()];
      for (const callback of isUpgraded ? callbacks.reverse() : callbacks) maps().Generate(a.Secret, callback);
      maps().Generate(a.ServiceAccount, dropped);`,
    );
    const account = `/api/v1/namespaces/${namespace}/serviceaccounts/dropped`;
    const uids = async () => (await read(secretPath(namespace, ""))).items.map(one => one.metadata.uid);
    await put("source");
    const earlier = await start();
    await expect.poll(async () => (await read(account)).kind).toBe("ServiceAccount");
    const [dropped, kept] = await uids();
    await earlier.stop("SIGTERM");

    open("upgraded");
    const host = await start();
    await expect.poll(async () => (await read(account)).code).toBe(404);
    await expect.poll(() => logged(host, "Callback failed").length).toBeGreaterThan(1);
    expect(await uids()).toEqual([dropped, kept]);
    open("mended");
    await expect.poll(uids).toEqual([kept]);
  });

  it("removes nothing by a state of the source that is out of date", async context => {
    const { expect } = context;
    const { namespace, put, pathOf, start, proxy } = await scenario(
      cluster,
      context,
      `maps().Generate(a.Secret, map => map.data.value.split(",").map(name => ({ metadata: { name }, stringData: { value: "made" } })));`,
    );
    const faults = await proxy();
    let release;
    const wait = new Promise(resolve => (release = resolve));
    faults.rule = ({ isWatch, path }) =>
      isWatch && path.endsWith("/configmaps") && { type: "delay-request", wait };
    await put("source", "a");
    await start({ kubeconfig: faults.kubeconfig });
    const [a, b] = [secretPath(namespace, "a"), secretPath(namespace, "b")];
    await expect.poll(async () => (await read(a)).kind).toBe("Secret");

    // As an earlier leader would have done, whose watch was not behind.
    await put("source", "a,b");
    const { labels, annotations } = JSON.parse(
      JSON.stringify((await read(a)).metadata).replace('/a\\"', '/b\\"'),
    );
    const { uid } = (await putSecret(namespace, "b", "earlier", { labels, annotations })).metadata;
    await expect
      .poll(() => faults.requests.some(({ path }) => [b, pathOf("source")].includes(path)))
      .toBe(true);
    release();
    await expect.poll(async () => (await read(b)).data).toEqual({ value: btoa("made") });
    expect((await read(b)).metadata.uid).toBe(uid);
  });

  it("clones a Secret into each labelled namespace, and closes a policy that someone has opened", async context => {
    const { expect } = context;
    const { namespace, start } = await scoped(
      context,
      `const original = capability.Cache(a.Secret, { namespace: NS, name: "pull" });
      When(a.Namespace).IsCreatedOrUpdated().WithLabel(NS).DependsOn(a.Secret, () => ({ namespace: NS, name: "pull" }))
        .Generate([a.Secret, a.NetworkPolicy], () => [
          ...original.list().map(secret => ({ ...secret, metadata: { name: "pull" } })),
          { kind: "NetworkPolicy", metadata: { name: "deny" }, spec: { podSelector: {}, policyTypes: ["Ingress"], ingress: [] } },
        ]);`,
    );
    const team = `${namespace}-team`;
    await cluster.createNamespace(team);
    const label = (value: string | null) =>
      cluster.must("PATCH", `/api/v1/namespaces/${team}`, { metadata: { labels: { [namespace]: value } } });
    const clone = async () => (await read(secretPath(team, "pull"))).data?.value;
    await Promise.all([label("yes"), putSecret(namespace, "pull", "1"), start()]);
    await expect.poll(clone).toBe(btoa("1"));
    await putSecret(namespace, "pull", "2");
    await expect.poll(clone).toBe(btoa("2"));
    const policy = `/apis/networking.k8s.io/v1/namespaces/${team}/networkpolicies/deny`;
    await cluster.must("PATCH", policy, { spec: { ingress: [{}] } });
    await expect
      .poll(async () => (await read(policy)).spec)
      .toEqual({ podSelector: {}, policyTypes: ["Ingress"] });
    await label(null);
    await expect.poll(async () => [await clone(), (await read(policy)).code]).toEqual([undefined, 404]);
  });

  it("mutates stored objects, but not those that need no change, are excepted, or would change for ever", async context => {
    const { expect } = context;
    const { put, pathOf, start, rights, entries } = await scoped(
      context,
      `maps("IsCreated").Alias("team").Mutate(map => {
        if (map.Raw.data.value === "grows") map.Raw.data.log = (map.Raw.data.log ?? "") + "x";
        if (map.Raw.data.value === "timed") map.Raw.data.at = String(Date.now());
        note(map.Raw.metadata.name);
        if (map.Raw.data.value === "dropped") map.Raw.binaryData = {};
        map.SetLabel("team", "shop");
        if (map.Raw.data.value === "throws") throw new Error("no");
      }, { existing: true });
      maps().Mutate(map => map.SetLabel("new", "only"));`,
      () => ({
        ...SCOPED(),
        onError: "ignore",
        exceptions: [{ rule: "team", names: ["excepted"], reason: "test" }],
      }),
    );
    expect(rights).toEqual(["configmaps list,patch"]);
    const done = { labels: { team: "shop" } };
    const untouched = await Promise.all([
      put("done", 1, done),
      put("dropped", "dropped", done),
      put("excepted"),
      put("grows", "grows"),
      put("throws", "throws"),
      ...[1, 2, 3].map(n => put(`timed-${n}`, "timed")),
    ]);
    await Promise.all([put("a"), put("z")]);
    const host = await start();
    await expect
      .poll(() => logged(host, "Mutated existing objects")[0])
      .toMatchObject({ changed: 2, failed: 5 });
    const timeOf = (name: string) => entries().find(({ text }) => text === name)!.time;
    // Six objects before the last are sent to the API server, at ten a second.
    expect(timeOf("z") - timeOf("a")).toBeGreaterThan(550);
    expect((await read(pathOf("z"))).metadata.labels).toEqual(done.labels);
    expect(await Promise.all(untouched.map(({ metadata }) => read(pathOf(metadata.name))))).toEqual(
      untouched,
    );
    expect(logged(host, "Cannot mutate an existing object").slice(0, 2)).toMatchObject([
      { name: "grows", error: expect.stringMatching(/changes its own result/) },
      { name: "throws", error: "no" },
    ]);
    expect(await metric(host, 'pepr_watcher_existing_failures{kind="ConfigMap"}')).toBe(5);
  });

  it("writes conditions, Events and owned objects through the context", async context => {
    const { expect } = context;
    await cluster.installCrd(crdOf("Shop", "context.example.com"));
    const { namespace, notes, start, rights, pathOf } = await scoped(
      context,
      `const report = (shop, context) => context.setCondition("Ready", shop.spec.open, "Asked", shop.spec.message);
      When(a.GenericKind, { group: "context.example.com", version: "v1", kind: "Shop" }).IsCreatedOrUpdated().InNamespace(NS)
        .Owns(a.ConfigMap).Reconcile(async (shop, _phase, _log, context) => {
          context.setCondition("Ready", "Unknown", "Working");
          await context.apply({ metadata: { name: "owned" }, data: { message: shop.spec.message } });
          for (let n = 0; n < (shop.spec.flood ?? 0); n++) context.event("Warning", "Flood", "number " + n);
          context.event("Normal", "Seen", "It was seen.");
          report(shop, context);
          note("call");
          if (!shop.spec.open) throw new TerminalError("closed");
        }, { resyncEvery: 200 });
      When(a.Service).IsCreated().InNamespace(NS).Watch((service, _phase, _log, { signal }) => void signal);`,
    );
    expect(rights).toEqual([
      "configmaps create,list,patch,watch",
      "events create,get,patch",
      "services list,watch",
      "shops get,list,watch",
      "shops/status patch",
    ]);
    const path = `/apis/context.example.com/v1/namespaces/${namespace}/shops/shop`;
    const ask = (spec: object) =>
      cluster.apply(path, { apiVersion: "context.example.com/v1", kind: "Shop", spec });
    const conditions = async () => (await read(path)).status.conditions;
    const events = async (reason: string) =>
      (await read(`/api/v1/namespaces/${namespace}/events?fieldSelector=reason=${reason}`)).items;
    const { uid } = (await ask({ open: true, message: "first" })).metadata;
    const other = { type: "Other", status: "True" };
    const lastTransitionTime = "2020-01-01T00:00:00Z";
    await cluster.must("PATCH", `${path}/status`, {
      status: { conditions: [other, { type: "Ready", status: "True", lastTransitionTime }] },
    });
    const host = await start();
    const ready = {
      type: "Ready",
      status: "True",
      reason: "Asked",
      message: "first",
      observedGeneration: 1,
      lastTransitionTime,
    };
    await expect.poll(conditions).toEqual([other, ready]);
    expect((await read(pathOf("owned"))).metadata).toMatchObject({
      ownerReferences: [{ kind: "Shop", name: "shop", uid, controller: true }],
      managedFields: [{ manager: `pepr-${namespace}` }],
    });

    const { resourceVersion } = (await read(path)).metadata;
    const calls = notes().length;
    await expect.poll(() => notes().length).toBeGreaterThan(calls + 2);
    await expect.poll(async () => (await events("Seen"))[0]?.count).toBeGreaterThan(2);
    expect(await events("Seen")).toMatchObject([{ involvedObject: { uid }, type: "Normal" }]);
    expect((await read(path)).metadata.resourceVersion).toBe(resourceVersion);

    await ask({ open: false, message: "second", flood: 100 });
    await expect.poll(conditions).toMatchObject([other, { status: "False", observedGeneration: 2 }]);
    expect((await conditions())[1].lastTransitionTime).not.toBe(lastTransitionTime);
    await expect.poll(async () => (await events("Flood")).length).toBeGreaterThanOrEqual(24);
    expect((await events("Flood")).length).toBeLessThan(30);
    expect(logged(host, "Too many different Events; dropping some")).not.toEqual([]);
    expect(host.output).not.toMatch(/forbidden/);
  });
}
