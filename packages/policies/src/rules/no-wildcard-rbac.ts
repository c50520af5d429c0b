import { a, type Capability, type PeprValidateRequest, type ValidateActionResponse } from "@pepr/sdk";
import { optional } from "valibot";
import { defineRule, TOLERATE_EXISTING, verdict, type RuleOptions } from "../rule.js";
import { fields, listOf, oneOf } from "../schema.js";

export interface NoWildcardRbacOptions extends RuleOptions {
  /** Where a wildcard is refused. Default: all three. */
  fields?: ("apiGroups" | "resources" | "verbs")[];
}

/**
 * A Role or ClusterRole must name what it grants, with no `*`. The API server may write its own roles, and
 * Kubernetes' controller may fill in an aggregated ClusterRole from other roles.
 * @example noWildcardRbac();
 */
export function noWildcardRbac(options?: NoWildcardRbacOptions): Capability {
  const field = oneOf(["apiGroups", "resources", "verbs"]);
  const { capability, settings, writesOf } = defineRule(
    {
      alias: "no-wildcard-rbac",
      description: "Roles name what they grant",
      schema: fields({ fields: optional(listOf(field, 1), ["apiGroups", "resources", "verbs"]) }),
    },
    options,
  );
  const check = (request: PeprValidateRequest<a.ClusterRole>): ValidateActionResponse => {
    const { username } = request.Request.userInfo;
    // An API server that cannot write its own roles does not start.
    if (username === "system:apiserver") return request.Approve();
    // Rules that anyone else writes into such a role count too.
    if (request.Raw.aggregationRule && isAggregator(username)) return request.Approve();
    const faults = (request.Raw.rules ?? []).flatMap(rule =>
      settings
        .get()
        .fields.filter(name => (rule[name] ?? []).some(value => value === "*" || value.startsWith("*/")))
        .map(name => `list the ${name} by name in the rule that grants ${described(rule)}`),
    );
    return verdict(request, faults);
  };
  writesOf(a.Role).Validate(check, TOLERATE_EXISTING);
  writesOf(a.ClusterRole).Validate(check, TOLERATE_EXISTING);
  return capability;
}

function isAggregator(username: string | undefined): boolean {
  return (
    username === "system:serviceaccount:kube-system:clusterrole-aggregation-controller" ||
    username === "system:kube-controller-manager"
  );
}

/** It has all that the rule grants, so that an old wildcard is not tolerated once it grants more. */
function described(rule: NonNullable<a.Role["rules"]>[number]): string {
  const { verbs, resources = [], nonResourceURLs = [], apiGroups = [], resourceNames = [] } = rule;
  const names = resourceNames.length > 0 ? ` named ${resourceNames.join(",")}` : "";
  const groups = apiGroups.length > 0 ? ` of ${apiGroups.map(group => group || "core").join(",")}` : "";
  return `${verbs.join(",")} on ${[...resources, ...nonResourceURLs].join(",")}${groups}${names}`;
}
