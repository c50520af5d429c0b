import { operationsOf, resourceName, SYSTEM_NAMESPACE } from "@pepr/sdk/host";
import type { BindingRecord, ModuleSettings, Registry } from "@pepr/sdk/host";
import { UUID_LABEL, type Manifest } from "./object.js";
import { NAME_LABEL, selectorsFor } from "./selectors.js";
import type { Requirement, ScopedBinding, Selectors } from "./selectors.js";

export type FailurePolicy = "Fail" | "Ignore";

export interface WebhookOptions {
  /** The configurations' name. Default: `pepr-<uuid>`. */
  name?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  /** A server to call in place of the module's Service. `url` has no path, and `caBundle` is PEM text. */
  endpoint?: { url: string; apiPath: string; caBundle: string };
  /** Default: what the module's `onError` implies. `additionalWebhooks` keep their own. */
  failurePolicy?: FailurePolicy;
  /** Default: the module's `webhookTimeout`. */
  timeoutSeconds?: number;
}

export interface WebhookRule {
  apiGroups: string[];
  apiVersions: string[];
  resources: string[];
  operations: string[];
  scope?: "Namespaced";
}

export interface Webhook {
  name: string;
  admissionReviewVersions: string[];
  clientConfig: {
    service?: { name: string; namespace: string; port: number; path?: string };
    url?: string;
    caBundle?: string;
  };
  failurePolicy: FailurePolicy;
  matchPolicy: "Equivalent";
  sideEffects: "NoneOnDryRun";
  timeoutSeconds: number;
  /** The first expression says which namespaces the webhook leaves out, or which one it is for. */
  namespaceSelector: { matchExpressions: Requirement[] };
  objectSelector?: { matchExpressions: Requirement[] };
  rules: WebhookRule[];
}

export interface WebhookConfiguration extends Manifest {
  kind: "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration";
  webhooks: Webhook[];
}

/** Kinds that share their selectors, and so one webhook. */
interface Route {
  /** Goes before the webhook's name, to tell it from the others. */
  prefix: string;
  selectors: Selectors;
  bindings: BindingRecord[];
}

const KINDS = { mutate: "MutatingWebhookConfiguration", validate: "ValidatingWebhookConfiguration" } as const;
const NOT_IGNORED: Requirement = { key: "pepr.dev", operator: "NotIn", values: ["ignore"] };

export function failurePolicyOf({ onError }: ModuleSettings): FailurePolicy {
  return onError === "reject" ? "Fail" : "Ignore";
}

/**
 * The mutating and the validating configuration, each only if a binding needs it.
 * Without an `endpoint` they have no `caBundle` and no path: the module's pods fill those in.
 */
export function webhookConfigurations(
  registry: Pick<Registry, "module" | "capabilities">,
  options: WebhookOptions = {},
): WebhookConfiguration[] {
  const { module, capabilities } = registry;
  const { name = resourceName(module.uuid), labels, annotations } = options;
  return (["mutate", "validate"] as const).flatMap(action => {
    const bindings = capabilities.flatMap(({ bindings, namespaces }) =>
      bindings
        .filter(binding => binding.action === action)
        .map(binding => ({ binding, capabilityNamespaces: namespaces })),
    );
    if (bindings.length === 0) return [];
    return {
      apiVersion: "admissionregistration.k8s.io/v1",
      kind: KINDS[action],
      metadata: {
        name,
        labels: { ...labels, [UUID_LABEL]: module.uuid },
        ...(annotations && { annotations }),
      },
      webhooks: webhooksOf(routesOf(bindings, module), action, module, { ...options, name }),
    };
  });
}

function webhooksOf(
  routes: Route[],
  action: string,
  module: ModuleSettings,
  options: WebhookOptions & { name: string },
): Webhook[] {
  const { name, endpoint, failurePolicy = failurePolicyOf(module) } = options;
  const webhook = (route: Route, base: string, where: Requirement, policy: FailurePolicy): Webhook => ({
    name: `${route.prefix}${base}.pepr.dev`,
    admissionReviewVersions: ["v1", "v1beta1"],
    clientConfig: endpoint
      ? { url: `${endpoint.url}/${action}/${endpoint.apiPath}`, caBundle: btoa(endpoint.caBundle) }
      : { service: { name: resourceName(module.uuid), namespace: SYSTEM_NAMESPACE, port: 443 } },
    failurePolicy: policy,
    matchPolicy: "Equivalent",
    sideEffects: "NoneOnDryRun",
    timeoutSeconds: options.timeoutSeconds ?? module.webhookTimeout,
    namespaceSelector: { matchExpressions: [where, ...route.selectors.namespace] },
    ...(route.selectors.object.length > 0 && {
      objectSelector: { matchExpressions: route.selectors.object },
    }),
    rules: rulesOf(route.bindings),
  });

  const additional = new Map(module.additionalWebhooks.map(entry => [entry.namespace, entry.failurePolicy]));
  const left = ["kube-system", SYSTEM_NAMESPACE, ...module.ignoredNamespaces.admission, ...additional.keys()];
  const elsewhere: Requirement = { key: NAME_LABEL, operator: "NotIn", values: [...new Set(left)] };
  return [
    ...routes.map(route => webhook(route, name, elsewhere, failurePolicy)),
    ...[...additional].flatMap(([namespace, policy]) => {
      const there: Requirement = { key: NAME_LABEL, operator: "In", values: [namespace] };
      return routes.map(route => onlyNamespaced(webhook(route, `${name}-${namespace}`, there, policy)));
    }),
  ];
}

/** Cluster-scoped objects pass every namespace selector, and would be reviewed once per webhook. */
function onlyNamespaced(webhook: Webhook): Webhook {
  const isForNamespaces = ({ apiGroups, resources }: WebhookRule): boolean =>
    apiGroups[0] === "" && resources[0]!.split("/")[0] === "namespaces";
  return {
    ...webhook,
    rules: webhook.rules.map(rule => (isForNamespaces(rule) ? rule : { ...rule, scope: "Namespaced" })),
  };
}

/** A kind is never split between routes: each call runs all of its bindings, so two calls would run them twice. */
function routesOf(bindings: ScopedBinding[], module: ModuleSettings): Route[] {
  const byTarget = new Map<string, ScopedBinding[]>();
  for (const scoped of bindings) {
    const { kind, subresource } = scoped.binding;
    const target = (subresource ? `${subresource}.${kind.plural}` : kind.kind).toLowerCase();
    byTarget.set(target, [...(byTarget.get(target) ?? []), scoped]);
  }

  const routes = new Map<string, Route>();
  for (const [target, members] of byTarget) {
    const selectors = module.webhookSelectors ? selectorsFor(members) : { namespace: [], object: [] };
    // The options of a CONNECT have no labels, and pass no object selector at all.
    const isConnect = members.some(({ binding }) => binding.event === "CONNECT");
    const isPlain =
      selectors.namespace.length + selectors.object.length === 0 && !(isConnect && module.ignoreLabel);
    if (module.ignoreLabel) selectors.namespace.push(NOT_IGNORED);
    if (module.ignoreLabel && !isConnect) selectors.object.push(NOT_IGNORED);

    // A name that depends only on the kind survives an upgrade, and with it the fields that the pods filled in.
    const prefix = isPlain ? "" : `${target}.`;
    const route = routes.get(prefix) ?? { prefix, selectors, bindings: [] };
    route.bindings.push(...members.map(({ binding }) => binding));
    routes.set(prefix, route);
  }
  return [...routes.values()].sort((a, b) => (a.prefix < b.prefix ? -1 : 1));
}

function rulesOf(bindings: BindingRecord[]): WebhookRule[] {
  const rules = new Map<string, WebhookRule>();
  for (const { kind, subresource, event } of bindings) {
    const resource = subresource ? `${kind.plural}/${subresource}` : kind.plural;
    const key = `${kind.group} ${kind.version} ${resource}`;
    const operations = [...new Set([...(rules.get(key)?.operations ?? []), ...operationsOf(event)])];
    // A debug container is an UPDATE of its Pod, but arrives only by this subresource.
    const coversDebugging = kind.group === "" && resource === "pods" && operations.includes("UPDATE");
    rules.set(key, {
      apiGroups: [kind.group],
      apiVersions: [kind.version || "*"],
      resources: coversDebugging ? [resource, "pods/ephemeralcontainers"] : [resource],
      operations,
    });
  }
  return [...rules.values()];
}
