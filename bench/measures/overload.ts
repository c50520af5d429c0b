import { setTimeout } from "node:timers/promises";
import { quantile, type Figure } from "../rig/figures.js";
import { httpRequest, mustAllow, saturate, sendAtRate, sendOnce, type Endpoint } from "../rig/load.js";
import type { Rig } from "../rig/rig.js";
import { costOf, reviewRequest } from "./admission.js";

const SECONDS = 20;
/** As in the generated Deployment. */
const PROBE_TIMEOUT_MS = 5000;
const MEMORY_LIMIT_MIB = 512;

/** Five times the load that the server can take, with a probe on a new connection four times a second. */
export async function overload(rig: Rig): Promise<Figure[]> {
  const server = await rig.serve(await rig.build(rig.ours, "slow"));
  const request = reviewRequest("validate");
  await saturate(server, request, 4);
  const { rate: capacity } = await costOf(server, request);

  const latencies = { reviewed: [] as number[], shed: [] as number[], failed: [] as number[] };
  const load = sendAtRate(
    server,
    request,
    { perSecond: 5 * capacity, seconds: SECONDS },
    ({ status, body }, ms) =>
      latencies[status !== 200 ? "failed" : body.includes("overloaded") ? "shed" : "reviewed"].push(ms),
  );
  const probes = await probeDuring(server, load);
  const { peak } = server.program.memory;

  const afterwards: number[] = [];
  await sendAtRate(server, request, { perSecond: capacity / 2, seconds: 3 }, (answer, milliseconds) => {
    mustAllow(answer);
    afterwards.push(milliseconds);
  });

  const figure = (name: string, unit: string, value: number, atMost?: number): Figure => ({
    name: `overload: ${name}`,
    unit,
    samples: { ours: [value] },
    target: atMost === undefined ? undefined : { atMost },
  });
  return [
    figure("capacity", "/s", capacity),
    figure("reviewed at five times that", "/s", latencies.reviewed.length / SECONDS),
    figure("shed", "/s", latencies.shed.length / SECONDS),
    figure("not answered", "requests", latencies.failed.length, 0),
    figure("median time to shed", "ms", quantile(latencies.shed, 0.5)),
    figure("slowest answer", "ms", quantile([...latencies.shed, ...latencies.reviewed], 1)),
    figure("median probe", "ms", quantile(probes, 0.5)),
    figure("slowest probe", "ms", Math.max(...probes), PROBE_TIMEOUT_MS),
    figure("peak memory", "MiB", peak, MEMORY_LIMIT_MIB),
    figure("p99 latency just afterwards", "ms", quantile(afterwards, 0.99)),
  ];
}

async function probeDuring(server: Endpoint, load: Promise<void>): Promise<number[]> {
  const probe = async (): Promise<number> => {
    const startedAt = performance.now();
    const { status } = await sendOnce(server, httpRequest("/readyz"));
    if (status !== 200) throw new Error(`A probe was answered with ${status}.`);
    return performance.now() - startedAt;
  };
  const probes: Promise<number>[] = [];
  while (await Promise.race([load, setTimeout(250, true)])) probes.push(probe());
  return Promise.all(probes);
}
