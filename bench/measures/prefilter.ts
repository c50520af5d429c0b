import { join } from "node:path";
import { alternate, median, type Figure } from "../rig/figures.js";
import { POD, REFERENCE_POD, type Pod } from "../rig/pods.js";
import type { Rig } from "../rig/rig.js";
import { registerWebhooks } from "../rig/webhooks.js";

const LIBRARY = join(import.meta.dirname, "../../packages/policies/dist/index.js");
const CREATES = 400;

const WORKLOADS = {
  "the reference validations": undefined,
  "the restricted level": `import { podSecurity } from ${JSON.stringify(LIBRARY)};
    export const policies = podSecurity({ level: "restricted" });`,
};

const COMPLIANT = compliantPod();

/** What the validations add to the create of a compliant Pod, as a webhook and behind the prefilter. */
export async function prefilter(rig: Rig): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [index, [workload, source]] of Object.entries(WORKLOADS).entries()) {
    const [filtered, plain] = [`prefilter-${index}`, `webhook-${index}`];
    const removals = [await install(rig, filtered, source, true), await install(rig, plain, source, false)];
    const places = [
      { name: "ours", namespace: filtered },
      { name: "webhook", namespace: plain },
      { name: "none", namespace: "default" },
    ];
    const { cpu } = await alternate(7, places, ({ namespace }) => cpuOfCreates(rig, namespace));
    const latency: Figure["samples"] = {};
    for (let round = 0; round < 5; round++) {
      // They take turns at each request, since the differences are smaller than the machine's drift.
      const { time } = await alternate(CREATES, places, ({ namespace }) => timeCreate(rig, namespace));
      for (const [name, times] of Object.entries(time)) (latency[name] ??= []).push(median(times));
    }
    for (const remove of removals) await remove();

    const isReference = index === 0;
    figures.push(
      {
        name: `${workload}, added latency`,
        unit: "ms",
        samples: added(latency),
        ...(isReference && { target: { timesLess: 3 } }),
      },
      {
        name: `${workload}, added CPU of the API server`,
        unit: "ms",
        samples: added(cpu),
        ...(isReference && { target: { timesLess: 1 } }),
      },
    );
  }
  return figures;
}

function added({ none, ...subjects }: Figure["samples"]): Figure["samples"] {
  const entries = Object.entries(subjects).map(([name, values]) => [
    name,
    values.map((value, round) => value - none![round]!),
  ]);
  return Object.fromEntries(entries) as Figure["samples"];
}

/** Puts a module's validating webhook on one new namespace. Returns what removes it. */
async function install(
  rig: Rig,
  name: string,
  source: string | undefined,
  isOn: boolean,
): Promise<() => Promise<unknown>> {
  const module = await rig.build(rig.ours, "policies", { name, source, settings: { prefilter: isOn } });
  return registerWebhooks(rig, {
    module,
    server: await rig.serve(module),
    namespace: name,
    only: "Validating",
  });
}

/** The reference Pod, with what the restricted level asks for. */
function compliantPod(): Pod {
  const { metadata, spec, ...type } = REFERENCE_POD;
  const securityContext = { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } };
  const secured = (containers: object[]): object[] => containers.map(one => ({ ...one, securityContext }));
  const own = {
    securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: "RuntimeDefault" } },
  };
  return {
    ...type,
    metadata,
    spec: {
      ...spec,
      ...own,
      containers: secured(spec.containers),
      initContainers: secured(spec.initContainers),
    },
  };
}

async function timeCreate({ cluster }: Rig, namespace: string): Promise<{ time: number }> {
  const pod = { ...COMPLIANT, metadata: { ...COMPLIANT.metadata, namespace } };
  const startedAt = performance.now();
  await cluster.create(POD, pod, { dryRun: true });
  return { time: performance.now() - startedAt };
}

async function cpuOfCreates(rig: Rig, namespace: string): Promise<{ cpu: number }> {
  const cpuSeconds = async (): Promise<number> => {
    const metrics = await rig.cluster.requestText({ path: "/metrics", accept: "text/plain" });
    return Number(/^process_cpu_seconds_total (.*)/m.exec(metrics)![1]);
  };
  const before = await cpuSeconds();
  for (let count = 0; count < CREATES; count++) await timeCreate(rig, namespace);
  return { cpu: (((await cpuSeconds()) - before) * 1000) / CREATES };
}
