import { Lane } from "../work/queue.js";
import type { Term } from "../work/term.js";
import type { Delivery, Subscriber } from "./subscriber.js";

/** Starts a call for each event, in order. No call waits for another, and none is repeated. */
export function startWatch(term: Term, subscriber: Subscriber): void {
  const lane = new Lane(subscriber.id, Infinity, ({ object, phase }: Delivery) => {
    void term.calls.run({ callee: subscriber, object, phase, attempt: 1 });
    return undefined;
  });
  subscriber.view.subscribe((phase, object) => {
    if (!subscriber.listensTo(phase)) return;
    term.queue.add<Delivery>({ lane, key: undefined, queuedAt: performance.now(), object, phase });
  }, term.ended);
}
