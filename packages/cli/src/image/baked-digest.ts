import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Registry } from "@pepr/sdk/host";
import { includedFiles } from "./included-files.js";

/** Identifies what an image holds of a module: its code, its settings and its included files. */
export function bakedDigest({ bundle, module }: Registry): string {
  // Flags of `pepr build` replace these two, and `pepr image` has no such flags.
  const { rbacMode, webhookTimeout, ...settings } = module;
  const hash = createHash("sha256").update(bundle.sha256).update(JSON.stringify(settings));
  for (const file of includedFiles(module)) hash.update(`${file}\0`).update(readFileSync(file));
  return hash.digest("hex");
}
