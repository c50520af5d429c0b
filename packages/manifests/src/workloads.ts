import { namesOf, SYSTEM_NAMESPACE } from "@pepr/sdk/host";
import { EARLIER } from "./earlier-version.js";
import {
  both,
  choose,
  commaList,
  concat,
  constant,
  withDefault,
  envJson,
  equals,
  fieldOf,
  format,
  lastOfEach,
  merge,
  not,
} from "./helm-expression.js";
import { optional, references, valuesAt, type Expression, type Expressions } from "./helm-expression.js";
import { featureVariables } from "./features.js";
import { hostArguments, MOUNTED_MODULE_DIR, PORT, type PodRole } from "./images.js";
import { namespacedMetadata, UUID_LABEL, type Blueprint, type OwnedObject } from "./object.js";
import { ownedType } from "./owned-kinds.js";
import { mutatesExisting, type Release } from "./release.js";
import { certificatesSecretName, moduleDigest, type PackedModule } from "./secrets.js";
import { PORT_NAME, type Values, type WorkloadValues } from "./values.js";

const HOSTNAME_LABEL = "kubernetes.io/hostname";

/** One role's pods, and what describes them. */
interface Workload {
  role: PodRole;
  release: Release;
  values: Values;
  packed: PackedModule | undefined;
  own: Expressions<WorkloadValues>;
  selector: { matchLabels: Record<string, string> };
  metadata: ReturnType<typeof namespacedMetadata>;
}

/** The Deployment of one role, with its Service and what else selects its pods. */
export function workload(
  role: PodRole,
  release: Release,
  values: Values,
  packed: PackedModule | undefined,
): Blueprint[] {
  const { module } = release.registry;
  const base = namespacedMetadata(module.uuid, namesOf(module)[role]);
  const matchLabels = { app: base.name, "pepr.dev/controller": role };
  const metadata = { ...base, labels: { ...matchLabels, ...base.labels } };
  const own =
    role === "scanner" ? scannerValues(values) : valuesAt<WorkloadValues>(`.Values.${role}`, values[role]);
  const pods: Workload = { role, release, values, packed, own, selector: { matchLabels }, metadata };

  const ports = [{ name: "https", port: 443, targetPort: targetPort(pods) }];
  const service = { ...ownedType("Service"), metadata, spec: { selector: matchLabels, ports } };
  return [
    ...(role === "scanner" ? [] : [resourceQuota(pods)]),
    { file: `${role}-deployment`, when: own.enabled, object: deployment(pods) },
    { file: `${role}-service`, when: own.enabled, object: service },
    ...(role === "admission" ? [disruptionBudget(pods)] : []),
    ...(role === "watcher" ? [lease(pods)] : []),
    networkPolicy(pods),
    serviceMonitor(pods),
  ];
}

/** The scanner has the admission pods' image, variables and volumes, so that it gives their verdicts. */
function scannerValues(values: Values): Expressions<WorkloadValues> {
  const { reports, scanner } = valuesAt(".Values", values);
  const own: Record<string, Expression> = {
    enabled: reports,
    replicas: constant(1),
    priorityClassName: constant(""),
    resources: fieldOf(scanner, "resources"),
  };
  const admission = valuesAt<WorkloadValues>(".Values.admission", values.admission);
  return new Proxy(admission, { get: (_, key: keyof WorkloadValues) => own[key] ?? admission[key] });
}

function port({ own }: Workload): Expression {
  return withDefault(own.port, PORT);
}

/**
 * By name, traffic reaches both the old and the new pods while the port changes. The pods of Pepr and of
 * earlier releases give it no name, so the default goes by number unless the chart sees that none of those run.
 */
function targetPort(pods: Workload): Expression {
  return choose(both(equals(port(pods), PORT), not(EARLIER.namesPort)), PORT, PORT_NAME);
}

function strategy({ role, values }: Workload): unknown {
  const rolling = (maxUnavailable: unknown): object => ({
    type: "RollingUpdate",
    rollingUpdate: { maxSurge: 1, maxUnavailable },
  });
  // Two scanners with different rules would undo each other's reports.
  if (role === "scanner") return { type: "Recreate" };
  // Pepr's watcher takes no Lease, so it must stop before ours starts.
  if (role === "watcher") return choose(EARLIER.isPepr, { type: "Recreate" }, rolling(0));
  const { antiAffinity, hostNetwork } = valuesAt(".Values.admission", values.admission);
  // With one pod on every node, a new pod has no place until an old one goes.
  return rolling(choose(withDefault(antiAffinity, hostNetwork), 1, 0));
}

function deployment(pods: Workload): OwnedObject {
  const { role, release, values, packed, own, selector, metadata } = pods;
  const { antiAffinity, hostNetwork } = valuesAt(".Values.admission", values.admission);
  const apart = [{ labelSelector: selector, topologyKey: HOSTNAME_LABEL }];
  const onePerNode = { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: apart } };
  const isAdmission = role === "admission";
  const volumes = [
    { name: "tmp", emptyDir: {} },
    ...(packed ? [{ name: "module", secret: { secretName: packed.secretName } }] : []),
  ];
  return {
    ...ownedType("Deployment"),
    metadata: {
      ...metadata,
      labels: merge(metadata.labels, own.labels),
      annotations: optional(own.annotations),
    },
    spec: {
      replicas: own.replicas,
      selector,
      strategy: strategy(pods),
      template: {
        metadata: {
          labels: merge(metadata.labels, own.podLabels),
          annotations: merge({ "pepr.dev/module": moduleDigest(release) }, own.podAnnotations),
        },
        spec: {
          serviceAccountName: namesOf(release.registry.module).base,
          terminationGracePeriodSeconds: own.terminationGracePeriodSeconds,
          priorityClassName: optional(own.priorityClassName),
          ...(isAdmission && {
            hostNetwork: optional(hostNetwork),
            dnsPolicy: optional(choose(hostNetwork, "ClusterFirstWithHostNet", "")),
          }),
          imagePullSecrets: optional(references(valuesAt(".Values", values).imagePullSecrets)),
          securityContext: optional(own.securityContext),
          nodeSelector: optional(own.nodeSelector),
          tolerations: optional(own.tolerations),
          affinity: optional(
            isAdmission ? withDefault(own.affinity, choose(antiAffinity, onePerNode, {})) : own.affinity,
          ),
          topologySpreadConstraints: [{ ...apart[0], maxSkew: 1, whenUnsatisfiable: "ScheduleAnyway" }],
          containers: [container(pods)],
          volumes: lastOfEach("name", concat(volumes, own.extraVolumes)),
        },
      },
    },
  };
}

function container(pods: Workload): object {
  const { role, packed, own } = pods;
  const mounts = [
    { name: "tmp", mountPath: "/tmp" },
    ...(packed ? [{ name: "module", mountPath: MOUNTED_MODULE_DIR, readOnly: true }] : []),
  ];
  return {
    name: role === "admission" ? "server" : role,
    image: own.image,
    imagePullPolicy: own.imagePullPolicy,
    args: hostArguments(role, !packed),
    ports: [{ name: PORT_NAME, containerPort: port(pods) }],
    env: environment(pods),
    envFrom: optional(own.envFrom),
    resources: optional(own.resources),
    securityContext: optional(own.containerSecurityContext),
    startupProbe: optional(own.startupProbe),
    readinessProbe: optional(own.readinessProbe),
    livenessProbe: optional(own.livenessProbe),
    terminationMessagePolicy: "FallbackToLogsOnError",
    volumeMounts: lastOfEach("mountPath", concat(mounts, own.extraVolumeMounts)),
  };
}

function environment(pods: Workload): Expression {
  const { role, release, values, own } = pods;
  const { additionalIgnoredNamespaces, certificateSecret, modes, exceptions } = valuesAt(".Values", values);
  const ignored = [
    { name: "PEPR_ADDITIONAL_IGNORED_NAMESPACES", value: commaList(additionalIgnoredNamespaces) },
  ];
  const issued = certificatesSecretName(release.registry.module.uuid);
  const required = [
    { name: "PEPR_WATCH_MODE", value: String(role === "watcher") },
    { name: "PORT", value: format("%v", port(pods)) },
    { name: "PEPR_CERTIFICATE_SECRET", value: withDefault(certificateSecret, issued) },
    ...(release.bakedDigest ? [{ name: "PEPR_BAKED_DIGEST", value: release.bakedDigest }] : []),
  ];
  const enforcement = envJson({ modes: withDefault(modes, {}), exceptions: withDefault(exceptions, []) });
  const enforced = choose(
    withDefault(modes, exceptions),
    [{ name: "PEPR_ENFORCEMENT", value: enforcement }],
    [],
  );
  const fromValues = [
    choose(additionalIgnoredNamespaces, ignored, []),
    ...(role !== "watcher" || mutatesExisting(release.registry)
      ? [enforced, featureVariables(role, release.registry.module, values)]
      : []),
  ];
  return lastOfEach("name", concat(own.env, ...fromValues, required));
}

/**
 * GKE admits a pod of a critical priority class only where a quota names the class. Every quota counts the pods
 * of all modules, so this one sets no limit.
 */
function resourceQuota({ role, own, metadata }: Workload): Blueprint {
  const scope = { scopeName: "PriorityClass", operator: "In", values: [own.priorityClassName] };
  const spec = { scopeSelector: { matchExpressions: [scope] } };
  return {
    file: `${role}-resource-quota`,
    when: both(own.enabled, both(own.resourceQuota, own.priorityClassName)),
    object: { ...ownedType("ResourceQuota"), metadata, spec },
  };
}

function disruptionBudget({ role, own, selector, metadata }: Workload): Blueprint {
  const spec = { selector, maxUnavailable: 1, unhealthyPodEvictionPolicy: "AlwaysAllow" };
  return {
    file: `${role}-disruption-budget`,
    when: own.enabled,
    object: { ...ownedType("PodDisruptionBudget"), metadata, spec },
  };
}

/** The pods could create it, but then no uninstall would remove it. */
function lease({ role, own, metadata }: Workload): Blueprint {
  return {
    file: `${role}-lease`,
    when: own.enabled,
    object: { ...ownedType("Lease"), metadata },
  };
}

/** Neither the API server's address nor what callbacks call is known, so only the port can be limited. */
function networkPolicy(pods: Workload): Blueprint {
  const { role, values, own, selector, metadata } = pods;
  const spec = {
    podSelector: selector,
    policyTypes: ["Ingress"],
    ingress: [{ ports: [{ protocol: "TCP", port: targetPort(pods) }] }],
  };
  return {
    file: `${role}-network-policy`,
    when: both(own.enabled, valuesAt(".Values.networkPolicy", values.networkPolicy).enabled),
    object: { ...ownedType("NetworkPolicy"), metadata, spec },
  };
}

function serviceMonitor({ role, release, values, own, selector }: Workload): Blueprint {
  const { uuid } = release.registry.module;
  const section = role === "scanner" ? "admission" : role;
  const monitor = valuesAt(`.Values.${section}.serviceMonitor`, values[section].serviceMonitor);
  // Prometheus would otherwise put the pod's namespace in the place of a result's.
  const labelling = role === "scanner" && { honorLabels: true };
  return {
    file: `${role}-service-monitor`,
    when: both(own.enabled, monitor.enabled),
    object: {
      ...ownedType("ServiceMonitor"),
      metadata: {
        name: `${role}-${release.customName ?? namesOf({ uuid }).base}`,
        namespace: SYSTEM_NAMESPACE,
        labels: merge({ [UUID_LABEL]: uuid }, monitor.labels),
        annotations: optional(monitor.annotations),
      },
      spec: {
        selector,
        endpoints: [
          { port: "https", scheme: "https", tlsConfig: { insecureSkipVerify: true }, ...labelling },
        ],
      },
    },
  };
}
