// Runs a module in both roles for `pepr dev`, which starts it ahead of need so that a reload waits for no start-up.
import { startAdmission, startScanner } from "@pepr/admission-server";
import { runHost, Sweeper } from "@pepr/runtime";
import { Log } from "@pepr/sdk";
import { needsWatcher } from "@pepr/sdk/host";
import { attachStores, PEPR_STORE } from "@pepr/store";
import { startWatcher } from "@pepr/watcher";
import type { HostJob } from "../dev/host-process.js";

const REPORT_EVERY_MS = 5000;

async function serve({ name, directory, env }: HostJob): Promise<void> {
  const { readiness, server } = await runHost({
    role: "dev",
    name,
    directory,
    overrides: env,
    prepare: attachStores,
    start(host, module) {
      // The word comes when the previous host has ended, so that two never work on one object.
      process.once("message", () => {
        const { capabilities } = module;
        if (host.settings.features.reports) startScanner(host, module);
        if (needsWatcher(capabilities)) startWatcher(host, module);
        else Sweeper.startAlone(host, { store: PEPR_STORE, capabilities });
      });
      return startAdmission(host, module);
    },
  });
  const reports = setInterval(
    () => Log.warn({ problems: readiness.problems() }, "Not ready"),
    REPORT_EVERY_MS,
  );
  await readiness.whenPassingProbes();
  clearInterval(reports);
  process.send!(server.port);
}

process.once("message", (job: HostJob) => void serve(job));
process.once("disconnect", () => process.exit(1));
