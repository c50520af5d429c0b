import { join } from "node:path";
import { CliError } from "../cli-error.js";
import { toolingFiles } from "../init/templates.js";
import { hasToolingRecord, syncTooling, type ToolingOutcome } from "../init/tooling-record.js";
import { dependenciesOf, readPackageJson } from "../project/package-json.js";
import { isOwnPackage, isRegistryVersion } from "../project/origin.js";
import { allowNpmSources, packageManagerOf } from "../project/package-managers.js";
import { findPackage, runPackage, runProgram } from "../project/programs.js";
import { warn } from "../terminal/progress.js";
import { confirm } from "../terminal/prompt.js";

export interface UpdateOptions {
  yes?: boolean;
  skipTemplateUpdate?: boolean;
}

const OUTCOMES: Record<ToolingOutcome, string> = {
  current: "is current",
  written: "was updated",
  edited: "was kept, since you edited it",
  deleted: "was not restored, since you deleted it",
};

export async function updateModule(directory: string, options: UpdateOptions): Promise<void> {
  const packages = Object.entries(dependenciesOf(readPackageJson(directory))).filter(([name]) =>
    isOwnPackage(name),
  );
  if (packages.length === 0) {
    throw new CliError("This package does not depend on Pepr.", "Run pepr update in a module's folder.");
  }
  const requests = packages.map(([name, spec]) => installRequest(name, spec));
  await confirm(`Install ${requests.join(", ")}?`, options);

  const manager = packageManagerOf(directory);
  const specs = packages.map(([, spec]) => spec);
  if (manager === "npm") allowNpmSources(directory, specs);
  if ((await runProgram(manager, ["add", ...requests], directory)) !== 0) {
    throw new CliError(
      `${manager} could not install the update.`,
      "Mend what it reports above, and try again.",
    );
  }

  // The new templates are in the CLI that was just installed, not in this process.
  const cliName = packages.map(([name]) => name).find(name => name === "pepr" || name === "@pepr/cli");
  const cli = cliName && findPackage(cliName, join(directory, "package.json"));
  if (cli && !options.skipTemplateUpdate) {
    process.exitCode = await runPackage(cli, "pepr", ["update", "--templates-only"], directory);
  }
}

export function updateTooling(directory: string): void {
  readPackageJson(directory);
  if (!hasToolingRecord(directory)) {
    console.log("The tooling files were kept, since this CLI did not create the module.");
    return;
  }
  for (const [path, outcome] of Object.entries(syncTooling(directory, toolingFiles))) {
    console.log(`${path} ${OUTCOMES[outcome]}.`);
  }
}

function installRequest(name: string, spec: string): string {
  if (!isRegistryVersion(spec)) {
    if (/#[0-9a-f]{7,40}$/.test(spec)) warn(`${name} is pinned to one commit. Edit package.json to move it.`);
    return `${name}@${spec}`;
  }
  if (name !== "pepr") return `${name}@latest`;
  throw new CliError(
    `This module depends on the npm package pepr (${spec}), which is another implementation.`,
    "Run pepr migrate to point it at this one.",
  );
}
