import type { GroupVersionKind } from "kubernetes-fluent-client";
import { pluralOf } from "../objects/names.js";
import type { KindRecord } from "./records.js";

export function kindRecord({ group, version, kind, plural }: GroupVersionKind): KindRecord {
  return {
    group: group ?? "",
    version: version === "*" ? "" : (version ?? ""),
    kind,
    plural: kind === "*" ? "*" : plural || pluralOf(kind),
  };
}

export const NAMESPACE_KIND: KindRecord = {
  group: "",
  version: "v1",
  kind: "Namespace",
  plural: "namespaces",
};

export const POD_KIND: KindRecord = { group: "", version: "v1", kind: "Pod", plural: "pods" };

export const EVENT_KIND: KindRecord = { group: "", version: "v1", kind: "Event", plural: "events" };

export function kindKey({ group, version, kind }: KindRecord): string {
  return `${group}/${version}/${kind}`;
}
