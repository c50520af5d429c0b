import { Engine, ModuleEnforcement } from "@pepr/engine";
import type { AdmissionAction, Decision, EngineOptions, RequestOptions } from "@pepr/engine";
import type { AdmissionRequest } from "@pepr/sdk";
import type { ModuleSettings } from "@pepr/sdk/host";

interface ReviewerOptions extends Omit<EngineOptions, "settings" | "enforcement" | "clock"> {
  settings: EngineOptions["settings"] & Pick<ModuleSettings, "modes" | "exceptions">;
  /** Default: this process's clock. */
  clock?: EngineOptions["clock"];
}

/**
 * An `Engine` that takes its modes and exceptions from the module's settings. No host uses it; it stays because
 * a release exported it.
 */
export class Reviewer extends Engine {
  constructor(options: ReviewerOptions) {
    const enforcement = new ModuleEnforcement(options.settings, options.bindings);
    super({ ...options, enforcement, clock: options.clock ?? Date });
  }

  review(action: AdmissionAction, request: AdmissionRequest, options?: RequestOptions): Promise<Decision> {
    return this.decide(action, request, options);
  }
}
