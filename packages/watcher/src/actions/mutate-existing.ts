import { isDeepStrictEqual } from "node:util";
import { admissionRequest, Engine, ModuleEnforcement, type PatchOperation } from "@pepr/engine";
import { failureFields, fieldsOf, isApiError, PassSchedule, pause } from "@pepr/runtime";
import { settingsInForce, unlessChanged } from "@pepr/runtime";
import type { ConnectedHost, Informer, LoadedModule, Resource } from "@pepr/runtime";
import { Log, type AdmissionRequest } from "@pepr/sdk";
import { asksForNamespaceLabels, asRehearsal, EXCEPTION_KIND, kindKey, NAMESPACE_KIND } from "@pepr/sdk/host";
import { grantedTo, parseStamp, SYSTEM_NAMESPACE, whyNotSent } from "@pepr/sdk/host";
import type { ExceptionObject, KindRecord, KubeObject, LiveBinding, ModuleSettings } from "@pepr/sdk/host";
import { soleNamespaceOf } from "../objects/sources.js";
import { follow } from "../objects/follow.js";
import { addressOf } from "../objects/identity.js";
import type { LeaderTerm } from "../work/leader-term.js";

/** The time from one object's write to the next, so at most ten a second. */
const WRITE_INTERVAL_MS = 100;
const TICK_MS = 1000;
/** Labels can change without pause. Passes for them then take at most a fifth of the time. */
const REST_FACTOR = 4;
const PAGING = { pageSize: 50, outlastSnapshot: true };
/** For each kind and pass. */
const MAX_WARNINGS = 20;

interface Tally {
  changed: number;
  failed: number;
  mustRetry: boolean;
}

/** Brings stored objects into line with the mutations that have `existing`. It keeps no object. */
export class ExistingMutations {
  readonly #host: ConnectedHost;
  readonly #module: LoadedModule;
  readonly #bindings: LiveBinding[];
  readonly #settings: ModuleSettings;
  readonly #namespaces: Informer | undefined;
  #isOutdated = false;
  readonly #failures = new Map<string, number>();

  constructor(host: ConnectedHost, module: LoadedModule, bindings: LiveBinding[]) {
    this.#host = host;
    this.#module = module;
    this.#bindings = bindings;
    this.#settings = settingsInForce(host.registry.module, host.settings);
    const needsLabels =
      this.#settings.ignoreLabel || bindings.some(({ record }) => asksForNamespaceLabels(record));
    this.#namespaces = needsLabels ? host.informers.get(NAMESPACE_KIND) : undefined;
    module.params?.onChange(() => (this.#isOutdated = true));
    host.metrics.gauge(
      "pepr_watcher_existing_failures",
      "Stored objects that the last pass could not mutate",
      () => [...this.#failures].map(([kind, count]) => [{ kind }, count]),
    );
  }

  get informers(): Informer[] {
    return this.#namespaces ? [this.#namespaces] : [];
  }

  /** Makes passes until the term ends. It never rejects. */
  async run(term: LeaderTerm): Promise<void> {
    const { ended } = term;
    if (this.#namespaces) {
      await this.#namespaces.synced;
      follow(this.#namespaces, ended, ({ type, object, previous }) => {
        if (type === "MODIFIED" && !isDeepStrictEqual(object.metadata?.labels, previous?.metadata?.labels))
          this.#isOutdated = true;
      });
    }
    const kinds = new Map(this.#bindings.map(({ record }) => [kindKey(record.kind), record.kind]));
    const schedule = new PassSchedule();
    while (!ended.aborted) {
      this.#isOutdated = false;
      const startedAt = performance.now();
      let mustRetry = false;
      for (const kind of kinds.values()) if ((await this.#pass(term, kind)).mustRetry) mustRetry = true;
      const waitMs = schedule.waitMsAfter({ hasFailed: mustRetry });
      const dueAt = performance.now() + waitMs;
      await pause(Math.min(waitMs, REST_FACTOR * (performance.now() - startedAt)), ended);
      do await pause(TICK_MS, ended);
      while (!ended.aborted && !this.#isOutdated && performance.now() < dueAt);
    }
  }

  async #pass(term: LeaderTerm, kind: KindRecord): Promise<Tally> {
    const { cluster } = this.#host;
    const { ended: signal } = term;
    const tally: Tally = { changed: 0, failed: 0, mustRetry: false };
    const bindings = this.#bindings.filter(({ record }) => kindKey(record.kind) === kindKey(kind));
    try {
      const engine = await this.#engineFor(bindings);
      const resource = await cluster.discover(kind, { signal });
      const [home, ...otherHomes] = new Set(bindings.map(soleNamespaceOf));
      const namespace = resource.namespaced && otherHomes.length === 0 ? home : undefined;
      for await (const object of cluster.list<KubeObject>(resource, { ...PAGING, namespace, signal })) {
        if (!term.mayRun()) return { ...tally, mustRetry: true };
        await this.#align(term, engine, resource, object, tally).catch((failure: unknown) => {
          // A refusal of the change itself will be the same next time.
          if (isApiError(failure) && !isApiError(failure, 400, 403, 404, 422)) tally.mustRetry = true;
          if (isApiError(failure, 404, 409) || ++tally.failed > MAX_WARNINGS) return;
          const { error, fix } = failureFields(failure);
          Log.warn({ ...fieldsOf(object), error, fix }, "Cannot mutate an existing object");
        });
      }
    } catch (failure) {
      const { error, fix } = failureFields(failure);
      if (!signal.aborted)
        Log.error({ kind: kind.kind, error, fix }, "Cannot list the objects to mutate; retrying");
      tally.failed++;
      tally.mustRetry = true;
    }
    const { changed, failed } = tally;
    this.#failures.set(kind.kind, failed);
    Log[changed + failed > 0 ? "info" : "debug"](
      { kind: kind.kind, changed, failed },
      "Mutated existing objects",
    );
    return tally;
  }

  /** A new one for each pass, with the exceptions of the moment. */
  async #engineFor(bindings: LiveBinding[]): Promise<Engine> {
    const { cluster, watchdog } = this.#host;
    const settings = this.#settings;
    const enforcement = new ModuleEnforcement(settings, this.#module.bindings);
    try {
      for await (const object of settings.clusterExceptions
        ? cluster.list<ExceptionObject>(EXCEPTION_KIND)
        : []) {
        const granted = grantedTo(settings.uuid, object);
        if (granted) enforcement.grant(granted);
      }
    } catch (error) {
      if (!isApiError(error, 404)) throw error;
    }
    return new Engine({
      bindings,
      // Whatever the webhooks do with the edits of a callback that throws, none is stored from here.
      settings: { ...settings, onError: "reject" },
      enforcement,
      namespaces: { labelsOf: this.#labelsOf },
      clock: cluster.clock,
      onCall: label => (watchdog.lastBinding = label),
    });
  }

  #labelsOf = (name: string): Record<string, string> | undefined =>
    this.#namespaces?.get({ name })?.metadata?.labels;

  async #align(
    term: LeaderTerm,
    engine: Engine,
    resource: Resource,
    object: KubeObject,
    tally: Tally,
  ): Promise<void> {
    if (object.metadata?.deletionTimestamp) return;
    const { cluster, name: fieldManager } = this.#host;
    const { result, patch } = await this.#mutate(engine, resource, object);
    if (isAlike(object, result)) return;

    // The patch is for this state alone. With a stale version it fails with 409.
    const send = (dryRun: boolean): Promise<KubeObject> =>
      cluster.jsonPatch<KubeObject>(resource, addressOf(object), [...patch, unlessChanged(object)], {
        fieldManager,
        dryRun,
      });
    try {
      // The API server drops or respells some values, and such a change is none.
      if (isAlike(object, await send(true))) return;
      // Each later pass would change it again. After the request, so that a callback which writes the time shows.
      if (!isAlike(result, (await this.#mutate(engine, resource, result)).result))
        throw new Error(
          "The mutation changes its own result. Make it do nothing to an object that already has the change.",
        );
      if (!term.mayRun()) return;
      await send(false);
      tally.changed++;
    } finally {
      await pause(WRITE_INTERVAL_MS, term.ended);
    }
  }

  /** As if the object were created today, and then updated with no change. Each binding runs in one of the two. */
  async #mutate(
    engine: Engine,
    { plural }: Resource,
    stored: KubeObject,
  ): Promise<{ result: KubeObject; patch: PatchOperation[] }> {
    const user = {
      username: `system:serviceaccount:${SYSTEM_NAMESPACE}:${this.#host.name}`,
      groups: ["system:authenticated"],
    };
    let result = stored;
    const patch: PatchOperation[] = [];
    for (const operation of ["CREATE", "UPDATE"] as const) {
      const oldObject = operation === "UPDATE" ? stored : undefined;
      const request: AdmissionRequest = admissionRequest({
        operation,
        object: result,
        oldObject,
        plural,
        user,
        dryRun: true,
      });
      if (whyNotSent(request, this.#settings, this.#labelsOf)) break;
      const deadline = performance.now() + this.#settings.webhookTimeout * 1000;
      const decision = await asRehearsal({}, () =>
        engine.decide("mutate", request, {
          deadline,
          only: ({ event }) => (event === "CREATE") === (operation === "CREATE"),
        }),
      );
      if (!decision.response.allowed) throw new Error(decision.problem ?? decision.steps.at(-1)?.message);
      result = (decision.object as KubeObject | undefined) ?? result;
      patch.push(...(decision.patch ?? []));
    }
    return { result, patch };
  }
}

function isAlike(a: KubeObject, b: KubeObject): boolean {
  return a === b || isDeepStrictEqual(withoutBookkeeping(a), withoutBookkeeping(b));
}

/** Leaves out what is no reason to write: stamps, and what the API server keeps up. */
function withoutBookkeeping({ metadata, ...rest }: KubeObject): unknown {
  const annotations = Object.entries(metadata?.annotations ?? {}).filter(
    ([key, value]) => !parseStamp(key, value),
  );
  const own = {
    ...metadata,
    annotations: Object.fromEntries(annotations),
    managedFields: undefined,
    generation: undefined,
  };
  // Through JSON, since a callback can leave a field undefined.
  return JSON.parse(JSON.stringify({ ...rest, metadata: own }));
}
