import type { GroupVersionKind } from "kubernetes-fluent-client";
import { pluralOf } from "../objects/names.js";
import type { KindRecord } from "./records.js";

export function kindRecord({ group, version, kind, plural }: GroupVersionKind): KindRecord {
  return { group: group ?? "", version: version ?? "", kind, plural: plural || pluralOf(kind) };
}
