import { readFileSync } from "node:fs";
import { join } from "node:path";
import { webhookConfigurations } from "@pepr/manifests";
import type { Registry } from "@pepr/sdk/host";
import { parse } from "yaml";
import { alternate, median, type Figure } from "../rig/figures.js";
import { API_PATH, workloadFile, type Rig } from "../rig/rig.js";

const POD = { group: "", version: "v1", kind: "Pod", plural: "pods" };

type Pod = { metadata: { namespace: string; annotations: Record<string, string> } };

/** Creates the reference Pod, and resolves to it as it was stored. */
export function createPod({ cluster }: Pick<Rig, "cluster">, namespace: string): Promise<Pod> {
  const pod = parse(readFileSync(workloadFile("pod.yaml"), "utf8")) as Pod;
  return cluster.create(POD, { ...pod, metadata: { ...pod.metadata, namespace } });
}

/** What both webhooks add to a Pod create. They skip `kube-system`, which gives the time without them. */
export async function cluster(rig: Rig): Promise<Figure[]> {
  const module = await rig.build(rig.ours, "policies");
  const { port } = await rig.serve(module);
  const registry = JSON.parse(readFileSync(join(module.folder, "dist/registry.json"), "utf8")) as Registry;
  const endpoint = { url: `https://127.0.0.1:${port}`, apiPath: API_PATH, caBundle: rig.authority };
  const configurations = webhookConfigurations(registry, { endpoint }).reverse();
  for (const configuration of configurations) await rig.create(configuration);
  while (!(await createPod(rig, "default")).metadata.annotations["example.com/owner"]);

  const places = [
    { name: "with the module", namespace: "default" },
    { name: "without", namespace: "kube-system" },
  ];
  const timeCreates = async ({ namespace }: (typeof places)[0]): Promise<{ time: number }> => {
    const times: number[] = [];
    while (times.length < 200) {
      const startedAt = performance.now();
      await createPod(rig, namespace);
      times.push(performance.now() - startedAt);
    }
    return { time: median(times) };
  };
  await alternate(2, places, timeCreates);
  const { time } = await alternate(5, places, timeCreates);

  for (const { apiVersion, kind, metadata } of configurations) {
    await rig.cluster.request({
      method: "DELETE",
      path: `/apis/${apiVersion}/${kind.toLowerCase()}s/${metadata.name}`,
    });
  }
  return [{ name: "Pod create through a real API server", unit: "ms", samples: time }];
}
