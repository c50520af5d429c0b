// A module and its capabilities as plain data, which is what a host is handed.
import type { AdmissionRequest, MutateResponse, ValidateResponse } from "./admission/protocol.js";
import type { Binding } from "./bindings/binding.js";
import type { Schedule } from "./bindings/schedule.js";
import type { Conversion } from "./custom/conversion.js";
import type { ParamsDefinition } from "./params/params.js";
import type { PackageJSON } from "./registry/config.js";
import type { CacheRecord, PolicyRule, ValidationMode } from "./registry/records.js";

/**
 * What describes a capability.
 * @example const config: CapabilityCfg = { name: "policies", description: "Pod security", namespaces: ["shop"] };
 */
export interface CapabilityCfg {
  /** Lower-case letters, digits and hyphens. */
  name: string;
  description: string;
  /** When given, the only namespaces that the capability acts in. */
  namespaces?: string[];
  /** What the callbacks' own `K8s` calls need. It is added to the module's scoped role. */
  rbac?: PolicyRule[];
  /** The mode of validations that state none. */
  mode?: ValidationMode;
}

/**
 * A capability as plain data, which is all that a module needs of one.
 * @example const watched = (capability: CapabilityExport) => capability.bindings.filter(b => b.isWatch);
 */
export interface CapabilityExport extends CapabilityCfg {
  bindings: Binding[];
  hasSchedule: boolean;
  schedules?: Schedule[];
  caches?: CacheRecord[];
  conversions?: Conversion[];
  params?: ParamsDefinition;
}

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
