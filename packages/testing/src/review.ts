import { admissionRequest, type User } from "@pepr/engine";
import type { CapabilityExport, ModuleConfig, PeprModule } from "@pepr/sdk";
import { bindHost, parseSettings } from "@pepr/sdk/host";
import { guardCluster } from "./cluster-guard.js";
import { identified, type Identifiable } from "./object.js";
import { givenParams, requireGoodParams } from "./offline/given-params.js";
import { KindCatalog } from "./offline/kind-catalog.js";
import { memoryStores, type StoreContents } from "./offline/memory-stores.js";
import { OfflineCluster } from "./offline/offline-cluster.js";
import { OfflineReviewer, type ReviewedModule } from "./offline/reviewer.js";
import { oneAtATime } from "./offline/one-at-a-time.js";
import type { ReviewResult } from "./result.js";
import { subresourceRequest, type Subresource } from "./review-subresource.js";

export type Reviewable = PeprModule | CapabilityExport | readonly CapabilityExport[];

export interface ReviewOptions {
  /** The default is `UPDATE` when there is an `oldObject`, and `CREATE` otherwise. */
  operation?: "CREATE" | "UPDATE" | "DELETE";
  /** The stored object that an update replaces. */
  oldObject?: Identifiable;
  /** Sends a write to this subresource of the object. It decides the operation. */
  subresource?: Subresource;
  /** For `exec`, `attach`, `scale`, `eviction` and `binding`: the fields that the client sends, such as `command`. */
  body?: object;
  user?: User;
  /** As in a cluster, writes to a `Store` and `sdk.writeEvent` then do nothing. */
  dryRun?: boolean;
  /** Give each binding that ran its `milliseconds`. */
  timings?: boolean;
  /** What each capability's store holds, by its name. The review then leaves the usual stores alone. */
  store?: StoreContents;
  /** Values for each capability's `Params`, by its name. */
  params?: Record<string, object>;
  /** What `Cache` holds, the Namespaces whose labels `WithNamespaceLabel` tests, and PeprExceptions. */
  cached?: readonly Identifiable[];
  /** In place of these parts of the `pepr` section of package.json, such as `modes` and `exceptions`. */
  config?: Partial<ModuleConfig>;
}

/** Capabilities have no package.json. A test should notice a mutation that throws. */
const BARE_CONFIG: ModuleConfig = { uuid: "test", onError: "reject" };

/**
 * Runs an object through the mutations and then the validations, by the code that the webhooks run.
 * @example expect(await review(policies, pod)).toMatchObject({ allowed: false, messages: ["no team"] });
 */
export function review<T extends Identifiable>(
  subject: Reviewable,
  object: T,
  options: ReviewOptions = {},
): Promise<ReviewResult<T>> {
  return oneAtATime(() => reviewNow(subject, object, options)) as Promise<ReviewResult<T>>;
}

async function reviewNow(
  subject: Reviewable,
  object: Identifiable,
  options: ReviewOptions,
): Promise<ReviewResult<unknown>> {
  const { oldObject, operation = oldObject ? "UPDATE" : "CREATE", user, dryRun, store } = options;
  const { subresource, body, timings, params } = options;
  if (subresource && options.operation)
    throw new TypeError("A subresource decides the operation; give only one.");
  if (body && !subresource) throw new TypeError("A body needs a subresource.");
  if ((operation === "UPDATE") !== Boolean(oldObject)) {
    throw new TypeError("An UPDATE needs an oldObject, and no other operation takes one.");
  }
  const module = moduleOf(subject, options.config);
  const stranger = Object.keys(store ?? {}).find(
    key => !module.capabilities.some(({ name }) => name === key),
  );
  if (stranger) throw new TypeError(`store has items by capability name, and none is named "${stranger}".`);

  requireGoodParams(module.capabilities, params);

  const cached = (options.cached ?? []).map(identified);
  const cluster = new OfflineCluster(new KindCatalog(cached));
  for (const one of cached) cluster.keep(cluster.receive(one));
  const received = cluster.receive(identified(object));
  const parts = {
    object: received,
    oldObject: oldObject && cluster.receive(identified(oldObject)),
    plural: cluster.kinds.pluralOf(received),
    user,
    dryRun,
  };
  const request = subresource
    ? subresourceRequest(parts, subresource, body)
    : admissionRequest({ ...parts, operation });

  const reviewer = new OfflineReviewer(module, cluster.labelsOf, { timings });
  for (const one of cached) reviewer.honour(one);
  const guard = await guardCluster();
  const unbind = bindHost({
    openCache: cluster.openCache,
    openParams: givenParams(params),
    ...(store && { openStore: memoryStores(name => store[name]) }),
  });
  try {
    return await reviewer.addTemplateReview(request, await reviewer.review(request));
  } finally {
    unbind();
    await guard.close();
  }
}

export function moduleOf(subject: Reviewable, config: ReviewOptions["config"]): ReviewedModule {
  const { packageJson, capabilities, options } =
    "definition" in subject
      ? subject.definition
      : { packageJson: { pepr: BARE_CONFIG }, capabilities: [subject].flat(), options: {} };
  const settings = parseSettings({ ...packageJson, pepr: { ...packageJson.pepr, ...config } });
  return { settings, capabilities, options };
}
