import { LeaderElection, type Host, type LoadedModule, type Standing } from "@pepr/runtime";
import { Log } from "@pepr/sdk";
import { SYSTEM_NAMESPACE } from "@pepr/sdk/host";
import { addActivityGauges, callMetrics } from "./metrics.js";
import { Plan, type ConnectedHost } from "./plan.js";
import { Calls } from "./work/calls.js";
import { Term } from "./work/term.js";

const SHUTDOWN_GRACE_MS = 5000;
/** One second of a 15 s lease, of the five that lie between the renew deadline and a takeover. */
const ABORT_GRACE_SHARE = 1 / 15;
/** Covers what is left of a shutdown after the Lease is released. */
const EXIT_SECONDS = 3;
const SLOW_CALL_CHECK_MS = 5000;

/** Runs a module's Watch, Reconcile, Finalize and OnSchedule, from when the host is ready until it shuts down. */
export function startWatcher(host: Host, module: LoadedModule): void {
  if (module.schedules.length === 0 && !module.bindings.some(({ binding }) => binding.isWatch)) return;
  const { cluster, informers } = host;
  if (!cluster || !informers) {
    throw new Error(
      "Watch, Reconcile, Finalize and OnSchedule need a cluster. Set KUBECONFIG, or run in a pod.",
    );
  }
  new Watcher({ ...host, cluster, informers }, module).start();
}

/** Starts, pauses and ends the module's work as leadership comes and goes. */
class Watcher {
  readonly #host: ConnectedHost;
  readonly #plan: Plan;
  readonly #calls: Calls;
  #election: LeaderElection | undefined;
  #term: Term | undefined;

  constructor(host: ConnectedHost, module: LoadedModule) {
    this.#host = host;
    this.#plan = new Plan(host, module);
    this.#calls = new Calls(host.watchdog, callMetrics(host.metrics, this.#plan.callees));
  }

  start(): void {
    const { readiness, shutdown } = this.#host;
    this.#exposeState();
    void readiness.whenReady().then(() => this.#campaign());

    const slowCallCheck = setInterval(() => this.#calls.warnOfSlowCalls(), SLOW_CALL_CHECK_MS).unref();
    shutdown.add("drain", () => {
      clearInterval(slowCallCheck);
      this.#term?.end();
      return this.#calls.cancel("The watcher is shutting down", SHUTDOWN_GRACE_MS);
    });
    shutdown.add("release", async () => {
      await this.#election?.stop();
      await this.#election?.release(this.#calls.running.size > 0 ? EXIT_SECONDS : 0);
    });
  }

  #campaign(): void {
    const { cluster, name, role, settings, shutdown } = this.#host;
    if (shutdown.signal.aborted) return;
    // A development copy has no rival, and must not wait for the Lease of its own last run.
    if (role === "dev") return this.#act("leading");
    this.#election = new LeaderElection(cluster, {
      lease: { namespace: SYSTEM_NAMESPACE, name: `${name}-watcher` },
      leaseSeconds: settings.leaseSeconds,
      log: Log,
      onChange: standing => this.#act(standing),
    });
  }

  #isLeading = (): boolean => this.#election?.isLeading ?? this.#term !== undefined;

  #act(standing: Standing): void {
    if (standing !== "leading") {
      // A suspended term keeps its backlog, so an outage of the API server loses no event and replays none.
      if (standing === "standby") this.#term = void this.#term?.end();
      void this.#stopCallbacksOrExit();
    } else if (this.#term) {
      this.#term.queue.wake();
    } else if (!this.#host.shutdown.signal.aborted) {
      this.#term = new Term(this.#calls, this.#isLeading);
      this.#plan.start(this.#term);
      Log.debug("Scheduling processed");
    }
  }

  async #stopCallbacksOrExit(): Promise<void> {
    const graceMs = this.#host.settings.leaseSeconds * 1000 * ABORT_GRACE_SHARE;
    if ((await this.#calls.cancel("This pod is no longer the leader", graceMs)) || this.#isLeading()) return;
    // Nothing else can stop them before another pod starts on the same objects.
    Log.fatal("Callbacks still run without the Lease; exiting");
    process.exit(1);
  }

  #exposeState(): void {
    const { metrics, readiness } = this.#host;
    const informers = this.#plan.sources.all;
    for (const informer of informers) {
      const problem = (): string | undefined =>
        informer.lastError?.message ?? (informer.hasSynced ? undefined : "listing");
      readiness.report(`watch ${informer.name}`, problem);
    }
    readiness.report("Lease", () => this.#election?.lastError?.message);
    addActivityGauges(metrics, this.#plan.callees, {
      informers,
      finalized: this.#plan.finalized,
      isLeading: this.#isLeading,
      waiting: () => [...(this.#term?.queue.waiting() ?? [])].map(job => [job.lane.name, job.queuedAt]),
      running: () => [...this.#calls.running].map(({ call, startedAt }) => [call.callee.id, startedAt]),
    });
  }
}
