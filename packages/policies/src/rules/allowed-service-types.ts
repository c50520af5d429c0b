import { a, type Capability } from "@pepr/sdk";
import { optional } from "valibot";
import { defineRule, TOLERATE_EXISTING, type RuleOptions } from "../rule.js";
import { fields, listOf, oneOf } from "../schema.js";

export interface AllowedServiceTypesOptions extends RuleOptions {
  /** Default: `["ClusterIP"]`. */
  types?: ("ClusterIP" | "NodePort" | "LoadBalancer" | "ExternalName")[];
}

/**
 * A Service must be of one of the types.
 * @example allowedServiceTypes({ types: ["ClusterIP", "LoadBalancer"] });
 */
export function allowedServiceTypes(options?: AllowedServiceTypesOptions): Capability {
  const type = oneOf<string>(["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"]);
  const { capability, settings, writesOf } = defineRule(
    {
      alias: "allowed-service-types",
      description: "Services are exposed only in known ways",
      schema: fields({ types: optional(listOf(type, 1), ["ClusterIP"]) }),
    },
    options,
  );
  writesOf(a.Service).Validate(request => {
    const { types } = settings.get();
    const given = request.Raw.spec?.type ?? "ClusterIP";
    return types.includes(given)
      ? request.Approve()
      : request.Deny(`set spec.type to ${types.join(" or ")}, not ${given}`);
  }, TOLERATE_EXISTING);
  return capability;
}
