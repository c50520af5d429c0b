import { resourceName } from "@pepr/sdk/host";
import type { PolicyException, PolicyRule, ValidationMode } from "@pepr/sdk/host";
import { IMAGE_USER, PORT, type Role } from "./images.js";
import { moduleRules } from "./rbac.js";
import { neededRoles, type Release } from "./release.js";
import { failurePolicyOf, type FailurePolicy } from "./webhooks.js";

type TextMap = Record<string, string>;

export interface WorkloadValues {
  enabled: boolean;
  image: string;
  imagePullPolicy: "Always" | "IfNotPresent" | "Never";
  replicas: number;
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
  nodeSelector: TextMap;
  tolerations: object[];
  affinity: object;
  extraVolumes: object[];
  extraVolumeMounts: object[];
  serviceMonitor: { enabled: boolean; labels: TextMap; annotations: TextMap };
}

export interface AdmissionValues extends WorkloadValues {
  antiAffinity: boolean;
  failurePolicy: FailurePolicy;
  webhookTimeout: number;
  webhookLabels: TextMap;
  webhookAnnotations: TextMap;
}

/** A chart's values. `values-schema.ts` describes each. */
export interface Values {
  uuid: string;
  hash: string;
  sharedObjects: boolean;
  namespace: { labels: TextMap; annotations: TextMap };
  imagePullSecrets: string[];
  additionalIgnoredNamespaces: string[];
  rbac: PolicyRule[];
  secrets: { apiPath: string };
  certificateSecret: string;
  networkPolicy: { enabled: boolean };
  modes: Record<string, ValidationMode>;
  exceptions: PolicyException[];
  admission: AdmissionValues;
  watcher: WorkloadValues;
}

/** The values that a module's own settings imply. */
export function defaultValues(release: Release): Values {
  const { registry } = release;
  const { module } = registry;
  return {
    uuid: resourceName(module.uuid),
    hash: registry.bundle.sha256,
    sharedObjects: !release.omitShared,
    namespace: { labels: module.namespaceLabels, annotations: {} },
    imagePullSecrets: release.pullSecrets ?? [],
    additionalIgnoredNamespaces: [],
    rbac: moduleRules(registry),
    secrets: { apiPath: "" },
    certificateSecret: module.certificateSecret ?? "",
    networkPolicy: { enabled: module.networkPolicy },
    modes: {},
    exceptions: [],
    admission: {
      ...workloadValues(release, "admission"),
      replicas: 2,
      priorityClassName: "system-node-critical",
      antiAffinity: false,
      failurePolicy: failurePolicyOf(module),
      webhookTimeout: module.webhookTimeout,
      webhookLabels: {},
      webhookAnnotations: {},
    },
    watcher: workloadValues(release, "watcher"),
  };
}

function workloadValues({ registry, images }: Release, role: Role): WorkloadValues {
  const { module } = registry;
  const env = { LOG_LEVEL: module.logLevel, ...module.env };
  const user = { runAsUser: IMAGE_USER, runAsGroup: IMAGE_USER, runAsNonRoot: true };
  const httpGet = (path: string): object => ({ httpGet: { path, port: PORT, scheme: "HTTPS" } });
  return {
    enabled: neededRoles(registry)[role],
    image: images[role],
    imagePullPolicy: "IfNotPresent",
    replicas: 1,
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
    nodeSelector: {},
    tolerations: [],
    affinity: {},
    extraVolumes: [],
    extraVolumeMounts: [],
    serviceMonitor: { enabled: module.serviceMonitors, labels: {}, annotations: {} },
  };
}
