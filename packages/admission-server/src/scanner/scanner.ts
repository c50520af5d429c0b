import { Engine } from "@pepr/engine";
import { followNamespaces, pause, removeReports, type Host, type LoadedModule } from "@pepr/runtime";
import { Log } from "@pepr/sdk";
import { bindingLabel, DEFAULT_REPORTS, failureMessage, isScanned, kindsToScan } from "@pepr/sdk/host";
import { engineOptionsOf } from "../engine-options.js";
import { KindScanner } from "./kind-scanner.js";
import { Ledger } from "./ledger.js";
import { Publisher } from "./publisher.js";
import { reportOn, type NamespaceReport } from "./report.js";
import { followTriggers } from "./triggers.js";

/** Changes that come together, as in a rollout, make one write. */
const PUBLISH_EVERY_MS = 2000;
const MAX_FAILURES_IN_A_ROUND = 10;

/** Keeps reports of what the module's validations say of stored objects, from when the host is ready until it stops. */
export function startScanner(host: Host, module: LoadedModule): void {
  const { cluster, name, metrics, readiness, shutdown } = host;
  if (!cluster) throw new Error("Reports need a cluster. Set KUBECONFIG, or run in a pod.");
  const { signal } = shutdown;
  const options = engineOptionsOf(host, module);
  const { settings } = options;
  const { api, every } = settings.reports || DEFAULT_REPORTS;
  // The API server applies `ignoreLabel` for the webhooks. A scan must apply it itself, so it needs the
  // namespaces' labels.
  if (settings.ignoreLabel) options.namespaces ??= followNamespaces(host, "ignoreLabel");

  const records = module.bindings.map(({ record }) => record);
  const unscanned = records.filter(record => record.action === "validate" && !isScanned(record));
  if (unscanned.length > 0)
    Log.info({ bindings: unscanned.map(bindingLabel) }, "These rules are in no report");

  const ledger = new Ledger();
  const scanners: KindScanner[] = [];
  const counts = new Map<string, NamespaceReport["counts"]>();
  const reviews = metrics.counter(
    "pepr_scan_reviews_total",
    "Stored objects that the scanner has reviewed",
  )({});
  metrics.gauge("pepr_policy_results", "Results in the reports, but for passes", () =>
    [...counts].flatMap(([namespace, all]) =>
      all.map(({ rule, result, count }): [Record<string, string>, number] => [
        { rule, namespace, result },
        count,
      ]),
    ),
  );
  void followTriggers(host, module, options, every * 1000, {
    rescan: namespace => scanners.forEach(scanner => scanner.rescan(namespace)),
    durationMs: () => Math.max(0, ...scanners.map(({ lastScanMs }) => lastScanMs)),
  });

  const run = async (): Promise<void> => {
    await readiness.whenReady();
    const parts = {
      cluster,
      engine: new Engine(options),
      options: { settings, labelsOf: (namespace: string) => options.namespaces?.labelsOf(namespace) },
      ledger,
      signal,
      onReview: () => void reviews.value++,
    };
    scanners.push(...kindsToScan(records).map(kind => new KindScanner(kind, parts)));
    for (const scanner of scanners) {
      readiness.report(`scan of ${scanner.name}`, () => scanner.problem);
      host.memory.add(scanner, "scan");
    }
    const publisher = new Publisher({ cluster, name, api, signal, onDrift: one => ledger.changed.add(one) });
    readiness.report("reports", () => publisher.problem);
    removeReports(cluster, name, api).catch((error: unknown) =>
      Log.warn({ reason: failureMessage(error) }, "Cannot remove the reports of the other API"),
    );

    // Nothing is published before every kind is listed, or partial reports would replace the whole ones of the
    // last run.
    while (!signal.aborted && !scanners.every(({ isSettled }) => isSettled)) await pause(100, signal);
    if (!signal.aborted) Log.info({ objects: reviews.value }, "First scan complete");
    for (; !signal.aborted; await pause(PUBLISH_EVERY_MS, signal)) {
      if (!(await publisher.catchUp())) continue;
      let failures = 0;
      for (const namespace of [...ledger.changed]) {
        ledger.changed.delete(namespace);
        const report = reportOn(ledger.entriesIn(namespace), namespace, settings.uuid);
        if (report.counts.length > 0) counts.set(namespace, report.counts);
        else counts.delete(namespace);
        if (await publisher.publish(namespace, report)) continue;
        // To the end of the line, so that it holds up no other.
        ledger.changed.add(namespace);
        if (++failures === MAX_FAILURES_IN_A_ROUND) break;
      }
    }
  };
  void run();
}
