import { fork } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import fc from "fast-check";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { contents, installStore, testModule } from "./replicas.js";

describeWithCluster("several replicas", cluster => {
  beforeAll(() => installStore(cluster));

  it.for([1, 2, 3])("end equal to a model, through a faulty network (seed %i)", async seed => {
    const module = testModule(cluster);
    const replicas = await Promise.all([module.open(), module.open()]);
    const faults = fc.sample(
      fc.oneof(
        { weight: 14, arbitrary: fc.constant(undefined) },
        fc.constantFrom({ type: "drop-request" }, { type: "drop-response" }, { type: "cut", afterBytes: 40 }),
        fc.constantFrom({ type: "throttle", retryAfterSeconds: 0 }, { type: "refuse", status: 503 }),
        fc.record({ type: fc.constantFrom("delay-request", "delay-response"), wait: fc.nat(60) }),
        fc.record({ type: fc.constant("deliver-late"), wait: fc.nat(200) }),
      ),
      { seed, numRuns: 1000, unbiased: true },
    );
    let requests = 0;
    for (const { proxy } of replicas) proxy.rule = () => faults[requests++ % faults.length];

    // In a round each capability's plain writes come from one replica, so that their order is known.
    // Both replicas append to the shared keys, where the results reveal the order.
    const operation = fc.record({
      type: fc.constantFrom("set", "set", "set", "wait", "remove", "append", "shared", "shared", "clear"),
      replica: fc.nat(1),
      key: fc.constantFrom("a", "b/~", "<c>", ""),
    });
    const round = fc.record({
      swap: fc.nat(1),
      operations: fc.array(operation, { minLength: 8, maxLength: 24 }),
    });
    const model = { app: {}, "app-two": {}, shared: {} };
    const appends = [];
    let serial = 0;
    for (const { swap, operations } of fc.sample(round, { seed, numRuns: 12, unbiased: true })) {
      const storeOf = (replica, capability = ["app", "app-two"][replica ^ swap]) => {
        return { store: replicas[replica].stores.open(capability), items: model[capability] };
      };
      const waits = [];
      for (const { type, replica, key } of operations) {
        const { store, items } = storeOf(replica, type === "shared" ? "shared" : undefined);
        const value = `${serial++};`;
        const append = () => store.update(key, current => (current ?? "") + value);
        if (type === "shared") {
          waits.push(append().then(result => appends.push({ key, value, result })));
        } else if (type === "append") {
          const expected = (items[key] = (items[key] ?? "") + value);
          waits.push(append().then(result => expect(result).toBe(expected)));
        } else if (type === "clear") {
          store.clear();
          for (const key of Object.keys(items)) delete items[key];
          expect(store.keys()).toEqual([]);
        } else {
          if (type === "remove") delete items[key];
          else items[key] = value;
          if (type === "remove") store.removeItem(key);
          else if (type === "set") store.setItem(key, value);
          else await store.setItemAndWait(key, value);
          expect(store.getItem(key)).toBe(items[key] ?? null);
        }
      }
      await Promise.all([
        ...waits,
        ...[0, 1].map(replica => storeOf(replica).store.removeItemAndWait("end")),
      ]);
      replicas[swap].proxy.cutStreams();
    }

    for (const { key, value, result } of appends.sort((a, b) => a.result.length - b.result.length)) {
      expect(result).toBe((model.shared[key] = (model.shared[key] ?? "") + value));
    }
    const injected = replicas.flatMap(({ patches }) => patches().flatMap(({ fault }) => fault?.type ?? []));
    expect(new Set(injected).size).toBeGreaterThanOrEqual(4);
    for (const [capability, items] of Object.entries(model)) {
      expect(await module.stored(capability)).toEqual(items);
      for (const { stores } of replicas)
        await expect.poll(() => contents(stores.open(capability))).toEqual(items);
    }
  });

  it(
    "count to 600 from three processes while the API server is killed twice",
    { timeout: 400_000 },
    async () => {
      const module = testModule(cluster);
      const program = join(cluster.plane.directory, "counting-process.cjs");
      await build({
        entryPoints: [fileURLToPath(new URL("counting-process.ts", import.meta.url))],
        tsconfig: fileURLToPath(new URL("../../../tsconfig.json", import.meta.url)),
        outfile: program,
        bundle: true,
        platform: "node",
        logLevel: "error",
      });
      const reports = [];
      let restarts = Promise.resolve();
      const count = () =>
        new Promise((resolve, reject) => {
          const child = fork(program, [module.name, "200"], {
            env: { KUBECONFIG: cluster.kubeconfig },
            execArgv: [],
          });
          onTestFinished(() => void child.kill("SIGKILL"));
          child.on("exit", reject).on("message", report => {
            if (report === "done") return resolve();
            if ([150, 400].includes(reports.push(report))) restarts = restarts.then(cluster.restartApiServer);
          });
        });
      await Promise.all([count(), count(), count()]);
      await restarts;

      const stored = (await module.stored()).counter.split(" ");
      const ids = outcome => reports.filter(report => report.outcome === outcome).map(({ id }) => id);
      const unknown = new Set(ids("unknown"));
      expect(ids("stored")).toHaveLength(600);
      expect(ids("stored").length + unknown.size + ids("not-applied").length).toBe(reports.length);
      expect(new Set(stored).size).toBe(stored.length);
      expect(stored.filter(id => !unknown.has(id)).sort()).toEqual(ids("stored").sort());
      // No process had to wait until another had finished.
      expect(new Set(stored.slice(0, 400).map(id => id.split(".")[0])).size).toBe(3);
    },
  );
});
