import { readdirSync, statSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { BAKED_MODULE_DIR, HOST_NAMES, MOUNTED_MODULE_DIR } from "@pepr/manifests";
import type { ModuleSettings } from "@pepr/sdk/host";
import { CliError } from "../cli-error.js";

/** What an image's working folder holds besides the included files. */
const RESERVED = [...Object.values(HOST_NAMES), BAKED_MODULE_DIR, MOUNTED_MODULE_DIR].map(path =>
  path.split("/").at(-1),
);

/** Every file under `path`, sorted, with `/` between the parts. Links are followed. */
export function filesUnder(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path.split(sep).join("/")];
  return readdirSync(path)
    .sort()
    .flatMap(name => filesUnder(join(path, name)));
}

/** The files that `pepr.includedFiles` names, relative to the current folder. */
export function includedFiles(module: ModuleSettings): string[] {
  return module.includedFiles.flatMap(entry => {
    const path = relative(".", entry);
    const [top] = path.split(sep);
    const refuse = (problem: string, fix: string): never => {
      throw new CliError(`"${entry}" in pepr.includedFiles ${problem}.`, fix);
    };
    if (!top || top === ".." || isAbsolute(path)) {
      refuse("is not inside the module's folder", "Name a file or a folder in it.");
    }
    if (RESERVED.includes(top)) refuse("would replace a part of the image", `Rename ${top}.`);
    if (!statSync(path, { throwIfNoEntry: false }))
      refuse("does not exist", "Create it, or remove the entry.");
    return filesUnder(path);
  });
}
