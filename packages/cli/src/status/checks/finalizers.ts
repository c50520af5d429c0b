import { finalizedKinds, freeCommand, Holder, pathOf, uniqueKinds } from "@pepr/runtime";
import type { FinalizedKind, Held } from "@pepr/runtime";
import { hasFinished, holdersOf, type Registry } from "@pepr/sdk/host";
import { recordedKinds } from "../../deploy/held-objects.js";
import { resourceOf } from "../../deploy/objects.js";
import { counted } from "../../terminal/counted.js";
import { describeDuration, MINUTE_MS } from "../duration.js";
import { ok, orUnchecked, problem, warning, type Finding } from "../finding.js";
import type { InstalledModule } from "../installed-module.js";
import type { Check } from "./check.js";

/** How long a cleanup may take before its object counts as stuck. */
const STUCK_AFTER_MS = MINUTE_MS;
/** For each finding. */
const MAX_NAMED = 10;
const CLUSTER_ROLES = resourceOf({ apiVersion: "rbac.authorization.k8s.io/v1", kind: "ClusterRole" });

export const finalizers: Check = {
  name: "finalizers",
  subject: "the finalized objects",
  isSettledByDeploy: true,
  async run(module) {
    const { cluster, name, uuid } = module;
    let registry: Registry | undefined;
    const unread = await orUnchecked("whether a Finalize covers each held object", async () => {
      registry = await module.registry();
      return [];
    });
    const capabilities = registry?.capabilities ?? [];
    const recorded = await recordedKinds(cluster, name, await cluster.find(CLUSTER_ROLES, { name }));
    const kinds = uniqueKinds([...finalizedKinds(capabilities), ...recorded]);
    const holder = new Holder(cluster, { name, uuid, capabilities });
    const checks = kinds.map(kind =>
      orUnchecked(`the objects of the kind ${kind.kind}`, () =>
        checkKind(module, holder, kind, Boolean(registry)),
      ),
    );
    return [...(await Promise.all(checks)).flat(), ...(kinds.length > 0 ? unread : [])];
  },
};

async function checkKind(
  module: InstalledModule,
  holder: Holder,
  kind: FinalizedKind,
  knowsBindings: boolean,
): Promise<Finding[]> {
  const { cluster, name } = module;
  const held = await holder.findHeld(kind);
  const waitOf = ({ object }: Held): number =>
    cluster.clock.now() - new Date(object.metadata?.deletionTimestamp ?? NaN).getTime();
  const deleting = held.filter(({ object }) => object.metadata?.deletionTimestamp);
  const stuck = deleting.filter(one => waitOf(one) > STUCK_AFTER_MS).sort((a, b) => waitOf(b) - waitOf(a));
  const uncovered = knowsBindings && held.length > 0 ? await holder.findUncovered(kind) : [];

  const listOf = (objects: Held[]): string => {
    const line = (one: Held): string =>
      `\n  ${pathOf(one.object)}${waitOf(one) >= 0 ? `, for ${describeDuration(waitOf(one))}` : ""}`;
    const rest = objects.length > MAX_NAMED ? `\n  and ${objects.length - MAX_NAMED} more` : "";
    return objects.slice(0, MAX_NAMED).map(line).join("") + rest;
  };
  const findings: Finding[] = [];
  const add = (finding: typeof problem, objects: Held[], state: string, advice: string, of = name): void => {
    if (objects.length === 0) return;
    const commands = objects
      .slice(0, MAX_NAMED)
      .map(one => `\n  ${freeCommand(one, of, cluster.contextName)}`);
    const fix = `${advice} To end the hold with no cleanup, run:${commands.join("")}`;
    findings.push(
      finding(`${counted(objects.length, `${kind.kind} object`)} ${state}:${listOf(objects)}`, fix),
    );
  };

  const own = stuck.filter(({ claim }) => claim === "own");
  const finished = own.filter(({ object }) => hasFinished(object, name) && holdersOf(object).length > 0);
  const log = `The watcher's log says why (${module.logsCommand("watcher")}).`;
  add(
    problem,
    own.filter(one => !finished.includes(one)),
    "stuck on the finalizer",
    log,
  );
  for (const other of new Set(finished.flatMap(({ object }) => holdersOf(object)))) {
    const waiting = finished.filter(({ object }) => holdersOf(object).includes(other));
    add(warning, waiting, `finalized by this module, and still held by ${other}`, `Look at ${other}.`, other);
  }
  const unclear = stuck.filter(({ claim }) => claim !== "own");
  add(
    warning,
    unclear,
    "stuck on the finalizer, perhaps another module's",
    "Run pepr status for all modules.",
  );
  const stranded = uncovered.filter(
    ({ object }) => !stuck.some(one => one.object.metadata?.uid === object.metadata?.uid),
  );
  add(
    warning,
    stranded,
    "held with no Finalize to cover it, so a delete will hang",
    "The pods release those that are surely this module's.",
  );

  if (findings.length > 0) return findings;
  const count = held.filter(({ claim }) => claim === "own").length;
  const now = deleting.length > 0 ? `, with ${deleting.length} being deleted` : "";
  return [ok(`The module holds ${counted(count, `${kind.kind} object`)}${now}. None is stuck.`)];
}
