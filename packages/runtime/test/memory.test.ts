import { createHash } from "node:crypto";
import { Log } from "@pepr/sdk";
import fc from "fast-check";
import { afterEach, describe, expect, it, vi } from "vitest";
import { ObjectCache } from "../src/cluster/object-cache.js";
import {
  hasContent,
  jsonSizeOf,
  PackedObject,
  unpacked,
  unpackedCopy,
} from "../src/cluster/packed-object.js";
import { Packer } from "../src/cluster/packer.js";
import { MemoryWarning } from "../src/host/memory-warning.js";

const SHOWN = { labels: ["app", "__proto__"], annotations: ["note"], ownerReferences: false };
const MiB = 2 ** 20;

/** Text that only a dictionary can compress much. */
const noise = (seed: string, bytes: number) =>
  createHash("shake256", { outputLength: bytes * 0.75 })
    .update(seed)
    .digest("base64");
const TYPICAL = noise("typical", 20_000);
const objectOf = (name: string, data: unknown, kind = "Thing") => ({
  kind,
  metadata: { name, uid: name, resourceVersion: "1" },
  data,
});

const owned = (object: { metadata: object }, owner: number) => ({
  ...object,
  metadata: { ...object.metadata, ownerReferences: [{ uid: `owner-${owner}` }] },
});

function packingCache(count: number, make: (name: string, at: number) => object) {
  const changes = [];
  const cache = new ObjectCache(change => changes.push(change), new Packer(SHOWN));
  for (let at = 0; at < count; at++) cache.put(make(`o${at}`, at));
  changes.length = 0;
  return { cache, changes, held: () => [...cache.objects.values()] as PackedObject[] };
}

describe("a packed object", () => {
  const roundTrip = (text: string, dictionary?: Buffer) => {
    const packed = new PackedObject(JSON.parse(text), SHOWN, dictionary);
    expect(JSON.stringify(unpackedCopy(packed))).toBe(text);
    expect([jsonSizeOf(packed), hasContent(packed, JSON.parse(text))]).toEqual([
      Buffer.byteLength(text),
      true,
    ]);
    return packed;
  };

  it("gives back any JSON, with any dictionary", () => {
    const dictionaries = fc.option(fc.uint8Array({ minLength: 1 }), { nil: undefined });
    const values = fc.jsonValue({ stringUnit: "binary" });
    fc.assert(
      fc.property(values, dictionaries, (data, bytes) => {
        roundTrip(JSON.stringify(objectOf("a", data)), bytes && Buffer.from(bytes));
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  it.for([
    ["no metadata", "{}"],
    ["null labels", '{"metadata":{"labels":null}}'],
    ["odd keys", '{"metadata":{"labels":{"__proto__":"x"}},"__proto__":{"a":1},"toJSON":"x","":null}'],
    ["half of a surrogate pair", '{"data":"\\ud800 \\u0000 😀"}'],
    ["the most that etcd takes", JSON.stringify({ data: noise("large", 1_500_000) })],
  ])("gives back an object with %s", ([, text]) => void roundTrip(text, Buffer.from(TYPICAL)));

  it("shows its identity and what filters ask for, and no more", () => {
    const identity = { name: "a", namespace: "b", uid: "c", resourceVersion: "4", generation: 5 };
    const shown = { ...identity, deletionTimestamp: "now", finalizers: ["f"] };
    const metadata = {
      ...shown,
      labels: { app: "", team: "x" },
      annotations: { big: "x" },
      managedFields: [],
    };
    expect(roundTrip(JSON.stringify({ metadata })).metadata).toEqual({ ...shown, labels: { app: "" } });
  });
});

describe("a cache that may pack", () => {
  it.for([
    ["few large objects", 199, 20_000],
    ["many small ones", 10_000, 1000],
  ] as const)("leaves %s parsed", ([, count, bytes]) => {
    const { held } = packingCache(count, name => objectOf(name, TYPICAL.slice(0, bytes)));
    expect(held().filter(object => object instanceof PackedObject)).toEqual([]);
  });

  it("packs all of a large kind, and is not misled by an untypical first object", () => {
    const { held } = packingCache(210, (name, at) =>
      objectOf(name, at === 0 ? noise("odd", 30_000) : TYPICAL),
    );
    expect(held().filter(({ packedBytes }) => !(packedBytes < 500))).toMatchObject([
      { metadata: { name: "o0" } },
    ]);
  });

  it("finds another dictionary when the objects have changed, and still opens the earlier ones", () => {
    const later = noise("later", 20_000);
    const { cache, held } = packingCache(200, name => objectOf(name, TYPICAL));
    for (let at = 1; at <= 200; at++) cache.put(objectOf(`o${at}`, later));
    expect(held().at(-1).packedBytes).toBeLessThan(500);
    expect(unpacked(held()[0])).toEqual(objectOf("o0", TYPICAL));
  });

  it("packs the objects of one owner against the first, and opens them when that has gone", () => {
    const replica = (name: string, at: number) => owned(objectOf(name, noise(`${at >> 1}`, 20_000)), at >> 1);
    const { cache, held } = packingCache(210, replica);
    expect([3, 208, 209].map(at => held()[at].packedBytes < 500)).toEqual([true, false, true]);
    cache.remove(replica("o208", 208));
    expect(unpacked(held().at(-1))).toEqual(replica("o209", 209));
  });

  it("makes no dictionary of a Secret", () => {
    const { held } = packingCache(210, name => owned(objectOf(name, TYPICAL, "Secret"), 1));
    expect(Math.min(...held().map(({ packedBytes }) => packedBytes))).toBeGreaterThan(15_000);
  });

  it("reports the same changes as one that does not", () => {
    const packing = packingCache(210, name => objectOf(name, TYPICAL));
    const plainChanges = [];
    const plain = new ObjectCache(change => plainChanges.push(change));
    const few = fc.constantFrom("1", "2");
    const step = fc.record({
      verb: fc.constantFrom("put", "put", "put", "remove"),
      metadata: fc.record({ name: few, uid: few, resourceVersion: few }, { noNullPrototype: true }),
      data: few,
      isReordered: fc.boolean(),
    });
    for (const { verb, metadata, data, isReordered } of fc.sample(step, { seed: 1, numRuns: 500 }))
      for (const cache of [packing.cache, plain])
        cache[verb](isReordered ? { data, metadata } : { metadata, data });

    expect(packing.changes.every(({ object }) => object instanceof PackedObject)).toBe(true);
    const opened = packing.changes.map(({ type, object, previous }) => ({
      type,
      object: unpacked(object),
      previous: previous && unpacked(previous),
    }));
    expect(opened).toEqual(plainChanges);
  });
});

describe("the warning of memory", () => {
  afterEach(() => void vi.useRealTimers().restoreAllMocks());

  it("is idle with nothing to follow, and names the largest kind once in ten minutes near the container's limit", () => {
    vi.useFakeTimers();
    const warn = vi.spyOn(Log, "warn").mockImplementation(() => {});
    vi.spyOn(process, "constrainedMemory").mockReturnValue(500 * MiB);
    const rss = vi.spyOn(process.memoryUsage, "rss").mockReturnValue(399 * MiB);
    const memory = new MemoryWarning();
    expect(vi.getTimerCount()).toBe(0);
    memory.add({ name: "Service", weigh: () => ({ objects: 900, bytes: 9 * MiB }) }, "Cache");
    memory.add({ name: "Pod", weigh: () => ({ objects: 700, bytes: 70 * MiB }) }, "watch");
    vi.advanceTimersByTime(60_000);
    expect(warn).not.toHaveBeenCalled();

    rss.mockReturnValue(401 * MiB);
    vi.advanceTimersByTime(15 * 60_000);
    const fields = {
      limit: "container",
      usedMiB: 401,
      limitMiB: 500,
      largest: { kind: "Pod", heldBy: "watch", objects: 700, estimatedMiB: 70 },
      fix: "Narrow every binding on that kind by namespace or label, or raise the pod's memory limit.",
    };
    expect(warn.mock.calls).toEqual(Array(2).fill([fields, "Memory is nearly full"]));
  });
});
