import { join } from "node:path";
import { CliError } from "../cli-error.js";
import { readJsonFile } from "./files.js";

/** The parts of a package.json that the commands read. */
export interface Manifest {
  name?: string;
  version?: string;
  bin?: string | Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  pepr?: unknown;
}

export function findManifest(directory: string): Manifest | undefined {
  return readJsonFile(join(directory, "package.json"));
}

export function readManifest(directory: string): Manifest {
  const manifest = findManifest(directory);
  if (manifest) return manifest;
  throw new CliError(
    `There is no package.json in ${directory}.`,
    "Run this in a module's folder, or create a module with pepr init.",
  );
}

/** What a package needs in order to be built and run, by name. */
export function dependenciesOf(manifest: Manifest | undefined): Record<string, string> {
  return { ...manifest?.devDependencies, ...manifest?.dependencies };
}
