import { dirname, join } from "node:path";
import ts from "typescript";
import { stringify } from "yaml";
import { CliError } from "../cli-error.js";
import { writeFiles, type Files } from "../project/files.js";
import type { Crd } from "./schema.js";
import { locate } from "./type-schema.js";
import { readTypesFile, type TypesFile } from "./types-file.js";

/** Writes one CRD for each kind under api/, or nothing if any has a fault. */
export function generateCrds(output: string): void {
  const byKind = new Map<string, TypesFile[]>();
  for (const types of readTypesFiles()) {
    const name = `${types.kind.toLowerCase()}.yaml`;
    byKind.set(name, [...(byKind.get(name) ?? []), types]);
  }
  if (byKind.size === 0) {
    throw new CliError("No file in api/<version>/ has a // Kind: line.", "Start one with pepr crd create.");
  }

  const files: Files = {};
  // Kubernetes reads YAML 1.1, in which an unquoted `on` or `no` is a boolean.
  const yamlOptions = { version: "1.1", aliasDuplicateObjects: false } as const;
  for (const [name, versions] of byKind) files[name] = stringify(crdOf(versions), yamlOptions);
  writeFiles(output, files);
  for (const name of byKind.keys()) console.log(`Wrote ${join(output, name)}`);
}

function readTypesFiles(): TypesFile[] {
  const paths = ts.sys.readDirectory(process.cwd(), [".ts"], ["**/*.test.ts"], ["api/*/*"]);
  const program = ts.createProgram(paths, compilerOptions());
  const [syntaxError] = paths.flatMap(path => program.getSyntacticDiagnostics(program.getSourceFile(path)));
  if (syntaxError) {
    const message = ts.flattenDiagnosticMessageText(syntaxError.messageText, " ");
    throw new CliError(`${locate(syntaxError.file, syntaxError.start)}: ${message}`, "Correct the syntax.");
  }
  return paths.flatMap(path => readTypesFile(program.getSourceFile(path)!, program.getTypeChecker()) ?? []);
}

/** The module's path aliases, with the settings that keep `null` and `undefined` apart. */
function compilerOptions(): ts.CompilerOptions {
  const configFile = ts.findConfigFile(process.cwd(), ts.sys.fileExists);
  const config: unknown = configFile && ts.readConfigFile(configFile, ts.sys.readFile).config;
  return {
    ...(configFile && ts.parseJsonConfigFileContent(config, ts.sys, dirname(configFile)).options),
    target: ts.ScriptTarget.ES2022,
    lib: ["lib.es2022.d.ts"],
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    moduleDetection: ts.ModuleDetectionKind.Force,
    strictNullChecks: true,
    types: [],
  };
}

function crdOf(versions: TypesFile[]): Crd {
  const first = versions[0]!;
  for (const other of versions.slice(1)) {
    const field = (["group", "domain", "kind", "plural", "scope"] as const).find(
      key => other[key] !== first[key],
    );
    if (field) {
      throw new CliError(
        `${first.path} and ${other.path} differ in their ${field}.`,
        "Make them agree, or rename a kind.",
      );
    }
    const twin = versions.find(({ version }) => version === other.version)!;
    if (twin !== other)
      throw new CliError(`${twin.path} and ${other.path} declare the same kind.`, "Remove one.");
  }

  const { kind, plural, scope } = first;
  const group = `${first.group}.${first.domain}`;
  const shortNames = [...new Set(versions.flatMap(({ shortName }) => shortName ?? []))];
  const stored = storageVersion(versions);
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      names: { kind, plural, singular: kind.toLowerCase(), ...(shortNames.length > 0 && { shortNames }) },
      scope,
      versions: versions.map(types => ({
        name: types.version,
        served: true,
        storage: types === stored,
        schema: { openAPIV3Schema: types.schema },
        subresources: { status: {} },
      })),
    },
  };
}

/** Never guessed among several: objects lose the fields that the stored version lacks. */
function storageVersion(versions: TypesFile[]): TypesFile {
  const chosen = versions.length === 1 ? versions : versions.filter(({ isStorage }) => isStorage);
  if (chosen.length === 1) return chosen[0]!;
  throw new CliError(
    `${versions[0]!.kind} has ${versions.length} versions, and exactly one can be stored.`,
    `Set storage: true in the details of one of ${versions.map(({ path }) => path).join(", ")}.`,
  );
}
