import { a, Capability, TerminalError } from "@pepr/sdk";
import { describeCapabilities } from "@pepr/sdk/host";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { Reconciler } from "../src/actions/reconcile.js";
import { Subscriber } from "../src/actions/subscriber.js";
import { startWatch } from "../src/actions/watch.js";
import { KeySources } from "../src/objects/key-sources.js";
import { View } from "../src/objects/view.js";
import { Calls } from "../src/work/calls.js";
import { queueKey } from "../src/work/queue-key.js";
import { LeaderTerm } from "../src/work/leader-term.js";
import { advance, onVirtualTime, range, sleep } from "./virtual-time.js";

const logged = onVirtualTime();
const HOUR = 3_600_000;

/** In place of an informer. Each write has the next `version`, and a `uid` is the version that created it. */
class Objects {
  readonly name = "ConfigMap";
  readonly hasSynced = true;
  readonly #objects = new Map();
  readonly #listeners = new Set<(change: object) => void>();
  readonly #relistListeners = new Set<(hasGoneBack: boolean) => void>();
  version = 0;

  get = ({ name }) => this.#objects.get(name);
  list = () => [...this.#objects.values()];

  subscribe(listener) {
    for (const object of this.list()) listener({ type: "ADDED", object });
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  onRelist(listener) {
    this.#relistListeners.add(listener);
    return () => this.#relistListeners.delete(listener);
  }

  relist(hasGoneBack: boolean) {
    for (const tell of this.#relistListeners) tell(hasGoneBack);
  }

  put(name: string, { metadata = {}, data = {} } = {}) {
    const previous = this.#objects.get(name);
    const version = ++this.version;
    const uid = previous?.metadata.uid ?? `${version}`;
    const object = {
      kind: "ConfigMap",
      metadata: { name, namespace: "ns", uid, ...metadata },
      data,
      version,
    };
    this.#objects.set(name, object);
    for (const tell of this.#listeners) tell({ type: previous ? "MODIFIED" : "ADDED", object, previous });
  }

  remove(name: string) {
    const previous = this.#objects.get(name);
    if (!this.#objects.delete(name)) return;
    for (const tell of this.#listeners) tell({ type: "DELETED", object: previous, previous });
  }
}

interface Setup {
  action?: "Reconcile" | "Watch";
  events?: string[];
  strategy?: string;
  options?: object;
  callback?: (call: { name: string; attempt: number }) => unknown;
}

/** A leader with one binding for each event, which record their calls. */
function lead({ action = "Reconcile", events = ["IsCreatedOrUpdated", "IsDeleted"], ...setup }: Setup = {}) {
  const [objects, owned] = [new Objects(), new Objects()];
  const calls = [];
  const capability = new Capability({ name: "test", description: "" });
  const record = ({ metadata: { name, uid }, version }, phase, _log, { attempt }) => {
    calls.push({ name, uid, version, phase, attempt, time: performance.now() });
    return setup.callback?.({ name, attempt });
  };
  for (const event of events) capability.When(a.ConfigMap)[event]()[action](record, setup.options);

  let isLeading = true;
  const term = new LeaderTerm(new Calls({}, () => {}), () => isLeading);
  for (const live of describeCapabilities([capability]).bindings) {
    const subscriber = new Subscriber(live, new View(live, [], objects));
    if (action === "Watch") startWatch(term, subscriber);
    else {
      const owning = { ...live, record: { ...live.record, owns: [live.record.kind] } };
      const keySources = new KeySources(owning, subscriber.view, { following: () => [owned] });
      new Reconciler(term, subscriber, queueKey(live.record.kind, setup.strategy)).start(keySources);
    }
  }
  return {
    objects,
    owned,
    calls,
    term,
    seen: () => calls.map(({ phase, name, version }) => `${phase} ${name} ${version}`),
    depth: () => [...term.queue.waiting()].length,
    suspend: () => (isLeading = false),
    resume() {
      isLeading = true;
      term.queue.wake();
    },
  };
}

/** A callback whose calls for `name` hang until an hour has passed. */
const hanging = (name: string) => {
  const hour = sleep(HOUR);
  return call => (call.name === name ? hour : undefined);
};

it.for([
  ["IsCreatedOrUpdated", ["ADDED a 1"]],
  ["IsCreated", ["ADDED a 1"]],
  ["IsUpdated", ["MODIFIED a 1"]],
  ["IsDeleted", []],
] as const)(
  "calls %s for an unchanged object only after a list that shows a restore",
  async ([event, again]) => {
    const { objects, calls, seen } = lead({ events: [event] });
    objects.put("a");
    await advance(10);
    calls.length = 0;
    for (const hasGoneBack of [false, true]) {
      objects.relist(hasGoneBack);
      await advance(10);
      expect(seen()).toEqual(hasGoneBack ? again : []);
    }
  },
);

describe("retries", () => {
  const fail = () => Promise.reject(new Error("not yet"));

  it("wait from 250 ms to 5 minutes, less up to half, and never give up", async () => {
    const { objects, calls } = lead({ callback: fail });
    objects.put("a");
    await advance(HOUR);
    expect(calls.length).toBeGreaterThan(20);
    for (const [i, { time, attempt }] of calls.slice(1).entries()) {
      const full = Math.min(250 * 2 ** i, 300_000);
      expect(time - calls[i].time).toSatisfy(wait => wait >= full / 2 - 1 && wait <= full + 2);
      expect(attempt).toBe(i + 2);
    }
  });

  it("give way to a new event, and count anew after a success", async () => {
    const { objects, calls } = lead({ callback: ({ attempt }) => attempt === 1 && fail() });
    for (const wait of [10, HOUR, HOUR]) {
      objects.put("a");
      await advance(wait);
    }
    expect(calls.map(({ version, attempt }) => `${version}:${attempt}`)).toEqual([
      "1:1",
      "2:2",
      "3:1",
      "3:2",
    ]);
  });

  it("end with a TerminalError, with the object, and with the term", async () => {
    const { objects, calls, term } = lead({
      events: ["IsCreated"],
      callback: ({ name }) => (name === "terminal" ? Promise.reject(new TerminalError("no")) : fail()),
    });
    for (const name of ["terminal", "gone"]) objects.put(name);
    await advance(10);
    objects.remove("gone");
    await advance(HOUR);
    objects.put("last");
    await advance(10);
    term.end();
    await advance(HOUR);
    expect(calls.map(({ name }) => name)).toEqual(["terminal", "gone", "last"]);
  });

  it("do not repeat a deletion once the name is in use again", async () => {
    const { objects, seen } = lead({ events: ["IsDeleted"], callback: fail });
    objects.put("a");
    objects.remove("a");
    await advance(10);
    objects.put("a");
    await advance(HOUR);
    expect(seen()).toEqual(["DELETED a 1"]);
  });
});

describe("a backlog", () => {
  it("keeps every event up to its limit", async () => {
    const { objects, calls } = lead({ callback: hanging("a") });
    for (let n = 0; n < 1001; n++) objects.put("a");
    await advance(2 * HOUR);
    expect(calls.map(({ version }) => version - 1)).toEqual(range(1001));
    expect(logged("backlog")).toEqual([]);
  });

  it.for(["kindNsName", "kindNs", "kind", "global"])(
    "collapses behind a hung call, by %s",
    async strategy => {
      const { objects, calls, depth, seen } = lead({ strategy, callback: hanging("a") });
      objects.put("a");
      await advance(10);
      for (let n = 0; n < 3; n++) objects.put("quiet");
      for (let n = 0; n < 8000; n++) objects.put("a");
      expect(depth()).toBeLessThanOrEqual(1002);
      expect(logged("skipping to the newest state")).toMatchObject([{ binding: "test/0", name: "a" }]);
      await advance(2 * HOUR);
      expect(seen().at(-1)).toBe("MODIFIED a 8004");
      expect(calls.filter(({ name }) => name === "quiet")).toHaveLength(3);
    },
  );

  it("collapses sooner when its objects are large", () => {
    const { objects, depth } = lead();
    const data = { text: "x".repeat(2 ** 20) };
    for (let n = 0; n < 50; n++) objects.put("a", { data });
    expect(depth()).toBeLessThanOrEqual(32);
  });

  it("is shared out among many objects, and still adds each", async () => {
    const { objects, calls, depth, suspend, resume } = lead();
    suspend();
    for (const i of range(9000)) objects.put(`o${i % 3000}`);
    expect(depth()).toBeLessThanOrEqual(4000);
    resume();
    await advance(HOUR);
    expect(calls.filter(({ phase }) => phase === "ADDED")).toHaveLength(3000);
    expect(new Map(calls.map(({ name, version }) => [name, version]))).toEqual(
      new Map(objects.list().map(({ metadata, version }) => [metadata.name, version])),
    );
  });

  it("stays bounded when what an object owns changes with it, and under resyncs", async () => {
    const { objects, owned, depth } = lead({
      events: ["IsCreated"],
      options: { resyncEvery: 1000 },
      callback: hanging("a"),
    });
    const metadata = { ownerReferences: [{ name: "a", uid: "1" }] };
    objects.put("a");
    await advance(100_000);
    expect(depth()).toBe(1);
    for (let n = 0; n < 3000; n++) {
      objects.put("a");
      owned.put("part", { metadata });
    }
    expect(depth()).toSatisfy(length => length > 1 && length <= 1001);
  });

  it("keeps the deletions of any number of objects, but not of endless passers-by", async () => {
    const { objects, calls, depth, suspend, resume } = lead({ events: ["IsDeleted"] });
    suspend();
    for (const i of range(11_000)) objects.put(`o${i}`);
    for (const i of range(11_000)) objects.remove(`o${i}`);
    expect([depth(), logged("backlog")]).toEqual([11_000, []]);
    for (const i of range(15_000)) {
      objects.put(`job${i}`);
      objects.remove(`job${i}`);
    }
    expect(depth()).toBeLessThanOrEqual(21_000);
    expect(logged("dropping events of deleted objects")).toMatchObject([{ level: 50, name: "o0" }]);
    resume();
    await advance(HOUR);
    expect(calls.at(-1).name).toBe("job14999");
  });

  it("forms behind 100 Watch calls that hang on one object, and holds up no other", async () => {
    const { objects, depth, seen, term } = lead({ action: "Watch", callback: hanging("a") });
    for (let round = 0; round < 80; round++) {
      for (let n = 0; n < 100; n++) objects.put("a");
      await advance(1);
    }
    objects.remove("a");
    objects.put("b");
    await advance(10);
    expect([term.calls.running.size, seen().at(-1)]).toEqual([100, "ADDED b 8001"]);
    expect(depth()).toBeLessThanOrEqual(1002);
    await advance(2 * HOUR);
    expect(seen().slice(-2)).toEqual(["MODIFIED a 8000", "DELETED a 8000"]);
  });

  it("keeps deletions and re-creations in order, however it collapses", async () => {
    const burst = fc.record({
      name: fc.constantFrom("a", "b"),
      pattern: fc.array(fc.constantFrom("put", "put", "remove"), { minLength: 1, maxLength: 5 }),
      times: fc.constantFrom(1, 3, 400, 700),
      thenMs: fc.constantFrom(0, 0, 5, 40),
    });
    const setups = fc.record({
      action: fc.constantFrom("Reconcile", "Watch"),
      strategy: fc.constantFrom("kindNsName", "global"),
      events: fc.constantFrom(["IsCreatedOrUpdated", "IsDeleted"], ["IsDeleted", "IsUpdated", "IsCreated"]),
      options: fc.record({ collapse: fc.boolean(), concurrency: fc.constantFrom(undefined, 1) }),
    });
    const property = fc.asyncProperty(setups, fc.array(burst, { maxLength: 6 }), async (setup, bursts) => {
      let isSlow = true;
      const { objects, calls, depth } = lead({ ...setup, callback: () => isSlow && sleep(10) });
      for (const { name, pattern, times, thenMs } of bursts) {
        for (let n = 0; n < times; n++) for (const change of pattern) objects[change](name);
        expect(depth()).toBeLessThan(1020);
        await advance(thenMs);
      }
      isSlow = false;
      await vi.runAllTimersAsync();

      for (const name of ["a", "b"]) {
        const own = calls.filter(call => call.name === name);
        const moments = own.map(({ version, phase }) => version + (phase === "DELETED" ? 0.5 : 0));
        expect(moments).toEqual(moments.toSorted((x, y) => x - y));
        // An object that a callback has seen is deleted before the next one of its name is seen.
        const skippedDeletions = own.filter(
          ({ phase, uid }, i) => phase !== "DELETED" && own[i + 1] && own[i + 1].uid !== uid,
        );
        expect(skippedDeletions).toEqual([]);
        const last = own.at(-1);
        expect(last?.phase === "DELETED" ? undefined : last?.version).toBe(objects.get({ name })?.version);
      }
    });
    await fc.assert(property, { seed: 12, numRuns: 60 });
    expect(logged("skipping to the newest state").length).toBeGreaterThan(10);
  });
});
