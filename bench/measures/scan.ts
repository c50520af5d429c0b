import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { reportObjects } from "@pepr/manifests";
import type { a } from "@pepr/sdk";
import { REPORT_KINDS, type KubeObject } from "@pepr/sdk/host";
import { alternate, type Figure } from "../rig/figures.js";
import { workloadFile, type BenchModule, type Rig } from "../rig/rig.js";

const PODS = { group: "", version: "v1", kind: "Pod", plural: "pods" };
const POD_SECURITY = join(import.meta.dirname, "../../examples/pod-security/src/index.ts");
const PODS_IN_A_NAMESPACE = 250;
const REPLICAS = 5;
/** What Node allows itself under the chart's default memory limit. */
const HEAP = "--max-old-space-size=256";

/** A scanner's whole cost, from its start until every report is stored. */
export async function scan(rig: Rig): Promise<Figure[]> {
  const source = `import { podSecurity } from ${JSON.stringify(POD_SECURITY.replace(/\.ts$/, ""))};
    export const restricted = podSecurity({ level: "restricted" });`;
  const module = await rig.build(rig.ours, "restricted", { name: "", source, settings: { reports: true } });
  for (const object of reportObjects("wgpolicyk8s.io")) await rig.create(object);

  const measure = (pods: number) => alternate(3, [module], () => scanOnce(rig, module, pods));
  await createPods(rig, 0, 5000);
  const few = await measure(5000);
  await createPods(rig, 5000, 50_000);
  const { cpu, peak, time } = await measure(50_000);
  const each = { ours: cpu.ours!.map(total => total / 50) };
  const byCount = { "50,000": cpu.ours!, "5,000": few.cpu.ours! };
  return [
    { name: "scan of 50,000 Pods, time", unit: "ms", samples: time },
    { name: "scan of 50,000 Pods, CPU per Pod", unit: "µs", samples: each, target: { atMost: 1000 } },
    { name: "scan of 50,000 Pods, peak memory", unit: "MiB", samples: peak, target: { atMost: 256 } },
    { name: "scan, CPU by Pods", unit: "ms", samples: byCount, target: { atMostTimes: 11 } },
  ];
}

async function scanOnce(
  rig: Rig,
  module: BenchModule,
  pods: number,
): Promise<Record<"cpu" | "peak" | "time", number>> {
  const kind = REPORT_KINDS["wgpolicyk8s.io"].namespaced;
  const last = { name: `pepr-${module.uuid}`, namespace: namespaceOf(pods - 1) };
  const { program } = await rig.launch("admission-server", module, { NODE_OPTIONS: HEAP }, ["--scan"]);
  await program.printed("First scan complete");
  while (!(await rig.cluster.find(kind, last))) await setTimeout(200);
  const time = performance.now() - program.startedAt;
  const figures = { cpu: program.cpuMicroseconds / 1000, peak: program.memory.peak, time };
  await program.stop();

  let failures = 0;
  for await (const report of rig.cluster.list<KubeObject & { summary: { fail: number } }>(kind, {})) {
    failures += report.summary.fail;
    await rig.cluster.delete(kind, { name: last.name, namespace: report.metadata!.namespace });
  }
  // No Pod has a seccomp profile, and each violation counts once, on its owner.
  if (failures !== pods / REPLICAS) throw new Error(`The reports of ${pods} Pods have ${failures} failures.`);
  return figures;
}

const namespaceOf = (pod: number): string =>
  `team-${String(Math.floor(pod / PODS_IN_A_NAMESPACE)).padStart(3, "0")}`;

async function createPods(rig: Rig, from: number, to: number): Promise<void> {
  const sample = readFileSync(workloadFile("running-pod.json"), "utf8");
  for (let pod = from; pod < to; pod += PODS_IN_A_NAMESPACE)
    await rig.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespaceOf(pod) } });
  let next = from;
  const work = async (): Promise<void> => {
    while (next < to) {
      const index = next++;
      const app = Math.floor(index / REPLICAS);
      const pod = JSON.parse(sample.replaceAll("app-7", `app-${app}`)) as Required<a.Pod>;
      const { uid, resourceVersion, ownerReferences, ...kept } = pod.metadata;
      const address = { name: `app-${app}-${index}`, namespace: namespaceOf(index) };
      const owners = [{ ...ownerReferences![0]!, uid: `owner-${app}` }];
      await rig.cluster.create(PODS, { ...pod, metadata: { ...kept, ...address, ownerReferences: owners } });
      await rig.cluster.mergePatch(PODS, address, { status: pod.status }, { subresource: "status" });
    }
  };
  await Promise.all(Array.from({ length: 16 }, work));
}
