import { setTimeout } from "node:timers/promises";
import { alternate, type Figure } from "../rig/figures.js";
import { Connection, mustAllow } from "../rig/load.js";
import { buildRelease } from "../rig/release.js";
import { podReview } from "../rig/reviews.js";
import { contenderAt, firstAnswer, type BenchModule, type Rig } from "../rig/rig.js";
import { reviewRequest } from "./admission.js";

const ROUNDS = 9;

/** What a new process costs: the time to its first decision, its memory a little later, and its first API call. */
export async function start(rig: Rig): Promise<Figure[]> {
  const release = await rig.build(contenderAt("release", buildRelease()), "policies");
  const modules = [...(await rig.buildForBoth("policies")), release];
  // The first start creates the store, and fills the disk cache.
  for (const module of modules) await (await rig.serve(module)).program.stop();
  const { time, idle } = await alternate(ROUNDS, modules, async module => {
    const server = await rig.launch("admission-server", module);
    mustAllow(await firstAnswer(server, reviewRequest("validate")));
    const time = performance.now() - server.program.startedAt;
    await setTimeout(3000);
    const idle = server.program.memory.now;
    await server.program.stop();
    return { time, idle };
  });
  const { cpu } = await alternate(ROUNDS, await rig.buildForBoth("calls"), module => firstCall(rig, module));
  return [
    {
      name: "process start to first answer",
      unit: "ms",
      samples: { ours: time.ours!, Pepr: time.Pepr! },
      target: { timesLess: 4 },
    },
    {
      name: "admission memory, idle",
      unit: "MiB",
      samples: { ours: idle.ours!, Pepr: idle.Pepr! },
      target: { timesLess: 2 },
    },
    {
      name: "admission memory, idle, against the first release",
      unit: "MiB",
      samples: { ours: idle.ours!, release: idle.release! },
      target: { atMostTimes: 1 },
    },
    { name: "first `K8s()` call, CPU", unit: "ms", samples: cpu, target: { atMost: 30 } },
  ];
}

/** The whole of the review that makes the call, and whatever the process still does just after it. */
async function firstCall(rig: Rig, module: BenchModule): Promise<{ cpu: number }> {
  const server = await rig.serve(module);
  const connection = new Connection(server);
  mustAllow(await connection.send(reviewRequest("validate")));
  await setTimeout(1000);

  const calling = podReview(pod => (pod.metadata!.labels!.call = "yes"));
  const before = server.program.cpuMicroseconds;
  mustAllow(await connection.send(reviewRequest("validate", calling)));
  await setTimeout(500);
  const cpu = (server.program.cpuMicroseconds - before) / 1000;
  connection.close();
  await server.program.stop();
  return { cpu };
}
