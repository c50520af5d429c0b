// Preloaded into each host. It measures the process on request, and ends it if the run dies.
import { readdirSync } from "node:fs";

process.on("message", () => {
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  process.send({ memory: (heapUsed + external) / 2 ** 20, sockets: readdirSync("/dev/fd").length });
});
process.on("disconnect", () => process.exit());
