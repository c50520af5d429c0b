import { createHash } from "node:crypto";
import { conversionsOf, needsWatcher } from "@pepr/sdk/host";
import type { Action, BindingRecord, JsonObject, Registry } from "@pepr/sdk/host";
import type { Role } from "./images.js";

/** A built module, and the choices that its registry does not hold. */
export interface Release {
  registry: Registry;
  bundle: Uint8Array;
  sourceMap?: string;
  images: Record<Role, string>;
  pullSecrets?: string[];
  /** Set when the images hold the module, so that no Secret does. A pod refuses an image with another digest. */
  bakedDigest?: string;
  /** Leave out the namespace and the CRD. */
  omitShared?: boolean;
  /** Names the Zarf component and the ServiceMonitors. */
  customName?: string;
  /** Values to lay over the module's own, as Helm lays a values file over a chart's. */
  values?: JsonObject;
}

/** The name of the Zarf component and of what it holds. Zarf allows no dot in it. */
export function zarfName({ customName = "module" }: Release): string {
  return withinZarfLimit(customName.replaceAll(".", "-"));
}

/** Zarf allows a name 40 characters. A longer one ends in its digest, to stay apart from others. */
export function withinZarfLimit(name: string): string {
  if (name.length <= 40) return name;
  return name.slice(0, 32) + createHash("sha256").update(name).digest("hex").slice(0, 8);
}

export function bindingsOf({ capabilities }: Registry, actions: Action[]): BindingRecord[] {
  return capabilities.flatMap(({ bindings }) => bindings).filter(({ action }) => actions.includes(action));
}

/** The watcher then needs the modes and exceptions that the webhooks have. */
export function mutatesExisting(registry: Registry): boolean {
  return bindingsOf(registry, ["mutate"]).some(({ mutate }) => mutate?.existing);
}

/** A module with nothing to do still gets admission pods, in which its own code and its store run. */
export function neededRoles(registry: Registry): Record<Role, boolean> {
  const watcher = needsWatcher(registry.capabilities);
  const isCalled = bindingsOf(registry, ["mutate", "validate"]).length + conversionsOf(registry).length > 0;
  return { admission: !watcher || isCalled, watcher };
}
