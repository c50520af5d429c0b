export { timetableOf } from "./actions/timetable.js";
export { startWatcher } from "./watcher.js";
