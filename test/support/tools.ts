import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

const CONDA_PACKAGES = {
  helm: "kubernetes-helm",
  kubectl: "kubernetes-client",
  crane: "crane",
  cosign: "cosign=3",
  opa: "opa",
};

/**
 * The path of a program: from PATH, from where `test/node/single-node install` puts it, or newly
 * installed from conda-forge. Undefined, except in CI, when it cannot be had.
 */
export function findTool(name: keyof typeof CONDA_PACKAGES): string | undefined {
  const cache = join(homedir(), ".cache");
  const prefix = join(cache, "pepr", "tools", name);
  const folders = [...process.env.PATH!.split(delimiter), join(cache, "kube-tools/bin"), join(prefix, "bin")];
  const found = folders.map(folder => join(folder, name)).find(existsSync);
  if (found) return found;

  if (spawnSync("micromamba", ["--version"]).error) {
    if (process.env.CI === "true") throw new Error(`Neither ${name} nor micromamba is on PATH.`);
    return undefined;
  }
  const channel = ["--override-channels", "-c", "conda-forge"];
  execFileSync("micromamba", ["create", "-y", "-q", "-p", prefix, ...channel, CONDA_PACKAGES[name]]);
  return join(prefix, "bin", name);
}
