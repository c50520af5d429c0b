import { existsSync } from "node:fs";
import { join } from "node:path";
import { conversionThrough } from "@pepr/manifests";
import { conversionsOf, resourceName, type ConversionRecord, type ModuleSettings } from "@pepr/sdk/host";
import { stringify } from "yaml";
import { bundleModule } from "../build/bundler.js";
import { Describer } from "../build/describer.js";
import { openModuleFolder, settingsOf } from "../build/module-folder.js";
import { CliError } from "../cli-error.js";
import { writeFiles, type Files } from "../project/files.js";
import { warn } from "../terminal/progress.js";
import { typesFilesIn } from "./api-folder.js";
import { lostFieldWarnings } from "./conversion-checks.js";
import { crdsFromTypes } from "./from-types.js";

/** Writes one CRD for each kind under api/, or nothing if any has a fault. */
export async function generateCrds(output: string): Promise<void> {
  const { crds, warnings } = crdsFromTypes(process.cwd(), typesFilesIn(process.cwd()), true);
  if (crds.length === 0) {
    throw new CliError(
      "No file in api/<version>/ calls defineKind or has a // Kind: line.",
      "Start one with pepr crd create.",
    );
  }
  const module = crds.some(({ spec }) => spec.versions.length > 1) ? await readModule() : undefined;
  const conversions = module?.conversions ?? [];
  [...warnings, ...lostFieldWarnings(crds, conversions)].forEach(warn);

  const files: Files = {};
  // Kubernetes reads YAML 1.1, in which an unquoted `on` or `no` is a boolean.
  const yamlOptions = { version: "1.1", aliasDuplicateObjects: false } as const;
  for (const { spec, ...crd } of crds) {
    const isConverted = conversions.some(({ to }) => to.group === spec.group && to.kind === spec.names.kind);
    const conversion = isConverted ? { conversion: conversionThrough(module!.settings) } : {};
    files[`${spec.names.kind.toLowerCase()}.yaml`] = stringify(
      { ...crd, spec: { ...spec, ...conversion } },
      yamlOptions,
    );
  }
  writeFiles(output, files);
  for (const name of Object.keys(files)) console.log(`Wrote ${join(output, name)}`);
}

/** Runs the module in the current folder, if there is one, to learn what it converts. */
async function readModule(): Promise<
  { settings: ModuleSettings; conversions: ConversionRecord[] } | undefined
> {
  if (!existsSync("pepr.ts")) return undefined;
  const describer = new Describer(process.cwd());
  try {
    const folder = openModuleFolder({});
    const settings = settingsOf(folder);
    const { code, map } = await bundleModule(folder);
    const file = join(folder.directory, "dist", `${resourceName(settings.uuid)}.cjs`);
    const { capabilities } = await describer.describe({ file, code, map, env: settings.env });
    return { settings, conversions: conversionsOf({ capabilities }) };
  } catch (error) {
    // It may import classes that are to be made from these very CRDs.
    warn(`The module does not build, so the CRDs have none of its conversions: ${(error as Error).message}`);
    return undefined;
  } finally {
    describer.end();
  }
}
