import { runPlugins, admissionRequest } from "@pepr/engine";
import type { AdmissionRequest } from "@pepr/sdk";
import { cloneJson, takesVersion } from "@pepr/sdk/host";
import { groupKindOf, typeOf, type KubeObject } from "../../object.js";
import type { OfflineCluster } from "../offline-cluster.js";
import type { OfflineReviewer } from "../reviewer.js";
import { WebhookCalls, type Answer, type ApiServer, type Submission } from "../submission.js";
import { builtinTypeOf, fieldsOf, isInBuiltinGroup, KUBERNETES_VERSION } from "@pepr/sdk/kinds";
import { carryOver } from "./carry-over.js";
import { decodeCustom } from "./custom-resources.js";
import { decode, withApiTypes, type Remarks } from "./decode.js";
import { fillDefaults } from "./defaults.js";
import { taintNewNode } from "./node-taint.js";
import { unimitatedInfluence } from "./unimitated-plugins.js";
import { prepareForCreation, prepareForUpdate } from "./storage.js";

const MAX_LISTED = 5;
/** What the API server wipes from an object that is being created. */
const SYSTEM_FIELDS = [
  "uid",
  "creationTimestamp",
  "deletionTimestamp",
  "deletionGracePeriodSeconds",
  "selfLink",
];

/** Takes an object through the API server's steps, less the check of its values, and calls the module in between. */
export class ImitatedApiServer implements ApiServer {
  readonly #cluster: OfflineCluster;
  readonly #reviewer: OfflineReviewer;

  constructor(cluster: OfflineCluster, reviewer: OfflineReviewer) {
    this.#cluster = cluster;
    this.#reviewer = reviewer;
  }

  async submit({ object: written, old: writtenOld, user, dryRun, plural }: Submission): Promise<Answer> {
    const remarks: Remarks = { unknown: [], errors: [] };
    let object = this.read(written, remarks);
    const old = writtenOld && this.asStored(writtenOld);
    for (const field of SYSTEM_FIELDS) Reflect.deleteProperty(object.metadata!, field);
    if (old && remarks.errors.length === 0) carryOver(object, old);
    if (old?.status && !written.status && this.#hasStatus(object)) object.status = cloneJson(old.status);
    const calls = new WebhookCalls(this.#reviewer, object);
    const { answer } = calls;
    if (remarks.errors.length > 0) return { ...answer, refusal: listed(remarks.errors, " ") };
    answer.notes.push(...this.#caveats(object, remarks));

    const requests = (): AdmissionRequest[] => {
      const request = admissionRequest({
        operation: old ? "UPDATE" : "CREATE",
        object,
        oldObject: old,
        plural: plural ?? this.#cluster.kinds.pluralOf(object),
        user,
        dryRun,
      });
      return [request, ...this.#otherVersions(object).map(version => inVersion(request, version))];
    };
    if (!old) taintNewNode(object);
    runPlugins(object, this.#cluster.find);
    for (let at = 0; answer.allowed && at < requests().length; at++) {
      if ((await calls.call("mutate", requests()[at]!)).patch.length === 0) continue;
      const afterPatch: Remarks = { unknown: [], errors: [] };
      object = this.read(answer.object, afterPatch);
      runPlugins(object, this.#cluster.find);
      answer.messages.push(
        ...afterPatch.errors.map(error => `The API server refuses the mutated object: ${error}`),
      );
      if (afterPatch.errors.length > 0) answer.allowed = false;
    }

    object = this.#prepared(object, old, Boolean(written.metadata?.labels) || answer.patch.length > 0);
    if (!object.metadata!.name) answer.notes.push("It has no name, so the API server refuses it.");
    if (answer.allowed) for (const request of requests()) await calls.call("validate", request);
    return calls.finish(object);
  }

  /** A copy, decoded and with its defaults. */
  read(written: KubeObject, remarks: Remarks = { unknown: [], errors: [] }): KubeObject {
    const type = builtinTypeOf(written);
    const schema = this.#cluster.kinds.servedVersion(written)?.schema?.openAPIV3Schema;
    if (!type || type === "any")
      return schema ? decodeCustom(written, schema, remarks) : withApiTypes(written);
    const object = decode(written, type, remarks) as KubeObject;
    if (remarks.errors.length === 0) fillDefaults(object, type);
    object.metadata ??= {};
    return object;
  }

  // There is nothing to store: this server looks objects up in the offline cluster, which its caller fills.
  async store(): Promise<void> {}
  async close(): Promise<void> {}

  /** An old object may come from a cluster, or from an earlier version of the same files. */
  asStored(written: KubeObject): KubeObject {
    const remarks: Remarks = { unknown: [], errors: [] };
    const object = this.read(written, remarks);
    if (object.metadata!.uid || remarks.errors.length > 0) return object;
    taintNewNode(object);
    runPlugins(object, this.#cluster.find);
    // What is read from storage gets its defaults once more.
    return this.read(this.#prepared(object, undefined, Boolean(written.metadata?.labels)));
  }

  /** A copy of the body of a PUT, with what the API server keeps of the stored object. */
  asReplacement(written: KubeObject, old: KubeObject): KubeObject {
    return this.#prepared(written, old, true);
  }

  #hasStatus(object: KubeObject): boolean {
    const isBuiltIn = fieldsOf(builtinTypeOf(object) ?? "any")?.has("status");
    return Boolean(isBuiltIn ?? this.#cluster.kinds.servedVersion(object)?.subresources?.status);
  }

  #prepared(mutated: KubeObject, old: KubeObject | undefined, hasOwnLabels: boolean): KubeObject {
    const object = cloneJson(mutated);
    const facts = { hasStatus: this.#hasStatus(object), hasOwnLabels, isCustom: !builtinTypeOf(object) };
    if (old) prepareForUpdate(object, old, facts);
    else prepareForCreation(object, facts);
    return object;
  }

  /** The versions that rules ask for, and that a custom resource has with no change but to its `apiVersion`. */
  #otherVersions(object: KubeObject): string[] {
    const { kinds } = this.#cluster;
    const crd = kinds.crdOf(object);
    if (!crd || crd.conversion?.strategy === "Webhook" || !kinds.servedVersion(object)) return [];
    const { group, version: own, kind } = typeOf(object);
    const asked = this.#reviewer.bindings
      .filter(
        ({ record }) =>
          record.kind.kind === kind && takesVersion(record, { group, version: record.kind.version }),
      )
      .map(({ record }) => record.kind.version);
    return [...new Set(asked)].filter(
      version => version && version !== own && kinds.servedVersion(object, version),
    );
  }

  #caveats(object: KubeObject, { unknown }: Remarks): string[] {
    const { kinds } = this.#cluster;
    const type = `${object.apiVersion} ${object.kind}`;
    const release = `Kubernetes ${KUBERNETES_VERSION}`;
    const caveats = unimitatedInfluence(object, this.#cluster).map(
      what => `${what} can change a ${groupKindOf(object)}, and was not applied. Use --server.`,
    );
    if (unknown.length > 0) {
      const where = builtinTypeOf(object) ? `in ${release}` : "in its CRD";
      caveats.push(
        `${type} has no ${listed(unknown, ", ")} ${where}. kubectl refuses that, and no rule saw it.`,
      );
    }
    if (kinds.crdOf(object) && !kinds.servedVersion(object)) caveats.push(`The CRD does not serve ${type}.`);
    else if (!kinds.crdOf(object) && !builtinTypeOf(object) && isInBuiltinGroup(object))
      caveats.push(`${release} does not serve ${type}, unless it is told to.`);
    return caveats;
  }
}

function inVersion(request: AdmissionRequest, version: string): AdmissionRequest {
  const converted = (object: unknown): unknown =>
    object && { ...object, apiVersion: `${request.kind.group}/${version}` };
  return {
    ...request,
    kind: { ...request.kind, version },
    resource: { ...request.resource, version },
    object: converted(request.object),
    oldObject: converted(request.oldObject),
  } as AdmissionRequest;
}

function listed(items: string[], separator: string): string {
  const more = items.length - MAX_LISTED;
  return `${items.slice(0, MAX_LISTED).join(separator)}${more > 0 ? ` (and ${more} more)` : ""}`;
}
