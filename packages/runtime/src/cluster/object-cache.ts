import { hasContent } from "./packed-object.js";
import type { Packer } from "./packer.js";
import type { ClusterObject } from "./resource.js";

/** A change to a cached object. Both objects are shared with the cache and must not be edited. */
export interface ObjectChange<T> {
  type: "ADDED" | "MODIFIED" | "DELETED";
  /** For a deletion that was found by listing, the last state seen. */
  object: T;
  /** The state that the cache held before. */
  previous?: T;
}

export function objectKey({ metadata }: ClusterObject): string {
  return `${metadata?.namespace ?? ""}/${metadata?.name}`;
}

/** The last known state of each object. It reports only real differences. */
export class ObjectCache<T extends ClusterObject> {
  readonly objects = new Map<string, T>();
  readonly #report: (change: ObjectChange<T>) => void;
  readonly #packer: Packer | undefined;

  constructor(report: (change: ObjectChange<T>) => void, packer?: Packer) {
    this.#packer = packer;
    this.#report = report;
  }

  /** Returns whether it was a change. */
  put(object: T): boolean {
    const key = objectKey(object);
    let previous = this.objects.get(key);
    if (previous && previous.metadata?.uid !== object.metadata?.uid) {
      this.remove(previous);
      previous = undefined;
    }
    if (previous && isSame(previous, object)) return false;
    const kept = this.#kept(object);
    this.objects.set(key, kept);
    this.#report({ type: previous ? "MODIFIED" : "ADDED", object: kept, previous });
    return true;
  }

  remove(object: T): void {
    const key = objectKey(object);
    const previous = this.objects.get(key);
    if (!previous) return;
    this.objects.delete(key);
    // A deletion can wait in a queue as long as any other change.
    this.#report({ type: "DELETED", object: this.#kept(object), previous });
  }

  #kept(object: T): T {
    return this.#packer?.take(object, this.objects) ?? object;
  }
}

/** Equal versions prove nothing: a restore of etcd uses them again, and an aggregated API may give none. */
function isSame(held: ClusterObject, object: ClusterObject): boolean {
  return held.metadata?.resourceVersion === object.metadata?.resourceVersion && hasContent(held, object);
}
