import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { moduleCrds } from "@pepr/manifests";
import { LAST_APPLIED, readBuiltModule } from "@pepr/runtime";
import { applyObject } from "../../packages/testing/src/run/apply.js";
import { alternate, type Figure } from "../rig/figures.js";
import { httpRequest } from "../rig/load.js";
import { Program } from "../rig/program.js";
import { ALL_CORES, API_PATH, firstAnswer, OUR_CLI, type BenchModule, type Rig } from "../rig/rig.js";

const EXAMPLE = join(import.meta.dirname, "../../examples/webapp-operator");
const SECRET = { group: "", version: "v1", kind: "Secret", plural: "secrets" };
const WEB_APP = { group: "example.com", version: "v1", kind: "WebApp", plural: "webapps" };
const DEPLOYMENT = { group: "apps", version: "v1", kind: "Deployment", plural: "deployments" };
const namespace = "operator";
const SECRETS = 5000;
const SECRET_BYTES = 50_000;
const APPS = 100;
const ROUNDS = 3;

/** The peak memory of the example operator's pods, from their start until each WebApp has followed its Secret. */
export async function operator(rig: Rig): Promise<Figure[]> {
  const { cluster } = rig;
  const folder = join(rig.plane.directory, "webapp-operator");
  mkdirSync(folder);
  await new Program([...OUR_CLI, "build", "--no-type-check", "--output", `${folder}/dist`], {
    cwd: EXAMPLE,
    cores: ALL_CORES,
  }).duration();
  const module: BenchModule = { name: "ours", contender: rig.ours, folder, uuid: "webapp-operator" };
  const { registry } = readBuiltModule(`${folder}/dist`);
  for (const name of [namespace, "webapp-catalog"])
    await rig.create({ apiVersion: "v1", kind: "Namespace", metadata: { name } });

  // Every tenth was made by `kubectl apply`, whose annotation brings the data into the metadata.
  const data = { value: Buffer.alloc(SECRET_BYTES, "x").toString("base64") };
  await inParallel(SECRETS, at => {
    const annotations = at % 10 === 0 ? { [LAST_APPLIED]: JSON.stringify({ data }) } : undefined;
    return cluster.create(SECRET, { metadata: { name: `secret-${at}`, namespace, annotations }, data });
  });

  const peaks = await alternate(ROUNDS, [module], async (_module, round) => {
    const admission = await rig.serve(module);
    const endpoint = {
      url: `https://127.0.0.1:${admission.port}`,
      apiPath: API_PATH,
      caBundle: rig.authority,
    };
    for (const crd of moduleCrds(registry, endpoint)) await applyObject(cluster, crd);
    await inParallel(APPS, at => {
      const spec = { image: "web", secretName: `secret-${at}`, hosts: [`app-${at}.example.com`] };
      return cluster.apply(WEB_APP, { metadata: { name: `app-${at}`, namespace }, spec });
    });
    const watcher = await rig.launch("watcher", module);
    await firstAnswer(watcher, httpRequest("/readyz"));
    await inParallel(APPS, async at => {
      const patch = { metadata: { labels: { round: String(round) } } };
      const { metadata } = await cluster.mergePatch(SECRET, { name: `secret-${at}`, namespace }, patch);
      const wanted = `"example.com/secret-version":"${metadata!.resourceVersion}"`;
      const read = async (): Promise<string> =>
        JSON.stringify((await cluster.find(DEPLOYMENT, { name: `app-${at}`, namespace })) ?? {});
      while (!(await read()).includes(wanted)) {
        if (!Program.running.has(watcher.program))
          throw new Error(`The watcher ended:\n${watcher.program.output}`);
        await setTimeout(100);
      }
      await cluster.get({ ...WEB_APP, version: "v1alpha1" }, { name: `app-${at}`, namespace });
    });
    const measured = { admission: admission.program.memory.peak, watcher: watcher.program.memory.peak };
    // Not SIGKILL, so that it gives up its Lease.
    await watcher.program.stop("SIGTERM");
    await admission.program.stop();
    return measured;
  });

  return Object.entries(peaks).map(([pod, samples]) => ({
    name: `example operator beside 5,000 Secrets of 50 KB, peak memory of the ${pod} pod`,
    unit: "MiB",
    samples,
    target: { atMost: 128 },
  }));
}

async function inParallel(count: number, work: (at: number) => Promise<unknown>): Promise<void> {
  let next = 0;
  const worker = async (): Promise<void> => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: 8 }, worker));
}
