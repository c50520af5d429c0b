// The API server calls a webhook once for a write, and converts the object only if no rule of that webhook
// names the version that was sent. So one webhook cannot serve bindings on two versions of a resource.
// Such a resource is sent once as it came, and once more for each other version that a binding names.
import { groupBy } from "../objects/group-by.js";
import { isAnyKind } from "./reach.js";
import type { BindingRecord } from "./records.js";

export interface GroupVersion {
  group: string;
  /** Empty for any. */
  version: string;
}

/** Serves the same objects as the core group's `events`. Both groups have only v1. */
const EVENTS_GROUP = "events.k8s.io";

/** The same for all groups and versions in which the API server offers one resource. */
export function resourceKey(group: string, plural: string, subresource = ""): string {
  return `${group === EVENTS_GROUP ? "" : group}/${plural}/${subresource}`;
}

/** The version in which a binding must be sent its objects. */
export function versionOf({ kind: { group, version, plural } }: BindingRecord): GroupVersion {
  const isEvent = plural === "events" && (group === "" || group === EVENTS_GROUP);
  return { group, version: version || (isEvent ? "v1" : "") };
}

/** The resources that are bound in more than one version, with their bindings, by `resourceKey`. */
export function boundInSeveralVersions(bindings: BindingRecord[]): Map<string, BindingRecord[]> {
  const byResource = groupBy(bindings, ({ kind, subresource }) =>
    resourceKey(kind.group, kind.plural, subresource),
  );
  const countVersions = (members: BindingRecord[]): number =>
    new Set(members.map(member => JSON.stringify(versionOf(member)))).size;
  // A binding for any kind names every version of every resource.
  const hasAny = bindings.some(({ kind }) => isAnyKind(kind));
  return new Map(
    [...byResource].filter(([, members]) =>
      hasAny ? !isAnyKind(members[0]!.kind) : countVersions(members) > 1,
    ),
  );
}
