import { Log } from "@pepr/sdk";
import { bindingLabel, describeCapabilities } from "@pepr/sdk/host";
import type { LiveCapabilities, ModuleDefinition } from "@pepr/sdk/host";
import type { Host } from "../host/host.js";
import { attachCaches, followNamespaceLabels, type NamespaceLabels } from "./caches.js";
import { alignWithRegistry, isRouted } from "./drift.js";
import { evaluateBundle } from "./evaluate.js";
import type { Bundle } from "./files.js";

/** A module whose code has run. Its bindings are the live ones, which can differ from the registry's. */
export interface LoadedModule extends LiveCapabilities {
  definition: ModuleDefinition;
  /** Present when a binding uses `WithNamespaceLabel`. */
  namespaces?: NamespaceLabels;
}

export async function loadModule(host: Host, bundle: Bundle): Promise<LoadedModule> {
  const definition = await evaluateBundle(bundle, { timeoutMs: host.settings.loadTimeoutMs });
  const live = describeCapabilities(definition.capabilities);

  const { added, removed } = alignWithRegistry(live.bindings, host.registry);
  if (added.length + removed.length > 0) {
    const labels = added.map(({ record }) => bindingLabel(record));
    Log.warn({ added: labels, removed }, "The module's bindings differ from its registry");
  }
  const unrouted = host.role === "watcher" ? undefined : added.find(one => !isRouted(one, host.registry));
  if (unrouted) {
    const { record } = unrouted;
    throw new Error(
      `Binding ${bindingLabel(record)} (${record.action} ${record.kind.kind}) was not there at build time, so the webhooks would not call it. ` +
        "Put the variables that it depends on in pepr.env of package.json, and build again.",
    );
  }

  attachCaches(host, live);
  return { ...live, definition, namespaces: followNamespaceLabels(host, live) };
}
