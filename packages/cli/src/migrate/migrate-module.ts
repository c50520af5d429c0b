import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CliError } from "../cli-error.js";
import { readPackageJson } from "../project/package-json.js";
import { findOrigin, isRegistryVersion } from "../project/origin.js";
import { allowNpmSources, packageManagerOf } from "../project/package-managers.js";
import { paint, printableLine } from "../terminal/text.js";
import { findDifferences, type Difference } from "./differences.js";

export interface MigrateOptions {
  source?: string;
  dryRun?: boolean;
  output: string;
}

const PLACES_SHOWN = 5;

export function migrateModule(directory: string, { source, dryRun, output }: MigrateOptions): void {
  const packageJson = readPackageJson(directory);
  // A library's peer range names versions of the npm package `pepr` too, and npm would refuse this one beside it.
  const specs = [packageJson.dependencies, packageJson.devDependencies, packageJson.peerDependencies].flatMap(
    section => section?.pepr ?? [],
  );
  if (specs.length === 0) {
    throw new CliError("This package does not depend on pepr.", "Run pepr migrate in a module's folder.");
  }
  const to = source ?? findOrigin().dependencies.pepr;
  if (to === undefined || isRegistryVersion(to)) {
    throw new CliError(
      to
        ? `--source ${to} would install the npm package pepr.`
        : "This CLI was not installed as the package pepr.",
      "Pass --source with that package's git URL or archive.",
    );
  }

  const differences = findDifferences(directory, packageJson);
  const from = specs.find(spec => spec !== to) ?? to;
  const changed = !dryRun && from !== to;
  if (changed) replaceDependency(join(directory, "package.json"), specs, to);
  const manager = packageManagerOf(directory);
  if (!dryRun && manager === "npm") allowNpmSources(directory, [to]);

  if (output === "json") return console.log(JSON.stringify({ from, to, changed, differences }, undefined, 2));
  console.log(`What will behave differently:\n\n${differences.map(describeDifference).join("\n")}\n`);
  if (from === to) console.log("package.json already points at this implementation.");
  else
    console.log(
      printableLine(`${changed ? "Changed" : "Would change"} pepr in package.json from ${from} to ${to}`),
    );
  if (changed) console.log(`Next, run ${manager} install and npx pepr build.`);
}

/** Edits the text, so that the file keeps its layout and its line endings. */
function replaceDependency(file: string, from: string[], to: string): void {
  const text = readFileSync(file, "utf8").replace(
    /("pepr"\s*:\s*)("(?:[^"\\]|\\.)*")/g,
    (entry, key: string, value: string) =>
      from.includes(JSON.parse(value) as string) ? key + JSON.stringify(to) : entry,
  );
  writeFileSync(file, text);
}

function describeDifference({ topic, change, places }: Difference): string {
  const more = places.length > PLACES_SHOWN ? ` and ${places.length - PLACES_SHOWN} more` : "";
  const where =
    places.length > 0 ? `\n    ${printableLine(places.slice(0, PLACES_SHOWN).join(", "))}${more}` : "";
  return `- ${paint("bold", topic)}: ${printableLine(change)}${where}`;
}
