// All modules share the one finalizer, so each module that needs it also puts a mark on the object:
//
//   configmap.finalizer.pepr.dev/pepr-shop: default/settings     the module holds the object
//   configmap.finalizer.pepr.dev/pepr-shop: finalized <uid>      its callbacks have succeeded
//
// The last holder removes the finalizer. A mark is an annotation, not a finalizer of its own, so that it
// holds nothing by itself: after a rollback to a host that knows no marks, or when someone removes the
// finalizer by hand, the object still goes. Annotations get copied, from a Deployment to its ReplicaSets or
// with a cloned manifest, so a mark names its kind and its object, and counts nowhere else.
import { FINALIZER } from "./names.js";
import { parseStamp, type Stamp } from "./stamps.js";

/** What marks are read from. */
export interface Markable {
  apiVersion?: string;
  kind?: string;
  metadata?: {
    name?: string;
    namespace?: string;
    uid?: string;
    annotations?: Record<string, string>;
    finalizers?: string[];
    deletionTimestamp?: unknown;
  };
}

export function hasFinalizer({ metadata }: Markable): boolean {
  return metadata?.finalizers?.includes(FINALIZER) ?? false;
}

/** The annotation that is a holder's mark. A holder is `pepr-<uuid>`, or the name of a development copy. */
export function markKey({ apiVersion = "", kind = "" }: Markable, holder: string): string {
  const group = apiVersion.split("/").slice(0, -1);
  return `${[kind.toLowerCase(), ...group].join(".")}.finalizer.pepr.dev/${holder}`;
}

/** The value of a mark whose holder has finished. */
export function finishedMark({ metadata }: Markable): string {
  return `finalized ${metadata?.uid}`;
}

export function hasFinished(object: Markable, holder: string): boolean {
  return object.metadata?.annotations?.[markKey(object, holder)] === finishedMark(object);
}

/** The holders that have marked an object and not finished with it. */
export function holdersOf(object: Markable): string[] {
  const prefix = markKey(object, "");
  const { namespace, name, annotations = {} } = object.metadata ?? {};
  // With `generateName`, admission sees no name.
  const own = [holdingMark(namespace, name), holdingMark(namespace)];
  return Object.keys(annotations)
    .filter(key => key.startsWith(prefix) && own.includes(annotations[key]!))
    .map(key => key.slice(prefix.length));
}

/** The capabilities that have mutated an object: the only sign of a holder whose host sets no marks. */
export function stampsOf({ metadata }: Markable): Stamp[] {
  return Object.entries(metadata?.annotations ?? {}).flatMap(([key, value]) => parseStamp(key, value) ?? []);
}

/** Marks `object`, which is what a holder's mutations have made of the request's. */
export function markHold(
  object: Markable,
  request: { object: Markable; oldObject?: Markable | null },
  holder: string,
): void {
  if (!hasFinalizer(object)) return;
  const metadata = object.metadata!;
  const key = markKey(object, holder);
  const stored = request.oldObject;
  let marks = Object.entries(metadata.annotations ?? {});
  if (stored?.metadata?.deletionTimestamp) {
    // The watcher's own patch comes this way, and so does a `kubectl replace` that has dropped the mark.
    const isFinished = hasFinished(stored, holder) || hasFinished(object, holder);
    marks.push([key, isFinished ? finishedMark(stored) : holdingMark(metadata.namespace, metadata.name)]);
  } else {
    // Marks that came without the finalizer held nothing, and must not start to now that it is there.
    if (!hasFinalizer(request.object)) marks = marks.filter(([one]) => !one.startsWith(markKey(object, "")));
    marks.push([key, holdingMark(metadata.namespace, metadata.name)]);
  }
  metadata.annotations = Object.fromEntries(marks);
}

function holdingMark(namespace = "", name = ""): string {
  return `${namespace}/${name}`;
}
