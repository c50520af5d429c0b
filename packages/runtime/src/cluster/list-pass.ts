import { objectKey, type ObjectCache } from "./object-cache.js";
import type { ClusterObject } from "./resource.js";

/** Makes a cache equal to one list, page by page, and notices what one history could not have produced. */
export class ListPass<T extends ClusterObject> {
  readonly #cache: ObjectCache<T>;
  readonly #reached: string | undefined;
  /** Whether the list is from no later than the version reached, so that it should hold all that the cache does. */
  readonly #isOfThePast: boolean;
  readonly #unlisted: Set<string>;
  #changes = 0;
  #hasGoneBack: boolean;

  /** The cache is complete up to the version `reached`. The list shows the version `listed`. */
  constructor(cache: ObjectCache<T>, reached: string | undefined, listed: string | undefined) {
    this.#cache = cache;
    this.#unlisted = new Set(cache.objects.keys());
    this.#reached = reached;
    this.#isOfThePast = isNotAfter(listed, reached);
    this.#hasGoneBack = this.#isOfThePast && listed !== reached;
  }

  add(objects: T[]): void {
    for (const object of objects) {
      const key = objectKey(object);
      const cachedVersion = this.#cache.objects.get(key)?.metadata?.resourceVersion;
      this.#unlisted.delete(key);
      if (!this.#cache.put(object)) continue;
      this.#changes++;
      // Other content at the same version is no sign, since a new default in a CRD gives that too.
      const version = object.metadata?.resourceVersion;
      if (version !== cachedVersion && isNotAfter(version, this.#reached)) this.#hasGoneBack = true;
    }
  }

  /** Removes what the list did not contain. */
  finish(): { changes: number; hasGoneBack: boolean } {
    for (const key of this.#unlisted) {
      this.#cache.remove(this.#cache.objects.get(key)!);
      this.#changes++;
      if (this.#isOfThePast) this.#hasGoneBack = true;
    }
    return { changes: this.#changes, hasGoneBack: this.#hasGoneBack };
  }
}

/** Only versions that are integers have an order. */
function isNotAfter(a = "", b = ""): boolean {
  return /^[1-9]\d*$/.test(a) && /^[1-9]\d*$/.test(b) && BigInt(a) <= BigInt(b);
}
