export interface Lifetimes {
  /** Milliseconds for which a value is kept. */
  value: number;
  failure: number;
}

/** Remembers how some work ended, and shares it while it runs. Past its size, the least recently used entry goes. */
export class ExpiringCache<T> {
  readonly #entries = new Map<string, { result: Promise<T>; expiry: number }>();
  readonly #size: number;
  readonly #lifetimes: Lifetimes;

  constructor(size: number, lifetimes: Lifetimes) {
    this.#size = size;
    this.#lifetimes = lifetimes;
  }

  get(key: string, work: () => Promise<T>): Promise<T> {
    const known = this.#entries.get(key);
    const entry = known && known.expiry > performance.now() ? known : this.#start(key, work);
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    if (this.#entries.size > this.#size) this.#entries.delete(this.#entries.keys().next().value!);
    return entry.result;
  }

  #start(key: string, work: () => Promise<T>): { result: Promise<T>; expiry: number } {
    const entry = { result: work(), expiry: Infinity };
    entry.result.then(
      () => (entry.expiry = performance.now() + this.#lifetimes.value),
      () => {
        entry.expiry = performance.now() + this.#lifetimes.failure;
        // An error can hold as much text as a Pod or a registry gave, so it is dropped when it expires, and not
        // only when the cache is full.
        const drop = (): boolean => this.#entries.get(key) === entry && this.#entries.delete(key);
        setTimeout(drop, this.#lifetimes.failure).unref();
      },
    );
    return entry;
  }
}
