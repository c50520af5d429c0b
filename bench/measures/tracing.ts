import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout } from "node:timers/promises";
import { alternate, type Figure } from "../rig/figures.js";
import { Connection, httpRequest, mustAllow, saturate } from "../rig/load.js";
import { firstAnswer, type Rig, type Server } from "../rig/rig.js";
import { costOf, reviewRequest } from "./admission.js";

const ROUNDS = 5;
const WARM_UP_SECONDS = 8;
/** A round of lone requests lasts as long as spans wait for their batch, so each pays for one export. */
const LONE_REQUESTS = 100;
const LONE_GAP_MS = 50;

/** What tracing adds to a validation by the reference module, and to a host's memory. */
export async function tracing(rig: Rig): Promise<Figure[]> {
  let exports = 0;
  const collector = createServer((request, response) => {
    exports++;
    request.resume().on("end", () => response.end());
  });
  await once(collector.listen(0, "127.0.0.1").unref(), "listening");
  const on = { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${(collector.address() as AddressInfo).port}` };
  const variants = { sampled: on, unsampled: { ...on, OTEL_TRACES_SAMPLER: "always_off" }, off: {} };

  const module = await rig.build(rig.ours, "policies");
  const servers: (Server & { name: string })[] = [];
  for (const [name, env] of Object.entries(variants)) {
    const server = await rig.launch("admission-server", module, env);
    await firstAnswer(server, httpRequest("/healthz"));
    servers.push({ ...server, name });
  }
  const memory = Object.fromEntries(servers.map(({ name, program }) => [name, [program.memory.now]]));
  const request = reviewRequest("validate");
  for (const server of servers) await saturate(server, request, WARM_UP_SECONDS);
  const saturated = await alternate(ROUNDS, servers, server => costOf(server, request));

  const lone: Figure["samples"] = {};
  const measureLone = async (server: (typeof servers)[number]): Promise<void> => {
    lone[server.name] = [];
    for (let round = 0; round < ROUNDS; round++) lone[server.name]!.push(await loneCost(server, request));
  };
  // Together, because a server that waited its turn would export its last batch outside the measurement.
  await Promise.all(servers.map(measureLone));
  if (exports === 0) throw new Error("No span was exported.");

  const beside = (name: string, unit: string, samples: Figure["samples"], variant: string): Figure => ({
    name: `tracing, ${name}`,
    unit,
    samples: { [variant]: samples[variant]!, off: samples.off! },
  });
  return [
    ...["sampled", "unsampled"].flatMap(variant => [
      beside("CPU per validation at 20/s", "µs", lone, variant),
      beside("CPU per validation, saturated", "µs", saturated.cpu, variant),
    ]),
    beside("memory at the start", "MiB", memory, "sampled"),
  ];
}

async function loneCost(server: Server, request: Buffer): Promise<number> {
  const connection = new Connection(server);
  await connection.send(request);
  const before = server.program.cpuMicroseconds;
  for (let sent = 0; sent < LONE_REQUESTS; sent++) {
    mustAllow(await connection.send(request));
    await setTimeout(LONE_GAP_MS);
  }
  const cost = (server.program.cpuMicroseconds - before) / LONE_REQUESTS;
  connection.close();
  return cost;
}
