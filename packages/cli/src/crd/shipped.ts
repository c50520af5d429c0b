import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { conversionsOf, type CapabilityRecord, type CrdRecord, type ModuleSettings } from "@pepr/sdk/host";
import { problemsError } from "../build/problems.js";
import { CliError } from "../cli-error.js";
import { readText } from "../project/files.js";
import { warn } from "../terminal/progress.js";
import { typesFilesIn } from "./api-folder.js";
import { conversionProblems, lostFieldWarnings } from "./conversion-checks.js";
import type { CrdsFromTypes } from "./from-types.js";
import type { Crd } from "./schema.js";

export interface ShippedCrds {
  crds: CrdRecord[];
  /** The files that they come from. */
  inputs: string[];
}

/** `pepr dev` builds at each edit, and the compiler takes a second or more to read the types. */
let lastRead: { stamp: string; result: CrdsFromTypes } | undefined;

/** The CRDs that a module ships, checked against its conversions. It prints the warnings. */
export async function shippedCrds(
  directory: string,
  { crds: files = [] }: ModuleSettings,
  capabilities: CapabilityRecord[],
): Promise<ShippedCrds> {
  const typed = await fromTypes(directory);
  const paths = files.map(file => resolve(directory, file));
  const written = await Promise.all(paths.map((path, index) => fromFile(path, files[index]!)));
  const crds = [...typed.crds, ...written.flat()].map(
    ({ metadata: { name, labels, annotations }, spec }) => ({
      metadata: { name, ...(labels && { labels }), ...(annotations && { annotations }) },
      spec,
    }),
  );
  const conversions = conversionsOf({ capabilities });
  const names = crds.map(({ metadata }) => metadata.name);
  const problems = [
    ...names
      .filter((name, index) => names.indexOf(name) < index)
      .map(name => `The CRD ${name} is given twice. Take its file out of pepr.crds.`),
    ...conversionProblems(crds, conversions),
  ];
  if (problems.length > 0) throw problemsError("The module's CRDs have", "problem", problems);
  [...typed.warnings, ...lostFieldWarnings(crds, conversions)].forEach(warn);
  return { crds, inputs: [...typed.inputs, ...paths] };
}

async function fromTypes(directory: string): Promise<CrdsFromTypes> {
  const paths = typesFilesIn(directory);
  if (!paths.some(path => readText(path).includes("defineKind")))
    return { crds: [], warnings: [], inputs: [] };
  const stampOf = ({ inputs }: CrdsFromTypes): string =>
    JSON.stringify([paths, inputs.map(path => statSync(path, { throwIfNoEntry: false })?.ctimeMs)]);
  if (!lastRead || lastRead.stamp !== stampOf(lastRead.result)) {
    const { crdsFromTypes } = await import("./from-types.js");
    const result = crdsFromTypes(directory, paths, false);
    lastRead = { result, stamp: stampOf(result) };
  }
  return lastRead.result;
}

async function fromFile(path: string, given: string): Promise<Crd[]> {
  if (!existsSync(path) || !statSync(path).isFile())
    throw new CliError(
      `pepr.crds names ${given}, which is no file.`,
      "Give the path of a YAML or JSON file.",
    );
  const { readCrds } = await import("./read-crds.js");
  const crds = await readCrds(path, undefined);
  for (const { metadata, spec } of crds) {
    const name = `${spec.names.plural}.${spec.group}`;
    if (metadata?.name !== name)
      throw new CliError(`${given}: a CRD has the wrong metadata.name.`, `Name it ${name}.`);
    if (
      spec.versions.some(({ served, storage }) => typeof served !== "boolean" || typeof storage !== "boolean")
    )
      throw new CliError(
        `${given}: a version of ${name} lacks served or storage.`,
        "Set both to true or false.",
      );
  }
  return crds;
}
