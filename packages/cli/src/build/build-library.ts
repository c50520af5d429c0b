import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, parse } from "node:path";
import { bundleLibrary } from "./bundler.js";
import { openModuleFolder, type ModuleLocation } from "./module-folder.js";
import { checkTypes } from "./type-check.js";

/** Writes capabilities for other modules to import, with their declarations. Returns the file's path. */
export async function buildLibrary(location: ModuleLocation, output: string): Promise<string> {
  const folder = openModuleFolder(location);
  const { directory, entryFile } = folder;
  const isEsm = folder.packageJson.type === "module";
  const { code, map } = await bundleLibrary(folder, isEsm ? "esm" : "cjs");
  const declarations = await checkTypes({ directory, entryFile, declarations: true });

  const name = `${parse(entryFile).name}.${isEsm ? "mjs" : "js"}`;
  for (const [file, text] of Object.entries({ ...declarations, [name]: code, [`${name}.map`]: map })) {
    await mkdir(dirname(join(output, file)), { recursive: true });
    await writeFile(join(output, file), text);
  }
  return join(output, name);
}
