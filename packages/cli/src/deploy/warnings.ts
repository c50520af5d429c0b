import type { ClusterClient } from "@pepr/runtime";
import { kindKey, type Registry } from "@pepr/sdk/host";
import { checkBindings } from "../status/checks/bindings.js";
import { CHECKS, runChecks } from "../status/checks/index.js";
import type { Finding } from "../status/finding.js";
import { InstalledModule } from "../status/installed-module.js";
import { warn } from "../terminal/progress.js";

/** Only a warning, since a CRD may come later, or from the module itself. */
export async function warnOfUnreachableBindings(
  cluster: ClusterClient,
  registry: Registry,
  installsCrds: boolean,
): Promise<void> {
  const coming = (installsCrds ? (registry.crds ?? []) : []).flatMap(({ spec: { group, names, versions } }) =>
    ["", ...versions.filter(({ served }) => served).map(({ name }) => name)].map(version =>
      kindKey({ group, version, ...names }),
    ),
  );
  const capabilities = registry.capabilities.map(capability => ({
    ...capability,
    bindings: capability.bindings.filter(({ kind }) => !coming.includes(kindKey(kind))),
  }));
  warnOf(await checkBindings(cluster, { ...registry, capabilities }));
}

/** Runs the checks of `pepr status` on a module that is now in force. */
export async function warnOfProblems(cluster: ClusterClient, registry: Registry): Promise<void> {
  const { uuid } = registry.module;
  const checks = CHECKS.filter(({ isSettledByDeploy }) => !isSettledByDeploy);
  const results = await runChecks(new InstalledModule(cluster, uuid, registry), checks);
  warnOf(results.filter(({ level }) => level !== "unchecked"));
  // The right to deploy does not include all that the checks need, so this is common, and kept short.
  const notMade = new Set(results.filter(({ level }) => level === "unchecked").map(({ check }) => check));
  if (notMade.size > 0)
    warn(`These checks could not be made in full: ${[...notMade].join(", ")}. pepr status ${uuid} says why.`);
}

function warnOf(findings: Finding[]): void {
  for (const { message, fix } of findings) if (fix !== undefined) warn(`${message}\n${fix}`);
}
