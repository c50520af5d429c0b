import type { GenericClass } from "kubernetes-fluent-client";
import { resolveKind } from "../bindings/kinds.js";
import { groupKind } from "../objects/kube-object.js";
import { kindRecord } from "../registry/kind-record.js";
import type { ConversionRecord } from "../registry/records.js";

/**
 * How an object changes between two versions. Each function returns the top-level fields that differ, and the
 * others are carried over. Of `metadata`, only labels and annotations can change.
 * @example
 * const converters: Converters<OldWebApp, WebApp> = {
 *   up: ({ spec }) => ({ spec: { replicas: spec.size } }),
 *   down: ({ spec }) => ({ spec: { size: spec.replicas } }),
 * };
 */
export interface Converters<Old, New> {
  /**
   * From the older version to the newer.
   * @example up: ({ spec }) => ({ spec: { replicas: spec.size } })
   */
  up: (object: Old) => Partial<New>;
  /**
   * From the newer version to the older.
   * @example down: ({ spec }) => ({ spec: { size: spec.replicas } })
   */
  down: (object: New) => Partial<Old>;
}

export interface Conversion extends ConversionRecord, Converters<never, never> {}

export function defineConversion(older: GenericClass, newer: GenericClass, converters: object): Conversion {
  const [from, to] = [kindRecord(resolveKind(older)), kindRecord(resolveKind(newer))];
  if (groupKind(from) !== groupKind(to) || !from.version || !to.version || from.version === to.version) {
    const given = [from, to].map(kind => `${groupKind(kind)} ${kind.version || "in any version"}`);
    throw new Error(`Convert takes two versions of one kind, and was given ${given.join(" and ")}.`);
  }
  const { up, down } = Object(converters) as Partial<Conversion>;
  if (typeof up !== "function" || typeof down !== "function")
    throw new Error(`Convert for ${from.kind} needs both functions: { up, down }.`);
  return { from, to, up, down };
}
