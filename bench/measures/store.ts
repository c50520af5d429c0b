import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { alternate, type Figure } from "../rig/figures.js";
import { Connection, httpRequest, mustAllow } from "../rig/load.js";
import { podReview } from "../rig/reviews.js";
import type { BenchModule, Rig, Server } from "../rig/rig.js";
import { reviewRequest } from "./admission.js";

const ROUNDS = 9;
/** Pepr sends its writes on a timer, so the rounds start at even steps across its period. */
const PEER_PERIOD_MS = 4000;

interface Replicas {
  name: string;
  writer: Server;
  reader: Server;
  startedAt: number;
}

/** How soon a write is stored, and how soon another replica's subscriber has it. */
export async function store(rig: Rig): Promise<Figure[]> {
  const pairs: Replicas[] = [];
  for (const module of await rig.buildForBoth("writes"))
    pairs.push(await startPair(rig, module, module.name, 0));
  const across = (wait: boolean) => async (pair: Replicas, round: number) => {
    const phase = (performance.now() - pair.startedAt) % PEER_PERIOD_MS;
    await setTimeout((PEER_PERIOD_MS * (1 + (round + 0.5) / ROUNDS) - phase) % PEER_PERIOD_MS);
    return write(pair, { wait });
  };
  const awaited = await alternate(ROUNDS, pairs, across(true));
  const plain = await alternate(ROUNDS, pairs, across(false));

  const sized: Replicas[] = [];
  for (const keys of [5000, 500]) {
    const module = await rig.build(rig.ours, "writes", { name: String(keys), extra: "" });
    sized.push(await startPair(rig, module, `${keys.toLocaleString("en")} keys`, keys));
  }
  const bySize = await alternate(30, sized, pair => write(pair, { wait: true }));

  const [unit, target] = ["ms", { timesLess: 50 }];
  return [
    { name: "`setItemAndWait`", unit, samples: awaited.answered, target },
    { name: "`setItemAndWait` seen by another replica", unit, samples: awaited.seen, target },
    { name: "`setItem` seen by another replica", unit, samples: plain.seen, target },
    { name: "`setItemAndWait`, by keys", unit, samples: bySize.answered, target: { atMostTimes: 11 } },
  ];
}

async function startPair(rig: Rig, module: BenchModule, name: string, fill: number): Promise<Replicas> {
  const [writer, reader] = [await rig.serve(module), await rig.serve(module)];
  const pair = { name, writer, reader, startedAt: performance.now() };
  await write(pair, { wait: true, fill });
  return pair;
}

async function write(
  { name, writer, reader }: Replicas,
  { wait, fill = 0 }: { wait: boolean; fill?: number },
): Promise<{ answered: number; seen: number }> {
  const value = randomUUID();
  const request = {
    ...podReview().request,
    kind: { group: "", version: "v1", kind: "ConfigMap" },
    object: {
      metadata: { name: "write", namespace: "default" },
      data: { value, fill, ...(wait && { wait }) },
    },
  };
  const bytes = reviewRequest("validate", { request });
  // Pepr closes a connection that has been idle for a few seconds.
  const connection = new Connection(writer);
  await connection.send(httpRequest("/healthz"));
  const seenAt = reader.program.printed(`SEEN ${value}.`);
  const startedAt = performance.now();
  mustAllow(await connection.send(bytes));
  const answered = performance.now() - startedAt;
  connection.close();
  const seen = await Promise.race([seenAt, setTimeout(3 * PEER_PERIOD_MS, undefined, { ref: false })]);
  if (seen === undefined) throw new Error(`${name}: a write never reached the other replica.`);
  return { answered, seen: seen - startedAt };
}
