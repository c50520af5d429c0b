import type { User } from "@pepr/engine";
import type { Bundle } from "@pepr/runtime";
import { EXCEPTION_KIND, type MemoryStore } from "@pepr/sdk/host";
import { guardCluster } from "../cluster-guard.js";
import type { InputProblem, Manifest } from "../manifests/manifest.js";
import { groupKind, groupKindOf, type KubeObject } from "../object.js";
import type { Recording } from "../replay/recording.js";
import { Replay } from "../replay/replay.js";
import type { BindingResult } from "../result.js";
import { ImitatedApiServer } from "./api-server/imitation.js";
import { givenParams, requireGoodParams, withoutOtherValues } from "./given-params.js";
import { hostVariableNotes } from "./host-variables.js";
import { KindCatalog } from "./kind-catalog.js";
import { loadForReview, type BundledModule } from "./load.js";
import { memoryStores } from "./memory-stores.js";
import { OfflineCluster } from "./offline-cluster.js";
import { OfflineReviewer } from "./reviewer.js";
import type { ApiServer } from "./submission.js";
import { ManifestRunner, type ManifestResult } from "./manifest-runner.js";

export type { ManifestResult };

export interface TestOptions {
  /** For the objects that name none. */
  namespace?: string;
  user?: User;
  /** Objects that `Cache` and `WithNamespaceLabel` see beside the manifests. They are not reviewed. */
  cached?: Iterable<KubeObject>;
  /** Stored objects. A manifest with the kind, namespace and name of one is reviewed as its update. */
  old?: Iterable<KubeObject>;
  /** Requests to replay, after the manifests. `old` then has what was stored before the first. */
  recordings?: Iterable<Recording>;
  /** Values for each capability's `Params`, by its name. */
  params?: Record<string, unknown>;
  /** Keep the bindings that did not match in each result, and time those that did. */
  explain?: boolean;
  /** Send the objects through a real API server, which is started for the purpose. */
  server?: boolean | { onProgress: (message: string) => void };
  /** Takes each result in the place of `results`, so that no object has to stay in memory. */
  onResult?: (result: ManifestResult) => void;
}

export interface TestRun {
  results: ManifestResult[];
  /** The manifests that the API server would take for malformed. */
  problems: InputProblem[];
  /** What holds for the whole run, such as state that the module read and a cluster has more of. */
  notes: string[];
  /** How often each `K8s` call was refused. */
  refusedCalls: ReadonlyMap<string, number>;
}

/**
 * Loads a module into this process, and reviews each manifest and what controllers would create from it.
 * Each of the iterables is gone through more than once.
 */
export async function testManifests(
  module: BundledModule,
  manifests: Iterable<Manifest>,
  options: TestOptions = {},
): Promise<TestRun> {
  const cluster = new OfflineCluster(new KindCatalog([]), options.namespace);
  const results: ManifestResult[] = [];
  const notes = new Set<string>();
  const guard = await guardCluster();
  let server: ApiServer | undefined;
  try {
    const stores = memoryStores();
    const suppliedKinds = new Set<string>();
    for (const object of options.cached ?? []) suppliedKinds.add(groupKindOf(object));
    const openParams = givenParams(options.params)!;
    const loaded = await loadForReview(module, {
      openParams(definition) {
        if (!options.params)
          notes.add(
            `The Params of ${definition.capability} had their defaults. Add a cluster's with --params.`,
          );
        return openParams(definition);
      },
      openStore: (capability, area) =>
        onRead(stores(capability, area), () =>
          notes.add(`The store of ${capability} was read, and starts empty here.`),
        ),
      openCache(kind) {
        if (!suppliedKinds.has(groupKind(kind)))
          notes.add(`The cache of ${kind.kind} held only the input. Add a cluster's with --cached.`);
        return cluster.openCache(kind);
      },
    });
    const reviewer = new OfflineReviewer(loaded, cluster.labelsOf, { timings: options.explain });
    requireGoodParams(loaded.capabilities, withoutOtherValues(loaded.capabilities, options.params));
    const honour = (object: KubeObject): void => {
      if (object.kind !== EXCEPTION_KIND.kind) return;
      const { state = "Active", message } = reviewer.honour(cluster.place(object)) ?? {};
      if (state !== "Active") notes.add(`The exception ${object.metadata?.name} exempts nothing. ${message}`);
    };
    for (const object of options.cached ?? []) honour(object);
    if (loaded.settings.clusterExceptions) for (const { object } of manifests) honour(object);
    const imitation = (server = new ImitatedApiServer(cluster, reviewer));
    if (options.server) {
      const { RealApiServer } = await import("../run/real-api-server.js");
      server = await RealApiServer.start(
        { module: loaded, reviewer, cluster, imitation },
        Object(options.server),
      );
    }
    const runner = new ManifestRunner({ cluster, reviewer, imitation, server }, options);
    const { onResult = result => results.push(result) } = options;
    const report = (result: ManifestResult): void => {
      const bindings = result.bindings.filter(({ outcome }) => options.explain || outcome !== "skipped");
      onResult({ ...result, bindings: bindings.map(binding => withThrowSite(binding, module.bundle)) });
    };
    await runner.run(manifests, report);
    let { problems } = runner;
    if (options.recordings) {
      const replay = new Replay({ settings: loaded.settings, cluster, reviewer, imitation }, report);
      for (const note of await replay.run(options.recordings, options.old)) notes.add(note);
      if (options.server) notes.add("Recorded requests do not go through the API server of --server.");
      problems = [...problems, ...replay.problems];
    } else if (runner.unmatchedOld > 0)
      notes.add(
        `The input has no new version of ${runner.unmatchedOld} of the old objects. No deletion was tested.`,
      );
    for (const note of [...reviewer.warnings, ...hostVariableNotes(module)]) notes.add(note);
    return { results, problems, notes: [...notes], refusedCalls: guard.refused };
  } finally {
    await server?.close();
    await guard.close();
  }
}

/** Takes the innermost frame that is the author's own, and else one of a library that the module bundles. */
function withThrowSite({ stack = "", ...binding }: BindingResult, { file, sources }: Bundle): BindingResult {
  const places = stack
    .split("\n")
    .filter(frame => /^\s+at /.test(frame) && frame.includes(file))
    .map(frame => sources.rewrite(frame.slice(frame.lastIndexOf(file))).replace(/:\d+\)?$/, ""));
  const thrownAt = places.find(place => !place.startsWith("node_modules/")) ?? places[0];
  return { ...binding, ...(thrownAt && { thrownAt }) };
}

/** Tells of each read whose answer a cluster's store could change. An item that the run wrote is no such read. */
function onRead(store: MemoryStore, listener: () => void): MemoryStore {
  const plain = Object.getPrototypeOf(store) as MemoryStore;
  store.getItem = key => {
    const item = plain.getItem.call(store, key);
    if (item === null) listener();
    return item;
  };
  store.keys = () => (listener(), plain.keys.call(store));
  store.subscribe = receiver => (listener(), plain.subscribe.call(store, receiver));
  store.onReady = receiver => (listener(), plain.onReady.call(store, receiver));
  return store;
}
