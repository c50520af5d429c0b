import { isDeepStrictEqual } from "node:util";
import { moduleObjects, releaseValues, type Manifest, type WebhookConfiguration } from "@pepr/manifests";
import { finalizedKinds, Holder, sameKind, type ClusterClient, type ConnectOptions } from "@pepr/runtime";
import { namesOf, resourceName, type ModuleSettings } from "@pepr/sdk/host";
import type { BuildOptions } from "../build/build-module.js";
import { CliError } from "../cli-error.js";
import { withCluster } from "../cluster.js";
import { buildRelease, type ReleaseOptions } from "../release/release.js";
import { interruptibly } from "../terminal/interrupt.js";
import { withProgress } from "../terminal/progress.js";
import { confirm } from "../terminal/prompt.js";
import { printableLine } from "../terminal/text.js";
import { applyObject, createIfMissing, isAlwaysForced } from "./apply.js";
import { conflictError, conflictsOf, type Conflict } from "./conflicts.js";
import { checkCrds } from "./crds.js";
import { describeChange } from "./difference.js";
import { HeldObjects } from "./held-objects.js";
import { describeCluster, helmReleaseOf, installedObjects, isWebhookConfiguration } from "./objects.js";
import { labelOf, removeObject, resourceOf } from "./objects.js";
import { keepingPortNames } from "./port-name.js";
import { proveReachable } from "./probe.js";
import { withoutForbiddenQuotas } from "./quota.js";
import { clearReports, missingReportObjects, reportApiOf } from "./reports.js";
import { awaitRollout } from "./rollout.js";
import { warnOfProblems, warnOfUnreachableBindings } from "./warnings.js";
import { withCredentials } from "./webhook-credentials.js";

export interface DeployOptions extends BuildOptions, ReleaseOptions, ConnectOptions {
  /** In seconds. */
  wait: number;
  force?: boolean;
  dryRun?: boolean;
  yes?: boolean;
}

/** What the cluster should hold, and what it holds that the module no longer needs. */
interface Plan {
  cluster: ClusterClient;
  module: ModuleSettings;
  objects: Manifest[];
  installed: Manifest[];
  stale: Manifest[];
  /** What the reports need and the cluster lacks. */
  missing: Manifest[];
  options: DeployOptions;
}

/** What a deploy is changing. */
type Stage = "pods" | "webhooks" | "remains";

export function deployModule(options: DeployOptions): Promise<void> {
  return withCluster(options, async cluster => {
    const { release } = await buildRelease(options);
    const { capabilities } = release.registry;
    const values = releaseValues(release);
    const module = { ...release.registry.module, certificateSecret: values.certificateSecret || undefined };
    const objects = moduleObjects(release, values);
    if (!options.dryRun) await confirm(`Deploy ${module.uuid} to ${describeCluster(cluster)}?`, options);

    const installed = await installedObjects(cluster, module.uuid);
    const helmRelease = helmReleaseOf(installed.filter(({ kind }) => kind === "Deployment"));
    if (helmRelease && !options.force && !options.dryRun) {
      throw new CliError(
        `The Helm release ${helmRelease} holds ${module.uuid}.`,
        "Use helm upgrade, or pass --force to take the module over.",
      );
    }
    const needed = new Set([...objects.map(labelOf), `Secret/${module.certificateSecret}`]);
    const plan = {
      cluster,
      module,
      objects: await withoutForbiddenQuotas(cluster, keepingPortNames(objects, installed), module.uuid),
      installed,
      stale: installed.filter(one => !needed.has(labelOf(one))),
      missing: await missingReportObjects(cluster, reportApiOf(values.reports, module)),
      options,
    };
    await checkCrds(cluster, objects, options.force);
    if (!options.force) await refuseConflicts(plan);
    await warnOfUnreachableBindings(cluster, release.registry, values.installCRDs);
    const { uuid } = module;
    const held = new HeldObjects(
      cluster,
      new Holder(cluster, { name: resourceName(uuid), uuid, capabilities }),
    );
    const heldKinds = await held.readKinds(installed);
    if (options.dryRun) return printDifference(plan).then(async () => held.preview(await held.uncovered()));

    const finalized = finalizedKinds(capabilities);
    const dropsKind = heldKinds.some(kind => !finalized.some(one => sameKind(one, kind)));
    let stage: Stage = "pods";
    await interruptibly(
      () => `${stateAt(stage, plan)}\nRun pepr deploy again to finish, or pepr destroy to remove the module.`,
      async () => {
        // The new ClusterRole does not name a dropped kind, and this run may not get as far as the release.
        if (dropsKind) await held.recordKinds(heldKinds);
        await withProgress(`Deploying to ${describeCluster(cluster)}`, update =>
          rollOut(plan, update, next => (stage = next)),
        );
        await held.release(await held.uncovered());
        if (dropsKind && held.isComplete) await held.recordKinds(finalized);
      },
    );
    await withProgress("Checking the module", () => warnOfProblems(cluster, release.registry));
    console.log(printableLine(`Deployed ${module.uuid} to ${cluster.contextName}`));
  });
}

function stateAt(stage: Stage, { module: { uuid }, objects, installed }: Plan): string {
  if (stage === "remains")
    return `The new version of ${uuid} is in force, but the earlier one is not yet cleared away.`;
  if (stage === "webhooks")
    return `The new pods of ${uuid} are ready, but its webhooks may be only partly applied.`;
  const pods = `The new pods of ${uuid} may be starting, and the cluster goes on with that.`;
  if (installed.some(isWebhookConfiguration))
    return `${pods} The webhooks of the earlier version are still in force.`;
  return objects.some(isWebhookConfiguration)
    ? `${pods} ${uuid} has no webhooks yet, so it enforces nothing.`
    : pods;
}

/** A conflict that showed only at its object's turn would leave new pods behind the old webhooks. */
async function refuseConflicts(plan: Plan): Promise<void> {
  const { cluster, module, objects } = plan;
  const conflictsAt = async (object: Manifest): Promise<Conflict[]> => {
    const live = await find(cluster, object);
    if (!live || isAlwaysForced(object)) return [];
    const desired = isWebhookConfiguration(object) ? await withLiveCredentials(plan, object) : object;
    return conflictsOf(cluster, desired, live, module.uuid);
  };
  const conflicts = (await Promise.all(objects.map(conflictsAt))).flat();
  if (conflicts.length > 0) throw conflictError(conflicts);
}

async function rollOut(
  plan: Plan,
  update: (label: string) => void,
  enter: (stage: Stage) => void,
): Promise<void> {
  const { cluster, module, objects, stale, options } = plan;
  const apply = async (object: Manifest, isBesideOldPods = false): Promise<void> => {
    const live = await find(cluster, object);
    const desired = isBesideOldPods && live ? duringRollout(live, object) : object;
    await applyObject(cluster, desired, live, { uuid: module.uuid, force: options.force });
  };

  await createIfMissing(cluster, plan.missing);
  for (const object of objects) if (!isWebhookConfiguration(object)) await apply(object, true);
  const deployments = objects.filter(({ kind }) => kind === "Deployment");
  await awaitRollout(cluster, deployments, { uuid: module.uuid, seconds: options.wait, update });
  // All of a module's webhooks call one Service, so one call proves them all.
  const first = objects.find(isWebhookConfiguration);
  if (first) {
    update("Waiting for the API server to reach the pods");
    await proveReachable(cluster, await withLiveCredentials(plan, first), {
      uuid: module.uuid,
      seconds: options.wait,
      isInForce: plan.installed.some(isWebhookConfiguration),
    });
  }

  enter("webhooks");
  for (const configuration of objects.filter(isWebhookConfiguration)) {
    update(`Enabling ${labelOf(configuration)}`);
    const enable = async (): Promise<void> => apply(await withLiveCredentials(plan, configuration));
    // A renewal between the read and the apply makes `caBundle` conflict.
    await enable().catch(enable);
  }
  enter("remains");
  for (const object of stale) {
    update(`Removing ${labelOf(object)}`);
    await removeObject(cluster, object);
  }
  for (const object of [...objects.filter(isRole), ...deployments]) await apply(object);
  // The scanner has lost its rights by now, and cannot write them again.
  const { base, scanner } = namesOf(module);
  if (stale.some(({ metadata }) => metadata.name === scanner)) await clearReports(cluster, base, true);
}

async function printDifference(plan: Plan): Promise<void> {
  const { cluster, module, objects, stale, options } = plan;
  const lines = plan.missing.flatMap(object => describeChange(undefined, object));
  for (const object of objects) {
    const live = await find(cluster, object);
    const desired = isWebhookConfiguration(object) ? await withLiveCredentials(plan, object) : object;
    const dryRun = { uuid: module.uuid, force: options.force, dryRun: true };
    lines.push(...describeChange(live, live ? await applyObject(cluster, desired, live, dryRun) : object));
  }
  lines.push(...stale.flatMap(object => describeChange(object, undefined)));
  console.log(lines.join("\n") || printableLine(`${module.uuid} is up to date in ${cluster.contextName}`));
}

async function withLiveCredentials(
  { cluster, module, objects, stale }: Plan,
  configuration: Manifest,
): Promise<WebhookConfiguration> {
  const known = [...objects, ...stale].filter(isWebhookConfiguration);
  const live = (await Promise.all(known.map(one => find(cluster, one)))).filter(one => one !== undefined);
  return withCredentials(cluster, module, configuration as WebhookConfiguration, live);
}

function find(cluster: ClusterClient, object: Manifest): Promise<Manifest | undefined> {
  return cluster.find<Manifest>(resourceOf(object), object.metadata);
}

function isRole({ kind }: Manifest): boolean {
  return kind === "Role" || kind === "ClusterRole";
}

/** What to apply while pods of the earlier version may still run. */
function duringRollout(live: Manifest, object: Manifest): Manifest {
  if (isRole(object)) return withRulesOf(live, object);
  // Pepr's watcher has this strategy and takes no Lease, so it must stop before ours starts.
  const { strategy } = (live.spec ?? {}) as { strategy?: { type: string } };
  return strategy?.type === "Recreate"
    ? { ...object, spec: { ...(object.spec as object), strategy } }
    : object;
}

/** The old pods work until the new ones are ready, and need their rights until then. */
function withRulesOf(live: Manifest, role: Manifest): Manifest {
  const rules = role.rules as object[];
  const old = ((live.rules ?? []) as object[]).filter(
    rule => !rules.some(own => isDeepStrictEqual(own, rule)),
  );
  return { ...role, rules: [...rules, ...old] };
}
