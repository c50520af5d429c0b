import type { Logger } from "pino";
import type { FluentDispatcher } from "../connection/dispatcher.js";
import type { ModuleDefinition } from "../definition.js";
import type { ParamsDefinition } from "../params/params.js";
import type { CacheRecord } from "../registry/records.js";
import type { CacheSource } from "./cache.js";
import type { MetricsBackend } from "./metrics-backend.js";
import type { PeprStore, StoreArea } from "./store.js";

/** What the program that loaded a module does for it. Each part that is missing works in memory. */
export interface HostBindings {
  /** Receives the module when `new PeprModule(...)` runs. */
  define?: (definition: ModuleDefinition) => void;
  /** Called on every use of a store, so it must be cheap. */
  openStore?: (capability: string, area: StoreArea) => PeprStore;
  /** Called on every use of a cache, so it must be cheap. */
  openCache?: (cache: CacheRecord) => CacheSource;
  /** Called on every `params.get()`, so it must be cheap. Undefined leaves the defaults. */
  openParams?: (definition: ParamsDefinition) => unknown;
  /** Called on every `K8s` call. With none, the call reads the kubeconfig itself. */
  dispatcher?: () => FluentDispatcher | undefined;
  metrics?: MetricsBackend;
  /** Receives each JSON log line, newline included. */
  writeLog?: (line: string) => void;
  /** Whether the running code works for a dry-run request. */
  isDryRun?: () => boolean;
  /** The `file:line` in the module that is calling the SDK. */
  locateCaller?: () => string | undefined;
}

interface SharedState {
  host: HostBindings;
  log?: Logger;
}

// A module and its libraries can hold several copies of the SDK; they must all find the one host.
const key = Symbol.for("pepr.host.v1");
export const sharedState: SharedState = ((globalThis as { [key]?: SharedState })[key] ??= { host: {} });

export function currentHost(): HostBindings {
  return sharedState.host;
}

/** Adds to the host's bindings. Returns a function that puts back those it replaced. */
export function bindHost(bindings: HostBindings): () => void {
  const replaced = Object.keys(bindings).map(name => [name, sharedState.host[name as keyof HostBindings]]);
  Object.assign(sharedState.host, bindings);
  return () => void Object.assign(sharedState.host, Object.fromEntries(replaced));
}
