export { startWatcher } from "./watcher.js";
