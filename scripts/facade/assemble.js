// Makes dist/, the contents of the `pepr` package. npm cannot install workspace packages from a git URL,
// so dist/ carries its own copy of each, where Node and TypeScript will look for them.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";

process.chdir(join(import.meta.dirname, "../.."));
const manifestOf = folder => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
const declared = manifestOf(".").dependencies;

rmSync("dist", { recursive: true, force: true });
cpSync("scripts/facade/entries", "dist", { recursive: true });
for (const folder of readdirSync("packages").map(name => join("packages", name))) {
  const { name, files, dependencies = {} } = manifestOf(folder);
  for (const [dependency, range] of Object.entries(dependencies)) {
    if (range.startsWith("workspace:") || declared[dependency] === range) continue;
    throw new Error(
      `${name} needs "${dependency}": "${range}". Add it to the root package.json's dependencies.`,
    );
  }
  for (const file of ["package.json", ...files].filter(file => existsSync(join(folder, file)))) {
    cpSync(join(folder, file), join("dist/node_modules", name, file), { recursive: true });
  }
}
