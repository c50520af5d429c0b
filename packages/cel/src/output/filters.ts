// A binding's own conditions, as `match.ts` of the SDK tests them.
import {
  isAnyKind,
  isNamespaceKind,
  operationsOf,
  type BindingRecord,
  type LiveBinding,
} from "@pepr/sdk/host";
import { subjectOf } from "../evaluate/request.js";
import {
  and,
  equals,
  FALSE,
  has,
  isOneOf,
  isType,
  literal,
  not,
  or,
  read,
  root,
  select,
  TRUE,
  unknown,
} from "../expression/build.js";
import type { Expr } from "../expression/nodes.js";
import { matches } from "../methods/regexps.js";

export const EMPTY_TEXT = literal("");
export const REQUEST = root("request");

export function textAt(holder: Expr, ...keys: string[]): Expr {
  return read(select(holder, ...keys), EMPTY_TEXT);
}

/** The request is for the binding's kind, with one of these operations. */
export function isTarget({ kind, anyGroup, subresource }: BindingRecord, operations: string[]): Expr {
  const is = (field: string, key: string, value: string): Expr =>
    value === "*" ? TRUE : equals(textAt(REQUEST, field, key), literal(value));
  const isOfKind = subresource
    ? // A webhook's condition is shown the resource in the group and version in which it was sent.
      and(
        is("resource", "resource", kind.plural),
        equals(textAt(REQUEST, "subResource"), literal(subresource)),
      )
    : and(
        is("kind", "kind", kind.kind),
        is("kind", "group", anyGroup ? "*" : kind.group),
        is("kind", "version", kind.version || "*"),
      );
  return and(isOfKind, isOneOf(textAt(REQUEST, "operation"), operations));
}

/** The request has one of the binding's operations, given that it has one of `operations`, which include those. */
export function hasOwnOperation({ event }: BindingRecord, operations: string[]): Expr {
  const own = operationsOf(event);
  return own.length < operations.length ? isOneOf(textAt(REQUEST, "operation"), own) : TRUE;
}

/** Bindings with the same key are about the same object, of the same shape. */
export function targetKey({ kind, anyGroup, subresource, event }: BindingRecord): string {
  return JSON.stringify([
    kind.group,
    kind.version,
    kind.kind,
    kind.plural,
    anyGroup,
    subresource,
    event === "DELETE",
  ]);
}

export function namespaceOf(binding: BindingRecord): Expr {
  return read(select(subjectOf(binding), "metadata", "namespace"), textAt(REQUEST, "namespace"));
}

/** Only a policy is shown the namespace's labels. */
export function passesFilters(
  { record, capability }: LiveBinding,
  subject = subjectOf(record),
  seesNamespace = false,
): Expr {
  const { filters, kind, subresource, event } = record;
  if (filters.deletionTimestamp && operationsOf(event).includes("DELETE"))
    return event === "DELETE" ? FALSE : TRUE;
  const metadata = select(subject, "metadata");
  const isNamespace = isNamespaceKind(kind);
  const name = read(select(metadata, "name"), subresource ? textAt(REQUEST, "name") : EMPTY_TEXT);
  const namespace = isNamespace
    ? EMPTY_TEXT
    : read(select(metadata, "namespace"), textAt(REQUEST, "namespace"));
  const fits = (pattern: { source: string; flags: string }, text: Expr): Expr =>
    matches(pattern, text, (construct, advice) =>
      unknown({ construct: `a filter with ${construct}`, advice }),
    );
  const among = (term: Expr, names: string[]): Expr => (names.length > 0 ? isOneOf(term, names) : TRUE);

  const namespaceLabels =
    Object.keys(filters.namespaceLabels).length === 0 || isNamespace
      ? hasEntries(select(metadata, "labels"), filters.namespaceLabels)
      : seesNamespace && !isAnyKind(kind)
        ? and(
            not(isType(root("namespaceObject"), "null")),
            hasEntries(select(root("namespaceObject"), "metadata", "labels"), filters.namespaceLabels),
          )
        : unknown({ construct: "WithNamespaceLabel", advice: "Name the kind." });
  return and(
    among(isNamespace ? textAt(metadata, "name") : namespace, capability.namespaces),
    among(namespace, filters.namespaces),
    filters.namespacePatterns.length > 0
      ? or(...filters.namespacePatterns.map(one => fits(one, namespace)))
      : TRUE,
    namespaceLabels,
    filters.name ? equals(name, literal(filters.name)) : TRUE,
    filters.namePattern ? fits(filters.namePattern, name) : TRUE,
    hasEntries(select(metadata, "labels"), filters.labels),
    hasEntries(select(metadata, "annotations"), filters.annotations),
    filters.deletionTimestamp ? has(select(metadata, "deletionTimestamp")) : TRUE,
  );
}

function hasEntries(map: Expr, entries: Record<string, unknown>): Expr {
  return and(
    ...Object.entries(entries).map(([key, value]) => {
      if (typeof value !== "string") return FALSE;
      return value === "" ? has(select(map, key)) : equals(textAt(map, key), literal(value));
    }),
  );
}
