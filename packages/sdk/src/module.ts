import type { AdmissionRequest, MutateResponse, ValidateResponse } from "./admission/protocol.js";
import type { CapabilityExport } from "./capability.js";
import { currentHost } from "./handles/host.js";
import type { PackageJSON } from "./registry/config.js";

/**
 * How a module starts, and what it does around each admission request.
 * @example new PeprModule(packageJson, [policies], { afterHook: result => tally(result.allowed) });
 */
export interface PeprModuleOptions {
  /** Serve nothing until `start` is called. */
  deferStart?: boolean;
  /** Called once before each request. It is not awaited. */
  beforeHook?: (request: AdmissionRequest) => void;
  /** Called with each mutation reply, and with the result of each validation. It is not awaited. */
  afterHook?: (result: MutateResponse | ValidateResponse) => void;
}

/** What a host learns from `new PeprModule(...)`. */
export interface ModuleDefinition {
  packageJson: PackageJSON;
  capabilities: CapabilityExport[];
  options: PeprModuleOptions;
  /** Resolves when the module may be served, to the port that it asked for. */
  started: Promise<number | undefined>;
}

/**
 * The module: its settings and its capabilities. Constructing it starts nothing; a host does that.
 * @example
 * import packageJson from "./package.json";
 * new PeprModule(packageJson, [policies]);
 */
export class PeprModule {
  /**
   * What the module was made of.
   * @example const names = peprModule.definition.capabilities.map(({ name }) => name);
   */
  readonly definition: ModuleDefinition;

  /**
   * Lets a module that was made with `deferStart` be served. The `PORT` variable overrides the port.
   * @example void loadSettings().then(() => peprModule.start());
   */
  readonly start: (port?: number) => void;

  constructor(
    packageJson: PackageJSON,
    capabilities: CapabilityExport[] = [],
    options: PeprModuleOptions = {},
  ) {
    const invalid = capabilities.findIndex(capability => !Array.isArray(capability?.bindings));
    if (invalid !== -1) {
      throw new TypeError(
        `Item ${invalid} of PeprModule's capabilities is not a Capability. Check its import.`,
      );
    }
    let start!: (port?: number) => void;
    const started = new Promise<number | undefined>(resolve => (start = resolve));
    this.start = start;
    this.definition = { packageJson, capabilities, options, started };
    if (!options.deferStart) start();
    currentHost().define?.(this.definition);
  }
}
