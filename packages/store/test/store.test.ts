import { readFileSync } from "node:fs";
import { AsyncLocalStorage } from "node:async_hooks";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { contents, gate, increment, installStore, isPatch, STORES, testModule } from "./replicas.js";

const fixture = name => JSON.parse(readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8"));

describeWithCluster("the store", cluster => {
  beforeAll(() => installStore(cluster));
  const seed = (name, data) =>
    cluster.must("POST", STORES, {
      apiVersion: "pepr.dev/v1",
      kind: "PeprStore",
      metadata: { name: `${name}-store` },
      data,
    });

  describe("API", () => {
    it("shows its own writes at once, and sends a burst as one patch", async () => {
      const module = testModule(cluster);
      const [{ store, patches }, other] = await Promise.all([module.open(), module.open()]);
      for (let index = 0; index < 100; index++) store.setItem(`key-${index}`, String(index));
      store.removeItem("key-0");
      store.removeItem("absent");
      expect([store.getItem("key-0"), store.getItem("key-1"), store.keys().length]).toEqual([null, "1", 99]);
      await expect.poll(() => contents(other.store)).toEqual(contents(store));
      expect(await module.stored()).toEqual(contents(store));
      expect(patches()).toHaveLength(1);
    });

    it("resolves a wait only when the API server has stored the write", async () => {
      const module = testModule(cluster);
      const { store, proxy } = await module.open();
      const { wait, open } = gate();
      const held = proxy.once(isPatch, { type: "delay-request", wait });
      let answer;
      const written = store.setItemAndWait("a", "1").then(value => (answer = value));
      await held;
      expect([await module.stored(), answer]).toEqual([{}, undefined]);
      open();
      expect(await written).toBe("ok");
      expect(await module.stored()).toEqual({ a: "1" });
      expect(await store.setItemAndWait("a", "1")).toBe("ok");
      expect(await store.removeItemAndWait("a")).toBe("ok");
      expect(await store.removeItemAndWait("a")).toBe("ok");
      expect(await module.stored()).toEqual({});
    });

    it("takes any string as a key or a value, also for update", async () => {
      const module = testModule(cluster);
      const { store } = await module.open();
      const awkward = ["", "https://example.com/a?b=1&c=<2>", "~0~1/", "__proto__", "-", "0", "null"];
      const controls = Array.from({ length: 0xa0 }, (_, code) => String.fromCharCode(code)).join("");
      const units = ["\ud83d", "\ude00", "\ufdd0", "d83d", "fdd0", "\u2028", "\ufffd", "\ufeff", "\\", '"'];
      const text = fc.string({ unit: fc.oneof(fc.constantFrom(...units), fc.string({ unit: "binary" })) });
      const strings = [...new Set([...awkward, controls, ...fc.sample(text, { seed: 3, numRuns: 200 })])];
      await Promise.all(strings.map(string => store.setItemAndWait(string, string)));
      const updated = await Promise.all(strings.map(key => store.update(key, value => `${value}${key}`)));
      expect(updated).toEqual(strings.map(string => string + string));
      const fresh = await module.open();
      expect(contents(fresh.store)).toEqual(Object.fromEntries(strings.map(key => [key, key + key])));
    });

    it("keeps update atomic on a value whose JSON differs between API servers", async () => {
      const module = testModule(cluster);
      const replicas = await Promise.all([module.open(), module.open()]);
      await Promise.all(
        replicas.map(async ({ store }) => {
          for (let turn = 0; turn < 10; turn++) await store.update("log", value => `${value ?? ""}\b\f`);
        }),
      );
      expect(await module.stored()).toEqual({ log: "\b\f".repeat(20) });
    });

    it("refuses a value that is not a string", async () => {
      const { store } = await testModule(cluster).open();
      expect(() => store.setItem("a", 5)).toThrow('value for "a" must be a string, not number');
      await expect(store.update("a", async () => "x")).rejects.toThrow("not a promise");
      await expect(store.update("a", () => undefined)).rejects.toThrow("not undefined");
    });

    it("keeps app and app-two apart", async () => {
      const module = testModule(cluster);
      const { store, stores } = await module.open();
      const two = stores.open("app-two");
      for (const key of ["a", "b", "two-v2-a"]) store.setItem(key, "one");
      await two.setItemAndWait("a", "two");
      expect(contents(store)).toEqual({ a: "one", b: "one", "two-v2-a": "one" });
      store.clear();
      expect([store.keys(), contents(two)]).toEqual([[], { a: "two" }]);
      await store.setItemAndWait("b", "after");
      expect([await module.stored(), await module.stored("app-two")]).toEqual([{ b: "after" }, { a: "two" }]);
    });

    it("clears keys that it has not seen yet, and more than one patch holds", async () => {
      const module = testModule(cluster);
      const [first, second] = await Promise.all([module.open(), module.open()]);
      first.proxy.stallStreams();
      for (let index = 0; index < 6000; index++) second.store.setItem(String(index), "");
      await second.store.setItemAndWait("last", "");
      expect(Object.keys(await module.stored())).toHaveLength(6001);
      first.store.clear();
      await first.store.setItemAndWait("7", "kept");
      expect([await module.stored(), contents(first.store)]).toEqual([{ 7: "kept" }, { 7: "kept" }]);
    });

    it("updates from the stored value, not from a stale one", async () => {
      const module = testModule(cluster);
      const [first, second] = await Promise.all([module.open(), module.open()]);
      first.proxy.stallStreams();
      await second.store.setItemAndWait("count", "41");
      const demand = count => (count === null ? expect.fail("missing") : increment(count));
      expect(await first.store.update("count", demand)).toBe("42");
      expect(await second.store.update("count", () => null)).toBeNull();
      await expect(first.store.update("count", demand)).rejects.toThrow("missing");
      expect(await module.stored()).toEqual({});
    });

    it("tells listeners of the load and of changes to their own capability", async () => {
      const module = testModule(cluster);
      await seed(module.name, { "app-v2-a": "1" });
      const other = await module.open();
      const { store, stores, replica, lines } = await module.start();
      const [ready, seen] = [[], []];
      store.onReady(data => ready.push(data));
      store.subscribe(() => Promise.reject(new Error("a faulty listener")));
      const unsubscribe = store.subscribe(data => seen.push(data));
      await replica.loaded;
      await other.stores.open("app-two").setItemAndWait("x", "y");
      await other.store.setItemAndWait("b", "2");
      await expect.poll(() => seen).toEqual([{ "v2-a": "1" }, { "v2-a": "1", "v2-b": "2" }]);
      unsubscribe();
      await store.setItemAndWait("c", "3");
      expect([ready, seen.length]).toEqual([[{ "v2-a": "1" }], 2]);
      expect(await new Promise(resolve => stores.open("app-two").onReady(resolve))).toEqual({ "v2-x": "y" });
      expect(lines.join()).toContain("Store listener failed");
    });

    it("applies writes made before the load to the loaded contents", async () => {
      const module = testModule(cluster);
      await seed(module.name, { "app-v2-old": "1", "app-two-v2-count": "5" });
      const { store, stores } = await module.start();
      store.clear();
      store.setItem("new", "2");
      const atLoad = new Promise(resolve => store.onReady(resolve));
      expect(await stores.open("app-two").update("count", increment)).toBe("6");
      expect([await atLoad, await module.stored()]).toEqual([{ "v2-new": "2" }, { new: "2" }]);
    });

    it("drops the writes of a dry run, and no others", async () => {
      const module = testModule(cluster);
      const dryRun = new AsyncLocalStorage();
      const { store, stores, patches } = await module.open({ isDryRun: () => dryRun.getStore() === true });
      await store.setItemAndWait("a", "1");
      const schedule = await dryRun.run(true, async () => {
        store.setItem("b", "2");
        store.removeItem("a");
        store.clear();
        await store.setItemAndWait("c", "3");
        await store.removeItemAndWait("a");
        expect(await store.update("a", increment)).toBe("2");
        return stores.open("app", "schedule");
      });
      expect([contents(store), patches().length]).toEqual([{ a: "1" }, 1]);
      schedule.subscribe(() => store.setItem("heard", "yes"));
      await expect.poll(module.stored).toEqual({ a: "1", heard: "yes" });
    });
  });

  describe("size", () => {
    it("refuses a write past the limit, and keeps the rest", async () => {
      const module = testModule(cluster);
      const { store, replica } = await module.open();
      store.setItem("big", "x".repeat(1_390_000));
      // The API server spells each of these with six bytes.
      const excess = "<".repeat(2000);
      const message = /"app-v2-more" was not stored: the store would hold 14020\d\d bytes.* limit is 1400000/;
      expect(() => store.setItem("more", excess)).toThrow(message);
      await expect(store.update("more", () => excess)).rejects.toThrow(message);
      await store.setItemAndWait("small", "fits");
      expect(Object.keys(await module.stored())).toEqual(["big", "small"]);
      expect(replica.size).toBe(JSON.stringify((await cluster.must("GET", module.path)).data).length);
      expect(await store.update("big", big => big.replaceAll("x", "y"))).toHaveLength(1_390_000);
      store.clear();
      await store.setItemAndWait("more", excess);
    });

    it("survives two replicas that each add what only one has room for", async () => {
      const module = testModule(cluster);
      const [first, second] = await Promise.all([module.open(), module.open()]);
      first.proxy.stallStreams();
      await second.store.setItemAndWait("theirs", "x".repeat(900_000));
      const refused = first.store.setItemAndWait("mine", "x".repeat(900_000));
      first.store.setItem("small", "fits");
      await expect(refused).rejects.toMatchObject({
        outcome: "not-applied",
        message: expect.stringContaining("limit is 1400000"),
      });
      await expect.poll(async () => Object.keys(await module.stored())).toEqual(["small", "theirs"]);
    });

    it("lets a store that is already past the limit shrink", async () => {
      const module = testModule(cluster);
      await seed(module.name, { "app-v2-big": "x".repeat(1_450_000), "app-v2-a": "long" });
      const { store } = await module.open();
      await store.setItemAndWait("a", "s");
      expect(() => store.setItem("a", "long")).toThrow("limit");
    });
  });

  describe("format", () => {
    it("reads what Pepr 1.1.4 wrote, and writes the same", async () => {
      const { items } = fixture("pepr-1.1.4-store.json");
      const expected = fixture("pepr-1.1.4-store.expected.json");
      for (const item of items) await cluster.must("POST", STORES, item);
      const capabilities = Object.keys(expected);
      const legacy = await testModule(cluster, "pepr-legacy").open({ capabilities });
      const module = testModule(cluster);
      const { stores } = await module.open({ capabilities });
      for (const capability of capabilities) {
        expect(contents(legacy.stores.open(capability))).toEqual(expected[capability]);
        for (const [key, value] of Object.entries(expected[capability])) {
          await stores.open(capability).setItemAndWait(key, value);
        }
      }
      const { data, metadata } = await cluster.must("GET", module.path);
      expect(data).toEqual(items[0].data);
      expect(metadata.labels).toEqual({ "pepr.dev-cacheID": expect.stringMatching(/^\d{13}$/) });
      expect(metadata.managedFields).toBeUndefined();
      await legacy.stores.replica("schedule").loaded;
      expect(JSON.parse(legacy.stores.open("alpha", "schedule").getItem("nightly-report")).completions).toBe(
        4,
      );
    });

    it("renames keys of the older form before it is loaded", async () => {
      const module = testModule(cluster);
      const untouched = { "app-gone-v2-x": "a removed capability's", "other-x": "unknown" };
      const old = { "app-x": "1", "app-two-x": "2", "app-y": "old", "app-v2-y": "new" };
      await seed(module.name, { ...old, ...untouched });
      const [{ store }] = await Promise.all([module.open(), module.open()]);
      expect(contents(store)).toEqual({ x: "1", y: "new" });
      const renamed = { "app-v2-x": "1", "app-two-v2-x": "2", "app-v2-y": "new" };
      expect((await cluster.must("GET", module.path)).data).toEqual({ ...renamed, ...untouched });
    });

    it("writes to an object with no data, and removes receipts that have expired", async () => {
      const module = testModule(cluster);
      await seed(module.name, undefined);
      const { store } = await module.open();
      await store.setItemAndWait("a", "1");
      const annotations = { "writer.pepr.dev/old": "7 1000", "writer.pepr.dev/live": `7 ${Date.now()}` };
      await cluster.must("PATCH", module.path, { metadata: { annotations }, data: { "app-v2-b": "2" } });
      await expect.poll(() => store.getItem("b")).toBe("2");
      await store.setItemAndWait("c", "3");
      const names = Object.keys((await cluster.must("GET", module.path)).metadata.annotations);
      expect(names).toHaveLength(2);
      expect(names).toContain("writer.pepr.dev/live");
    });
  });
});
