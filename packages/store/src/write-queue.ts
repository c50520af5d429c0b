import type { Mirror } from "./mirror.js";
import { entrySize, resize } from "./size.js";

/** In a queue below both, each write keeps its own fate: a refused one leaves the one before it stored. */
const COALESCE_ABOVE = { writes: 1000, bytes: 8_000_000 };

/** The caller who waits for a write. */
export interface Waiter {
  resolve(value: string | null): void;
  reject(error: unknown): void;
}

/** A null value removes the key. */
export type Put = { type: "put"; key: string; value: string | null; waiter?: Waiter };
export type Update = {
  type: "update";
  key: string;
  change: (current: string | null) => string | null;
  waiter?: Waiter;
};
type Rename = { type: "rename"; key: string; from: string; waiter?: Waiter };
export type Clear = { type: "clear"; prefix: string };
export type KeyWrite = Put | Update | Rename;
export type Write = KeyWrite | Clear;

/** This process's unacknowledged writes in their order, and the store as it reads with them. */
export class WriteQueue {
  readonly #mirror: Mirror;
  #writes = new Set<Write>();
  /** The last put of each key since the last clear. */
  readonly #overlay = new Map<string, Put>();
  readonly #clears = new Set<Clear>();
  /** The queued updates that read each put's value, and the reverse. */
  readonly #readers = new WeakMap<Put, Set<Write>>();
  readonly #sources = new WeakMap<Write, Put>();
  /** The length of the value that each put will replace. */
  readonly #replaced = new WeakMap<Put, number>();
  #measured: { data: object; size: number } | undefined;

  constructor(mirror: Mirror) {
    this.#mirror = mirror;
  }

  get writes(): ReadonlySet<Write> {
    return this.#writes;
  }

  get(key: string): string | null {
    const put = this.#overlay.get(key);
    return put ? put.value : this.#isCleared(key) ? null : (this.#mirror.data[key] ?? null);
  }

  keys(prefix: string): string[] {
    const { data } = this.#mirror;
    const added = [...this.#overlay.keys()].filter(key => data[key] === undefined);
    return Object.keys(data)
      .concat(added)
      .filter(key => key.startsWith(prefix) && this.get(key) !== null);
  }

  /** Throws if a put would take the store past its size limit. */
  push(write: Write): void {
    if (write.type === "clear") {
      for (const [key, put] of this.#overlay) {
        if (!key.startsWith(write.prefix)) continue;
        this.#overlay.delete(key);
        this.dropIfOverwritten(put);
      }
      this.#clears.add(write);
      this.#measured = undefined;
    } else if (write.type === "put") {
      this.#overlayWith(write);
    } else {
      const source = this.#overlay.get(write.key);
      if (source) {
        this.#sources.set(write, source);
        this.#readers.set(source, (this.#readers.get(source) ?? new Set<Write>()).add(write));
      }
    }
    this.#writes.add(write);
  }

  prepend(writes: Write[]): void {
    this.#writes = new Set([...writes, ...this.#writes]);
  }

  /** Replaces the clear at the head of the queue with a removal of each key that the mirror holds. */
  expand(clear: Clear): void {
    const removals = Object.keys(this.#mirror.data)
      .filter(key => key.startsWith(clear.prefix))
      .map((key): Put => ({ type: "put", key, value: null }));
    for (const removal of removals) {
      // It is never dropped, since any update behind the clear may read it.
      this.#readers.set(removal, new Set([clear]));
      if (!this.#overlay.has(removal.key)) this.#overlay.set(removal.key, removal);
    }
    this.remove(clear);
    this.prepend(removals);
  }

  remove(write: Write): void {
    this.#writes.delete(write);
    if (write.type === "clear") this.#clears.delete(write);
    else if (this.#overlay.get(write.key) === write) this.#overlay.delete(write.key);
    this.#measured = undefined;
    const source = this.#sources.get(write);
    if (source && this.#readers.get(source)!.delete(write)) this.dropIfOverwritten(source);
  }

  /** An outage must not let the rewrites of one key fill the memory. Returns whether the put went. */
  dropIfOverwritten(put: Put): boolean {
    const { size } = this.#writes;
    const length = put.value?.length ?? 0;
    if (size <= COALESCE_ABOVE.writes && size * length <= COALESCE_ABOVE.bytes) return false;
    // Writes behind it may fit only in the room that it frees. A value can be halved only a few times.
    const freesRoom = 2 * length < (this.#replaced.get(put) ?? 0);
    const isNeeded = put.waiter || this.#readers.get(put)?.size || this.#overlay.get(put.key) === put;
    return !isNeeded && !freesRoom && this.#writes.delete(put);
  }

  #overlayWith(put: Put): void {
    const measured = this.#measure();
    const current = this.get(put.key);
    measured.size = resize(measured.size, put.key, current, put.value);
    const earlier = this.#overlay.get(put.key);
    this.#overlay.set(put.key, put);
    const hasDropped = earlier && this.dropIfOverwritten(earlier);
    this.#replaced.set(put, (hasDropped ? this.#replaced.get(earlier) : current?.length) ?? 0);
  }

  #isCleared(key: string): boolean {
    for (const { prefix } of this.#clears) if (key.startsWith(prefix)) return true;
    return false;
  }

  #measure(): { data: object; size: number } {
    const { data } = this.#mirror;
    if (this.#measured?.data === data) return this.#measured;
    const cleared = this.#clears.size > 0 ? Object.keys(data).filter(key => this.#isCleared(key)) : [];
    let { size } = this.#mirror;
    for (const key of new Set([...cleared, ...this.#overlay.keys()])) {
      size += entrySize(key, this.get(key)) - entrySize(key, data[key] ?? null);
    }
    return (this.#measured = { data, size });
  }
}
