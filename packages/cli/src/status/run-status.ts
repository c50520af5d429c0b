import { UUID_LABEL, type Manifest } from "@pepr/manifests";
import {
  apiVersionOf,
  isApiError,
  WEBHOOK_CONFIGURATIONS,
  type ClusterClient,
  type ConnectOptions,
} from "@pepr/runtime";
import { resourceName } from "@pepr/sdk/host";
import { withCluster } from "../cluster.js";
import { describeCluster, listAll } from "../deploy/objects.js";
import { checkObjectName } from "../object-name.js";
import { warn } from "../terminal/progress.js";
import { finalizers } from "./checks/finalizers.js";
import { runChecks, type CheckResult } from "./checks/index.js";
import { problem, worstLevel, type Level } from "./finding.js";
import { InstalledModule } from "./installed-module.js";
import { describeStatus, type ModuleStatus } from "./report.js";

export interface StatusOptions extends ConnectOptions {
  /** Default: every module in the cluster. */
  uuid?: string;
  output: string;
}

const EXIT_CODES: Record<Level, number> = { ok: 0, warning: 0, problem: 1, unchecked: 2 };

export async function runStatus(options: StatusOptions): Promise<void> {
  if (options.uuid !== undefined) checkObjectName("The uuid", options.uuid);
  await withCluster(options, async cluster => {
    const modules: ModuleStatus[] = [];
    for (const uuid of options.uuid ? [options.uuid] : await installedUuids(cluster)) {
      const findings = await findingsOf(new InstalledModule(cluster, uuid));
      const status = { uuid, level: worstLevel(findings), findings };
      if (options.output === "text") console.log((modules.length > 0 ? "\n" : "") + describeStatus(status));
      modules.push(status);
    }
    if (modules.length === 0)
      warn(`${describeCluster(cluster)} has no module. Install one with pepr deploy.`);
    const level = modules.length > 0 ? worstLevel(modules) : "problem";
    if (options.output === "json")
      console.log(JSON.stringify({ context: cluster.contextName, level, modules }, undefined, 2));
    process.exitCode = EXIT_CODES[level];
  });
}

async function findingsOf(module: InstalledModule): Promise<CheckResult[]> {
  const parts = await Promise.all([module.anyDeployment(), module.webhookConfigurations()]).catch(
    ifForbidden(undefined),
  );
  if (!parts || parts.flat().some(Boolean)) return runChecks(module);
  const absent = problem(
    `${describeCluster(module.cluster)} has no module ${module.uuid}.`,
    "Install it with pepr deploy. pepr uuid lists the modules that are there.",
  );
  // A module that was removed can still hold objects.
  return [{ check: "pods", ...absent }, ...(await runChecks(module, [finalizers]))];
}

/** Webhooks count too, since those whose pods are gone can block a cluster. */
async function installedUuids(cluster: ClusterClient): Promise<string[]> {
  const scope = { labelSelector: UUID_LABEL };
  const deployments = await listAll(cluster, { apiVersion: "apps/v1", kind: "Deployment" }, scope);
  const lists = WEBHOOK_CONFIGURATIONS.map(resource =>
    listAll(
      cluster,
      { apiVersion: apiVersionOf(resource), kind: resource.kind },
      { ...scope, namespace: undefined },
    ),
  );
  const configurations = (await Promise.all(lists).catch(ifForbidden([]))).flat();
  const uuidOf = ({ metadata }: Manifest): string => metadata.labels![UUID_LABEL]!;
  // Those of `pepr dev` have the label too, under another name.
  const deployed = configurations.filter(one => one.metadata.name === resourceName(uuidOf(one)));
  return [...new Set([...deployments, ...deployed].map(uuidOf))].sort();
}

/** The checks that need the right will say that it is missing. */
function ifForbidden<T>(value: T): (error: unknown) => T {
  return error => {
    if (!isApiError(error, 403)) throw error;
    return value;
  };
}
