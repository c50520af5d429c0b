import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import * as sdk from "@pepr/sdk";
import ts from "typescript";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
// Never on disk. From here, imports resolve as they do for the CLI.
const FOLDER = join(ROOT, "packages/cli/src");

export interface TypeProblem {
  file: string;
  line: number;
  code: number;
  message: string;
}

/** Checks TypeScript sources, given by file name, strictly and against the packages' own source. */
export function typeProblems(sources: Record<string, string>, more: ts.CompilerOptions = {}): TypeProblem[] {
  const files = new Map(Object.entries(sources).map(([name, text]) => [join(FOLDER, name), text]));
  const options: ts.CompilerOptions = {
    strict: true,
    skipLibCheck: true,
    target: ts.ScriptTarget.ES2023,
    lib: ["lib.es2023.d.ts"],
    types: ["node"],
    typeRoots: [join(ROOT, "node_modules/@types")],
    module: ts.ModuleKind.Preserve,
    moduleDetection: ts.ModuleDetectionKind.Force,
    paths: {
      pepr: [join(ROOT, "packages/sdk/src/index.ts")],
      "pepr/testing": [join(ROOT, "packages/testing/src/index.ts")],
      "pepr/policies": [join(ROOT, "packages/policies/src/index.ts")],
      "@pepr/sdk/host": [join(ROOT, "packages/sdk/src/host.ts")],
      "@pepr/*": [join(ROOT, "packages/*/src/index.ts")],
    },
    ...more,
  };
  const host = ts.createCompilerHost(options);
  host.fileExists = path => files.has(path) || ts.sys.fileExists(path);
  host.readFile = path => files.get(path) ?? ts.sys.readFile(path);
  const program = ts.createProgram([...files.keys()], options, host);

  return [...files.keys()].flatMap(path => {
    const file = program.getSourceFile(path)!;
    const problems = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
    return problems.map(({ code, start = 0, messageText }) => ({
      file: relative(FOLDER, path),
      line: file.getLineAndCharacterOfPosition(start).line + 1,
      code,
      message: ts.flattenDiagnosticMessageText(messageText, " "),
    }));
  });
}

/** What a sample may leave to the reader: names and files of their own, and the types that follow from those. */
const LEFT_TO_THE_READER = [2304, 2503, 2552, 2582, 2593, 7006, 7031, 18004, 18046];

const IN_SCOPE = `import * as pepr from "pepr";
declare global {
  const capability: pepr.Capability;
  const When: pepr.Capability["When"];
  const Cache: pepr.Capability["Cache"];
  const Store: pepr.Capability["Store"];
  const OnSchedule: pepr.Capability["OnSchedule"];
}`;

/** A sample that ends in a comma is a few fields of an object. */
const asStatements = (code: string): string => (/,\s*$/.test(code) ? `({${code}});` : code);

/** Like `typeProblems`, for fragments in documentation, which use the SDK without importing it. */
export function sampleProblems(samples: Record<string, string>): TypeProblem[] {
  const imports = `\nimport { ${Object.keys(sdk).join(", ")}, type Request } from "pepr";`;
  const whole = Object.entries(samples).map(([name, code]) => [
    name,
    /from "(pepr|@pepr\/sdk)"/.test(code) ? code : asStatements(code) + imports,
  ]);
  return typeProblems({ ...Object.fromEntries(whole), "in-scope.ts": IN_SCOPE }).filter(
    ({ code, message }) => {
      const isOwnFile = code === 2307 && message.includes("module '.");
      // TS1108 is a `return` outside a function.
      return !isOwnFile && code !== 1108 && !LEFT_TO_THE_READER.includes(code);
    },
  );
}
