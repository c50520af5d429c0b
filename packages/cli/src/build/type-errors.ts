import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import type TypeScript from "typescript";
import { cliDirectory } from "../installation.js";
import { CLIENT_IMPORT, SDK_IMPORT, UNDECLARED_IMPORT } from "./imports.js";

// `import` would first scan all 9 MB of the compiler for its export names.
const ts = createRequire(import.meta.url)("typescript") as typeof TypeScript;

export interface TypeCheckJob {
  directory: string;
  entryFile: string;
  /** Also return the text of declaration files, by their path in the output folder. */
  declarations?: boolean;
}

export interface TypeCheckResult {
  /** Each as `file:line:column: message`. */
  errors: string[];
  declarations: Record<string, string>;
}

const DEFAULT_CONFIG = {
  compilerOptions: { target: "es2022", lib: ["es2023"], module: "preserve", strict: true },
  files: [],
};

// CommonJS code may import an ES module here, because the bundler and the host join the two.
const MODULE_FORMAT_ERRORS = new Set([1471, 1479, 1541, 1542]);
const NO_INPUT_ERRORS = new Set([18002, 18003]);

/** What `tsc` finds in the module's own files, with the SDK and its libraries as a host will supply them. */
export function findTypeErrors({ directory, entryFile, declarations }: TypeCheckJob): TypeCheckResult {
  const configFile = join(directory, "tsconfig.json");
  const { config, error } = existsSync(configFile)
    ? ts.readConfigFile(configFile, ts.sys.readFile)
    : { config: DEFAULT_CONFIG };
  if (error) return { errors: [describe(error, directory)], declarations: {} };

  const parsed = ts.parseJsonConfigFileContent(config, ts.sys, directory, undefined, configFile);
  const outDir = join(directory, "dist");
  const options: TypeScript.CompilerOptions = {
    ...parsed.options,
    skipLibCheck: true,
    incremental: undefined,
    composite: undefined,
    tsBuildInfoFile: undefined,
    declarationMap: false,
    declarationDir: undefined,
    declaration: Boolean(declarations),
    emitDeclarationOnly: Boolean(declarations),
    isolatedDeclarations: false,
    noEmit: !declarations,
    outDir,
    types: [...new Set([...ts.getAutomaticTypeDirectiveNames(parsed.options, ts.sys), "node"])],
  };
  const host = compilerHost(directory, options);
  const compile = (host: TypeScript.CompilerHost): TypeScript.Program =>
    ts.createProgram({
      rootNames: [...new Set([...parsed.fileNames, entryFile])],
      options,
      host,
      configFileParsingDiagnostics: parsed.errors.filter(({ code }) => !NO_INPUT_ERRORS.has(code)),
    });

  // Few modules use the API classes, so they are read only to confirm an error.
  let program = compile(declarations ? host : withoutApiClasses(host));
  if (errorsOf(program).length > 0) program = compile(host);

  const errors = errorsOf(program).map(diagnostic => describe(diagnostic, directory));
  const written: Record<string, string> = {};
  if (declarations) program.emit(undefined, (file, text) => (written[relative(outDir, file)] = text));
  return { errors, declarations: written };
}

function errorsOf(program: TypeScript.Program): TypeScript.Diagnostic[] {
  return ts
    .getPreEmitDiagnostics(program)
    .filter(
      ({ category, code }) => category === ts.DiagnosticCategory.Error && !MODULE_FORMAT_ERRORS.has(code),
    );
}

/** The Kubernetes client's API classes are more than half of all that the compiler would parse. */
export function withoutApiClasses(host: TypeScript.CompilerHost): TypeScript.CompilerHost {
  return {
    ...host,
    getSourceFile: (file, version) =>
      file.endsWith("@kubernetes/client-node/dist/gen/index.d.ts")
        ? ts.createSourceFile(file, 'export * from "./models/all.js";', version)
        : host.getSourceFile(file, version),
  };
}

/** It finds the SDK and its libraries as a host will supply them. */
export function compilerHost(
  directory: string,
  options: TypeScript.CompilerOptions,
): TypeScript.CompilerHost {
  const host = ts.createCompilerHost(options);
  const cache = ts.createModuleResolutionCache(directory, host.getCanonicalFileName, options);
  const cliFile = join(cliDirectory, "index.ts");
  // The module's `paths` and `baseUrl` must not redirect these, and a deep path needs no extension.
  const cliOptions = { module: ts.ModuleKind.Preserve, moduleResolution: ts.ModuleResolutionKind.Bundler };
  const cliCache = ts.createModuleResolutionCache(cliDirectory, host.getCanonicalFileName, cliOptions);
  const fromCli = (name: string): TypeScript.ResolvedModuleWithFailedLookupLocations =>
    ts.resolveModuleName(name, cliFile, cliOptions, host, cliCache);

  const parsed = new Map<string, TypeScript.SourceFile | undefined>();

  return {
    ...host,
    getSourceFile(file, version) {
      if (!parsed.has(file)) parsed.set(file, host.getSourceFile(file, version));
      return parsed.get(file);
    },
    // Most of the Kubernetes client's declarations are comments.
    jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeErrors,
    getCurrentDirectory: () => directory,
    getModuleResolutionCache: () => cache,
    resolveModuleNameLiterals: (literals, from, reference, _options, file) =>
      literals.map(literal => {
        const name = literal.text;
        if (SDK_IMPORT.test(name)) return fromCli("@pepr/sdk");
        if (CLIENT_IMPORT.test(name)) return fromCli(name);
        const mode = ts.getModeForUsageLocation(file, literal, options);
        const own = ts.resolveModuleName(name, from, options, host, cache, reference, mode);
        const hasTypes = own.resolvedModule?.extension.endsWith("ts");
        return !hasTypes && UNDECLARED_IMPORT.test(name) ? fromCli(name) : own;
      }),
    resolveTypeReferenceDirectiveReferences: (references, from) =>
      references.map(reference => {
        const name = typeof reference === "string" ? reference : reference.fileName;
        // One copy of Node's types serves every file: the module's if it has one.
        const own = ts.resolveTypeReferenceDirective(
          name,
          name === "node" ? join(directory, "index.ts") : from,
          options,
          host,
        );
        const isMissing = name === "node" && !own.resolvedTypeReferenceDirective;
        return isMissing
          ? ts.resolveTypeReferenceDirective(name, cliFile, { ...cliOptions, typeRoots: [] }, host)
          : own;
      }),
  };
}

function describe({ file, start = 0, code, messageText }: TypeScript.Diagnostic, directory: string): string {
  const message = `${ts.flattenDiagnosticMessageText(messageText, "\n")} (TS${code})`;
  if (!file) return `tsconfig.json: ${message}`;
  const { line, character } = file.getLineAndCharacterOfPosition(start);
  return `${relative(directory, file.fileName)}:${line + 1}:${character + 1}: ${message}`;
}
