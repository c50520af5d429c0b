import { modelToGroupVersionKind, type GenericClass, type GroupVersionKind } from "kubernetes-fluent-client";
import { pluralOf } from "../objects/names.js";
import type { KindRecord } from "../registry/records.js";

/** The kind that a class stands for, unless one is given. */
export function resolveKind(model: GenericClass, given?: GroupVersionKind): GroupVersionKind {
  const kind = given ?? (model && modelToGroupVersionKind(model.name));
  if (kind?.kind) return kind;
  throw new Error(
    `The kind of class ${model?.name} is not known. Call RegisterKind for it first, or pass { group, version, kind } after it.`,
  );
}

export function kindRecord({ group, version, kind, plural }: GroupVersionKind): KindRecord {
  return { group: group ?? "", version: version ?? "", kind, plural: plural || pluralOf(kind) };
}
