// A module's webhook configurations, with the fields that Helm values govern.
import { PREFILTER_ANNOTATION, routeOf, type Registry } from "@pepr/sdk/host";
import { EARLIER } from "./earlier-version.js";
import { featuresOn } from "./features.js";
import {
  both,
  choose,
  concat,
  format,
  merge,
  not,
  optional,
  valuesAt,
  type Expression,
} from "./helm-expression.js";
import { conditionsUnderHelm } from "./helm-record.js";
import type { Blueprint } from "./object.js";
import type { Values } from "./values.js";
import { webhookConfigurations, type Webhook, type WebhookConfiguration } from "./webhooks.js";

export function webhookBlueprints(registry: Registry, values: Values): Blueprint[] {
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
