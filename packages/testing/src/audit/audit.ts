import { modeOf, runPlugins, scan, type ScanOptions } from "@pepr/engine";
import { describeKind, failureMessage, isApiError, METADATA, type ClusterClient } from "@pepr/runtime";
import {
  asksForNamespaceLabels,
  bindingLabel,
  cacheKey,
  cacheScope,
  isAnyKind,
  isScanned,
  kindsToScan,
  NAMESPACE_KIND,
  workloadsJudgedBy,
} from "@pepr/sdk/host";
import type { BindingRecord, CacheRecord, ModuleSettings } from "@pepr/sdk/host";
import { itemsOf } from "@pepr/store";
import { guardCluster } from "../cluster-guard.js";
import { groupKind, type KubeObject } from "../object.js";
import { ImitatedApiServer } from "../offline/api-server/imitation.js";
import { hostVariableNotes } from "../offline/host-variables.js";
import { KindCatalog } from "../offline/kind-catalog.js";
import { loadForReview, type BundledModule } from "../offline/load.js";
import { memoryStores } from "../offline/memory-stores.js";
import { OfflineCluster } from "../offline/offline-cluster.js";
import { OfflineReviewer } from "../offline/reviewer.js";
import { honourExceptions, readParams, readStore } from "./cluster-state.js";
import type { AuditReport } from "./report.js";
import { Tally } from "./tally.js";

/** One small page of objects is all that an audit holds, and slow callbacks can outlast the list's snapshot. */
const PAGING = { pageSize: 250, outlastSnapshot: true };

export interface AuditOptions {
  /** Only the objects in this namespace. */
  namespace?: string;
  /** Called after each page, with the kind in hand and the number of objects so far. */
  onProgress?: (kind: string, objects: number) => void;
}

/** Loads a module into this process, and asks its validations whether each stored object could be created today. */
export async function auditCluster(
  module: BundledModule,
  cluster: ClusterClient,
  options: AuditOptions = {},
): Promise<AuditReport> {
  const notes: string[] = [];
  const problems: string[] = [];
  if (options.namespace) await requireNamespace(cluster, options.namespace);
  const store = await readStore(cluster, module.settings.uuid, notes);
  const time = new Date(cluster.clock.now());
  const known = new OfflineCluster(new KindCatalog([]));
  const guard = await guardCluster(cluster);
  try {
    const openStore = memoryStores(capability => itemsOf(store?.data ?? {}, capability));
    const params = await readParams(cluster, module.settings.uuid);
    const loaded = await loadForReview(module, {
      openStore,
      openCache: known.openCache,
      openParams: params.open,
    });
    const reviewer = new OfflineReviewer(loaded, known.labelsOf, {
      detectEdits: false,
      clock: cluster.clock,
    });
    const granted = await honourExceptions(cluster, reviewer, { ...options, ...loaded.settings }, notes);
    notes.push(...reviewer.warnings, ...hostVariableNotes(module));
    notes.push(...params.notesFor(loaded.capabilities));
    const validations = reviewer.bindings.filter(({ record }) => record.action === "validate");
    const audited = validations.filter(({ record }) => isScanned(record));
    for (const { record } of validations.filter(one => !isScanned(one.record))) {
      notes.push(`${bindingLabel(record)} was not run: ${whyNotScanned(record)}.`);
    }
    if (audited.length === 0)
      throw new Error("The module has no validation of created objects to audit with.");

    const records = audited.map(({ record }) => record);
    const workloads = workloadsJudgedBy(records);
    // What comes of a template meets the mutations too.
    const running = workloads.length > 0 ? reviewer.bindings : audited;
    const needsLabels =
      loaded.settings.ignoreLabel || running.some(({ record }) => asksForNamespaceLabels(record));
    // With part of this data every verdict would be in doubt, so a failure here ends the audit.
    const needed: CacheRecord[] = [...reviewer.caches, ...(needsLabels ? [NAMESPACE_KIND] : [])];
    for (const cache of new Map(needed.map(one => [cacheKey(one), one])).values()) {
      const resource = await cluster.discover(cache);
      const scope = {
        ...PAGING,
        ...cacheScope(cache),
        ...(!resource.namespaced && { namespace: undefined }),
      };
      // The objects of all caches of a kind are kept together, and a whole one must not give way to its metadata.
      const isBare = needed.every(one => groupKind(one) !== groupKind(cache) || one.metadataOnly);
      for await (const one of cluster.list<KubeObject>(resource, { ...scope, metadataOnly: isBare }))
        known.keep(isBare ? (METADATA.keep(one, resource) as KubeObject) : one);
    }

    const tally = new Tally(audited.map(one => ({ record: one.record, mode: modeOf(one, loaded.settings) })));
    const how = scanOptions(loaded.settings, known, reviewer);
    const unlisted: string[] = [];
    for (const kind of kindsToScan(records)) {
      const hasRules = records.some(one => groupKind(one.kind) === groupKind(kind));
      try {
        const resource = await cluster.discover(kind);
        if (options.namespace && !resource.namespaced) continue;
        const pages = cluster.listPages<KubeObject>(resource, { ...PAGING, namespace: options.namespace });
        const objects = flatten(pages, () => options.onProgress?.(kind.kind, tally.objects));
        await scan(reviewer.engine, objects, { ...how, plural: resource.plural }, one =>
          tally.add(one, hasRules),
        );
      } catch (error) {
        if (isApiError(error, 404)) notes.push(`The cluster does not serve ${describeKind(kind)}.`);
        else if (isApiError(error, 403) && !hasRules) unlisted.push(kind.plural);
        else problems.push(`${describeKind(kind)}: ${failureMessage(error)}`);
      }
    }
    if (unlisted.length > 0)
      notes.push(`You may not list ${unlisted.join(", ")}, so their templates were not checked.`);

    for (const [call, times] of guard.refused)
      notes.push(`An audit only reads, so ${call} was refused (${times}×).`);
    return {
      module: loaded.settings.uuid,
      context: cluster.contextName,
      time: time.toISOString(),
      ...(options.namespace && { namespace: options.namespace }),
      objects: tally.objects,
      rules: tally.rules,
      exceptions: [...loaded.settings.exceptions, ...granted].map(exception => ({
        ...exception,
        expired: Date.parse(exception.expires ?? "") <= time.getTime(),
      })),
      findings: tally.findings,
      problems: [...problems, ...tally.problems],
      notes: [...notes, ...tally.notes],
    };
  } finally {
    await guard.close();
  }
}

function scanOptions(
  settings: ModuleSettings,
  known: OfflineCluster,
  reviewer: OfflineReviewer,
): Omit<ScanOptions, "plural"> {
  const imitation = new ImitatedApiServer(known, reviewer);
  return {
    settings,
    labelsOf: known.labelsOf,
    complete(object) {
      const completed = imitation.read(object);
      runPlugins(completed, known.find);
      return completed;
    },
  };
}

function whyNotScanned({ kind, validate }: BindingRecord): string {
  if (validate?.scan === false) return "it has scan: false";
  return isAnyKind(kind)
    ? "it names no kind to list"
    : "it judges a change or a subresource, not a stored object";
}

/** A list in a namespace that does not exist is empty, so a misspelt name would pass the audit. */
async function requireNamespace(cluster: ClusterClient, name: string): Promise<void> {
  try {
    await cluster.get(NAMESPACE_KIND, { name });
  } catch (cause) {
    if (isApiError(cause, 404)) throw new Error(`The cluster has no namespace ${name}.`, { cause });
    // An auditor of one namespace need not have the right to read it.
    if (!isApiError(cause, 403)) throw cause;
  }
}

async function* flatten(
  pages: AsyncIterable<{ items: KubeObject[] }>,
  afterPage: () => void,
): AsyncGenerator<KubeObject> {
  for await (const page of pages) {
    yield* page.items;
    afterPage();
  }
}
