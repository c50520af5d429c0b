import { evaluateBundle, isDryRun, readHostSettings, type Bundle } from "@pepr/runtime";
import { bindHost, type HostBindings, type ModuleSettings } from "@pepr/sdk/host";
import type { ReviewedModule } from "./reviewer.js";

/** A module that is bundled but has not run. */
export interface BundledModule {
  settings: ModuleSettings;
  bundle: Bundle;
}

/** Runs a module's code in this process for good, with the settings that a host would read from the environment. */
export async function loadForReview(
  { settings, bundle }: BundledModule,
  handles: Pick<HostBindings, "openStore" | "openCache">,
): Promise<ReviewedModule> {
  for (const [name, value] of Object.entries(settings.env)) process.env[name] ??= value;
  // As in a build, since modules start watches of their own when it is set.
  delete process.env.PEPR_WATCH_MODE;
  const { enforcement, ignoredNamespaces, loadTimeoutMs } = readHostSettings(
    process.env,
    settings,
    "admission",
  );

  bindHost({ ...handles, isDryRun });
  const { capabilities, options } = await evaluateBundle(bundle, {
    timeoutMs: loadTimeoutMs,
    locateBindings: true,
  });
  return { settings: { ...settings, ...enforcement, ignoredNamespaces }, capabilities, options };
}
