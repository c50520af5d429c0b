import { cachesIn, Sweeper, uniqueKinds } from "@pepr/runtime";
import type { ConnectedHost, Informer, LoadedModule } from "@pepr/runtime";
import { Log, type Capability } from "@pepr/sdk";
import { groupBy, groupKind, isAdmissionAction } from "@pepr/sdk/host";
import { PEPR_STORE } from "@pepr/store";
import { Finalizer } from "./actions/finalize.js";
import { ExistingMutations } from "./actions/mutate-existing.js";
import { Reconciler } from "./actions/reconcile.js";
import { Scheduler, type ScheduledJob } from "./actions/schedule.js";
import { Subscriber } from "./actions/subscriber.js";
import { timetableOf } from "./actions/timetable.js";
import { startWatch } from "./actions/watch.js";
import { Writer } from "./context/writer.js";
import { Generators } from "./generate/generators.js";
import { KeySources } from "./objects/key-sources.js";
import { WatchSources } from "./objects/sources.js";
import { limitYoungGeneration } from "./objects/young-generation.js";
import type { Callee } from "./work/calls.js";
import { queueKey } from "./work/queue-key.js";
import type { LeaderTerm } from "./work/leader-term.js";

/** All that a module asks of its watcher. The informers run from the start, so a warm standby is ready to lead. */
export class Plan {
  readonly callees: Callee[];
  readonly sweeper: Sweeper;
  readonly #host: ConnectedHost;
  readonly #subscribers: Subscriber[];
  readonly #sources: WatchSources;
  readonly #keySources = new Map<Subscriber, KeySources>();
  readonly #generators: Generators;
  readonly #existing: ExistingMutations | undefined;
  readonly #jobs: ScheduledJob[];

  constructor(host: ConnectedHost, module: LoadedModule) {
    this.#host = host;
    this.#jobs = scheduledJobs(module);
    const caches = cachesIn(host, module);
    limitYoungGeneration(module.bindings, caches);
    this.#sources = new WatchSources(host.informers, module, caches, host.settings.ignoredNamespaces.watch);
    const writer = new Writer(host.cluster, host.name);
    this.#subscribers = module.bindings
      .filter(({ record }) => !isAdmissionAction(record.action))
      .map(live => {
        const subscriber = new Subscriber(live, this.#sources.viewFor(live), writer);
        this.#keySources.set(subscriber, new KeySources(live, subscriber.view, this.#sources));
        return subscriber;
      });
    const generating = [...this.#keySources]
      .filter(([{ record }]) => record.action === "generate")
      .map(([subscriber, keySources]) => ({ subscriber, keySources }));
    this.#generators = new Generators(generating, writer, host.informers, module);
    const existing = module.bindings.filter(({ record }) => record.mutate?.existing);
    this.#existing = existing.length > 0 ? new ExistingMutations(host, module, existing) : undefined;
    this.callees = [...this.#subscribers, ...this.#jobs];
    const partlyWatched = this.#subscribers
      .filter(({ record }) => record.action === "finalize" && this.#sources.isPartial(record.kind))
      .map(({ record }) => record.kind);
    const { capabilities } = module;
    this.sweeper = new Sweeper(host, {
      store: PEPR_STORE,
      capabilities,
      partlyWatched: uniqueKinds(partlyWatched),
    });
  }

  get informers(): Informer[] {
    return [
      ...new Set([...this.#sources.all, ...this.#generators.informers, ...(this.#existing?.informers ?? [])]),
    ];
  }

  get finalized(): Informer[] {
    const finalizing = this.#subscribers.filter(({ record }) => record.action === "finalize");
    return [...new Set(finalizing.map(({ view }) => view.informer))];
  }

  start(term: LeaderTerm): void {
    const { settings } = this.#host;
    const whenLoaded = (subscribers: Subscriber[], start: () => void): void =>
      void Promise.all(subscribers.map(({ view }) => view.loaded())).then(start);

    for (const subscriber of this.#subscribers) {
      const { action, kind } = subscriber.record;
      if (action === "watch") {
        whenLoaded([subscriber], () => startWatch(term, subscriber));
      } else if (action === "reconcile") {
        const reconciler = new Reconciler(term, subscriber, queueKey(kind, settings.reconcileStrategy));
        whenLoaded([subscriber], () => reconciler.start(this.#keySources.get(subscriber)!));
      }
    }
    const finalizing = this.#subscribers.filter(({ record }) => record.action === "finalize");
    for (const subscribers of groupBy(finalizing, ({ record }) => groupKind(record.kind)).values()) {
      whenLoaded(subscribers, () => new Finalizer(term, this.sweeper.holder, subscribers).start());
    }
    this.#generators.start(term);
    void this.#existing?.run(term);
    void this.sweeper.run(term.ended);
    for (const job of this.#jobs) new Scheduler(term, job, this.#host.cluster.clock).start();
  }
}

function scheduledJobs({ schedules, definition }: LoadedModule): ScheduledJob[] {
  return schedules.map(({ capability, schedule }) => {
    const id = `${capability}/${schedule.name}`;
    const { ScheduleStore } = definition.capabilities.find(({ name }) => name === capability) as Capability;
    return {
      id,
      label: `${id} (schedule)`,
      log: Log,
      // It runs seldom, so its context can always follow it.
      returnsAtOnce: false,
      invoke: (_call, context) => schedule.run(context),
      schedule,
      timetable: timetableOf(schedule),
      store: ScheduleStore,
    };
  });
}
