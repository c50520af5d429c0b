import { connectCluster } from "@pepr/runtime";
import fc from "fast-check";
import { beforeAll, expect, it, vi } from "vitest";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { installSystem, metric, scenario } from "./scenario.js";

const OBJECTS = 2000;
const CONFIG_MAPS = { group: "", version: "v1", kind: "ConfigMap", plural: "configmaps" };

/** Four observers, each made of a binding for writes and one for deletions. One fails now and then. */
const SOURCE = `
  for (const event of ["IsCreatedOrUpdated", "IsDeleted"]) {
    const observer = name => (map, phase) => note(name, phase, map.metadata.name, map.metadata.uid, map.data.value);
    maps(event).Watch(observer("watch"));
    maps(event).WithLabel("on").Watch(observer("labelled"));
    maps(event).Reconcile(observer("collapsed"), { collapse: true });
    let calls = 0;
    maps(event).Reconcile(async (map, phase, _log, { attempt }) => {
      if (attempt === 1 && ++calls % 50 === 0) throw new Error("flaky");
      observer("flaky")(map, phase);
    });
  }`;

describeWithCluster("a watcher under faults", cluster => {
  beforeAll(() => installSystem(cluster));

  it(
    "ends with the cluster's state in every binding, and invents no deletion",
    { timeout: 400_000 },
    async context => {
      const { start, proxy, notes, namespace } = await scenario(cluster, context, SOURCE);
      const client = connectCluster({ kubeconfig: cluster.kubeconfig });
      context.onTestFinished(() => client.close());
      const faults = await proxy();
      const env = {
        PEPR_LEASE_SECONDS: "15",
        PEPR_LAST_SEEN_LIMIT_SECONDS: "5",
        PEPR_RESYNC_DELAY_SECONDS: "1",
      };
      const host = await start({ kubeconfig: faults.kubeconfig, env });
      const lists = () => metric(host, `pepr_watch_lists_total{watch="ConfigMap[${namespace}]"}`);

      const dice = fc.sample(fc.noBias(fc.nat(OBJECTS * 10 - 1)), { seed: 4, numRuns: 20_000 });
      const roll = (sides: number) => dice.pop() % sides;
      let writes = 0;
      const write = (name: string, isOn: boolean) =>
        client.apply(CONFIG_MAPS, {
          metadata: { namespace, name, labels: isOn ? { on: "" } : {} },
          data: { value: `${++writes}` },
        });
      /** Each step is safe to repeat, so it is sent until the API server takes it. */
      const perform = async (steps: (() => Promise<unknown>)[]) => {
        const pending = steps.values();
        const worker = async () => {
          for (const step of pending) await vi.waitFor(step, { timeout: 120_000, interval: 1000 });
        };
        await Promise.all(Array.from({ length: 16 }, worker));
      };
      const churn = (count: number) =>
        perform(
          Array.from({ length: count }, () => {
            const [name, choice] = [`o${roll(OBJECTS)}`, roll(5)];
            return choice < 2
              ? () => client.delete(CONFIG_MAPS, { namespace, name })
              : () => write(name, choice < 4);
          }),
        );
      const isOurs = ({ path }) => path.endsWith("/configmaps");

      faults.rule = request => isOurs(request) && roll(3) === 0 && { type: "throttle", retryAfterSeconds: 0 };
      const cutter = setInterval(faults.cutStreams, 700);
      await perform(Array.from({ length: OBJECTS }, (_, i) => () => write(`o${i}`, i % 2 === 0)));
      clearInterval(cutter);
      faults.stallStreams();
      await churn(300);

      // The watcher is away while the history expires, and its next list breaks off twice.
      faults.rule = request => isOurs(request) && { type: "drop-request" };
      faults.cutStreams();
      await churn(300);
      await cluster.compactHistory();
      void faults.once(({ query }) => query.has("continue"), { type: "refuse", status: 410 });
      void faults.once(({ query }) => query.has("continue"), { type: "throttle", retryAfterSeconds: 1 });
      void faults.once(({ query }) => query.has("continue"), { type: "refuse", status: 500 });
      faults.rule = undefined;
      await Promise.all([churn(300), expect.poll(lists).toBeGreaterThan(1)]);
      await Promise.all([churn(300), cluster.restartApiServer()]);

      const objects = [];
      for await (const object of client.list(CONFIG_MAPS, { namespace })) objects.push(object);
      const stateOf = (some: typeof objects) =>
        Object.fromEntries(
          some.map(({ metadata, data }) => [metadata.name, `${metadata.uid} ${data.value}`]),
        );
      const lastSeenBy = (observer: string) => {
        const state = {};
        for (const [phase, name, uid, value] of notes(observer).map(text => text.split(" "))) {
          if (phase === "DELETED") delete state[name];
          else state[name] = `${uid} ${value}`;
        }
        return state;
      };
      const poll = { interval: 500 };
      for (const observer of ["watch", "collapsed", "flaky"]) {
        await expect.poll(() => lastSeenBy(observer), poll).toEqual(stateOf(objects));
      }
      expect(lastSeenBy("labelled")).toEqual(stateOf(objects.filter(({ metadata }) => metadata.labels)));

      const alive = new Set(objects.map(({ metadata }) => metadata.uid));
      const deleted = new Set<string>();
      for (const [phase, , uid] of notes("watch").map(text => text.split(" "))) {
        if (deleted.has(uid) || (phase === "DELETED" && alive.has(uid)))
          expect.fail(`Invented the deletion of ${uid}`);
        if (phase === "DELETED") deleted.add(uid);
      }
      expect(deleted.size).toBeGreaterThan(200);
      expect(
        await metric(host, `pepr_watch_reconnects_total{watch="ConfigMap[${namespace}]"}`),
      ).toBeGreaterThan(2);
    },
  );
});
