import { currentSpan, type Span } from "@pepr/sdk/host";
import { StoreError } from "./store-error.js";
import type { Write } from "./write.js";

/** A span for each write of a traced callback, from the call until the write's fate is known. It names no key. */
export class WriteSpans {
  readonly #store: string;
  /** Weak, because a long queue forgets writes that later ones replace. */
  readonly #open = new WeakMap<Write, Span>();

  constructor(store: string) {
    this.#store = store;
  }

  begin(write: Write): void {
    const parent = currentSpan();
    if (!parent?.isSampled) return;
    const operation = write.type !== "put" ? write.type : write.value === null ? "remove" : "set";
    const attributes = { "pepr.store": this.#store };
    this.#open.set(write, parent.child({ name: `store ${operation}`, attributes }));
  }

  end(write: Write, failure?: { error: unknown }): void {
    const span = this.#open.get(write);
    if (failure) span?.fail(failure.error instanceof StoreError ? failure.error.outcome : "failed");
    span?.end();
  }
}
