import { Informer, Informers } from "@pepr/runtime";
import { expect, it, onTestFinished } from "vitest";
import type { Cluster } from "../../../../test/support/cluster.js";
import type { ProxiedRequest } from "../../../../test/support/fault-proxy.js";
import { CONFIG_MAPS, connect, connected, recordingLog } from "./connected.js";

const isList = (request: ProxiedRequest) => !request.isWatch;
const isWatch = (request: ProxiedRequest) => request.isWatch;

function observe(client, kind, scope, options = {}) {
  const { log, lines } = recordingLog();
  const informer = new Informer(client, kind, scope, { log, maxRetryDelayMs: 400, ...options });
  onTestFinished(() => informer.stop());
  const events: string[] = [];
  informer.subscribe(({ type, object }) => events.push(`${type} ${object.metadata.name}`));
  return { informer, events, lines };
}

export function informerTests(cluster: Cluster): void {
  /** An informer with an open watch on a namespace that holds `names`. */
  async function watching(names: string[], options = {}) {
    const setup = await connected(cluster);
    for (const name of names) await setup.put(name);
    const observed = observe(setup.client, CONFIG_MAPS, { namespace: setup.namespace }, options);
    await expect.poll(setup.proxy.openStreams).toBe(1);
    expect(observed.events.splice(0)).toEqual(names.map(name => `ADDED ${name}`));
    return { ...setup, ...observed };
  }

  it("lists, then watches with bookmarks, and its objects have a kind", async () => {
    const { informer, events, proxy, put, remove } = await watching(["a"]);
    await put("b");
    await put("b", "2");
    await put("c");
    await remove("c");
    await expect.poll(() => events).toEqual(["ADDED b", "MODIFIED b", "ADDED c", "DELETED c"]);
    expect(informer.list()).toMatchObject(Array(2).fill({ apiVersion: "v1", kind: "ConfigMap" }));
    expect(proxy.requests.map(request => Object.fromEntries(request.query))).toMatchObject([
      { limit: "50" },
      { allowWatchBookmarks: "true", resourceVersion: expect.stringMatching(/^\d+$/) },
    ]);
  });

  it.each(["endStreams", "cutStreams"])("resumes from the last version after %s", async fault => {
    const { events, proxy, put } = await watching(["a"]);
    const last = await put("b");
    await expect.poll(() => events).toEqual(["ADDED b"]);
    proxy[fault]();
    await put("c");
    await expect.poll(() => events).toEqual(["ADDED b", "ADDED c"]);
    const { resourceVersion } = last.metadata;
    expect(proxy.requests.slice(2).map(request => Object.fromEntries(request.query))).toMatchObject([
      { resourceVersion, resourceVersionMatch: "Exact" },
      { resourceVersion, watch: "true" },
    ]);
  });

  it("advances with bookmarks while nothing that it watches changes", async () => {
    const { events, proxy, lines } = await watching(["a"], { silenceLimitMs: 7000 });
    const elsewhere = await (await connected(cluster)).put("other");
    const version = () => Number(proxy.requests.at(-1).query.get("resourceVersion"));
    await expect.poll(version).toBeGreaterThanOrEqual(Number(elsewhere.metadata.resourceVersion));
    expect([events, lines, proxy.requests.filter(isList).length]).toEqual([[], [], 1]);
  });

  it("notices a silent connection, says so, and catches up", async () => {
    const { events, proxy, put, lines } = await watching([], { silenceLimitMs: 2000 });
    proxy.stallStreams();
    await put("a");
    await expect.poll(() => events).toEqual(["ADDED a"]);
    expect(lines[0]).toMatch(/Cannot watch.*silent/);
  });

  it("backs off with jitter, obeys Retry-After, and never gives up", async () => {
    const { informer, events, proxy, put, lines } = await watching([]);
    proxy.rule = () => ({ type: "refuse", status: 503 });
    proxy.cutStreams();
    await put("a");
    await expect.poll(() => proxy.requests.length).toBeGreaterThan(9);
    expect(informer.lastError).toMatchObject({ code: 503 });
    const throttled = await proxy.once(() => true, { type: "throttle", retryAfterSeconds: 1 });
    proxy.rule = undefined;
    await expect.poll(() => events).toEqual(["ADDED a"]);

    // The watch follows the first list that succeeds at once.
    const attempts = proxy.requests.slice(3, proxy.requests.indexOf(throttled) + 2);
    const times = attempts.map(request => request.time);
    expect(Math.min(...times.slice(1).map((time, i) => time - times[i]))).toBeGreaterThanOrEqual(195);
    expect(times.at(-1) - throttled.time).toBeGreaterThanOrEqual(1000);
    expect(lines.filter(line => line.includes("503"))).toHaveLength(1);
    expect(informer.lastError).toBeUndefined();
  });

  it("does not reopen in a tight loop a watch that closes at once", async () => {
    const { proxy } = await watching([]);
    const closer = setInterval(proxy.endStreams, 5);
    onTestFinished(() => clearInterval(closer));
    await expect.poll(() => proxy.requests.length).toBeGreaterThan(7);
    expect(proxy.requests[7].time - proxy.requests[3].time).toBeGreaterThanOrEqual(500);
  });

  it("takes no failed page for the end of a list", async () => {
    const { client, proxy, namespace, put } = await connected(cluster);
    for (let i = 0; i < 510; i += 30) {
      const create = (j: number) =>
        client.create(CONFIG_MAPS, { metadata: { namespace, name: `n${i + j}` } });
      await Promise.all(Array.from({ length: 30 }, (_, j) => create(j)));
    }
    const isLaterPage = (request: ProxiedRequest) => request.query.has("continue");
    const failedPages = () => proxy.requests.filter(request => isLaterPage(request) && request.fault).length;
    proxy.rule = request => isLaterPage(request) && { type: "refuse", status: 500 };
    const { informer, events } = observe(client, CONFIG_MAPS, { namespace });
    await expect.poll(failedPages).toBeGreaterThan(1);
    expect(informer.hasSynced).toBe(false);
    proxy.rule = undefined;
    await expect.poll(proxy.openStreams).toBe(1);
    expect(events.splice(0)).toHaveLength(510);

    void proxy.once(isWatch, { type: "refuse", status: 410 });
    void proxy.once(isLaterPage, { type: "refuse", status: 410 });
    void proxy.once(isLaterPage, { type: "cut", afterBytes: 500 });
    proxy.cutStreams();
    await put("z");
    await expect.poll(proxy.openStreams).toBe(1);
    expect(events).toEqual(["ADDED z"]);
  });

  it("waits for a kind that is not served yet, and for a permission", async () => {
    const account = { name: "waiter" };
    const client = connect((await cluster.serviceAccount(account)).kubeconfig);
    const kind = { group: "example.com", version: "v1", kind: "Goose", plural: "gooses" };
    const { informer, events } = observe(client, kind, { namespace: "default" });
    await expect.poll(() => informer.lastError?.message).toMatch(/cannot list resource "gooses"/);
    const clusterRules = [{ apiGroups: ["example.com"], resources: ["*"], verbs: ["list", "watch"] }];
    await cluster.serviceAccount({ ...account, clusterRules });
    await expect.poll(() => informer.lastError?.message).toMatch(/does not serve Goose/);

    const schema = { openAPIV3Schema: { type: "object" } };
    await cluster.installCrd({
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: "geese.example.com" },
      spec: {
        group: "example.com",
        scope: "Cluster",
        names: { kind: "Goose", plural: "geese" },
        versions: [{ name: "v1", served: true, storage: true, schema }],
      },
    });
    await cluster.apply("/apis/example.com/v1/geese/a", { apiVersion: "example.com/v1", kind: "Goose" });
    await expect.poll(() => events).toEqual(["ADDED a"]);
  });

  it("is shared by kind and scope, and a subscriber that throws harms no other", async () => {
    const { client, proxy, namespace, put } = await connected(cluster);
    const { log, lines } = recordingLog();
    const informers = new Informers(client, { log });
    const names = [];
    informers.get(CONFIG_MAPS, { namespace }).subscribe(() => expect.fail("broken"));
    informers
      .get({ ...CONFIG_MAPS }, { namespace })
      .subscribe(({ object }) => names.push(object.metadata.name));
    await put("a");
    await put("b");
    await expect.poll(() => [names, proxy.openStreams()]).toEqual([["a", "b"], 1]);
    expect(proxy.requests).toHaveLength(2);
    expect(lines).toEqual(Array(2).fill(expect.stringContaining("Watch subscriber failed")));
    informers.stop();
    await expect.poll(proxy.openStreams).toBe(0);
  });

  it("delivers only the differences once its history has expired", async () => {
    const { events, proxy, put, remove } = await watching(["changed", "gone", "reborn", "same"]);
    proxy.rule = () => ({ type: "drop-request" });
    proxy.cutStreams();
    await put("changed", "2");
    await remove("gone");
    await remove("reborn");
    await put("reborn");
    await put("new");
    await cluster.compactHistory();
    proxy.rule = undefined;
    await expect
      .poll(() => events)
      .toEqual(["MODIFIED changed", "ADDED new", "DELETED reborn", "ADDED reborn", "DELETED gone"]);
  });
}
