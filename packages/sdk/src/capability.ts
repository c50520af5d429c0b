import type { GenericClass, GroupVersionKind } from "kubernetes-fluent-client";
import type { Binding } from "./bindings/binding.js";
import type { WhenSelector } from "./bindings/chain-types.js";
import { selectEvent } from "./bindings/chain.js";
import { scheduleRecord, type Schedule } from "./bindings/schedule.js";
import { defineConversion, type Conversion, type Converters } from "./custom/conversion.js";
import type { CapabilityCfg, CapabilityExport } from "./definition.js";
import { cacheHandle } from "./handles/cache-handle.js";
import { cacheKey, cacheRecord } from "./handles/cache-record.js";
import type { CacheOptions, IndexedCache } from "./handles/cache.js";
import { storeHandle } from "./handles/store-handle.js";
import type { PeprStore } from "./handles/store.js";
import type { DeclareParams, Params, ParamsDefinition } from "./params/params.js";
import { defineParams, paramsHandle } from "./params/resolve.js";
import type { CacheRecord, PolicyRule, ValidationMode } from "./registry/records.js";

/**
 * A named group of bindings, with a store of its own. Its members work when destructured.
 * @example
 * export const policies = new Capability({ name: "policies", description: "Pod security" });
 * const { When, Store } = policies;
 */
export class Capability implements CapabilityExport {
  readonly name: string;
  readonly description: string;
  readonly namespaces: string[];
  readonly rbac: PolicyRule[];
  readonly mode: ValidationMode | undefined;
  readonly bindings: Binding[] = [];
  readonly schedules: Schedule[] = [];
  readonly caches: CacheRecord[] = [];
  readonly conversions: Conversion[] = [];
  hasSchedule = false;
  params?: ParamsDefinition;

  /**
   * Strings by key, shared by all of the module's pods.
   * @example await Store.setItemAndWait("last-sync", new Date().toISOString());
   */
  readonly Store: PeprStore;

  /**
   * Where the progress of this capability's schedules is kept.
   * @example const progress = ScheduleStore.getItem("report");
   */
  readonly ScheduleStore: PeprStore;

  constructor(config: CapabilityCfg) {
    this.name = config.name;
    this.description = config.description;
    this.namespaces = config.namespaces ?? [];
    this.rbac = config.rbac ?? [];
    this.mode = config.mode;
    this.Store = storeHandle(config.name, "store");
    this.ScheduleStore = storeHandle(config.name, "schedule");
  }

  /**
   * Starts a binding: a kind, then an event, filters and actions. A second argument overrides the class's kind.
   * @example When(a.Pod).IsCreated().InNamespace("shop").Mutate(pod => pod.SetLabel("team", "shop"));
   */
  When = <T extends GenericClass>(model: T, kind?: GroupVersionKind): WhenSelector<T> =>
    selectEvent(this.bindings, model, kind);

  /**
   * Runs a job again and again, in the leading watcher.
   * @example OnSchedule({ name: "sweep", every: 30, unit: "minutes", run: sweep });
   */
  OnSchedule = (schedule: Schedule): void => {
    const { name } = scheduleRecord(schedule);
    if (this.schedules.some(other => other.name === name)) {
      throw new Error(`Capability "${this.name}" has two schedules named "${name}"; rename one.`);
    }
    this.schedules.push(schedule);
    this.hasSchedule = true;
  };

  /**
   * Keeps objects of a kind in memory, for callbacks to read with no API call. With no options it keeps all.
   * @example
   * const ingresses = Cache(a.Ingress);
   * When(a.Ingress).IsCreated().Validate(request => checkUniqueHosts(request, ingresses.list()));
   */
  Cache = <T extends GenericClass, Index extends string = never>(
    model: T,
    options?: CacheOptions<InstanceType<T>, Index>,
  ): IndexedCache<InstanceType<T>, Index> => {
    const record = cacheRecord(model, options);
    if (!this.caches.some(known => cacheKey(known) === cacheKey(record))) this.caches.push(record);
    return cacheHandle(record, options?.indexes);
  };

  /**
   * Converts a custom resource between two of its versions, whenever the API server asks.
   * @example
   * Convert(OldWebApp, WebApp, {
   *   up: ({ spec }) => ({ spec: { replicas: spec.size } }),
   *   down: ({ spec }) => ({ spec: { size: spec.replicas } }),
   * });
   */
  Convert = <Old extends GenericClass, New extends GenericClass>(
    older: Old,
    newer: New,
    converters: Converters<InstanceType<Old>, InstanceType<New>>,
  ): void => {
    this.conversions.push(defineConversion(older, newer, converters));
  };

  /**
   * Declares values that each cluster sets for itself, by their defaults or by a Standard Schema.
   * @example
   * const params = capability.Params({ maxReplicas: 20 });
   * const isTooLarge = (replicas: number) => replicas > params.get().maxReplicas;
   */
  Params: DeclareParams = <T>(first: object, second?: unknown): Params<T> => {
    if (this.params)
      throw new Error(`Capability "${this.name}" calls Params twice; put all values in one call.`);
    return paramsHandle((this.params = defineParams(this.name, first, second)));
  };
}
