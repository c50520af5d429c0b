import { dirname } from "node:path";
import ts from "typescript";
import { compilerHost, withoutApiClasses } from "../build/type-errors.js";
import { CliError } from "../cli-error.js";
import { crdOf } from "./assemble.js";
import { locate } from "./place.js";
import type { Crd } from "./schema.js";
import { readCommentedKind, readDefinedKinds, type DeclaredVersion } from "./types-file.js";

export interface CrdsFromTypes {
  crds: Crd[];
  warnings: string[];
  /** The module's own files that were read. */
  inputs: string[];
}

/** The CRDs that `paths` declare: by `defineKind`, and with `withComments` by a `// Kind:` line too. */
export function crdsFromTypes(directory: string, paths: string[], withComments: boolean): CrdsFromTypes {
  const options = compilerOptions(directory);
  const host = withoutApiClasses(compilerHost(directory, options));
  const program = ts.createProgram(paths, options, {
    ...host,
    jsDocParsingMode: ts.JSDocParsingMode.ParseAll,
  });
  const files = paths.map(path => program.getSourceFile(path)!);
  const [syntaxError] = files.flatMap(file => program.getSyntacticDiagnostics(file));
  if (syntaxError) {
    const message = ts.flattenDiagnosticMessageText(syntaxError.messageText, " ");
    throw new CliError(`${locate(syntaxError.file, syntaxError.start)}: ${message}`, "Correct the syntax.");
  }

  const checker = program.getTypeChecker();
  const warnings = new Set<string>();
  const byKind = new Map<string, DeclaredVersion[]>();
  for (const file of files) {
    const defined = readDefinedKinds(file, checker, warnings);
    for (const one of defined.length > 0 || !withComments
      ? defined
      : readCommentedKind(file, checker, warnings)) {
      const name = one.kind.toLowerCase();
      byKind.set(name, [...(byKind.get(name) ?? []), one]);
    }
  }
  if (!withComments) for (const file of files) refuseMixedKind(file, byKind);
  const inputs = program.getSourceFiles().filter(file => !file.fileName.includes("/node_modules/"));
  return {
    crds: [...byKind.values()].map(crdOf),
    warnings: [...warnings],
    inputs: inputs.map(file => file.fileName),
  };
}

/** The CRD would ship without that version. */
function refuseMixedKind(file: ts.SourceFile, defined: Map<string, DeclaredVersion[]>): void {
  const found = /^[ \t]*\/\/[ \t]*Kind:(.*)$/m.exec(file.text);
  const kind = found?.[1]!.trim();
  if (!kind || !defined.has(kind.toLowerCase()) || file.text.includes("defineKind")) return;
  throw new CliError(
    `${locate(file, found!.index)}: this version of ${kind} has a // Kind: line, and another has defineKind.`,
    "Use defineKind in both.",
  );
}

/** The module's path aliases, with the settings that keep `null` and `undefined` apart. */
function compilerOptions(directory: string): ts.CompilerOptions {
  const configFile = ts.findConfigFile(directory, ts.sys.fileExists);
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
