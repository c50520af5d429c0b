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

  constructor(report: (change: ObjectChange<T>) => void) {
    this.#report = report;
  }

  /** Returns the object's key. */
  put(object: T): string {
    const key = objectKey(object);
    let previous = this.objects.get(key);
    if (previous && previous.metadata?.uid !== object.metadata?.uid) {
      this.remove(previous);
      previous = undefined;
    }
    if (previous && previous.metadata?.resourceVersion === object.metadata?.resourceVersion) return key;
    this.objects.set(key, object);
    this.#report({ type: previous ? "MODIFIED" : "ADDED", object, previous });
    return key;
  }

  remove(object: T): void {
    const key = objectKey(object);
    const previous = this.objects.get(key);
    if (!previous) return;
    this.objects.delete(key);
    this.#report({ type: "DELETED", object, previous });
  }

  /** Removes what a complete list did not contain. */
  keepOnly(keys: ReadonlySet<string>): void {
    for (const [key, object] of this.objects) if (!keys.has(key)) this.remove(object);
  }
}
