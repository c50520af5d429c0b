import {
  convertedCrdNames,
  derivedRights,
  EXCEPTION_KIND,
  kindsToScan,
  namesOf,
  NAMESPACE_KIND,
  REPORT_KINDS,
  SYSTEM_NAMESPACE,
} from "@pepr/sdk/host";
import type { PolicyRule, Registry, Right } from "@pepr/sdk/host";
import { choose, concat, valuesAt } from "./helm-expression.js";
import { featuresOn } from "./features.js";
import {
  FINALIZES_ANNOTATION,
  namespacedMetadata,
  UUID_LABEL,
  type Blueprint,
  type OwnedObject,
} from "./object.js";
import { ownedType } from "./owned-kinds.js";
import { bindingsOf } from "./release.js";
import type { Values } from "./values.js";

const RBAC = "rbac.authorization.k8s.io";
const FOLLOW = ["list", "watch"];
const EXCEPTION_RULES: PolicyRule[] = [
  { apiGroups: [EXCEPTION_KIND.group], resources: [EXCEPTION_KIND.plural], verbs: FOLLOW },
  { apiGroups: [EXCEPTION_KIND.group], resources: [`${EXCEPTION_KIND.plural}/status`], verbs: ["patch"] },
];

export function rbacWarnings({ module }: Registry): string[] {
  if (module.rbacMode) return [];
  return [
    'The module sets no "rbacMode", so its pods may read and change everything in the cluster. ' +
      'Set it to "scoped" in package.json, or to "admin" to keep that and silence this warning.',
  ];
}

export function accessControl(registry: Registry, values: Values): Blueprint[] {
  const { uuid } = registry.module;
  const { base: name, role } = namesOf({ uuid });
  const global = { name, labels: { [UUID_LABEL]: uuid } };
  const local = namespacedMetadata(uuid, role);
  const binding = (kind: "Role" | "ClusterRole", metadata: { name: string }): OwnedObject => ({
    ...ownedType(`${kind}Binding`),
    metadata,
    roleRef: { apiGroup: RBAC, kind, name: metadata.name },
    subjects: [{ kind: "ServiceAccount", name, namespace: SYSTEM_NAMESPACE }],
  });

  const finalized = [...new Set(bindingsOf(registry, ["finalize"]).map(({ kind }) => JSON.stringify(kind)))];
  const annotations = { [FINALIZES_ANNOTATION]: `[${finalized.join(",")}]` };
  const webhookRule: PolicyRule = {
    apiGroups: ["admissionregistration.k8s.io"],
    resources: ["mutatingwebhookconfigurations", "validatingwebhookconfigurations"],
    resourceNames: [name],
    verbs: [...FOLLOW, "patch"],
  };
  const rights = derivedRights(registry);
  // A Role needs its namespace to exist, which a module that may do everything anyway need not wait for.
  const homeOf = ({ namespace }: Right): string | undefined =>
    registry.module.rbacMode === "scoped" ? namespace : undefined;
  const rulesIn = (namespace?: string): PolicyRule[] =>
    rulesFor(rights.filter(right => homeOf(right) === namespace));
  const cacheRoles = [...new Set(rights.flatMap(right => homeOf(right) ?? []))]
    .sort()
    .flatMap((namespace): Blueprint[] => {
      const metadata = { ...global, name: namesOf({ uuid }).cacheRolePrefix + namespace, namespace };
      return [
        {
          file: `cache-role-in-${namespace}`,
          object: { ...ownedType("Role"), metadata, rules: rulesIn(namespace) },
        },
        { file: `cache-role-binding-in-${namespace}`, object: binding("Role", metadata) },
      ];
    });
  const clusterRules = concat(
    valuesAt(".Values", values).rbac,
    rulesIn(),
    choose(
      valuesAt(".Values.admission", values.admission).enabled,
      [webhookRule, ...conversionRules(registry)],
      [],
    ),
    choose(featuresOn(values).reports, scannerRules(registry), []),
    choose(featuresOn(values).clusterExceptions, EXCEPTION_RULES, []),
  );
  return [
    {
      file: "service-account",
      object: { ...ownedType("ServiceAccount"), metadata: namespacedMetadata(uuid, name) },
    },
    {
      file: "cluster-role",
      object: {
        ...ownedType("ClusterRole"),
        metadata: { ...global, ...(finalized.length > 0 && { annotations }) },
        rules: clusterRules,
      },
    },
    { file: "cluster-role-binding", object: binding("ClusterRole", global) },
    {
      file: "store-role",
      object: { ...ownedType("Role"), metadata: local, rules: ownRules(registry, values) },
    },
    { file: "store-role-binding", object: binding("Role", local) },
    ...cacheRoles,
  ];
}

/** One rule for each resource and name. */
function rulesFor(rights: Right[]): PolicyRule[] {
  const rules = new Map<string, PolicyRule>();
  for (const { kind, subresource, name, verbs } of rights) {
    const resource = subresource ? `${kind.plural}/${subresource}` : kind.plural;
    const key = `${kind.group}/${resource} ${name ?? ""}`;
    const all = new Set([...(rules.get(key)?.verbs ?? []), ...verbs]);
    rules.set(key, {
      apiGroups: [kind.group],
      resources: [resource],
      ...(name && { resourceNames: [name] }),
      verbs: [...all].sort(),
    });
  }
  return [...rules.keys()].sort().map(key => rules.get(key)!);
}

/** The admission pods keep the `caBundle` and the path of each conversion. */
function conversionRules(registry: Registry): PolicyRule[] {
  return convertedCrdNames(registry).map(name => ({
    apiGroups: ["apiextensions.k8s.io"],
    resources: ["customresourcedefinitions"],
    resourceNames: [name],
    verbs: [...FOLLOW, "patch"],
  }));
}

function scannerRules(registry: Registry): PolicyRule[] {
  const { module } = registry;
  const listed = [
    ...kindsToScan(bindingsOf(registry, ["validate"])),
    ...(module.ignoreLabel ? [NAMESPACE_KIND] : []),
  ];
  return [
    ...listed.map(({ group, plural }) => ({ apiGroups: [group], resources: [plural], verbs: FOLLOW })),
    // Both APIs, so that after a change of `api` it can remove its earlier reports.
    ...Object.entries(REPORT_KINDS).map(([api, kinds]) => ({
      apiGroups: [api],
      resources: Object.values(kinds).map(({ plural }) => plural),
      verbs: [...FOLLOW, "create", "patch", "delete"],
    })),
    { apiGroups: [RBAC], resources: ["clusterroles"], resourceNames: [namesOf(module).base], verbs: ["get"] },
  ];
}

/** The calls that the hosts make on the module's own objects in `pepr-system`. */
function ownRules({ module, capabilities }: Registry, values: Values): unknown {
  const names = namesOf(module);
  const rule = (group: string, resource: string, verbs: string[], resourceNames?: unknown[]): object => ({
    apiGroups: [group],
    resources: [resource],
    ...(resourceNames && { resourceNames }),
    verbs,
  });
  const { certificateSecret } = valuesAt(".Values", values);
  // RBAC cannot limit a `create` by name.
  const stores = [
    rule("pepr.dev", "peprstores", ["create"]),
    rule("pepr.dev", "peprstores", ["get", ...FOLLOW, "patch"], [names.store, names.schedule]),
  ];
  const lease = [
    rule("coordination.k8s.io", "leases", ["create"]),
    rule("coordination.k8s.io", "leases", ["get", ...FOLLOW, "update"], [names.lease]),
  ];
  const fill = (secret: string): object[] => [rule("", "secrets", [...FOLLOW, "patch"], [secret])];
  return concat(
    stores,
    capabilities.some(({ params }) => params)
      ? [rule("", "configmaps", [...FOLLOW, "patch"], [names.params])]
      : [],
    choose(valuesAt(".Values.watcher", values.watcher).enabled, lease, []),
    choose(valuesAt(".Values.admission", values.admission).enabled, fill(names.apiPathSecret), []),
    // The prefilter is in force only while all pods are of one version.
    choose(featuresOn(values).prefilter, [rule("", "pods", FOLLOW)], []),
    choose(
      certificateSecret,
      [rule("", "secrets", FOLLOW, [certificateSecret])],
      fill(names.certificatesSecret),
    ),
  );
}
