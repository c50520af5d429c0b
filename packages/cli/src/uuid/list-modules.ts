import type { ClusterClient } from "@pepr/runtime";
import { SYSTEM_NAMESPACE } from "@pepr/sdk/host";
import { CliError } from "../cli-error.js";
import { table } from "../terminal/text.js";

const DEPLOYMENTS = { group: "apps", version: "v1", kind: "Deployment", plural: "deployments" };

export async function listModules(
  cluster: ClusterClient,
  { uuid: wanted, output }: { uuid?: string; output: string },
): Promise<void> {
  // A module has up to two Deployments.
  const descriptions = new Map<string, string>();
  const scope = { namespace: SYSTEM_NAMESPACE, labelSelector: "pepr.dev/uuid" };
  for await (const { metadata } of cluster.list(DEPLOYMENTS, scope)) {
    const uuid = metadata!.labels!["pepr.dev/uuid"]!;
    if (!wanted || uuid === wanted)
      descriptions.set(uuid, metadata!.annotations?.["pepr.dev/description"] ?? "");
  }
  if (wanted && descriptions.size === 0) {
    throw new CliError(
      `There is no module ${wanted} in context ${cluster.contextName}.`,
      "pepr uuid with no argument lists them all.",
    );
  }

  if (output === "json") {
    const modules = [...descriptions].map(([uuid, description]) => ({ uuid, description }));
    console.log(JSON.stringify(modules, undefined, 2));
  } else {
    console.log(table([["UUID", "Description"], ...descriptions]));
  }
}
