import { connectCluster, type DiscoveredResource, type KindReference } from "@pepr/runtime";
import type { ObjectContext } from "@pepr/sdk";
import {
  bindHost,
  bindingLabel,
  cloneJson,
  compileObjectMatcher,
  describeCapabilities,
} from "@pepr/sdk/host";
import { failureMessage, isTerminalError, type KindRecord, type LiveBinding } from "@pepr/sdk/host";
import { idOf, ownMark, removeGenerated, requestedDelay, wantedObjects } from "@pepr/watcher";
import { withObjectContext, writeGenerated, Writer, type Condition, type EventRecord } from "@pepr/watcher";
import { guardCluster } from "../cluster-guard.js";
import { groupKind, groupKindOf, identified, typeOf, type Identifiable, type KubeObject } from "../object.js";
import { givenParams, requireGoodParams } from "../offline/given-params.js";
import { KindCatalog } from "../offline/kind-catalog.js";
import { memoryStores } from "../offline/memory-stores.js";
import { OfflineCluster } from "../offline/offline-cluster.js";
import { oneAtATime } from "../offline/one-at-a-time.js";
import { moduleOf, type Reviewable, type ReviewOptions } from "../review.js";
import { MemoryApi, type Write } from "./memory-api.js";

export interface ReconcileTestOptions extends Pick<ReviewOptions, "store" | "params" | "config"> {
  /** The other objects in the cluster: what `Cache` holds and `K8s` reads, and the Namespaces with their labels. */
  cached?: readonly Identifiable[];
  /** The default is `ADDED`. */
  phase?: "ADDED" | "MODIFIED" | "DELETED";
}

export interface Reconciled<T = KubeObject> {
  /** What `apply`, `K8s` and `Generate` wrote, in order. */
  writes: Write[];
  /** The object's conditions afterwards. */
  conditions: Condition[];
  events: EventRecord[];
  /** The soonest that a callback asked for, in milliseconds. */
  requeueAfter?: number;
  /** The message of the first throw. */
  error?: string;
  /** Whether the watcher would call again with backoff: after a throw that is no `TerminalError`, or a cleanup's `false`. */
  willRetry: boolean;
  /** The keys of the bindings that matched. */
  ran: string[];
  /** The object and all others afterwards. Pass them to a second call as `object` and `cached`. */
  object: T;
  cached: KubeObject[];
}

const PHASE_EVENTS = {
  ADDED: ["CREATE", "CREATEORUPDATE"],
  MODIFIED: ["UPDATE", "CREATEORUPDATE"],
  DELETED: ["DELETE"],
};

/**
 * Runs the Reconcile and Generate callbacks that match an object, and its Finalize if it is being deleted, on a
 * cluster in memory.
 * @example expect(await reconcile(operator, app, { cached: [secret] })).toMatchObject({ conditions: [{ status: "True" }] });
 */
export function reconcile<T extends Identifiable>(
  subject: Reviewable,
  object: T,
  options: ReconcileTestOptions = {},
): Promise<Reconciled<T>> {
  return oneAtATime(() => reconcileNow(subject, identified(object), options)) as Promise<never>;
}

async function reconcileNow(
  subject: Reviewable,
  given: KubeObject,
  options: ReconcileTestOptions,
): Promise<Reconciled> {
  const { store, params, phase = "ADDED" } = options;
  if (!given.metadata?.name) throw new TypeError("The object to reconcile needs a metadata.name.");
  const { settings, capabilities } = moduleOf(subject, options.config);
  requireGoodParams(capabilities, params);
  const live = describeCapabilities(capabilities);
  const bindings = bindingsFor(live.bindings, given);

  const others = (options.cached ?? []).map(identified);
  const known = new OfflineCluster(new KindCatalog(others));
  const kinds: KindRecord[] = live.capabilities.flatMap(({ bindings, caches }) => [
    ...caches,
    ...bindings.flatMap(one =>
      [one.kind, one.owns, one.dependsOn, one.triggeredBy, one.generates].flatMap(kind => kind ?? []),
    ),
  ]);
  const pluralOf = (one: KubeObject): string =>
    kinds.find(kind => groupKind(kind) === groupKindOf(one))?.plural ?? known.kinds.pluralOf(one);
  const api = new MemoryApi(pluralOf);
  for (const one of others) known.keep(api.put(known.receive(one)));
  const object = phase === "DELETED" ? known.receive(given) : api.put(known.receive(given));
  if (phase !== "DELETED") known.keep(object);
  const matching = bindings.filter(({ record, capability }) => {
    const isDue = {
      reconcile: PHASE_EVENTS[phase].includes(record.event),
      generate: phase !== "DELETED",
      finalize: phase !== "DELETED" && Boolean(object.metadata?.deletionTimestamp),
    }[record.action as string];
    const scope = {
      capabilityNamespaces: capability.namespaces,
      ignoredNamespaces: settings.ignoredNamespaces.watch,
      labelsOfNamespace: known.labelsOf,
    };
    return isDue && compileObjectMatcher(record, scope)(object as never) === undefined;
  });

  const guard = await guardCluster(api.listener);
  const cluster = connectCluster({ kubeconfig: process.env.KUBECONFIG })!;
  const unbind = bindHost({
    openCache: known.openCache,
    openParams: givenParams(params),
    ...(store && { openStore: memoryStores(name => store[name]) }),
  });
  try {
    const events: EventRecord[] = [];
    const writer = new Writer(cluster, `pepr-${settings.uuid}`, {
      record: (_object, one) => void events.push(one),
    });
    writer.resourceOf = ({ group = "", version, kind }: KindReference): Promise<DiscoveredResource> => {
      const sample = { apiVersion: `${group}/${version || "v1"}`, kind };
      return Promise.resolve({
        ...typeOf(sample),
        plural: pluralOf(sample),
        namespaced: known.kinds.isNamespaced(sample),
      });
    };
    const outcome = await callAll(writer, matching, object, phase);
    await prune(writer, bindings, api.objects, object, outcome);

    const after = api.find(object);
    const isCondition = ({ write, manager }: MemoryApi["writes"][number]): boolean =>
      manager === writer.name && write.subresource === "status";
    return {
      writes: api.writes.filter(one => !isCondition(one)).map(({ write }) => write),
      conditions: (after?.status as { conditions?: Condition[] } | undefined)?.conditions ?? [],
      events,
      ...outcome.next,
      ran: matching.map(({ record }) => record.key),
      object: after ?? object,
      cached: api.objects.filter(one => one !== after),
    };
  } finally {
    unbind();
    cluster.close();
    await guard.close();
  }
}

function bindingsFor(all: LiveBinding[], object: KubeObject): LiveBinding[] {
  const type = typeOf(object);
  const ofKind = all.filter(
    ({ record }) =>
      ["reconcile", "generate", "finalize"].includes(record.action) &&
      groupKind(record.kind) === groupKind(type),
  );
  const bindings = ofKind.filter(
    ({ record }) => !record.kind.version || record.kind.version === type.version,
  );
  if (bindings.length > 0) return bindings;
  const fix = ofKind[0] ? `Give it in ${ofKind[0].record.kind.version}.` : "Check its apiVersion and kind.";
  throw new TypeError(
    `No Reconcile, Generate or Finalize is bound to ${object.apiVersion} ${object.kind}. ${fix}`,
  );
}

interface Outcome {
  next: Pick<Reconciled, "requeueAfter" | "error" | "willRetry">;
  wanted: Set<string>;
  /** The kinds of each `Generate` that has not said what it wants. */
  undecided: Set<string>;
}

async function callAll(
  writer: Writer,
  matching: LiveBinding[],
  object: KubeObject,
  phase: string,
): Promise<Outcome> {
  const outcome: Outcome = { next: { willRetry: false }, wanted: new Set(), undecided: new Set() };
  const { next } = outcome;
  const fail = (thrown: unknown): void => {
    next.error ??= failureMessage(thrown);
    next.willRetry ||= !isTerminalError(thrown);
  };
  for (const { record, binding } of matching) {
    let isDecided = record.action !== "generate";
    const run = async (context: ObjectContext): Promise<void> => {
      const copy = cloneJson(object) as never;
      if (binding.watchCallback) {
        const delay = requestedDelay(
          await binding.watchCallback(copy, phase as never, undefined, context),
          bindingLabel(record),
        );
        if (delay !== undefined) next.requeueAfter = Math.min(delay, next.requeueAfter ?? delay);
      } else if (binding.finalizeCallback) {
        if ((await binding.finalizeCallback(copy, undefined, context)) === false) next.willRetry = true;
      } else if (!object.metadata?.deletionTimestamp) {
        const all = await wantedObjects(
          writer,
          record,
          object,
          await binding.generateCallback!(copy, undefined, context),
        );
        isDecided = true;
        for (const wanted of all) {
          outcome.wanted.add(wanted.mark.object);
          await writeGenerated(writer, wanted, { isAbandoned: () => false }).catch(fail);
        }
      }
    };
    const first = { signal: new AbortController().signal, attempt: 1 };
    await (withObjectContext(writer, record, object, first, run) as Promise<void>).catch(fail);
    if (!isDecided) for (const kind of record.generates ?? []) outcome.undecided.add(groupKind(kind));
  }
  return outcome;
}

async function prune(
  writer: Writer,
  bindings: LiveBinding[],
  stored: KubeObject[],
  source: KubeObject,
  { wanted, undecided }: Outcome,
): Promise<void> {
  if (!bindings.some(({ record }) => record.action === "generate")) return;
  for (const object of stored) {
    const id = idOf(typeOf(object), object);
    if (wanted.has(id) || undecided.has(groupKindOf(object))) continue;
    if (ownMark(writer.name, id, object)?.source === idOf(typeOf(source), source))
      await removeGenerated(writer, await writer.resourceOf(typeOf(object)), object);
  }
}
