import { a, sdk, type Capability } from "@pepr/sdk";
import { defineRule, TOLERATE_EXISTING, verdict, type RuleOptions } from "../rule.js";
import { fields, mapOf, quantity } from "../schema.js";

export interface MaxResourcesOptions extends RuleOptions {
  /** The largest quantity of each resource. */
  max: Record<string, string | number>;
}

/**
 * No request or limit of a container, or of the Pod as a whole, may be above a maximum. That holds for a resize too.
 * Use it with `requiredResources`, since it does not ask for a limit.
 * @example maxResources({ max: { cpu: 2, memory: "4Gi" } });
 */
export function maxResources(options: MaxResourcesOptions): Capability {
  const { capability, settings, writesOf } = defineRule(
    {
      alias: "max-resources",
      description: "No container takes too much",
      schema: fields({ max: mapOf(quantity()) }),
    },
    options,
  );
  const excessOf = (label: string, resources: NonNullable<a.Pod["spec"]>["resources"]): string[] =>
    (["requests", "limits"] as const).flatMap(field =>
      Object.entries(settings.get().max).flatMap(([key, max]) => {
        const amount = resources?.[field]?.[key];
        return amount !== undefined && sdk.quantity(amount).isGreaterThan(max)
          ? [`${label} must lower resources.${field}.${key} from ${amount} to at most ${max}`]
          : [];
      }),
    );
  writesOf(a.Pod).Validate(
    request =>
      verdict(request, [
        ...excessOf("the Pod", request.Raw.spec?.resources),
        ...sdk
          .containers(request)
          .flatMap(({ name, resources }) => excessOf(`container "${name}"`, resources)),
      ]),
    TOLERATE_EXISTING,
  );
  return capability;
}
