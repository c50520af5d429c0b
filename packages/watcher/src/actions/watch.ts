import { nameOf, type Delivery } from "../work/backlog.js";
import { Lane } from "../work/queue.js";
import { MAX_RUNNING_CALLS } from "../work/slots.js";
import type { LeaderTerm } from "../work/leader-term.js";
import type { Subscriber } from "./subscriber.js";

/** Calls that hang would otherwise pile up with each change, and each holds a copy of the object. */
const MAX_CALLS_PER_OBJECT = 100;

/** An object of the first list. Each comes once, so these need no bounds, whose upkeep would slow a start. */
type Listed = Omit<Delivery, "source" | "name">;

/** Starts a call for each event, in order. Calls overlap, and none is repeated. */
export function startWatch(term: LeaderTerm, subscriber: Subscriber): void {
  const backlog = term.backlogs.watch;
  const source = { informer: subscriber.view.informer };
  const deliver = (delivery: Delivery | Listed): Promise<void> | undefined => {
    if ("name" in delivery) backlog.take(delivery);
    return term.calls.run({ callee: subscriber, object: delivery.object, phase: delivery.phase, attempt: 1 });
  };
  const lane = new Lane(subscriber.id, MAX_RUNNING_CALLS, deliver, MAX_CALLS_PER_OBJECT);
  backlog.countObjects(source.informer);
  let isReplay = true;
  subscriber.view.subscribe((phase, object) => {
    if (!subscriber.listensTo(phase)) return;
    const queuedAt = performance.now();
    if (phase === "ADDED" && (isReplay || !source.informer.hasSynced)) {
      return term.queue.add<Listed>({ lane, key: undefined, queuedAt, object, phase });
    }
    // All Watch bindings share the key, so that a deletion cannot pass a change that is held back.
    const name = nameOf(source, object);
    backlog.add({ lane, key: `watch ${name}`, queuedAt, source, name, object, phase });
  }, term.ended);
  isReplay = false;
}
