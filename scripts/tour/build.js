// Builds the packages for the tour, and shows the build's output only if it fails.
import { spawnSync } from "node:child_process";

console.log("Building the packages, which takes a minute the first time");
const { status, error, stdout, stderr } = spawnSync("pnpm", ["--silent", "build:js"], { encoding: "utf8" });
if (error) throw error;
if (status !== 0) {
  console.error(stdout + stderr);
  process.exit(1);
}
