import { readdirSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { readJsonFile } from "./files.js";
import { dependenciesOf, findPackageJson } from "./package-json.js";

/** What a module must depend on to get this same CLI, and the package that it then imports. */
export interface Origin {
  sdk: "pepr" | "@pepr/sdk";
  dependencies: Record<string, string>;
  /** Set if pnpm installed it. */
  manager?: "pnpm";
}

export const isOwnPackage = (name: string): boolean => name === "pepr" || name.startsWith("@pepr/");

/** A version, range or tag, as opposed to an archive, a folder, a URL or an alias. */
export const isRegistryVersion = (spec: string): boolean => !/[:/\\]|\.(tgz|tar|gz)$/.test(spec);

/** The `pepr` package carries its own copy of each `@pepr` package. */
const WITHIN_FACADE = /[\\/]dist[\\/]node_modules[\\/]@pepr[\\/].*/;

/** Where the CLI that `file` belongs to was installed from. */
export function findOrigin(file = fileURLToPath(import.meta.url)): Origin {
  const { directory, name, version } = owningPackage(dirname(file).replace(WITHIN_FACADE, ""));
  const [project = "", ...installedPath] = directory.split(`${sep}node_modules${sep}`);
  if (installedPath.length === 0) {
    const checkout = name === "pepr" ? directory : resolve(directory, "../..");
    return { sdk: "pepr", dependencies: { pepr: `file:${checkout}` } };
  }

  const sources = recordedSources(project);
  const manager = installedPath[0]?.startsWith(`.pnpm${sep}`) ? "pnpm" : undefined;
  if (name === "pepr") {
    // A global install leaves no record, and the npm package `pepr` is another product.
    return { sdk: "pepr", dependencies: { pepr: sources.pepr ?? `file:${directory}` }, manager };
  }
  const { pepr: _facade, ...packages } = sources;
  if (!packages["@pepr/cli"] && !findPackageJson(project))
    Object.assign(packages, globalPackages(dirname(directory)));
  const sdk = findPackageJson(directory)?.dependencies?.["@pepr/sdk"] ?? `^${version}`;
  const dependencies = { "@pepr/cli": `^${version}`, "@pepr/sdk": sdk, ...packages };
  return { sdk: "@pepr/sdk", dependencies, manager };
}

function owningPackage(directory: string): { directory: string; name: string; version?: string } {
  const { name, version } = findPackageJson(directory) ?? {};
  if (name === "pepr" || name === "@pepr/cli") return { directory, name, version };
  if (dirname(directory) === directory) throw new Error("The CLI's own package.json is missing.");
  return owningPackage(dirname(directory));
}

/** Each of our packages that a project got from somewhere other than a registry. */
function recordedSources(project: string): Record<string, string> {
  type Lock = { packages?: Record<string, { resolved?: string }> };
  const lock = readJsonFile<Lock>(join(project, "node_modules", ".package-lock.json"));
  // After `npm install --no-save`, only this lockfile knows. Its https addresses are the registry's.
  const unsaved = Object.entries(lock?.packages ?? {})
    .filter(([, { resolved = "" }]) => /^(file:|git)/.test(resolved))
    .map(([path, { resolved }]) => [path.replace(/^node_modules\//, ""), resolved!] as const);
  const saved = Object.entries(dependenciesOf(findPackageJson(project)));
  const sources = [...unsaved, ...saved].filter(
    ([name, spec]) => isOwnPackage(name) && !isRegistryVersion(spec),
  );
  return Object.fromEntries(sources.map(([name, spec]) => [name, absolute(spec, project)]));
}

/** Archives that are installed globally lie side by side, with no record. A registry's CLI holds its own SDK. */
function globalPackages(scope: string): Record<string, string> {
  const names = readdirSync(scope).filter(name => !name.startsWith("."));
  if (!names.includes("sdk")) return {};
  return Object.fromEntries(names.map(name => [`@pepr/${name}`, `file:${join(scope, name)}`]));
}

function absolute(spec: string, project: string): string {
  const path = /^(?:file:(?!\/\/)|(?=\.))(.*)/.exec(spec)?.[1];
  return path === undefined ? spec : `file:${resolve(project, path)}`;
}
