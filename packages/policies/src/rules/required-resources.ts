import { a, sdk, type Capability } from "@pepr/sdk";
import { optional } from "valibot";
import { defineRule, TOLERATE_EXISTING, verdict, type RuleOptions } from "../rule.js";
import { fields, listOf, text } from "../schema.js";

export interface RequiredResourcesOptions extends RuleOptions {
  /** Default: `["cpu", "memory"]`. */
  requests?: string[];
  /** Default: `["memory"]`. */
  limits?: string[];
}

/**
 * Each container and init container must have requests and limits above zero, unless the Pod has them as a whole.
 * @example requiredResources();
 */
export function requiredResources(options?: RequiredResourcesOptions): Capability {
  const { capability, settings, writesOf } = defineRule(
    {
      alias: "required-resources",
      description: "Containers say what they need",
      schema: fields({
        requests: optional(listOf(text()), ["cpu", "memory"]),
        limits: optional(listOf(text()), ["memory"]),
      }),
    },
    options,
  );
  writesOf(a.Pod).Validate(request => {
    const required = settings.get();
    const ofPod = request.Raw.spec?.resources;
    // A debug container cannot have resources.
    const containers = [
      ...sdk.containers(request, "containers"),
      ...sdk.containers(request, "initContainers"),
    ];
    const faults = containers.flatMap(({ name, resources }) =>
      (["requests", "limits"] as const).flatMap(field =>
        required[field]
          .filter(key => !isSet(resources?.[field]?.[key]) && !isSet(ofPod?.[field]?.[key]))
          .map(key => `container "${name}" must set resources.${field}.${key}`),
      ),
    );
    return verdict(request, faults);
  }, TOLERATE_EXISTING);
  return capability;
}

/** To Kubernetes, a limit of zero is no limit. */
function isSet(amount: string | undefined): boolean {
  return amount !== undefined && sdk.quantity(amount).isGreaterThan(0);
}
