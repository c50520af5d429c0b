import { setTimeout } from "node:timers/promises";
import { alternate, median, type Figure } from "../rig/figures.js";
import { sendOnce } from "../rig/load.js";
import { createPod, deletePods } from "../rig/pods.js";
import type { BenchModule, Rig, Server } from "../rig/rig.js";
import { registerWebhooks, type Registration } from "../rig/webhooks.js";
import { reviewRequest } from "./admission.js";

const PODS_PER_SECOND = 20;
const SECONDS = 30;
const ROUNDS = 3;
/** The time for the API server to take in new webhooks. A Pod to ask it would end the cold start. */
const SETTLING_MS = 1000;

interface Subject {
  name: string;
  /** Whose webhook configurations it gets. */
  module: BenchModule;
  start: () => Promise<Server>;
  mutates: boolean;
  only?: Registration["only"];
}

/** What a Pod create costs when Pods come one at a time through a real API server, to a new process. */
export async function traffic(rig: Rig): Promise<Figure[]> {
  const [module, peer] = (await rig.buildForBoth("policies")) as [BenchModule, BenchModule];
  const filtered = await rig.build(rig.ours, "policies", { name: "cel", settings: { prefilter: true } });
  const patch = await patchOf(rig, module);
  const subjects: Subject[] = [
    { name: "ours", module, start: () => rig.serve(module), mutates: true },
    { name: "Pepr", module, start: () => rig.serve(peer), mutates: true },
    { name: "prefilter", module: filtered, start: () => rig.serve(filtered), mutates: true },
    { name: "floor", module, start: () => rig.serveNothing(), mutates: false },
    // The API server takes as long to apply a patch as to make a call, whoever made the patch.
    { name: "patching", module, start: () => rig.serveNothing(patch), mutates: true },
    // The best that a prefilter could do, since a mutation still needs its call.
    { name: "one-call", module, start: () => rig.serveNothing(patch), mutates: true, only: "Mutating" },
  ];
  const { cpu, latency } = await alternate(ROUNDS, subjects, (subject, round) =>
    costOfCreates(rig, subject, `traffic-${subject.name.toLowerCase()}-${round}`),
  );

  const name = `${PODS_PER_SECOND} Pods a second`;
  const beside = (samples: Figure["samples"], own: string, other: string): Figure["samples"] => ({
    ours: samples[own]!,
    [other]: samples[other]!,
  });
  const inMs = (work: string, samples: Figure["samples"], target?: Figure["target"]): Figure => ({
    name: `${name}, ${work}`,
    unit: "ms",
    samples,
    target,
  });
  return [
    inMs("CPU per Pod", beside(cpu, "ours", "Pepr"), { timesLess: 3.2 }),
    inMs("added latency", beside(latency, "ours", "Pepr"), { timesLess: 2.3 }),
    inMs("CPU per Pod, against the floor", beside(cpu, "ours", "floor"), { atMostTimes: 1.6 }),
    inMs("added latency, against the floor", beside(latency, "ours", "floor")),
    inMs("added latency, against the floor with our patch", beside(latency, "ours", "patching")),
    inMs("CPU per Pod with the prefilter", beside(cpu, "prefilter", "Pepr")),
    inMs("added latency with the prefilter", beside(latency, "prefilter", "Pepr"), { timesLess: 3.5 }),
    inMs("added latency with the prefilter, against its floor", beside(latency, "prefilter", "one-call")),
  ];
}

async function patchOf(rig: Rig, module: BenchModule): Promise<string> {
  const server = await rig.serve(module);
  const { body } = await sendOnce(server, reviewRequest("mutate"));
  await server.program.stop();
  return (JSON.parse(body.toString()) as { response: { patch: string } }).response.patch;
}

/** Between each two of the subject's Pods comes one that meets no webhook, which gives the time without them. */
async function costOfCreates(
  rig: Rig,
  { name, module, start, mutates, only }: Subject,
  namespace: string,
): Promise<{ cpu: number; latency: number }> {
  const server = await start();
  const removeWebhooks = await registerWebhooks(rig, { module, server, namespace, only });
  await setTimeout(SETTLING_MS);

  const times: Record<string, number[]> = { [namespace]: [], default: [] };
  const cpuBefore = server.program.cpuMicroseconds;
  let dueAt = performance.now();
  for (let count = 0; count < PODS_PER_SECOND * SECONDS; count++) {
    for (const place of [namespace, "default"]) {
      const startedAt = performance.now();
      const { metadata } = await createPod(rig, place);
      times[place]!.push(performance.now() - startedAt);
      if (mutates && place === namespace && !metadata.annotations?.["example.com/owner"])
        throw new Error(`A Pod got past the mutations of ${name}.`);
      dueAt += 1000 / PODS_PER_SECOND / 2;
      await setTimeout(dueAt - performance.now());
    }
  }
  const cpu = (server.program.cpuMicroseconds - cpuBefore) / 1000 / times[namespace]!.length;

  await removeWebhooks();
  await server.program.stop();
  for (const place of [namespace, "default"]) await deletePods(rig, place);
  return { cpu, latency: median(times[namespace]!) - median(times.default!) };
}
