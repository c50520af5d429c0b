/** Once parsed and copied, a review takes several times its size. This is room for three of the largest. */
const MAX_BYTES_IN_FLIGHT = 24 * 1024 * 1024;
/** What any request costs to hold, so that at most about 1,500 wait for callbacks. */
const LEAST_WEIGHT = 16 * 1024;
/** Each waiting request holds a TLS connection, of about 50 KiB. */
const MAX_WAITING = 1024;
/** Node accepts one connection per turn of its event loop, so long turns would starve the probes. */
const TURN_MS = 10;
/** A few busy clients keep a queue of this length filled, and it does not grow. They are no overload. */
const SHORT_QUEUE = 64;
/** How long a request may wait once the queue has proved to be a backlog and not a burst. */
const BACKLOG_PATIENCE_MS = 100;

export interface Entrant {
  bytes: number;
  arrivedAt: number;
  /** How long it can wait in a burst. */
  patienceMs: number;
  /** It must call `leave` when it is done. */
  enter: (leave: () => void) => void;
  shed: () => void;
}

/** Lets requests in as fast as memory and the event loop allow, and sheds those that would wait too long. */
export class Gate {
  readonly #waiting: Entrant[] = [];
  #bytesInFlight = 0;
  #turnStartedAt: number | undefined;
  /** When the queue last became long, if it has not been drained since. */
  #longSince = Infinity;
  #isScheduled = false;

  get waiting(): number {
    return this.#waiting.length;
  }

  request(entrant: Entrant): void {
    const now = entrant.arrivedAt;
    const isTurnShort = now - (this.#turnStartedAt ??= now) < TURN_MS;
    this.#scheduleTurn();
    if (this.#waiting.length === 0 && isTurnShort && this.#hasRoomFor(entrant)) return this.#admit(entrant);
    if (this.#waiting.length >= MAX_WAITING) return entrant.shed();
    if (this.#waiting.length < SHORT_QUEUE / 2) this.#longSince = Infinity;
    if (this.#waiting.push(entrant) > SHORT_QUEUE) this.#longSince = Math.min(this.#longSince, now);
  }

  #scheduleTurn(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    setImmediate(this.#endTurn);
  }

  #endTurn = (): void => {
    this.#isScheduled = false;
    this.#turnStartedAt = undefined;
    const now = performance.now();
    for (let first = this.#waiting[0]; first; first = this.#waiting[0]) {
      const isBacklog = this.#waiting.length > SHORT_QUEUE && now - this.#longSince > first.patienceMs;
      const isLate = now - first.arrivedAt > (isBacklog ? BACKLOG_PATIENCE_MS : first.patienceMs);
      if (!isLate && !this.#hasRoomFor(first)) return this.#lookAgainSoon();
      this.#waiting.shift();
      if (isLate) first.shed();
      else {
        this.#scheduleTurn();
        return this.#admit(first);
      }
    }
  };

  #lookAgainSoon(): void {
    this.#isScheduled = true;
    setTimeout(this.#endTurn, 2);
  }

  #hasRoomFor({ bytes }: Entrant): boolean {
    return this.#bytesInFlight + Math.max(bytes, LEAST_WEIGHT) <= MAX_BYTES_IN_FLIGHT;
  }

  #admit({ bytes, enter }: Entrant): void {
    const weight = Math.max(bytes, LEAST_WEIGHT);
    this.#bytesInFlight += weight;
    enter(() => (this.#bytesInFlight -= weight));
  }
}
