import { readFileSync } from "node:fs";
import { join } from "node:path";
import { webhookConfigurations } from "@pepr/manifests";
import { PREFILTER_ANNOTATION, type Registry } from "@pepr/sdk/host";
import { API_PATH, type BenchModule, type Rig, type Server } from "./rig.js";

export interface Registration {
  /** One of our builds, which says what the webhooks are called for. Any server can answer them. */
  module: BenchModule;
  server: Server;
  /** The only namespace that they cover. It is created. */
  namespace: string;
  only?: "Mutating" | "Validating";
}

/** Has the API server call `server`. Resolves to what removes the webhooks again. */
export async function registerWebhooks(rig: Rig, registration: Registration): Promise<() => Promise<void>> {
  const { module, server, namespace, only } = registration;
  const registry = JSON.parse(readFileSync(join(module.folder, "dist/registry.json"), "utf8")) as Registry;
  const { prefilter } = registry.module;
  const configurations = webhookConfigurations(registry, {
    endpoint: { url: `https://127.0.0.1:${server.port}`, apiPath: API_PATH, caBundle: rig.authority },
    annotations: prefilter ? { [PREFILTER_ANNOTATION]: registry.bundle.sha256 } : undefined,
  }).filter(({ kind }) => !only || kind.startsWith(only));

  await rig.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } });
  for (const configuration of configurations) {
    for (const { namespaceSelector } of configuration.webhooks)
      namespaceSelector.matchExpressions = [
        { key: "kubernetes.io/metadata.name", operator: "In", values: [namespace] },
      ];
    await rig.create(configuration);
  }
  if (prefilter) await server.program.printed("Prefilter in force");

  return async () => {
    for (const { apiVersion, kind, metadata } of configurations) {
      const path = `/apis/${apiVersion}/${kind.toLowerCase()}s/${metadata.name}`;
      await rig.cluster.request({ method: "DELETE", path });
    }
  };
}
