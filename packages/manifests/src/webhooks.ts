import {
  convertedCrdNames,
  namesOf,
  NAMESPACE_NAME_LABEL,
  namespacesOutsideMainWebhooks,
  routeOf,
  SYSTEM_NAMESPACE,
} from "@pepr/sdk/host";
import type { ModuleSettings, Registry } from "@pepr/sdk/host";
import { UUID_LABEL, type Manifest } from "./object.js";
import type { Requirement } from "./selectors.js";
import {
  routesOf,
  templateRoutes,
  type MatchCondition,
  type Route,
  type WebhookRule,
} from "./webhook-routes.js";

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
  matchConditions?: MatchCondition[];
  rules: WebhookRule[];
}

export interface WebhookConfiguration extends Manifest {
  kind: "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration";
  webhooks: Webhook[];
}

const KINDS = { mutate: "MutatingWebhookConfiguration", validate: "ValidatingWebhookConfiguration" } as const;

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
  const { name = namesOf(module).base, labels, annotations } = options;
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
      webhooks: webhooksOf(
        [...routesOf(bindings, module), ...templateRoutes(bindings, module)],
        KINDS[action],
        module,
        { ...options, name },
      ).map(webhook => sparingOwnCrdWrites(webhook, registry)),
    };
  });
}

/** A pod may be unable to review anything until conversions reach it, and for that it must first patch the CRD. */
function sparingOwnCrdWrites(webhook: Webhook, registry: Pick<Registry, "module" | "capabilities">): Webhook {
  const names = convertedCrdNames(registry);
  const reviewsCrds = webhook.rules.some(({ resources }) =>
    resources.some(resource => ["customresourcedefinitions", "*"].includes(resource.split("/")[0]!)),
  );
  if (names.length === 0 || !reviewsCrds) return webhook;
  const isOwn = [
    `request.userInfo.username == "system:serviceaccount:${SYSTEM_NAMESPACE}:${namesOf(registry.module).base}"`,
    'request.operation == "UPDATE"',
    'request.resource.resource == "customresourcedefinitions"',
    `request.name in ${JSON.stringify(names)}`,
  ].join(" && ");
  const condition = { name: "not-own-conversion", expression: `!(${isOwn})` };
  return { ...webhook, matchConditions: [...(webhook.matchConditions ?? []), condition] };
}

function webhooksOf(
  routes: Route[],
  kind: string,
  module: ModuleSettings,
  options: WebhookOptions & { name: string },
): Webhook[] {
  const { name, endpoint, failurePolicy = failurePolicyOf(module) } = options;
  const webhook = (route: Route, base: string, where: Requirement, policy: FailurePolicy): Webhook => ({
    name: `${route.prefix}${base}.pepr.dev`,
    admissionReviewVersions: ["v1", "v1beta1"],
    clientConfig: endpoint
      ? {
          url: `${endpoint.url}/${routeOf(kind, route.prefix)}/${endpoint.apiPath}`,
          caBundle: btoa(endpoint.caBundle),
        }
      : { service: { name: namesOf(module).admission, namespace: SYSTEM_NAMESPACE, port: 443 } },
    failurePolicy: route.failurePolicy ?? policy,
    matchPolicy: "Equivalent",
    sideEffects: "NoneOnDryRun",
    timeoutSeconds: options.timeoutSeconds ?? module.webhookTimeout,
    namespaceSelector: { matchExpressions: [where, ...route.selectors.namespace] },
    ...(route.selectors.object.length > 0 && {
      objectSelector: { matchExpressions: route.selectors.object },
    }),
    ...(route.condition && { matchConditions: [route.condition] }),
    rules: route.rules,
  });

  const additional = new Map(module.additionalWebhooks.map(entry => [entry.namespace, entry.failurePolicy]));
  const elsewhere: Requirement = {
    key: NAMESPACE_NAME_LABEL,
    operator: "NotIn",
    values: namespacesOutsideMainWebhooks(module),
  };
  return [
    ...routes.map(route => webhook(route, name, elsewhere, failurePolicy)),
    ...[...additional].flatMap(([namespace, policy]) => {
      const there: Requirement = { key: NAMESPACE_NAME_LABEL, operator: "In", values: [namespace] };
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
