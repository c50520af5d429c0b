import { a, sdk, type Capability, type PeprValidateRequest, type ValidateActionResponse } from "@pepr/sdk";
import { defineRule, type RuleOptions } from "../rule.js";
import { fields, listOf, text } from "../schema.js";

export interface ExecByGroupOptions extends RuleOptions {
  /** The groups that may. Administrators get no exemption, so list theirs too. */
  groups: string[];
}

/**
 * Only members of certain groups may exec into a Pod, attach to it, or add a debug container to it.
 * @example execByGroup({ groups: ["on-call"] });
 */
export function execByGroup(options: ExecByGroupOptions): Capability {
  const { capability, settings, scoped } = defineRule(
    {
      alias: "exec-by-group",
      description: "Only some groups get a shell in a Pod",
      schema: fields({ groups: listOf(text(), 1) }),
    },
    options,
  );
  const forMembers = (request: PeprValidateRequest<object>, action: string): ValidateActionResponse => {
    const { groups } = settings.get();
    return (request.Request.userInfo.groups ?? []).some(group => groups.includes(group))
      ? request.Approve()
      : request.Deny(`to ${action} a Pod, you must be in the group ${groups.join(" or ")}`);
  };
  const pods = capability.When(a.Pod);
  scoped(pods.OnSubresource("exec")).Validate(request => forMembers(request, "exec into"));
  scoped(pods.OnSubresource("attach")).Validate(request => forMembers(request, "attach to"));
  scoped(pods.IsUpdated()).Validate(
    request => {
      const before = request.OldResource?.spec?.ephemeralContainers ?? [];
      const isDebugging = sdk.containers(request, "ephemeralContainers").length > before.length;
      return isDebugging ? forMembers(request, "debug") : request.Approve();
    },
    { scan: false },
  );
  return capability;
}
