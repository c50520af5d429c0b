import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { buildModule } from "../../cli/src/build/build-module.js";
import { writeModule } from "../../cli/src/build/compile.js";
import { moduleFolder, type ModuleOptions, type TestModule } from "../../../test/support/module.js";

/** A module with the built library installed. Each of `rules` is a call of one of its exports. */
export function libraryModule(rules: string[], options?: ModuleOptions): string {
  const names = new Set(rules.map(rule => rule.split("(")[0]));
  const folder = moduleFolder(
    `import { a, PeprModule } from "pepr";
    import { ${[...names].join(", ")} } from "@pepr/policies";
    import packageJson from "./package.json";
    new PeprModule(packageJson, [${rules.join(",\n")}]);`,
    options,
  );
  mkdirSync(join(folder, "node_modules/@pepr"), { recursive: true });
  symlinkSync(join(import.meta.dirname, ".."), join(folder, "node_modules/@pepr/policies"));
  return folder;
}

export async function buildLibraryModule(rules: string[], options?: ModuleOptions): Promise<TestModule> {
  const folder = libraryModule(rules, options);
  const built = await buildModule({ directory: folder, typeCheck: false });
  await writeModule(built, join(folder, "dist"));
  return { folder, dist: join(folder, "dist"), registry: built.registry };
}

export function podWith(images: string | string[], spec = {}, namespace = "shop") {
  const containers = [images].flat().map((image, at) => ({ name: `c${at}`, image }));
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: "web", namespace },
    spec: { containers, ...spec },
  };
}
