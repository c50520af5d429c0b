import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, sep } from "node:path";
import { HOST_NAMES, ROLES, type Role } from "@pepr/manifests";
import { filesUnder } from "./included-files.js";

/** Each file of a host: where it is installed, and its path in an image's working folder. */
export function hostFiles(role: Role): { source: string; path: string }[] {
  const packageJson = createRequire(import.meta.url).resolve(`@pepr/${HOST_NAMES[role]}/package.json`);
  const folder = join(dirname(packageJson), "standalone");
  return filesUnder(folder).map(source => ({
    source,
    path: `${HOST_NAMES[role]}/${relative(folder, source).split(sep).join("/")}`,
  }));
}

/** Identifies the code of both hosts. */
export function hostsDigest(): string {
  const hash = createHash("sha256");
  for (const { source, path } of ROLES.flatMap(hostFiles)) {
    hash.update(`${path}\0`).update(readFileSync(source));
  }
  return hash.digest("hex");
}
