import {
  jsonSchemaOf,
  REPORT_KINDS,
  resourceName,
  rulesByName,
  type ModuleSettings,
  type Registry,
} from "@pepr/sdk/host";
import type { AdmissionValues, Values, WorkloadValues } from "./values.js";

export interface Schema {
  description?: string;
  properties?: Record<string, Schema>;
  [keyword: string]: unknown;
}

type Properties<T> = Record<keyof T, Schema>;

const NAME = "[a-z0-9]([a-z0-9.-]*[a-z0-9])?";

const flag = (description: string): Schema => ({ description, type: "boolean" });
const text = (description: string, pattern?: string): Schema => ({ description, type: "string", pattern });
const choice = (description: string, ...choices: string[]): Schema => ({ description, enum: choices });
const count = (description: string, minimum = 0, maximum?: number): Schema => ({
  description,
  type: "integer",
  minimum,
  maximum,
});
const object = (description: string, properties?: Record<string, Schema>): Schema => ({
  description,
  type: "object",
  properties,
});
const map = (description: string, of: Schema = { type: "string" }): Schema => ({
  ...object(description),
  additionalProperties: of,
});
const list = (description: string, items: Schema = { type: "object" }): Schema => ({
  description,
  type: "array",
  items,
});
const having = (...required: string[]): Schema => ({ type: "object", required });
const names = (description: string): Schema => list(description, { type: "string", pattern: `^${NAME}$` });

/** A value that package.json has too. Its default is the module's, which values.yaml holds. */
function setting(name: keyof ModuleSettings): Schema {
  const { properties }: Schema = jsonSchemaOf("ModuleSettings");
  const { default: _, ...schema } = properties![name]!;
  return schema;
}

const workload: Properties<WorkloadValues> = {
  enabled: flag("Whether these pods are installed."),
  image: text("The image. `pepr image` builds it.", "^\\S+$"),
  imagePullPolicy: choice("When the kubelet pulls the image.", "Always", "IfNotPresent", "Never"),
  replicas: count("The number of pods. Of several watchers, one works and the others stand by."),
  port: count("The HTTPS port of the pods. The Service's is always 443.", 1024, 65_535),
  env: list(
    "The container's variables. Those that the pods need are added outside this list.",
    having("name"),
  ),
  envFrom: list("ConfigMaps and Secrets to take variables from."),
  labels: map("Labels of the Deployment."),
  annotations: map("Annotations of the Deployment."),
  podLabels: map("Labels of the pods."),
  podAnnotations: map("Annotations of the pods."),
  resources: object("The container's requests and limits."),
  securityContext: object("The pod's security context."),
  containerSecurityContext: object("The container's security context."),
  startupProbe: object("The startup probe."),
  readinessProbe: object("The readiness probe."),
  livenessProbe: object("The liveness probe."),
  terminationGracePeriodSeconds: count("The time that a pod has to drain and to flush its store."),
  priorityClassName: text("The pods' priority class."),
  resourceQuota: flag("Install a ResourceQuota that allows the priority class, as GKE demands."),
  nodeSelector: map("Labels that a node must have."),
  tolerations: list("The pods' tolerations."),
  affinity: object("The pods' affinity."),
  extraVolumes: list("More volumes.", having("name")),
  extraVolumeMounts: list("More mounts.", having("name", "mountPath")),
  serviceMonitor: object("A ServiceMonitor for the Prometheus Operator.", {
    enabled: flag("Whether it is installed."),
    labels: map("Its labels."),
    annotations: map("Its annotations."),
  }),
};

const admission: Properties<AdmissionValues> = {
  ...workload,
  antiAffinity: flag("Never run two pods on one node. `affinity` wins over it."),
  hostNetwork: flag("Listen on the node's address, for an API server that cannot reach the pods' network."),
  failurePolicy: choice("What the API server does when a call fails.", "Fail", "Ignore"),
  webhookTimeout: setting("webhookTimeout"),
  webhookLabels: map("Labels of the webhook configurations."),
  webhookAnnotations: map("Annotations of the webhook configurations."),
  namespaceExpressions: list(
    "More label expressions that a namespace must match for the webhooks to be called.",
    having("key", "operator"),
  ),
};

/** The templates look inside these, or make no object without them. */
const pods = (description: string, properties: Record<string, Schema>): Schema => ({
  ...object(description, properties),
  required: ["image", "serviceMonitor"],
});
const SECTIONS = ["namespace", "secrets", "networkPolicy", "admission", "watcher"];

/** An empty `enum` is no valid schema. */
const oneOf = (names: string[]): Schema => (names.length > 0 ? { enum: [...new Set(names)] } : { not: {} });

/** As in package.json, but only for the module's own rules. */
function exception(rules: string[]): Schema {
  const { properties, ...rest }: Schema = jsonSchemaOf("PolicyException");
  return { ...rest, properties: { ...properties, rule: { ...properties!.rule, ...oneOf(rules) } } };
}

/** Helm reads a bare `off` as false. */
function orFalse({ type: _, ...schema }: Schema): Schema {
  return { ...schema, enum: [...(schema.enum as unknown[]), false] };
}

/** A package.json and a values file take the same forms, which a host reads into one. */
const REPORTS: Schema = {
  ...object("Keep reports of what the rules say of stored objects: true, or { every, api }.", {
    every: {
      description: "The time between scans of everything, in seconds or such as 30m.",
      type: ["number", "string", "null"],
      minimum: 1,
      maximum: 7 * 86_400,
      pattern: "^([1-9][0-9]{0,4}s|[1-9][0-9]{0,3}m|[1-9][0-9]?h|[1-7]d)$",
    },
    api: choice("The API group of the reports.", ...Object.keys(REPORT_KINDS)),
  }),
  type: ["boolean", "object", "null"],
  // Helm takes an empty map for false.
  minProperties: 1,
  additionalProperties: false,
};

function paramsSchema({ capabilities }: Registry): Schema {
  const declared = capabilities.flatMap(({ name, params }) =>
    params ? [[name, params.schema ?? { type: "object" }]] : [],
  );
  return {
    ...object(
      "The values of each capability's Params. A change needs no restart.",
      Object.fromEntries(declared),
    ),
    additionalProperties: false,
  };
}

/** Unknown keys pass, so that a values file written for another release of Pepr still installs. */
export function valuesSchema(registry: Registry): Schema {
  const name = resourceName(registry.module.uuid);
  // The pods would pass over a misspelt name, and leave the rule as it was.
  const rules = [...rulesByName(registry.capabilities).keys()];
  const capabilities = registry.capabilities.map(capability => capability.name);
  const mode = { enum: [...(orFalse(jsonSchemaOf("ValidationMode")).enum as unknown[]), null] };
  const properties: Properties<Values> = {
    uuid: { description: "The name of the module's objects. Only a new build can change it.", const: name },
    hash: text("The bundle's SHA-256, for information."),
    sharedObjects: flag("Install the namespace and the PeprStore CRD, unless they exist."),
    installCRDs: flag("Install and upgrade the module's own CRDs, if it has any. An uninstall leaves them."),
    namespace: object("The namespace pepr-system, if this release installs it.", {
      labels: map("Its labels."),
      annotations: map("Its annotations."),
    }),
    imagePullSecrets: names("Names of Secrets in pepr-system to pull the images with."),
    additionalIgnoredNamespaces: names("More namespaces for the webhooks and the watcher to leave alone."),
    rbac: list("What callbacks may do. What the pods need is granted outside this list.", having("verbs")),
    secrets: object("Credentials that the pods otherwise make.", {
      apiPath: text("The secret part of the webhooks' path, in base64.", "^[A-Za-z0-9+/]*=*$"),
    }),
    certificateSecret: text("A TLS Secret in pepr-system to serve, such as cert-manager's.", `^(${NAME})?$`),
    networkPolicy: object("A NetworkPolicy that admits traffic only to the HTTPS port.", {
      enabled: flag("Whether it is installed."),
    }),
    modes: {
      ...map(
        "enforce, warn, audit or off, or a map of those by namespace, for a rule or a capability. Wins over the module's.",
        { if: { type: "object" }, then: { additionalProperties: mode }, else: mode },
      ),
      propertyNames: oneOf([...rules, ...capabilities]),
    },
    exceptions: list(
      "Objects that a rule does not apply to, besides those in package.json.",
      exception(rules),
    ),
    clusterExceptions: setting("clusterExceptions"),
    nameRules: setting("nameRules"),
    prefilter: setting("prefilter"),
    podTemplates: orFalse(setting("podTemplates")),
    reports: REPORTS,
    params: paramsSchema(registry),
    admission: pods("The pods that answer the webhooks.", admission),
    watcher: pods("The pods that watch, reconcile, finalize and run schedules.", workload),
    scanner: object("The pod that keeps the reports. In all else it is like an admission pod.", {
      resources: workload.resources,
    }),
  };
  const $schema = "http://json-schema.org/draft-07/schema#";
  return allowingNulls({ $schema, type: "object", properties, required: SECTIONS });
}

/** Outside a list, null stands for no value. Helm shows the schema those nulls that hide no default. */
function allowingNulls(schema: Schema): Schema {
  const orNull = (field: Schema): Schema => ({
    ...allowingNulls(field),
    ...(typeof field.type === "string" && { type: [field.type, "null"] }),
    ...(Array.isArray(field.enum) && { enum: [...(field.enum as unknown[]), null] }),
  });
  const { properties, additionalProperties: others } = schema;
  const fields = Object.entries(properties ?? {}).map(([key, field]) => [key, orNull(field)] as const);
  return {
    ...schema,
    ...(properties && { properties: Object.fromEntries(fields) }),
    ...(typeof others === "object" && { additionalProperties: orNull(others as Schema) }),
  };
}
