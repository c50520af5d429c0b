import { existsSync } from "node:fs";
import { join } from "node:path";
import { CliError } from "../cli-error.js";
import { readText, writeFiles, type Files } from "../project/files.js";
import { withProgress } from "../terminal/progress.js";
import { importedIn, nameFor, versionSuffix } from "./class-names.js";
import { GENERATED_NOTICE, modelSource } from "./model-source.js";
import { readCrds } from "./read-crds.js";
import { sdkName } from "./sdk-name.js";

export interface ImportOptions {
  source: string;
  output: string;
  className?: string;
  context?: string;
}

/** Writes a class for each version of each CRD, or nothing if any has a fault. */
export async function importCrds({ source, output, className, context }: ImportOptions): Promise<void> {
  if (className !== undefined && !/^[A-Z]\w*$/.test(className)) {
    throw new CliError(
      `--class-name cannot be "${className}".`,
      "Give letters and digits, starting with a capital.",
    );
  }
  const sdk = sdkName();
  const earlier = importedIn(output);
  const notes: string[] = [];
  const files: Files = {};
  await withProgress(`Reading ${source}`, async update => {
    const crds = await readCrds(source, context);
    if (className && crds.length > 1) {
      throw new CliError(
        `${source} holds ${crds.length} CRDs, and --class-name names one.`,
        "Leave the flag out.",
      );
    }
    for (const crd of crds) {
      update(`Generating ${crd.spec.names.kind}`);
      const name = nameFor(crd, crds, earlier, className);
      const { group, names } = crd.spec;
      if (!className && name !== names.kind) notes.push(`The class of ${names.kind}.${group} is ${name}.`);
      for (const version of crd.spec.versions) {
        const model = { crd, version, sdk, className: name + versionSuffix(version, crd) };
        files[`${name.toLowerCase()}-${version.name}.ts`] = await modelSource(model);
      }
    }
  });

  const paths = Object.keys(files).map(name => join(output, name));
  const authored = paths.find(path => existsSync(path) && !readText(path).startsWith(GENERATED_NOTICE));
  if (authored) {
    throw new CliError(
      `${authored} exists, and pepr crd import did not write it.`,
      "Move it, or choose another --output.",
    );
  }
  writeFiles(output, files);
  for (const path of paths) console.log(`Wrote ${path}`);
  for (const note of notes) console.log(note);
}
