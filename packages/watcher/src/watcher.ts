import {
  LeaderElection,
  type ConnectedHost,
  type Host,
  type LoadedModule,
  type Standing,
} from "@pepr/runtime";
import { Log } from "@pepr/sdk";
import { namesOf, needsWatcher, SYSTEM_NAMESPACE } from "@pepr/sdk/host";
import { addActivityGauges, callMetrics } from "./metrics.js";
import { Plan } from "./plan.js";
import { followApiRequests } from "./work/api-requests.js";
import { Calls } from "./work/calls.js";
import { LeaderTerm } from "./work/leader-term.js";

const SHUTDOWN_GRACE_MS = 5000;
/** One second of a 15 s lease, of the five that lie between the renew deadline and a takeover. */
const ABORT_GRACE_SHARE = 1 / 15;
/** Covers what is left of a shutdown after the Lease is released. */
const EXIT_SECONDS = 3;
const SLOW_CALL_CHECK_MS = 5000;

/**
 * Runs a module's Watch, Reconcile, Finalize and OnSchedule, from when the host is ready until it shuts down.
 * The module is already loaded, so while another process leads, this one is a warm standby.
 */
export function startWatcher(host: Host, module: LoadedModule): void {
  if (!needsWatcher(module.capabilities)) return;
  new Watcher(connected(host)).run(module);
}

export function connected(host: Host): ConnectedHost {
  const { cluster, informers } = host;
  if (cluster && informers) return { ...host, cluster, informers };
  throw new Error(
    "Watch, Reconcile, Finalize and OnSchedule need a cluster. Set KUBECONFIG, or run in a pod.",
  );
}

/** For a process that competes for the Lease before it has loaded the module. */
export interface ElectionHooks {
  /** Whether to take or renew the Lease although no module is ready to run. */
  mayClaimUnready(): boolean;
  onLead(): void;
  /** Another process has held the Lease since this one did. */
  onLoss(): void;
}

/** Competes for the Lease, and starts, pauses and ends the module's work as leadership comes and goes. */
export class Watcher {
  readonly #host: ConnectedHost;
  readonly #hooks: ElectionHooks | undefined;
  readonly #election: LeaderElection | undefined;
  /** Set once the module has loaded and the host is ready. */
  #work: { plan: Plan; calls: Calls } | undefined;
  #term: LeaderTerm | undefined;

  constructor(host: ConnectedHost, hooks?: ElectionHooks) {
    this.#host = host;
    this.#hooks = hooks;
    // A development copy has no rival, and must not wait for the Lease of its own last run.
    this.#election = host.role === "dev" ? undefined : this.#campaign();
    host.metrics.gauge("pepr_watcher_leader", "1 while this pod runs the callbacks", () =>
      Number(this.#term?.mayRun() ?? false),
    );
    host.shutdown.add("release", () => this.resign());
  }

  /** Resolves after the first attempt to take the Lease. */
  async leadsAtOnce(): Promise<boolean> {
    await this.#election?.firstAttempt;
    return this.#isLeading();
  }

  /** Call it when `mayClaimUnready` has become true. */
  claimNow(): void {
    this.#election?.retryNow();
  }

  /** Stops competing, and lets another take over. */
  async resign(): Promise<void> {
    await this.#election?.stop();
    await this.#election?.release(this.#work?.calls.running.size ? EXIT_SECONDS : 0);
  }

  run(module: LoadedModule): void {
    const { cluster, metrics, readiness, shutdown, watchdog } = this.#host;
    const plan = new Plan(this.#host, module);
    const calls = new Calls(watchdog, callMetrics(metrics, plan.callees));
    followApiRequests(cluster.server);
    this.#exposeState(plan, calls);
    void readiness.whenReady().then(() => {
      this.#work = { plan, calls };
      if (this.#isLeading()) this.#lead();
      else this.claimNow();
    });

    const slowCallCheck = setInterval(() => calls.warnOfSlowCalls(), SLOW_CALL_CHECK_MS).unref();
    shutdown.add("drain", () => {
      clearInterval(slowCallCheck);
      this.#term?.end();
      return calls.cancel("The watcher is shutting down", SHUTDOWN_GRACE_MS);
    });
  }

  #campaign(): LeaderElection {
    const { cluster, name, readiness, settings, shutdown } = this.#host;
    const election: LeaderElection = new LeaderElection(cluster, {
      lease: { namespace: SYSTEM_NAMESPACE, name: namesOf({ name }).lease },
      leaseSeconds: settings.leaseSeconds,
      log: Log,
      mayClaim: () =>
        // A leader renews until its calls have ended, but a standby that is leaving has no use for the Lease.
        this.#term !== undefined ||
        (!shutdown.signal.aborted && (this.#work !== undefined || Boolean(this.#hooks?.mayClaimUnready()))),
      onChange: standing => this.#act(standing),
    });
    // A rollout must not replace a working pod with one that could never lead.
    const problem = (): string | undefined => election.lastError?.message;
    readiness.waitFor("Lease", election.writable, problem);
    void election.writable.then(() => readiness.report("Lease", problem));
    return election;
  }

  #isLeading = (): boolean => this.#election?.isLeading ?? true;

  #act(standing: Standing): void {
    if (standing === "leading") {
      this.#hooks?.onLead();
      return this.#lead();
    }
    // A suspended term keeps its backlog, so an outage of the API server loses no event and replays none.
    if (standing === "standby") this.#term = void this.#term?.end();
    void this.#stopCallbacksOrExit();
    if (standing === "standby") this.#hooks?.onLoss();
  }

  #lead(): void {
    if (this.#term) return this.#term.queue.wake();
    if (!this.#work || this.#host.shutdown.signal.aborted) return;
    this.#term = new LeaderTerm(this.#work.calls, this.#isLeading);
    this.#work.plan.start(this.#term);
    Log.debug("Scheduling processed");
  }

  async #stopCallbacksOrExit(): Promise<void> {
    if (!this.#work) return;
    const graceMs = this.#host.settings.leaseSeconds * 1000 * ABORT_GRACE_SHARE;
    const haveStopped = await this.#work.calls.cancel("This pod is no longer the leader", graceMs);
    if (haveStopped || this.#isLeading()) return;
    // Nothing else can stop them before another pod starts on the same objects.
    Log.fatal("Callbacks still run without the Lease; exiting");
    process.exit(1);
  }

  #exposeState(plan: Plan, calls: Calls): void {
    const { memory, metrics, readiness } = this.#host;
    const { informers } = plan;
    for (const informer of informers) {
      const problem = (): string | undefined =>
        informer.lastError?.message ?? (informer.hasSynced ? undefined : "listing");
      readiness.report(`watch ${informer.name}`, problem);
      memory.follow(informer, "watch");
    }
    addActivityGauges(metrics, plan.callees, {
      informers,
      finalized: plan.finalized,
      sweeper: plan.sweeper,
      waiting: () => [...(this.#term?.queue.waiting() ?? [])].map(job => [job.lane.name, job.queuedAt]),
      running: () => [...calls.running].map(({ call, startedAt }) => [call.callee.id, startedAt]),
    });
  }
}
