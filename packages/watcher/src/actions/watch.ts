import { Lane } from "../work/queue.js";
import type { Term } from "../work/term.js";
import type { Subscriber } from "./subscriber.js";

/** Starts a call for each event, in order. No call waits for another, and none is repeated. */
export function startWatch(term: Term, subscriber: Subscriber): void {
  const lane = new Lane(subscriber.id, Infinity);
  subscriber.view.subscribe((phase, object) => {
    if (!subscriber.listensTo(phase)) return;
    const run = (): undefined => void term.calls.run(subscriber.watchCall(object, phase, 1));
    term.queue.add({ lane, key: undefined, queuedAt: performance.now(), run });
  }, term.ended);
}
