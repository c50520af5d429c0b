import {
  groupBy,
  boundInSeveralVersions,
  CHANGES_METADATA,
  IGNORE_LABEL,
  reachOf,
  versionOf,
} from "@pepr/sdk/host";
import {
  isAnyKind,
  judgesCreation,
  NOT_A_CONTROLLER,
  notSparedCondition,
  TEMPLATES_PREFIX,
  workloadsJudgedBy,
} from "@pepr/sdk/host";
import type { BindingRecord, GroupVersion, ModuleSettings } from "@pepr/sdk/host";
import { selectorsFor, type Requirement, type ScopedBinding, type Selectors } from "./selectors.js";

export interface WebhookRule {
  apiGroups: string[];
  apiVersions: string[];
  resources: string[];
  operations: string[];
  scope?: "Namespaced";
}

export interface MatchCondition {
  name: string;
  expression: string;
}

/** The requests that one webhook is sent. */
export interface Route {
  /**
   * Goes before the webhook's name, to tell it from the others. It depends only on the kind and its version,
   * so the name survives an upgrade, and with it the fields that the pods filled in.
   */
  prefix: string;
  selectors: Selectors;
  condition?: MatchCondition;
  rules: WebhookRule[];
  /** In place of the module's. */
  failurePolicy?: "Ignore";
}

const ANY_KIND = "any-kind";
const NOT_IGNORED: Requirement = { key: IGNORE_LABEL.key, operator: "NotIn", values: [IGNORE_LABEL.value] };

/** Each call runs all bindings that match it, so no two routes send a write in the same version. */
export function routesOf(bindings: ScopedBinding[], module: ModuleSettings): Route[] {
  const implied = new Set(bindings.flatMap(conditionalUpdates));
  const hasAnyKind = bindings.some(({ binding }) => isAnyKind(binding.kind));
  const byTarget = groupBy([...bindings, ...implied], member => {
    const { kind, subresource, event } = member.binding;
    // A binding for any kind overlaps with all others, so they must share its webhook.
    if (hasAnyKind && !implied.has(member)) return event === "CONNECT" ? `${ANY_KIND}-connect` : ANY_KIND;
    return (subresource ? `${subresource}.${kind.plural}` : kind.kind).toLowerCase();
  });

  const routes = new Map<string, Route>();
  for (const [target, members] of byTarget) {
    const selectors = module.webhookSelectors ? selectorsFor(members) : { namespace: [], object: [] };
    // The options of a CONNECT have no labels, and pass no object selector at all.
    const isConnect = members.some(({ binding }) => binding.event === "CONNECT");
    const records = members.map(({ binding }) => binding);
    const condition = members.every(member => implied.has(member))
      ? { name: "changes-metadata", expression: CHANGES_METADATA }
      : target === ANY_KIND
        ? { name: "not-needed-to-recover", expression: notSparedCondition(records) }
        : undefined;
    const isPlain =
      selectors.namespace.length + selectors.object.length === 0 &&
      !(isConnect && module.ignoreLabel) &&
      !condition;
    if (module.ignoreLabel) selectors.namespace.push(NOT_IGNORED);
    if (module.ignoreLabel && !isConnect) selectors.object.push(NOT_IGNORED);

    const inSeveral = new Set([...boundInSeveralVersions(records).values()].flat());
    const prefix = isPlain ? "" : `${target}.`;
    const route = routes.get(prefix) ?? { prefix, selectors, condition, rules: [] };
    route.rules.push(...rulesOf(records.map(one => (inSeveral.has(one) ? inVersion(one, "") : one))));
    routes.set(prefix, route);
    for (const extra of convertingRoutes([...inSeveral], target, selectors)) routes.set(extra.prefix, extra);
  }
  return [...routes.values()].sort((a, b) => (a.prefix < b.prefix ? -1 : 1));
}

/**
 * With `podTemplates`, a route for the workloads. The Pods still meet the rules themselves, so it fails open, and
 * no workload waits for a module that is down.
 */
export function templateRoutes(bindings: ScopedBinding[], module: ModuleSettings): Route[] {
  const judging = bindings.filter(
    ({ binding }) => judgesCreation(binding) && workloadsJudgedBy([binding]).length > 0,
  );
  if ((module.podTemplates ?? "off") === "off" || judging.length === 0) return [];
  // Labels are asked of the Pod, and not of its workload.
  const namespace = module.webhookSelectors ? selectorsFor(judging).namespace : [];
  const rules = workloadsJudgedBy(judging.map(({ binding }) => binding)).map(
    ({ group, version, plural }) => ({
      apiGroups: [group],
      apiVersions: [version],
      resources: [plural],
      operations: ["CREATE", "UPDATE"],
    }),
  );
  return [
    {
      prefix: TEMPLATES_PREFIX,
      selectors: { namespace: module.ignoreLabel ? [...namespace, NOT_IGNORED] : namespace, object: [] },
      condition: { name: "not-a-controller", expression: NOT_A_CONTROLLER },
      rules,
      failurePolicy: "Ignore",
    },
  ];
}

/** A match condition holds for a whole webhook, so each target that needs one is routed as a binding of its own. */
function conditionalUpdates(scoped: ScopedBinding): ScopedBinding[] {
  const targets = reachOf(scoped.binding).targets.filter(target => target.onlyIfMetadataChanges);
  return targets.map(({ subresource }) => ({
    ...scoped,
    binding: { ...inVersion(scoped.binding, "v1"), subresource, event: "UPDATE" },
  }));
}

/** For each version that a binding names, a route for the writes that were sent in another. */
function convertingRoutes(bindings: BindingRecord[], target: string, selectors: Selectors): Route[] {
  const pinned = bindings.map(one => inVersion(one, versionOf(one).version)).filter(one => one.kind.version);
  const byPrefix = groupBy(pinned, ({ kind }) => `${target}.${kind.version}.${kind.group || "core"}.`);
  return [...byPrefix].map(([prefix, members]) => ({
    prefix: prefix.toLowerCase(),
    selectors,
    condition: sentInAnother(members[0]!.kind),
    rules: rulesOf(members),
  }));
}

function sentInAnother({ group, version }: GroupVersion): MatchCondition {
  const differs = (field: string, value: string): string =>
    `request.requestResource.${field} != ${JSON.stringify(value)}`;
  return {
    name: "sent-in-another-version",
    expression: `${differs("group", group)} || ${differs("version", version)}`,
  };
}

function inVersion(binding: BindingRecord, version: string): BindingRecord {
  return { ...binding, kind: { ...binding.kind, version } };
}

function rulesOf(bindings: BindingRecord[]): WebhookRule[] {
  const byRule = groupBy(bindings, ({ kind, subresource = "" }) =>
    [kind.group, kind.version, kind.plural, subresource].join(" "),
  );
  return [...byRule.values()].map(members => {
    const { group, version, plural } = members[0]!.kind;
    const targets = members.flatMap(one => reachOf(one).targets).filter(one => !one.onlyIfMetadataChanges);
    return {
      apiGroups: [group],
      apiVersions: [version || "*"],
      resources: [
        ...new Set(targets.map(({ subresource }) => (subresource ? `${plural}/${subresource}` : plural))),
      ],
      operations: [...new Set(targets.flatMap(({ operations }) => operations))],
    };
  });
}
