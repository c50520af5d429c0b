import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { findBadValues, findConflicts, REGISTRY_VERSION, resourceName } from "@pepr/sdk/host";
import type { ModuleSettings, Registry } from "@pepr/sdk/host";
import { shippedCrds } from "../crd/shipped.js";
import { bundleModule, type Bundled, type BundleOptions } from "./bundler.js";
import type { DescribeJob, Describer, Description } from "./describer.js";
import type { ModuleFolder } from "./module-folder.js";
import { problemsError } from "./problems.js";

/** All that a host needs. */
export interface CompiledModule extends Bundled, Omit<Description, "capabilities"> {
  registry: Registry;
}

/** Bundles a module, runs it once, and checks what it defines. It checks no types and writes nothing. */
export async function compileModule(
  folder: ModuleFolder,
  settings: ModuleSettings,
  describer: Describer,
  options?: BundleOptions & Pick<DescribeJob, "params" | "compile">,
): Promise<CompiledModule> {
  const bundled = await bundleModule(folder, options);
  const { code, map } = bundled;
  const file = `${resourceName(settings.uuid)}.${folder.packageJson.type === "module" ? "cjs" : "js"}`;
  const { capabilities, ...compiled } = await describer.describe({
    file: join(folder.directory, "dist", file),
    code,
    map,
    env: settings.env,
    params: options?.params,
    compile: options?.compile,
  });
  const badValues = findBadValues(capabilities);
  if (badValues.length > 0) throw problemsError("The module has", "bad value", badValues);
  const conflicts = findConflicts(settings, capabilities);
  if (conflicts.length > 0) throw problemsError("The module has", "conflict", conflicts);
  const { crds, inputs } = await shippedCrds(folder.directory, settings, capabilities);

  const bundle = { file, sha256: createHash("sha256").update(code).digest("hex") };
  const prefilter = compiled.compilation?.prefilter ?? [];
  const registry: Registry = {
    version: REGISTRY_VERSION,
    module: settings,
    bundle,
    capabilities,
    ...(prefilter.length > 0 && { prefilter }),
    ...(crds.length > 0 && { crds }),
  };
  return { ...bundled, ...compiled, registry, inputs: [...bundled.inputs, ...inputs] };
}

/** Writes the folder that a host is given. */
export async function writeModule({ registry, code, map }: CompiledModule, directory: string): Promise<void> {
  await mkdir(directory, { recursive: true });
  await writeFile(join(directory, registry.bundle.file), code);
  await writeFile(join(directory, `${registry.bundle.file}.map`), map);
  await writeFile(join(directory, "registry.json"), `${JSON.stringify(registry, null, 2)}\n`);
}
