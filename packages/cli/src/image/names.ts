import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { imageNames, LOCAL_PREFIX, type Role } from "@pepr/manifests";
import type { ModuleSettings, Registry } from "@pepr/sdk/host";
import { CliError } from "../cli-error.js";
import { version } from "../version.js";
import { includedFiles } from "./included-files.js";

const IMAGE_NAME = /^[A-Za-z0-9]([\w.:/@-]*\w)?$/;

export function checkImageName(name: string | undefined): void {
  if (name === undefined || (IMAGE_NAME.test(name) && !name.includes("//"))) return;
  throw new CliError(
    `"${name}" cannot be part of an image's name.`,
    "Write it like registry.example.com/team, with no scheme and no final slash.",
  );
}

/** With a module baked in, the tag follows from its contents, so that no node keeps running an older one. */
export function separateImageNames(prefix?: string, baked?: Registry): Record<Role, string> {
  if (!baked) return imageNames(version, prefix);
  const hash = createHash("sha256").update(baked.bundle.sha256);
  for (const file of includedFiles(baked.module)) hash.update(`${file}\0`).update(readFileSync(file));
  return imageNames(`${version}-${baked.module.uuid}-${hash.digest("hex").slice(0, 12)}`, prefix);
}

/** The name that Pepr's `--registry-info` implies. */
export function combinedImageName(module: ModuleSettings, prefix = LOCAL_PREFIX): string {
  return `${prefix}/custom-pepr-controller:${module.version.replace(/[^\w.-]/g, "_")}`;
}
