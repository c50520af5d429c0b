// Writes the declarations of every package but the SDK, which has a task of its own because the CLI runs with them.
// One process parses the libraries' types once, where a tsc for each package would spend most of its time on them.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const ts = createRequire(import.meta.url)("typescript");
const PACKAGES = join(import.meta.dirname, "../packages");
const parsed = new Map();
const written = new Set(["sdk"]);

function writeWithDependencies(name) {
  if (written.has(name)) return;
  written.add(name);
  const { dependencies = {} } = JSON.parse(readFileSync(join(PACKAGES, name, "package.json"), "utf8"));
  for (const dependency of Object.keys(dependencies))
    if (dependency.startsWith("@pepr/")) writeWithDependencies(dependency.slice("@pepr/".length));
  write(join(PACKAGES, name));
}

function write(folder) {
  const { config } = ts.readConfigFile(join(folder, "tsconfig.json"), ts.sys.readFile);
  // `npm run typecheck` checks the types.
  const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, folder, { noCheck: true });
  rmSync(options.outDir, { recursive: true, force: true });
  const host = ts.createCompilerHost(options);
  const getSourceFile = (file, version) => {
    if (!parsed.has(file)) parsed.set(file, host.getSourceFile(file, version));
    return parsed.get(file);
  };
  const program = ts.createProgram(fileNames, options, { ...host, getSourceFile });
  const problems = [...program.getOptionsDiagnostics(), ...program.emit().diagnostics];
  if (problems.length > 0) throw new Error(ts.formatDiagnostics(problems, host));
}

for (const name of readdirSync(PACKAGES)) writeWithDependencies(name);
