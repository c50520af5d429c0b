import { guardCluster } from "../cluster-guard.js";
import type { Manifest } from "../manifests/parse.js";
import type { KubeObject } from "../object.js";
import type { ReviewResult } from "../result.js";
import { KindCatalog } from "./kind-catalog.js";
import { loadForReview, type BundledModule } from "./load.js";
import { memoryStores } from "./memory-stores.js";
import { OfflineCluster } from "./offline-cluster.js";
import { podOfTemplate } from "./pod-template.js";
import { admissionRequest, type User } from "./request.js";
import { OfflineReviewer } from "./reviewer.js";

export interface TestOptions {
  /** For the objects that name none. */
  namespace?: string;
  user?: User;
  /** Objects that `Cache` and `WithNamespaceLabel` see beside the manifests. They are not reviewed. */
  cached?: readonly KubeObject[];
  /** Keep the bindings that did not match in each result. */
  explain?: boolean;
}

export interface ManifestResult extends ReviewResult {
  manifest: Manifest;
  /** The object as the first mutation got it. */
  sent: KubeObject;
  /** The workload, when this is the result for its pod template. */
  templateOf?: KubeObject;
}

export interface TestRun {
  results: ManifestResult[];
  /** How often each `K8s` call was refused. */
  refusedCalls: ReadonlyMap<string, number>;
}

/** Loads a module into this process, and reviews the creation of each manifest and of its workload's Pods. */
export async function testManifests(
  module: BundledModule,
  manifests: readonly Manifest[],
  { namespace, user, cached = [], explain }: TestOptions = {},
): Promise<TestRun> {
  const known = [...cached, ...manifests.map(({ object }) => object)];
  const cluster = new OfflineCluster(new KindCatalog(known), namespace);
  const guard = await guardCluster();
  try {
    const loaded = await loadForReview(module, { openStore: memoryStores(), openCache: cluster.openCache });
    const reviewer = new OfflineReviewer(loaded, cluster.labelsOf);
    const cachedKinds = new Set(["Namespace", ...reviewer.caches.map(({ kind }) => kind)]);
    for (const object of known) if (cachedKinds.has(object.kind)) cluster.keep(cluster.receive(object));

    const create = async (manifest: Manifest, object: KubeObject, user?: User): Promise<ManifestResult> => {
      const sent = cluster.receive(object);
      const plural = cluster.kinds.pluralOf(sent);
      const request = admissionRequest({ operation: "CREATE", object: sent, plural, user });
      const result = await cluster.without(sent, () => reviewer.review(request));
      const bindings = result.bindings.filter(({ outcome }) => explain || outcome !== "skipped");
      return { ...result, bindings, manifest, sent };
    };
    const results: ManifestResult[] = [];
    for (const manifest of manifests) {
      const result = await create(manifest, manifest.object, user);
      results.push(result);
      const template = reviewer.reviewsPods && podOfTemplate(result.object);
      if (template)
        results.push({ ...(await create(manifest, template.pod, template.user)), templateOf: result.sent });
    }
    return { results, refusedCalls: guard.refused };
  } finally {
    await guard.close();
  }
}
