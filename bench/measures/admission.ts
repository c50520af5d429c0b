import { deepStrictEqual } from "node:assert";
import { findTool } from "../../test/support/tools.js";
import { alternate, median, quantile, type Figure } from "../rig/figures.js";
import { httpRequest, mustAllow, saturate, sendAtRate, sendOnce } from "../rig/load.js";
import { Program } from "../rig/program.js";
import { effectOf, podReview, variedReviews } from "../rig/reviews.js";
import { API_PATH, firstAnswer, workloadFile, type Rig, type Server } from "../rig/rig.js";

const ROUNDS = 9;
const SECONDS = 3;
/** Long enough for the slowest server's compiler to have settled. */
const WARM_UP_SECONDS = 10;

export const reviewRequest = (action: string, review: object = podReview()): Buffer =>
  httpRequest(`/${action}/${API_PATH}?timeout=10s`, review);

export async function costOf(
  server: Server,
  request: Buffer,
  seconds = SECONDS,
): Promise<{ cpu: number; rate: number }> {
  const before = server.program.cpuMicroseconds;
  const answers = await saturate(server, request, seconds);
  return { cpu: (server.program.cpuMicroseconds - before) / answers, rate: answers / seconds };
}

/** CPU per request, latency and peak memory on the reference workload. */
export async function admission(rig: Rig): Promise<Figure[]> {
  const servers: (Server & { name: string })[] = [];
  for (const module of await rig.buildForBoth("policies"))
    servers.push({ ...(await rig.serve(module)), name: module.name });
  const opa = { ...(await startOpa(rig)), name: "OPA" };
  await checkAgreement(servers, opa);
  const empty = { ...(await rig.serveNothing()), name: "empty" };
  await saturate(empty, reviewRequest("validate"), SECONDS);

  const figures: Figure[] = [];
  for (const [action, timesLess] of [
    ["mutate", 8],
    ["validate", 10],
  ] as const) {
    const requestFor = (server: Server): Buffer =>
      server === opa ? httpRequest("/", podReview()) : reviewRequest(action);
    const subjects = action === "validate" ? [...servers, opa] : servers;
    for (const server of subjects) await saturate(server, requestFor(server), WARM_UP_SECONDS);
    const { cpu, rate } = await alternate(ROUNDS, subjects, server => costOf(server, requestFor(server)));
    const { OPA, ...samples } = cpu;
    figures.push({ name: `${action}, CPU per request`, unit: "µs", samples, target: { timesLess } });
    if (OPA) {
      const name = "validate, CPU per request, against OPA";
      figures.push({ name, unit: "µs", samples: { ours: cpu.ours!, OPA }, target: { timesLess: 4 } });
    }

    const perSecond = Math.round(median(rate.Pepr!) / 2);
    const { p99 } = await alternate(ROUNDS, [...servers, empty], async server => {
      const latencies: number[] = [];
      await sendAtRate(
        server,
        requestFor(server),
        { perSecond, seconds: SECONDS },
        (answer, milliseconds) => {
          mustAllow(answer);
          latencies.push(milliseconds);
        },
      );
      return { p99: quantile(latencies, 0.99) };
    });
    figures.push(
      {
        name: `${action}, p99 latency at ${perSecond}/s`,
        unit: "ms",
        samples: { ours: p99.ours!, Pepr: p99.Pepr! },
        target: { timesLess: 4 },
      },
      {
        name: `an empty Node server, p99 latency at ${perSecond}/s`,
        unit: "ms",
        samples: { ours: p99.empty! },
      },
      {
        name: `${action}, top rate on one core`,
        unit: "/s",
        samples: { ours: rate.ours!, "Pepr 1.1.4": rate.Pepr! },
      },
    );
  }
  const peaks = Object.fromEntries(servers.map(({ name, program }) => [name, [program.memory.peak]]));
  return [
    ...figures,
    { name: "admission memory, peak", unit: "MiB", samples: peaks, target: { timesLess: 2 } },
  ];
}

async function startOpa(rig: Rig): Promise<Server> {
  const opa = findTool("opa");
  if (!opa) throw new Error("Put opa or micromamba on PATH.");
  const tls = [`--tls-cert-file=${rig.tls.SSL_CERT_PATH}`, `--tls-private-key-file=${rig.tls.SSL_KEY_PATH}`];
  const flags = ["--server", "--skip-version-check", ...tls, workloadFile("policy.rego")];
  const server = await rig.launchOnFreePort(
    port => new Program([opa, "run", `--addr=127.0.0.1:${port}`, ...flags]),
  );
  await firstAnswer(server, httpRequest("/health"));
  return server;
}

/** A fast wrong answer is worth nothing. */
async function checkAgreement([ours, peer]: Server[], opa: Server): Promise<void> {
  for (const review of variedReviews(200)) {
    const ask = async (server: Server, request: Buffer): Promise<string> =>
      (await sendOnce(server, request)).body.toString();
    for (const request of [reviewRequest("mutate", review), reviewRequest("validate", review)]) {
      // The annotation that records each mutation is named after the module.
      const [a, b] = [await ask(ours!, request), await ask(peer!, request)].map(reply =>
        JSON.stringify(effectOf(review, reply)).replace(/(ours|pepr)-policies/, ""),
      );
      deepStrictEqual(JSON.parse(a!), JSON.parse(b!));
    }
    const reasons = (reply: string): string[] =>
      (effectOf(review, reply) as { message: string }).message.split("; ").sort();
    deepStrictEqual(
      reasons(await ask(ours!, reviewRequest("validate", review))),
      reasons(await ask(opa, httpRequest("/", review))),
    );
  }
}
