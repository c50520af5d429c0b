// What the API server does to an object between the mutations and the validations.
import { isDeepStrictEqual } from "node:util";
import type * as k8s from "@kubernetes/client-node";
import { GENERATED_ENDING, groupKind, groupKindOf, type KubeObject } from "../../object.js";
import { builtinTypeOf } from "@pepr/sdk/kinds";
import { fillDefaults } from "./defaults.js";
import { derivePodFields, newPodStatus } from "./pod-storage.js";
import { allocate, keepAllocated } from "./service-storage.js";

export const TEMPLATE_GENERATION = "deprecated.daemonset.template.generation";

/** In the place of what a cluster chooses at random. */
const UID = "00000000-0000-4000-8000-000000000000";
const MAX_GENERATED_BASE = 58;
const WITHOUT_GENERATION = new Set([
  "Namespace",
  "Node",
  "Service",
  "PersistentVolume",
  "PersistentVolumeClaim",
  "LimitRange",
  "ResourceQuota",
  "HorizontalPodAutoscaler.autoscaling",
  "APIService.apiregistration.k8s.io",
  "CSIDriver.storage.k8s.io",
  "Lease.coordination.k8s.io",
  "ServiceCIDR.networking.k8s.io",
]);
/** These count their changes though they have no `spec`. */
const WITH_GENERATION = new Set(["PriorityClass.scheduling.k8s.io", "EndpointSlice.discovery.k8s.io"]);

export interface Facts {
  /** Only a subresource can set its status. */
  hasStatus: boolean;
  isCustom: boolean;
  /** A Job with none shares its template's, and so gets what is added to those. A patch gives it its own. */
  hasOwnLabels: boolean;
}

const ON_CREATION: Record<string, (object: never, facts: Facts) => void> = {
  Pod(pod: k8s.V1Pod) {
    derivePodFields(pod);
    pod.status = newPodStatus(pod);
  },
  PersistentVolume(volume: KubeObject) {
    volume.status = { phase: "Pending", lastPhaseTransitionTime: volume.metadata!.creationTimestamp };
  },
  PersistentVolumeClaim(claim: k8s.V1PersistentVolumeClaim) {
    claim.status = {};
    if (claim.spec) mirrorDataSource(claim.spec);
  },
  Namespace(namespace: k8s.V1Namespace) {
    namespace.spec = { finalizers: [...new Set([...(namespace.spec?.finalizers ?? []), "kubernetes"])] };
  },
  Service: allocate,
  "DaemonSet.apps"({ metadata }: KubeObject) {
    metadata!.annotations![TEMPLATE_GENERATION] = "1";
  },
  "APIService.apiregistration.k8s.io"(service: KubeObject) {
    if ((service as k8s.V1APIService).spec?.service) return;
    const lastTransitionTime = service.metadata!.creationTimestamp;
    const why = { reason: "Local", message: "Local APIServices are always available" };
    service.status = { conditions: [{ type: "Available", status: "True", lastTransitionTime, ...why }] };
  },
  "Job.batch"({ metadata, spec }: k8s.V1Job, facts) {
    if (!spec || spec.manualSelector) return;
    const template = (spec.template.metadata ??= {});
    const own = { "job-name": metadata!.name!, "controller-uid": metadata!.uid! };
    const prefixed = Object.entries(own).map(([key, value]) => [`batch.kubernetes.io/${key}`, value]);
    const isShared = !facts.hasOwnLabels && template.labels;
    template.labels = { ...own, ...Object.fromEntries(prefixed), ...template.labels };
    if (isShared) metadata!.labels = { ...template.labels };
    const { matchLabels } = (spec.selector ??= {});
    spec.selector.matchLabels = { "batch.kubernetes.io/controller-uid": metadata!.uid!, ...matchLabels };
  },
};

const ON_UPDATE: Record<string, (object: never, old: never) => void> = {
  Namespace(namespace: k8s.V1Namespace, old: k8s.V1Namespace) {
    namespace.spec = structuredClone(old.spec ?? {});
  },
  Service(service: k8s.V1Service, old: k8s.V1Service) {
    // Again, since a mutation may have replaced the ports.
    keepAllocated(service, structuredClone(old));
    allocate(service);
  },
  "DaemonSet.apps"(set: k8s.V1DaemonSet, old: k8s.V1DaemonSet) {
    const hasChanged = !isDeepStrictEqual(set.spec?.template, old.spec?.template);
    const count = Number(old.metadata!.annotations![TEMPLATE_GENERATION]) + Number(hasChanged);
    set.metadata!.annotations![TEMPLATE_GENERATION] = String(count);
  },
};

/** Changes an object that has its defaults. */
export function prepareForCreation(object: KubeObject, facts: Facts): void {
  const kind = groupKindOf(object);
  const metadata = object.metadata!;
  if (!metadata.name && metadata.generateName)
    metadata.name = `${metadata.generateName.slice(0, MAX_GENERATED_BASE)}${GENERATED_ENDING}`;
  metadata.uid = UID;
  metadata.creationTimestamp = new Date().toISOString().replace(/\.\d+/, "");
  const isCounted = facts.isCustom || object.spec || WITH_GENERATION.has(kind);
  if (isCounted && !WITHOUT_GENERATION.has(kind)) metadata.generation = 1;
  if (facts.hasStatus && kind !== "Node") delete object.status;
  fillDefaults(object, builtinTypeOf(object) ?? "any");
  if (Object.hasOwn(ON_CREATION, kind)) ON_CREATION[kind]!(object as never, facts);
}

/** Gives the new version of an object what only the API server sets. */
export function prepareForUpdate(object: KubeObject, old: KubeObject, { hasStatus }: Facts): void {
  const kind = groupKindOf(object);
  const { uid, creationTimestamp, generation } = old.metadata!;
  Object.assign(object.metadata!, { uid, creationTimestamp });
  if (Object.hasOwn(ON_UPDATE, kind)) ON_UPDATE[kind]!(object as never, old as never);
  const counted = ({ metadata, status, ...content }: KubeObject): unknown => [
    content,
    !hasStatus && status,
    kind === "Deployment.apps" && metadata!.annotations,
    kind === "EndpointSlice.discovery.k8s.io" && metadata!.labels,
  ];
  const hasChanged = !isDeepStrictEqual(counted(object), counted(old));
  if (generation) object.metadata!.generation = generation + Number(hasChanged);
  if (hasStatus) object.status = structuredClone(old.status);
  if (object.status === undefined) delete object.status;
}

/** Each of the two fields is filled from the other. The older one takes only a claim or a snapshot. */
function mirrorDataSource(spec: k8s.V1PersistentVolumeClaimSpec): void {
  const { dataSource, dataSourceRef } = spec;
  if (dataSourceRef) {
    const { namespace, ...local } = dataSourceRef;
    if (!namespace) spec.dataSource ??= local;
  } else if (dataSource) {
    const kind = groupKind({ group: dataSource.apiGroup ?? "", kind: dataSource.kind });
    if (kind === "PersistentVolumeClaim" || kind === "VolumeSnapshot.snapshot.storage.k8s.io")
      spec.dataSourceRef = { ...dataSource };
    else delete spec.dataSource;
  }
}
