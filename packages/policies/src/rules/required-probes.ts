import { a, sdk, type Capability } from "@pepr/sdk";
import { optional } from "valibot";
import { defineRule, TOLERATE_EXISTING, verdict, type RuleOptions } from "../rule.js";
import { fields, listOf, oneOf } from "../schema.js";

export interface RequiredProbesOptions extends RuleOptions {
  /** Default: `["readinessProbe"]`. */
  probes?: ("readinessProbe" | "livenessProbe" | "startupProbe")[];
}

/**
 * Each container must have probes. Init containers need none, and nor does a Pod that runs to an end, such as a Job's.
 * @example requiredProbes({ probes: ["readinessProbe", "livenessProbe"] });
 */
export function requiredProbes(options?: RequiredProbesOptions): Capability {
  const probe = oneOf(["readinessProbe", "livenessProbe", "startupProbe"]);
  const { capability, settings, writesOf } = defineRule(
    {
      alias: "required-probes",
      description: "Containers say when they work",
      schema: fields({ probes: optional(listOf(probe), ["readinessProbe"]) }),
    },
    options,
  );
  writesOf(a.Pod).Validate(request => {
    if ((request.Raw.spec?.restartPolicy ?? "Always") !== "Always") return request.Approve();
    const faults = sdk.containers(request, "containers").flatMap(container =>
      settings
        .get()
        .probes.filter(field => !container[field])
        .map(field => `container "${container.name}" must have a ${field}`),
    );
    return verdict(request, faults);
  }, TOLERATE_EXISTING);
  return capability;
}
