import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseSettings, SettingsError, type ModuleSettings } from "@pepr/sdk/host";
import { CliError } from "../cli-error.js";
import { problemsError } from "./problems.js";

/** Where a module's source is. */
export interface ModuleLocation {
  /** The folder with its package.json. Default: the current one. */
  directory?: string;
  /** Relative to that folder. Default: `pepr.ts`. */
  entryPoint?: string;
}

export interface ModuleFolder {
  directory: string;
  entryFile: string;
  packageJson: { type?: string; pepr?: unknown };
}

export function openModuleFolder({ directory = ".", entryPoint = "pepr.ts" }: ModuleLocation): ModuleFolder {
  const packageJson = readPackageJson(directory);
  const entryFile = resolve(directory, entryPoint);
  if (!existsSync(entryFile)) {
    throw new CliError(
      `The entry point ${entryPoint} does not exist.`,
      "Create it, or name another with --entry-point.",
    );
  }
  return {
    directory: realpathSync(directory),
    entryFile: realpathSync(entryFile),
    packageJson,
  };
}

export function settingsOf({ packageJson }: Pick<ModuleFolder, "packageJson">): ModuleSettings {
  try {
    return parseSettings(packageJson);
  } catch (error) {
    if (!(error instanceof SettingsError)) throw error;
    throw problemsError("package.json has", "bad setting", error.problems);
  }
}

export function readPackageJson(directory: string): ModuleFolder["packageJson"] {
  if (!existsSync(join(directory, "package.json"))) {
    throw new CliError(
      `There is no package.json in ${resolve(directory)}.`,
      "Change to a module's folder, or make one with pepr init.",
    );
  }
  try {
    // The decoder drops a byte order mark.
    return Object(
      JSON.parse(new TextDecoder().decode(readFileSync(join(directory, "package.json")))),
    ) as object;
  } catch (cause) {
    throw new CliError(
      `package.json is not valid JSON: ${(cause as Error).message}`,
      "Correct it, and save it as UTF-8.",
      { cause },
    );
  }
}
