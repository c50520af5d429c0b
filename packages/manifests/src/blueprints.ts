import { conversionsOf, enforcementWarnings, PREFILTER_ANNOTATION, routeOf } from "@pepr/sdk/host";
import type { Registry } from "@pepr/sdk/host";
import { EARLIER } from "./earlier-version.js";
import { exceptionObjects } from "./exception-objects.js";
import {
  both,
  choose,
  concat,
  equals,
  evaluate,
  format,
  isEmpty,
  merge,
  not,
  optional,
  valuesAt,
} from "./helm-expression.js";
import type { Expression } from "./helm-expression.js";
import { featuresOn } from "./features.js";
import { conditionsUnderHelm } from "./helm-record.js";
import { POD_ROLES } from "./images.js";
import { moduleCrds } from "./module-crds.js";
import type { Blueprint, Manifest } from "./object.js";
import { paramsConfigMap } from "./params.js";
import { accessControl, rbacWarnings } from "./rbac.js";
import type { Release } from "./release.js";
import { packModule, secrets, sizeWarnings } from "./secrets.js";
import { storeCrd, systemNamespace } from "./shared.js";
import { releaseValues, type Values } from "./values.js";
import { webhookConfigurations, type Webhook, type WebhookConfiguration } from "./webhooks.js";
import { workload } from "./workloads.js";

/** Everything that a module can install, in the order to apply it. */
export function blueprints(release: Release, values: Values): Blueprint[] {
  const { registry } = release;
  const packed = release.bakedDigest ? undefined : packModule(release);
  return [
    ...sharedObjects(values),
    ...moduleCrds(registry).map(object => ({
      file: `crd-${object.metadata.name}`,
      // The value is missing after `helm upgrade --reuse-values` from a chart that did not have it.
      when: not(equals(valuesAt(".Values", values).installCRDs, "false")),
      isKept: true as const,
      object,
    })),
    ...accessControl(registry, values),
    ...secrets(registry.module.uuid, values, packed),
    ...paramsConfigMap(registry, values),
    ...POD_ROLES.flatMap(role => workload(role, release, values, packed)),
    ...webhooks(registry, values),
  ];
}

/** A module's objects in the order to apply them, webhooks last. Throws if it does not fit in its Secret. */
export function moduleObjects(release: Release, values = releaseValues(release)): Manifest[] {
  return blueprints(release, values)
    .filter(({ when }) => !when || !isEmpty(when.value))
    .map(({ object }) => evaluate(object) as Manifest);
}

/** What the user should know before installing. */
export function releaseWarnings(release: Release): string[] {
  const aboutSize = release.bakedDigest ? [] : sizeWarnings(packModule(release));
  const { module, capabilities } = release.registry;
  const cannotConvert =
    conversionsOf(release.registry).length > 0 && !releaseValues(release).admission.enabled;
  return [
    ...enforcementWarnings(module, capabilities),
    ...rbacWarnings(release.registry),
    ...aboutSize,
    ...(cannotConvert
      ? ["The admission pods serve Convert, and admission.enabled is false. Set it to true."]
      : []),
  ];
}

export function sharedObjects(values: Values): Blueprint[] {
  const shared = { when: valuesAt(".Values", values).sharedObjects, isShared: true as const };
  const { labels, annotations } = valuesAt(".Values.namespace", values.namespace);
  const namespace = systemNamespace();
  const metadata = {
    ...namespace.metadata,
    labels: optional(labels),
    annotations: merge(namespace.metadata.annotations!, annotations),
  };
  return [
    { ...shared, file: "namespace", object: { ...namespace, metadata } },
    { ...shared, file: "store-crd", object: storeCrd() },
    ...exceptionObjects().map(object => ({
      ...shared,
      when: both(shared.when, featuresOn(values).clusterExceptions),
      file: object.metadata.name.replace(/\W/g, "-"),
      object,
    })),
  ];
}

function webhooks(registry: Registry, values: Values): Blueprint[] {
  const admission = valuesAt(".Values.admission", values.admission);
  const { additionalIgnoredNamespaces } = valuesAt(".Values", values);
  const withValues = (webhook: Webhook, action: string): object => {
    const [where, ...rest] = webhook.namespaceSelector.matchExpressions;
    // One of `additionalWebhooks` has its own namespace and its own policy.
    const isMain = where!.operator === "NotIn";
    const failurePolicy = isMain && action !== "templates" ? admission.failurePolicy : webhook.failurePolicy;
    const scope = isMain ? { ...where, values: concat(where!.values!, additionalIgnoredNamespaces) } : where;
    const path = choose(EARLIER.apiPath, format(`/${action}/%v`, EARLIER.apiPath), "");
    return {
      ...webhook,
      clientConfig: {
        service: { ...webhook.clientConfig.service, path: optional(path) },
        caBundle: optional(EARLIER.caBundle),
      },
      failurePolicy,
      timeoutSeconds: admission.webhookTimeout,
      namespaceSelector: { matchExpressions: concat([scope, ...rest], admission.namespaceExpressions) },
      ...conditionsUnderHelm(webhook, failurePolicy),
    };
  };
  const prefiltered = choose(
    featuresOn(values).prefilter,
    { [PREFILTER_ANNOTATION]: registry.bundle.sha256 },
    {},
  );
  const blueprint = (file: string, when: Expression, configuration: WebhookConfiguration): Blueprint => ({
    file,
    when,
    object: {
      ...configuration,
      metadata: {
        ...configuration.metadata,
        labels: merge(configuration.metadata.labels!, admission.webhookLabels),
        annotations: optional(merge(prefiltered, admission.webhookAnnotations)),
      },
      webhooks: configuration.webhooks.map(one => withValues(one, routeOf(configuration.kind, one.name))),
    },
  });
  const [plain, withTemplates] = (["off", "warn"] as const).map(podTemplates =>
    webhookConfigurations({ ...registry, module: { ...registry.module, podTemplates } }),
  ) as [WebhookConfiguration[], WebhookConfiguration[]];
  const { podTemplates } = featuresOn(values);
  return plain.flatMap((configuration, at) => {
    const file =
      configuration.kind === "MutatingWebhookConfiguration" ? "mutation-webhook" : "validation-webhook";
    const longer = withTemplates[at]!;
    if (longer.webhooks.length === configuration.webhooks.length)
      return blueprint(file, admission.enabled, configuration);
    return [
      blueprint(file, both(admission.enabled, not(podTemplates)), configuration),
      blueprint(`${file}-with-templates`, both(admission.enabled, podTemplates), longer),
    ];
  });
}
