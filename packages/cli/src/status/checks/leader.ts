import { LEASES, pause, type Lease } from "@pepr/runtime";
import { SYSTEM_NAMESPACE } from "@pepr/sdk/host";
import { podProblemOf } from "../../deploy/pods.js";
import { describeDuration } from "../duration.js";
import { ok, problem } from "../finding.js";
import type { Check } from "./check.js";

/** By default a leader renews, and a standby tries for the Lease, every 2 s. */
const PATIENCE_MS = 5000;
const POLL_MS = 250;

export const leader: Check = {
  name: "leader",
  subject: "the watcher's leader",
  async run(module) {
    if (!(await module.deployment("watcher")) || (await module.runsOnPepr())) return [];
    const { cluster } = module;
    const address = { name: module.nameOf("watcher"), namespace: SYSTEM_NAMESPACE };
    const read = async (): Promise<NonNullable<Lease["spec"]>> =>
      (await cluster.find<Lease>(LEASES, address))?.spec ?? {};

    const first = await read();
    const ageOf = ({ renewTime = "" }): number => cluster.clock.now() - Date.parse(renewTime);
    // The leader's own clock writes the time, so a renewal that is seen to happen counts whatever it says.
    const isHeld = (lease: typeof first): boolean =>
      Boolean(lease.holderIdentity) &&
      (lease.renewTime !== first.renewTime ||
        Math.abs(ageOf(lease)) < (lease.leaseDurationSeconds ?? 0) * 1000);

    let lease = first;
    const mayChange = !isHeld(lease) && (await module.pods("watcher")).some(pod => !podProblemOf(pod));
    const deadline = performance.now() + PATIENCE_MS;
    while (mayChange && !isHeld(lease) && performance.now() < deadline)
      lease = await pause(POLL_MS).then(read);

    // The identity is the pod's host name and a random part. On the host's network, that name is the node's.
    const holder = lease.holderIdentity?.split("_")[0];
    if (isHeld(lease)) return [ok(`${holder} leads.`)];
    const last =
      holder && lease.renewTime
        ? ` ${holder} last renewed the Lease ${describeDuration(ageOf(lease))} ago.`
        : "";
    return [
      problem(
        `No watcher leads, so no Watch, Reconcile, Finalize or OnSchedule runs.${last}`,
        mayChange
          ? `Look for "Cannot use the Lease" in ${module.logsCommand("watcher")}`
          : "Get a watcher pod ready. It then takes the Lease by itself.",
      ),
    ];
  },
};
