import { setImmediate as nextTurn } from "node:timers/promises";

/** Once parsed and copied, a review takes several times its size. This is room for three of the largest. */
export const MAX_BYTES_IN_FLIGHT = 24 * 1024 * 1024;
/** What any request costs to hold, so that at most about 1,500 wait for callbacks. */
const LEAST_WEIGHT = 16 * 1024;
/** Each waiting request holds a TLS connection, of about 50 KiB. */
const MAX_WAITING = 1024;
/** Node accepts one connection per turn of its event loop, so long turns would starve the probes. */
const TURN_MS = 4;
/** For the same reason, reviews pause for up to this long while connections come in. */
const ACCEPTING_MS = 20;
/** The most requests that enter in one turn. */
const BATCH = 32;
/** A few busy clients keep a queue of this length filled, and it does not grow. They are no overload. */
const SHORT_QUEUE = 64;
/** How long a request may wait once the queue has proved to be a backlog and not a burst. */
const BACKLOG_PATIENCE_MS = 100;
/** A server that has had nothing to do for this long has no other request to put in a batch. */
const IDLE_MS = 0.25;

export interface WaitingRequest {
  bytes: number;
  arrivedAt: number;
  /** How long it can wait in a burst. */
  patienceMs: number;
  /** It must call `leave`, at least once, when it is done. */
  enter: (leave: () => void) => void;
  shed: () => void;
}

/**
 * Lets requests in as fast as memory and the event loop allow, and sheds those that would wait too long.
 * A busy server works in stages: it reads every request that has come, reviews each, and then writes
 * the answers. Each stage's code stays in the processor's cache, which saves a third of the CPU time.
 * An idle one takes a request straight through, since each stage costs a turn of the event loop.
 */
export class LoadShedder {
  readonly #waiting: WaitingRequest[] = [];
  #bytesInFlight = 0;
  #isInTurn = false;
  #turnEndsAt = -Infinity;
  #hasNewConnection = false;
  /** When the queue last became long, if it has not been drained since. */
  #longSince = Infinity;
  #scheduledSteps = 0;
  #lastLeftAt = -Infinity;
  #isBatching = false;
  #retry: NodeJS.Timeout | undefined;
  #writingStage: Promise<void> | undefined;

  get waiting(): number {
    return this.#waiting.length;
  }

  request(request: WaitingRequest): void {
    const isEmpty = this.#waiting.length === 0 && this.#bytesInFlight === 0;
    this.#isBatching = !isEmpty || request.arrivedAt - this.#lastLeftAt < IDLE_MS;
    if (!this.#isBatching) return this.#admit(request);
    if (this.#waiting.length >= MAX_WAITING) return request.shed();
    if (this.#waiting.length < SHORT_QUEUE / 2) this.#longSince = Infinity;
    if (this.#waiting.push(request) > SHORT_QUEUE)
      this.#longSince = Math.min(this.#longSince, request.arrivedAt);
    this.#scheduleSteps();
  }

  noteConnection(): void {
    this.#hasNewConnection = true;
  }

  /** Resolves when the other reviews of this turn have had their go. Undefined if there are none. */
  timeToAnswer(): Promise<void> | undefined {
    if (!this.#isBatching) return undefined;
    return (this.#writingStage ??= nextTurn().then(() => (this.#writingStage = undefined)));
  }

  /** One step for each request, since Node runs all that a step sets off before the next one. */
  #scheduleSteps = (): void => {
    const wanted = Math.min(this.#waiting.length, BATCH);
    for (; this.#scheduledSteps < wanted; this.#scheduledSteps++) setImmediate(this.#step);
  };

  #step = (): void => {
    this.#scheduledSteps--;
    const now = performance.now();
    if (!this.#isInTurn) this.#startTurn(now);
    if (now >= this.#turnEndsAt) return;
    while (this.#waiting[0] && this.#isLate(this.#waiting[0], now)) this.#waiting.shift()!.shed();
    if (this.#waiting[0] && this.#hasRoomFor(this.#waiting[0])) this.#admit(this.#waiting.shift()!);
  };

  #startTurn(now: number): void {
    this.#isInTurn = true;
    setImmediate(this.#endTurn);
    if (!this.#hasNewConnection || now > this.#turnEndsAt + ACCEPTING_MS) this.#turnEndsAt = now + TURN_MS;
    this.#hasNewConnection = false;
  }

  #endTurn = (): void => {
    this.#isInTurn = false;
    clearTimeout(this.#retry);
    if (!this.#waiting[0] || this.#hasRoomFor(this.#waiting[0])) this.#scheduleSteps();
    else this.#retry = setTimeout(this.#scheduleSteps, 2);
  };

  #isLate({ arrivedAt, patienceMs }: WaitingRequest, now: number): boolean {
    const isBacklog = this.#waiting.length > SHORT_QUEUE && now - this.#longSince > patienceMs;
    return now - arrivedAt > (isBacklog ? BACKLOG_PATIENCE_MS : patienceMs);
  }

  #hasRoomFor({ bytes }: WaitingRequest): boolean {
    return this.#bytesInFlight + Math.max(bytes, LEAST_WEIGHT) <= MAX_BYTES_IN_FLIGHT;
  }

  #admit({ bytes, enter }: WaitingRequest): void {
    let weight = Math.max(bytes, LEAST_WEIGHT);
    this.#bytesInFlight += weight;
    enter(() => {
      this.#bytesInFlight -= weight;
      this.#lastLeftAt = performance.now();
      weight = 0;
    });
  }
}
