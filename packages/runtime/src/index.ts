export * from "./cluster/index.js";
export * from "./certificates/index.js";
