// ValidatingAdmissionPolicies for the exact rules. Each policy costs the API server about a millisecond a request,
// so a kind has one for each action, however many rules it has.
import {
  CHANGES_METADATA,
  groupBy,
  IGNORE_LABEL,
  isAnyKind,
  namesOf,
  NAMESPACE_NAME_LABEL,
  namespacesLeftOut,
  notSparedCondition,
  operationsOf,
  reachOf,
} from "@pepr/sdk/host";
import type { BindingRecord, ModuleSettings } from "@pepr/sdk/host";
import type { Obstacle } from "../expression/nodes.js";
import { targetKey } from "./filters.js";
import type { CompiledRule } from "./rules.js";
import { validationsOf, type PolicyContext, type Validation } from "./validations.js";

const API_VERSION = "admissionregistration.k8s.io/v1";
/** `pepr destroy` goes by another label, so it leaves these. */
const POLICY_LABEL = "pepr.dev/compiled-from";

export interface Policies {
  objects: object[];
  leftOut: Map<CompiledRule, Obstacle>;
}

export function policiesOf(rules: CompiledRule[], context: PolicyContext): Policies {
  const leftOut = new Map<CompiledRule, Obstacle>();
  const names = new Set<string>();
  const groups = groupBy(rules, ({ live: { record } }) => targetKey(record));
  const objects = [...groups.values()].flatMap(members => {
    const records = members.map(({ live }) => live.record);
    const operations = [...new Set(records.flatMap(({ event }) => operationsOf(event)))];
    const validations = members.flatMap(rule => {
      const result = validationsOf(rule, operations, context);
      return Array.isArray(result) ? result : (leftOut.set(rule, result), []);
    });
    return [...groupBy(validations, ({ action }) => action)].flatMap(([action, own]) =>
      policyWithBinding(nameOf(records[0]!, action, context.settings, names), records, own, context.settings),
    );
  });
  return { objects, leftOut };
}

/** It depends on nothing but what the policy is for, so that the next `kubectl apply` replaces it. */
function nameOf(
  { kind, anyGroup, subresource, event }: BindingRecord,
  action: string,
  settings: ModuleSettings,
  taken: Set<string>,
): string {
  const parts = [
    namesOf(settings).base,
    action,
    event === "DELETE" && "delete",
    subresource,
    kind.plural,
    kind.version,
    anyGroup ? "any" : kind.group,
  ];
  const name = parts.filter(Boolean).join(".").replaceAll("*", "any").toLowerCase();
  const free = taken.has(name) ? `${name}.${taken.size}` : name;
  taken.add(free);
  return free;
}

function policyWithBinding(
  name: string,
  records: BindingRecord[],
  validations: Validation[],
  settings: ModuleSettings,
): object[] {
  const [first] = records as [BindingRecord];
  const { kind } = first;
  const targets = records.flatMap(record => reachOf(record).targets);
  const resourceRules = [...groupBy(targets, ({ subresource }) => subresource ?? "")].map(
    ([subresource, own]) => ({
      apiGroups: [kind.group],
      apiVersions: [kind.version || "*"],
      resources: [subresource ? `${kind.plural}/${subresource}` : kind.plural],
      operations: [...new Set(own.flatMap(target => target.operations))],
    }),
  );
  const conditions = {
    ...(isAnyKind(kind) && { "not-needed-to-recover": notSparedCondition(records) }),
    ...(targets.some(target => target.onlyIfMetadataChanges) && {
      "changes-metadata": `request.?subResource.orValue("") == "" || ${CHANGES_METADATA}`,
    }),
  };
  const notIgnored = settings.ignoreLabel
    ? [{ key: IGNORE_LABEL.key, operator: "NotIn", values: [IGNORE_LABEL.value] }]
    : [];
  const elsewhere = {
    key: NAMESPACE_NAME_LABEL,
    operator: "NotIn",
    values: namespacesLeftOut(settings),
  };
  const metadata = { name, labels: { [POLICY_LABEL]: settings.uuid } };
  const spec = {
    // An expression that fails must deny, as a callback that throws does.
    failurePolicy: "Fail",
    matchConstraints: {
      namespaceSelector: { matchExpressions: [elsewhere, ...notIgnored] },
      // The options of a CONNECT have no labels, and pass no object selector at all.
      ...(settings.ignoreLabel &&
        first.event !== "CONNECT" && { objectSelector: { matchExpressions: notIgnored } }),
      resourceRules,
    },
    ...(Object.keys(conditions).length > 0 && {
      matchConditions: Object.entries(conditions).map(([name, expression]) => ({ name, expression })),
    }),
    validations: validations.map(({ action, ...validation }) => validation),
  };
  return [
    { apiVersion: API_VERSION, kind: "ValidatingAdmissionPolicy", metadata, spec },
    {
      apiVersion: API_VERSION,
      kind: "ValidatingAdmissionPolicyBinding",
      metadata,
      spec: { policyName: name, validationActions: [validations[0]!.action] },
    },
  ];
}
