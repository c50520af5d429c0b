// A generated object says itself what it was made for, so nothing has to be remembered across downtime. This is a
// stored format: later releases must go on reading it.
import { createHash } from "node:crypto";
import type { ClusterObject } from "@pepr/runtime";
import { groupKind } from "@pepr/sdk/host";

/** Lets the API server pick out a module's objects. */
export const GENERATED_LABEL = "pepr.dev/generated-by";
/** Holds the `Mark` as JSON. */
export const MARK_ANNOTATION = "pepr.dev/generated-for";

export interface Mark {
  module: string;
  /** The key of the binding that last returned it. */
  rule: string;
  /** From `idOf`. */
  source: string;
  /** Its own id. A copy that someone has made has the mark too, but another id. */
  object: string;
}

/** Such as `NetworkPolicy.networking.k8s.io/shop/deny-all`, or `Namespace//shop`. */
export function idOf(kind: { group: string; kind: string }, { metadata }: ClusterObject): string {
  return `${groupKind(kind)}/${metadata?.namespace ?? ""}/${metadata?.name}`;
}

export function parseId(id: string): { kind: string; namespace: string | undefined; name: string } {
  const [kind = "", namespace, name = ""] = id.split("/");
  return { kind, namespace: namespace || undefined, name };
}

/** The value of the label, which has room for 63 characters. */
export function labelValueOf(module: string): string {
  const fits = /^[\w.-]{0,62}[a-z0-9]$/i.test(module);
  return fits ? module : `pepr-${createHash("sha256").update(module).digest("hex").slice(0, 32)}`;
}

/** Whatever mark an object has, for whichever module and object. */
export function readMark({ metadata }: ClusterObject): Mark | undefined {
  try {
    const mark = JSON.parse(metadata?.annotations?.[MARK_ANNOTATION] ?? "null") as Mark | null;
    const isWhole =
      mark && [mark.module, mark.rule, mark.source, mark.object].every(part => typeof part === "string");
    return isWhole ? mark : undefined;
  } catch {
    return undefined;
  }
}

/** The mark of an object that `module` has made. */
export function ownMark(module: string, id: string, object: ClusterObject): Mark | undefined {
  const mark = readMark(object);
  return mark?.module === module && mark.object === id ? mark : undefined;
}
