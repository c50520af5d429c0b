import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { readText, type Files } from "./files.js";
import { isRegistryVersion } from "./origin.js";

const LOCKFILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn" };

/** The package manager that a project uses. */
export function packageManagerOf(directory: string): string {
  return Object.entries(LOCKFILES).find(([lock]) => existsSync(join(directory, lock)))?.[1] ?? "npm";
}

/** npm's word for where a dependency comes from, unless that is a registry or this machine. */
function sourceOf(spec: string): "git" | "remote" | undefined {
  if (isRegistryVersion(spec) || /^(file:|link:|npm:|workspace:|[a-z]:|[./\\~])/i.test(spec))
    return undefined;
  if (spec.startsWith("git") && spec.includes(":")) return "git";
  if (!/\.(tgz|tar|gz)($|[?#])/.test(spec)) return "git";
  return /^https?:/.test(spec) ? "remote" : undefined;
}

/**
 * npm 12 fetches from git or a URL only where a project allows it. The setting goes in the project's .npmrc,
 * since every later `npm install` needs it too. `root` allows only what package.json itself names.
 */
export function allowNpmSources(directory: string, specs: string[]): void {
  const file = join(directory, ".npmrc");
  for (const source of new Set(specs.flatMap(spec => sourceOf(spec) ?? []))) {
    const text = existsSync(file) ? readText(file) : "";
    // A value that is there is the author's decision.
    if (new RegExp(`^\\s*allow-${source}\\s*=`, "m").test(text)) continue;
    const newline = text.includes("\r\n") ? "\r\n" : "\n";
    appendFileSync(file, `${/[^\n]$/.test(text) ? newline : ""}allow-${source}=root${newline}`);
    console.error(`Added allow-${source}=root to .npmrc, so that npm 12 can install Pepr.`);
  }
}

/** What a new module needs under pnpm. */
export function pnpmSettings(dependencies: Record<string, string>): Files {
  const built = Object.entries(dependencies).filter(([, spec]) => sourceOf(spec) === "git");
  const settings = {
    // esbuild's script only checks its binary. Newer releases of pnpm fail on a script that has no verdict.
    allowBuilds: {
      ...Object.fromEntries(built.map(([name, spec]) => [`${name}@${spec}`, true])),
      esbuild: false,
    },
    // The pods supply these, so a module imports them without declaring them.
    publicHoistPattern: ["kubernetes-fluent-client", "@kubernetes/client-node"],
  };
  return { "pnpm-workspace.yaml": stringify(settings) };
}
