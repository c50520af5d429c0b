import { isDeepStrictEqual } from "node:util";
import { DEFAULT_REPORTS, isJsonObject, resourceName, withoutNulls } from "@pepr/sdk/host";
import type { JsonObject, ModeSetting, PolicyException, PolicyRule, ReportApi } from "@pepr/sdk/host";
import { IMAGE_USER, PORT, type Role } from "./images.js";
import { moduleRules } from "./module-rules.js";
import { neededRoles, type Release } from "./release.js";
import type { Requirement } from "./selectors.js";
import { failurePolicyOf, type FailurePolicy } from "./webhooks.js";

type TextMap = Record<string, string>;

export interface WorkloadValues {
  enabled: boolean;
  image: string;
  imagePullPolicy: "Always" | "IfNotPresent" | "Never";
  replicas: number;
  port: number;
  env: { name: string; value?: string; valueFrom?: object }[];
  envFrom: object[];
  labels: TextMap;
  annotations: TextMap;
  podLabels: TextMap;
  podAnnotations: TextMap;
  resources: object;
  securityContext: object;
  containerSecurityContext: object;
  startupProbe: object;
  readinessProbe: object;
  livenessProbe: object;
  terminationGracePeriodSeconds: number;
  priorityClassName: string;
  resourceQuota: boolean;
  nodeSelector: TextMap;
  tolerations: object[];
  affinity: object;
  extraVolumes: object[];
  extraVolumeMounts: object[];
  serviceMonitor: { enabled: boolean; labels: TextMap; annotations: TextMap };
}

export interface AdmissionValues extends WorkloadValues {
  antiAffinity: boolean;
  hostNetwork: boolean;
  failurePolicy: FailurePolicy;
  webhookTimeout: number;
  webhookLabels: TextMap;
  webhookAnnotations: TextMap;
  namespaceExpressions: Requirement[];
}

/** A chart's values. `values-schema.ts` describes each. */
export interface Values {
  uuid: string;
  hash: string;
  sharedObjects: boolean;
  installCRDs: boolean;
  namespace: { labels: TextMap; annotations: TextMap };
  imagePullSecrets: string[];
  additionalIgnoredNamespaces: string[];
  rbac: PolicyRule[];
  secrets: { apiPath: string };
  certificateSecret: string;
  networkPolicy: { enabled: boolean };
  modes: Record<string, ModeSetting>;
  exceptions: PolicyException[];
  clusterExceptions: boolean;
  nameRules: boolean;
  prefilter: boolean;
  podTemplates: "off" | "warn" | "enforce" | false;
  reports: boolean | { every?: number | string; api?: ReportApi };
  params: Record<string, JsonObject>;
  admission: AdmissionValues;
  watcher: WorkloadValues;
  scanner: Pick<WorkloadValues, "resources">;
}

const VALUE_NAMES: Record<keyof Values, true> = {
  uuid: true,
  hash: true,
  sharedObjects: true,
  installCRDs: true,
  namespace: true,
  imagePullSecrets: true,
  additionalIgnoredNamespaces: true,
  rbac: true,
  secrets: true,
  certificateSecret: true,
  networkPolicy: true,
  modes: true,
  exceptions: true,
  clusterExceptions: true,
  nameRules: true,
  prefilter: true,
  podTemplates: true,
  reports: true,
  params: true,
  admission: true,
  watcher: true,
  scanner: true,
};

export function isValueName(key: string): boolean {
  return Object.hasOwn(VALUE_NAMES, key);
}

/** The name of the pods' port. Probes use it, so that they follow the value `port`. */
export const PORT_NAME = "https";

/** The values in force: the release's, laid over the module's own. Those set to null are missing. */
export function releaseValues(release: Release): Values {
  const defaults = defaultValues(release) as unknown as JsonObject;
  return withoutNulls(mergeValues(defaults, release.values ?? {})) as unknown as Values;
}

/** As Helm merges values: maps key by key, while a list or anything else replaces the earlier value whole. */
export function mergeValues(earlier: JsonObject, later: JsonObject): JsonObject {
  const merged = Object.entries(later).map(([key, value]) => {
    const under = Object.hasOwn(earlier, key) && earlier[key];
    return [key, isJsonObject(under) && isJsonObject(value) ? mergeValues(under, value) : value];
  });
  return { ...earlier, ...(Object.fromEntries(merged) as JsonObject) };
}

/** The values that a module's own settings imply. */
export function defaultValues(release: Release): Values {
  const { registry } = release;
  const { module } = registry;
  return {
    uuid: resourceName(module.uuid),
    hash: registry.bundle.sha256,
    sharedObjects: !release.omitShared,
    installCRDs: true,
    namespace: { labels: module.namespaceLabels, annotations: {} },
    imagePullSecrets: release.pullSecrets ?? [],
    additionalIgnoredNamespaces: [],
    rbac: moduleRules(registry),
    secrets: { apiPath: "" },
    certificateSecret: module.certificateSecret ?? "",
    networkPolicy: { enabled: module.networkPolicy },
    modes: {},
    exceptions: [],
    clusterExceptions: module.clusterExceptions ?? false,
    nameRules: module.nameRules ?? false,
    prefilter: module.prefilter ?? false,
    podTemplates: module.podTemplates ?? "off",
    reports: isDeepStrictEqual(module.reports, DEFAULT_REPORTS) || (module.reports ?? false),
    params: Object.fromEntries(
      registry.capabilities.flatMap(({ name, params }) => (params ? [[name, params.defaults]] : [])),
    ),
    admission: {
      ...workloadValues(release, "admission"),
      replicas: 2,
      priorityClassName: "system-node-critical",
      antiAffinity: false,
      hostNetwork: false,
      failurePolicy: failurePolicyOf(module),
      webhookTimeout: module.webhookTimeout,
      webhookLabels: {},
      // AKS would otherwise edit `namespaceSelector`, and each later server-side apply would conflict.
      webhookAnnotations: { "admissions.enforcer/disabled": "true" },
      namespaceExpressions: [],
    },
    watcher: workloadValues(release, "watcher"),
    scanner: { resources: workloadValues(release, "admission").resources },
  };
}

function workloadValues({ registry, images }: Release, role: Role): WorkloadValues {
  const { module } = registry;
  const env = { LOG_LEVEL: module.logLevel, ...module.env };
  const user = { runAsUser: IMAGE_USER, runAsGroup: IMAGE_USER, runAsNonRoot: true };
  const httpGet = (path: string): object => ({ httpGet: { path, port: PORT_NAME, scheme: "HTTPS" } });
  return {
    enabled: neededRoles(registry)[role],
    image: images[role],
    imagePullPolicy: "IfNotPresent",
    replicas: 1,
    port: PORT,
    // The kubelet expands `$(NAME)`, and reads `$$` as `$`.
    env: Object.entries(env).map(([name, value]) => ({ name, value: value.split("$").join("$$") })),
    envFrom: [],
    labels: {},
    annotations: { "pepr.dev/description": module.description },
    podLabels: {},
    podAnnotations: {},
    // No CPU limit: throttling a webhook delays every write that waits for it.
    resources: { requests: { cpu: "100m", memory: "128Mi" }, limits: { memory: "512Mi" } },
    securityContext: { ...user, fsGroup: IMAGE_USER, seccompProfile: { type: "RuntimeDefault" } },
    containerSecurityContext: {
      ...user,
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ["ALL"] },
    },
    startupProbe: { ...httpGet("/livez"), periodSeconds: 1, timeoutSeconds: 5, failureThreshold: 180 },
    readinessProbe: { ...httpGet("/readyz"), periodSeconds: 3, timeoutSeconds: 5 },
    livenessProbe: { ...httpGet("/livez"), periodSeconds: 10, timeoutSeconds: 5 },
    // 5 s until the Service stops routing to a pod, up to 30 s for a review in flight, and the store's flush.
    terminationGracePeriodSeconds: 45,
    priorityClassName: "",
    resourceQuota: true,
    nodeSelector: {},
    tolerations: [],
    affinity: {},
    extraVolumes: [],
    extraVolumeMounts: [],
    serviceMonitor: { enabled: module.serviceMonitors, labels: {}, annotations: {} },
  };
}
