import { exceptionObjects } from "./exception-objects.js";
import { both, equals, evaluate, isEmpty, merge, not, optional, valuesAt } from "./helm-expression.js";
import { featuresOn } from "./features.js";
import { POD_ROLES } from "./images.js";
import { moduleCrds } from "./module-crds.js";
import type { Blueprint, Manifest } from "./object.js";
import { paramsConfigMap } from "./params.js";
import { accessControl } from "./rbac.js";
import type { Release } from "./release.js";
import { packModule, secrets } from "./secrets.js";
import { storeCrd, systemNamespace } from "./shared.js";
import { releaseValues, type Values } from "./values.js";
import { webhookBlueprints } from "./webhook-blueprints.js";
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
    ...webhookBlueprints(registry, values),
  ];
}

/** A module's objects in the order to apply them, webhooks last. Throws if it does not fit in its Secret. */
export function moduleObjects(release: Release, values = releaseValues(release)): Manifest[] {
  return blueprints(release, values)
    .filter(({ when }) => !when || !isEmpty(when.value))
    .map(({ object }) => evaluate(object) as Manifest);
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
