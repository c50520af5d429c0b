import type { AdmissionRequest } from "../admission/protocol.js";
import { subjectOf } from "../admission/request.js";
import { isAnyKind } from "./reach.js";
import type { BindingRecord, PolicyException } from "./records.js";

/** Whether a request's object meets every condition of an exception to a binding's rule, at the time `now`. */
export function exceptionCovers(
  { expires, kinds, namespaces, names, labels = {}, users, groups }: PolicyException,
  { kind }: BindingRecord,
  request: AdmissionRequest,
  now: number,
): boolean {
  const metadata = subjectOf(request)?.metadata;
  const { name, namespace } = addressOf(request);
  const { username, groups: memberships = [] } = request.userInfo ?? {};
  return (
    (kinds?.includes(isAnyKind(kind) ? request.kind.kind : kind.kind) ?? true) &&
    (users?.some(pattern => username !== undefined && matchesWildcard(username, pattern)) ?? true) &&
    (groups?.some(pattern => memberships.some(group => matchesWildcard(group, pattern))) ?? true) &&
    (namespaces?.some(pattern => (namespace ? matchesWildcard(namespace, pattern) : pattern === "")) ??
      true) &&
    (names?.some(pattern => matchesWildcard(name, pattern)) ?? true) &&
    Object.entries(labels).every(([key, value]) => metadata?.labels?.[key] === value) &&
    (!expires || now < Date.parse(expires))
  );
}

/** What exceptions, and modes by namespace, take a request to be about. */
export function addressOf(request: AdmissionRequest): { name: string; namespace: string } {
  const metadata = subjectOf(request)?.metadata;
  // While it is mutated, an object may have only a `generateName`. The `?` is in no valid name, so only a pattern
  // that ends in `*` can match.
  const pending = typeof metadata?.generateName === "string" ? `${metadata.generateName}?` : "";
  return {
    name: metadata?.name || request.name || pending,
    namespace: metadata?.namespace ?? request.namespace ?? "",
  };
}

export function matchesWildcard(text: string, pattern: string): boolean {
  return pattern.endsWith("*") ? text.startsWith(pattern.slice(0, -1)) : text === pattern;
}
