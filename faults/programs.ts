import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY, temporaryFolder } from "../test/support/cli.js";

export type Role = "admission" | "watcher";

interface Sabotage {
  file: string;
  find: string;
  replace: string;
  prepend?: string;
}

const HOSTS = { admission: "admission-server", watcher: "watcher" };
const PACKAGES = ["sdk", "engine", "runtime", "store", ...Object.values(HOSTS)].map(
  name => `packages/${name}`,
);

/** Copies of the built hosts, so that a long run does not notice later builds. */
export function hostPrograms(sabotages: Sabotage[]): Record<Role, string> {
  const root = sabotages.length > 0 ? buildSabotaged(sabotages) : REPOSITORY;
  const copy = (name: string): string => {
    const folder = temporaryFolder();
    cpSync(join(root, "packages", name, "standalone"), folder, { recursive: true });
    return join(folder, "main.cjs");
  };
  return { admission: copy(HOSTS.admission), watcher: copy(HOSTS.watcher) };
}

/** The text of a file under `root`, with the edit made. Throws if the edit has no one place. */
export function sabotagedSource(root: string, { file, find, replace, prepend = "" }: Sabotage): string {
  const parts = readFileSync(join(root, file), "utf8").split(find);
  if (parts.length !== 2) throw new Error(`${file} no longer has "${find}" once. Update faults/checks.js.`);
  return prepend + parts.join(replace);
}

/** Builds the hosts from an edited copy of the source, and returns the copy's root. */
function buildSabotaged(sabotages: Sabotage[]): string {
  const root = temporaryFolder();
  const sources = PACKAGES.flatMap(folder => [`${folder}/src`, `${folder}/package.json`]);
  const settings = ["package.json", "pnpm-lock.yaml", "tsconfig.json", "tsconfig.base.json"];
  for (const path of [...sources, ...settings, "scripts/standalone"]) {
    cpSync(join(REPOSITORY, path), join(root, path), { recursive: true });
  }
  for (const folder of [".", ...PACKAGES]) {
    symlinkSync(join(REPOSITORY, folder, "node_modules"), join(root, folder, "node_modules"));
  }

  for (const sabotage of sabotages) writeFileSync(join(root, sabotage.file), sabotagedSource(root, sabotage));
  for (const name of Object.values(HOSTS)) {
    const command = [join(root, "scripts/standalone/build.js"), `src/bin/pepr-${name}.ts`];
    execFileSync(process.execPath, command, { cwd: join(root, "packages", name), stdio: "inherit" });
  }
  return root;
}
