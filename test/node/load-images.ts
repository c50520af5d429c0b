import { execFileSync } from "node:child_process";
import { join } from "node:path";

/** Builds the two images with `pepr image`, on a base made of this machine's Node.js, and loads them. */
export default function setup(): void {
  const state = process.env.SINGLE_NODE;
  if (!state) throw new Error("These tests need a cluster of their own. Run them with npm run test:node.");
  const base = join(state, "base.tar");
  execFileSync("test/node/single-node", ["base-image", base]);
  execFileSync(process.execPath, ["packages/cli/dist/bin/pepr.js", "image", "--base", base, "-o", state]);
  for (const host of ["admission-server", "watcher"]) {
    execFileSync("test/node/single-node", ["load", state, join(state, "images", `${host}.tar`)]);
  }
}
