import type { ModuleSettings } from "@pepr/sdk/host";
import { checkRequiredGrades } from "../compile/required-grades.js";
import { compileModule, type CompiledModule } from "./compile.js";
import { Describer } from "./describer.js";
import { openModuleFolder, settingsOf, type ModuleLocation } from "./module-folder.js";
import { checkTypes } from "./type-check.js";

export interface BuildOptions extends ModuleLocation {
  /** Default: true. It takes most of a build's time. */
  typeCheck?: boolean;
  /** In place of `pepr.rbacMode` in package.json. */
  rbacMode?: ModuleSettings["rbacMode"];
  /** In place of `pepr.webhookTimeout`. */
  timeout?: number;
  /** The Helm value `params`, to check against the module's own schemas. */
  params?: Record<string, unknown>;
  /** Also make ValidatingAdmissionPolicies. What the rules demand is then the caller's to check. */
  withPolicies?: boolean;
}

/** Builds a module in memory; `writeModule` saves it. Every fault in the module is a `CliError`. */
export async function buildModule(options: BuildOptions = {}): Promise<CompiledModule> {
  const folder = openModuleFolder(options);
  const { typeCheck = true, rbacMode, timeout, params, withPolicies } = options;
  const settings = {
    ...settingsOf(folder),
    ...(rbacMode && { rbacMode }),
    ...(timeout && { webhookTimeout: timeout }),
  };

  const ended = new AbortController();
  const types =
    typeCheck && checkTypes({ directory: folder.directory, entryFile: folder.entryFile }, ended.signal);
  const describer = new Describer(folder.directory);
  try {
    // Even with the prefilter off, since a Helm value can turn it on.
    const compile = withPolicies ? { policiesFor: settings } : {};
    const [compiled] = await Promise.all([
      compileModule(folder, settings, describer, { params, compile }),
      types,
    ]);
    if (!withPolicies) checkRequiredGrades(compiled);
    return compiled;
  } finally {
    ended.abort();
    describer.end();
  }
}
