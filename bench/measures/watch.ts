import { alternate, type Figure } from "../rig/figures.js";
import type { BenchModule, Rig } from "../rig/rig.js";

const CONFIG_MAP = { group: "", version: "v1", kind: "ConfigMap", plural: "configmaps" };

/** From process start until every existing object has reached five bindings. */
export async function watch(rig: Rig): Promise<Figure[]> {
  const modules = await rig.buildForBoth("watches");
  const replay = (objects: number) => async (module: BenchModule) => {
    const { program } = await rig.launch("watcher", module, { OBJECTS: String(objects) });
    const time = (await program.printed("ALL SEEN")) - program.startedAt;
    const { peak } = program.memory;
    // Not SIGKILL, so that ours gives up its Lease.
    await program.stop("SIGTERM");
    return { time, peak };
  };

  await createMaps(rig, 0, 1000);
  await alternate(1, modules, replay(1000));
  const few = await alternate(5, modules.slice(0, 1), replay(1000));
  await createMaps(rig, 1000, 10_000);
  const { time, peak } = await alternate(5, modules, replay(10_000));
  await rig.cluster.request({
    method: "DELETE",
    path: "/api/v1/namespaces/default/configmaps?labelSelector=bench",
  });

  const byCount = { "10,000": time.ours!, "1,000": few.time.ours! };
  return [
    { name: "10,000 objects to five bindings, time", unit: "ms", samples: time, target: { timesLess: 3 } },
    {
      name: "10,000 objects to five bindings, peak memory",
      unit: "MiB",
      samples: peak,
      target: { timesLess: 2 },
    },
    { name: "watcher start, by objects", unit: "ms", samples: byCount, target: { atMostTimes: 11 } },
  ];
}

async function createMaps({ cluster }: Rig, from: number, to: number): Promise<void> {
  let next = from;
  const work = async (): Promise<void> => {
    while (next < to) {
      const metadata = {
        name: `map-${next++}`,
        namespace: "default",
        labels: { bench: "yes", team: "payments" },
      };
      const map = { metadata, data: { text: "x".repeat(500), mode: "strict" } };
      await cluster.create(CONFIG_MAP, map);
    }
  };
  await Promise.all(Array.from({ length: 16 }, work));
}
