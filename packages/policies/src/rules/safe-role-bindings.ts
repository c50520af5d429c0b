import { a, type Capability, type PeprValidateRequest, type ValidateActionResponse } from "@pepr/sdk";
import { optional } from "valibot";
import { defineRule, verdict, type RuleOptions } from "../rule.js";
import { fields, listOf, text } from "../schema.js";

type Subject = NonNullable<a.RoleBinding["subjects"]>[number];

export interface SafeRoleBindingsOptions extends RuleOptions {
  /** The ClusterRoles that nobody more may be given. Default: `["cluster-admin"]`. */
  roles?: string[];
  /** The users and groups that may be given nothing. Default: `["system:anonymous", "system:unauthenticated"]`. */
  subjects?: string[];
}

/**
 * A RoleBinding or ClusterRoleBinding may not hand out `cluster-admin`, or give anything to anonymous users. The API
 * server may write its own bindings, and a subject that a binding already has may stay.
 * @example safeRoleBindings();
 */
export function safeRoleBindings(options?: SafeRoleBindingsOptions): Capability {
  const { capability, settings, writesOf } = defineRule(
    {
      alias: "safe-role-bindings",
      description: "Nobody is given everything, and strangers are given nothing",
      schema: fields({
        roles: optional(listOf(text()), ["cluster-admin"]),
        subjects: optional(listOf(text()), ["system:anonymous", "system:unauthenticated"]),
      }),
    },
    options,
  );
  const check = (request: PeprValidateRequest<a.RoleBinding>): ValidateActionResponse => {
    // An API server that cannot write its own bindings does not start.
    if (request.Request.userInfo.username === "system:apiserver") return request.Approve();
    const { roles, subjects } = settings.get();
    const { roleRef } = request.Raw;
    const isTooStrong = roleRef.kind === "ClusterRole" && roles.includes(roleRef.name);
    // A binding's role cannot change, so only a new subject gains anything.
    const before = new Set((request.OldResource?.subjects ?? []).map(keyOf));
    const faults = (request.Raw.subjects ?? [])
      .filter(subject => (isTooStrong || subjects.includes(subject.name)) && !before.has(keyOf(subject)))
      .map(subject =>
        subjects.includes(subject.name)
          ? `remove ${described(subject)} from the subjects`
          : `give ${described(subject)} a narrower role than ${roleRef.name}`,
      );
    return verdict(request, faults);
  };
  writesOf(a.RoleBinding).Validate(check);
  writesOf(a.ClusterRoleBinding).Validate(check);
  return capability;
}

function keyOf({ kind, namespace = "", name }: Subject): string {
  return `${kind}/${namespace}/${name}`;
}

function described({ kind, namespace, name }: Subject): string {
  return namespace ? `the ${kind} ${namespace}/${name}` : `the ${kind} ${name}`;
}
