export { timetableOf } from "./actions/timetable.js";
export { startWatcher } from "./watcher.js";

// What `reconcile()` of the test kit runs.
export { requestedDelay } from "./actions/reconcile.js";
export type { Condition } from "./context/conditions.js";
export type { EventRecord } from "./context/events.js";
export { withObjectContext } from "./context/object-context.js";
export { Writer } from "./context/writer.js";
export { idOf, ownMark } from "./generate/mark.js";
export { wantedObjects } from "./generate/wanted.js";
export { removeGenerated, writeGenerated } from "./generate/write.js";
