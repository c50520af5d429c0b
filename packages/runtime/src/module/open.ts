// The one way into a module: for the build, `pepr dev`, either host, and the offline commands.
import { bindHost, describeCapabilities, noteContextUses } from "@pepr/sdk/host";
import type { HostBindings, LiveCapabilities, ModuleDefinition } from "@pepr/sdk/host";
import type { Role } from "../host/settings.js";
import { evaluateBundle } from "./evaluate.js";
import type { Bundle } from "./files.js";

/** Who opens the module. */
export type OpenMode = Role | "build" | "offline";

/** Undefined removes a variable. */
export type Variables = Record<string, string | undefined>;

interface Mode {
  /** What tells the module where it runs. Modules start watches of their own when `PEPR_WATCH_MODE` is set. */
  announced: Variables;
  /** A pod's variables were chosen for the module, so they win over `pepr.env`. A shell's were not. */
  isDeployed: boolean;
  /** Otherwise the registry has each binding's file and line. */
  locatesBindings: boolean;
}

const MODES: Record<OpenMode, Mode> = {
  admission: { announced: { PEPR_WATCH_MODE: "false" }, isDeployed: true, locatesBindings: false },
  // A module must load the state that it has in an admission pod, or the verdicts would differ.
  scanner: { announced: { PEPR_WATCH_MODE: "false" }, isDeployed: true, locatesBindings: false },
  watcher: { announced: { PEPR_WATCH_MODE: "true" }, isDeployed: true, locatesBindings: false },
  dev: {
    announced: { PEPR_MODE: "dev", PEPR_WATCH_MODE: undefined },
    isDeployed: false,
    locatesBindings: false,
  },
  build: {
    announced: { PEPR_MODE: "build", PEPR_WATCH_MODE: undefined },
    isDeployed: false,
    locatesBindings: true,
  },
  offline: { announced: { PEPR_WATCH_MODE: undefined }, isDeployed: false, locatesBindings: true },
};

/** What stands in for the cluster when there is no host to attach the stores and the caches. */
export type OfflineHandles = Required<Pick<HostBindings, "openStore" | "openCache">> &
  Pick<HostBindings, "openParams">;

export type OpenOptions = {
  /** The module's `pepr.env`. */
  env: Record<string, string>;
  /** What the caller needs, whatever the module and the process say. */
  overrides?: Variables;
} & ({ mode: "offline"; handles: OfflineHandles } | { mode: Exclude<OpenMode, "offline"> });

/** A module whose code has run. */
export interface OpenedModule extends LiveCapabilities {
  definition: ModuleDefinition;
}

export interface PreparedModule {
  /** Runs the module's code, which has `timeoutMs` to call `new PeprModule(...)`. */
  open(timeoutMs: number): Promise<OpenedModule>;
}

/**
 * Gives this process, for good, the variables and handles that the module will see. Opening is a second step,
 * because a host reads its own settings from those variables first, and a standby may never open the module.
 */
export function prepareModule(bundle: Bundle, options: OpenOptions): PreparedModule {
  const { announced, isDeployed, locatesBindings } = MODES[options.mode];
  const configured = Object.entries(options.env).filter(
    ([name]) => !isDeployed || !Object.hasOwn(process.env, name),
  );
  for (const [name, value] of [...configured, ...Object.entries({ ...options.overrides, ...announced })]) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
  if (options.mode === "offline") bindHost(options.handles);

  return {
    async open(timeoutMs) {
      const definition = await evaluateBundle(bundle, { timeoutMs, locateBindings: locatesBindings });
      const live = describeCapabilities(definition.capabilities);
      if (options.mode === "build") noteContextUses(live.bindings, bundle.code);
      return { ...live, definition };
    },
  };
}
