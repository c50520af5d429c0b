import type { AdmissionRequest } from "@pepr/sdk";
import { asksForNamespaceLabels, failureMessage, reachOf, subjectOf, takesVersion } from "@pepr/sdk/host";
import { workloadsJudgedBy } from "@pepr/sdk/host";
import type { BindingRecord, KindRecord, ModuleSettings } from "@pepr/sdk/host";
import type { InputProblem } from "../manifests/manifest.js";
import { groupKind, type KubeObject } from "../object.js";
import type { ImitatedApiServer } from "../offline/api-server/imitation.js";
import type { OfflineCluster } from "../offline/offline-cluster.js";
import { identify, type OfflineReviewer } from "../offline/reviewer.js";
import type { Answer } from "../offline/submission.js";
import { PREREQUISITE_KINDS, type ManifestResult } from "../offline/manifest-runner.js";
import { ruleName } from "../result.js";
import { requestOf, requestsOf } from "./event-requests.js";
import { SkippedRequests, type SkipReason } from "./skipped-requests.js";
import { otherMutators, recordedVerdict, type RecordedVerdict } from "./recorded-verdict.js";
import {
  operationOf,
  type AuditEvent,
  type Operation,
  type RecordedReview,
  type Recording,
} from "./recording.js";
import { SeenObjects } from "./seen-objects.js";

interface Parts {
  settings: ModuleSettings;
  cluster: OfflineCluster;
  reviewer: OfflineReviewer;
  imitation: ImitatedApiServer;
}

type Place = Pick<Recording, "file" | "line">;

const NO_OLD_OBJECT =
  "The log does not show the object before this update, so the rules saw it as unchanged. Give it with --old.";

/** Sends recorded requests through the module again, in their order. */
export class Replay {
  readonly problems: InputProblem[] = [];
  readonly #parts: Parts;
  readonly #report: (result: ManifestResult) => void;
  readonly #seen: SeenObjects;
  /** The kinds that the webhook of `podTemplates` is sent. */
  readonly #workloads: KindRecord[];
  readonly #skipped = new SkippedRequests();
  /** By audit ID: the requests whose answer is yet to come, and the connections that are replayed and still open. */
  readonly #unanswered = new Map<string | undefined, [place: string, resource: string]>();
  readonly #open = new Set<string | undefined>();
  #replayed = 0;

  constructor(parts: Parts, report: (result: ManifestResult) => void) {
    const { cluster, reviewer, settings } = (this.#parts = parts);
    this.#report = report;
    const lookedUp = new Set([...PREREQUISITE_KINDS, ...reviewer.caches.map(groupKind)]);
    const records = reviewer.bindings.map(({ record }) => record);
    this.#workloads = (settings.podTemplates ?? "off") === "off" ? [] : workloadsJudgedBy(records);
    const ruled = [...records.map(({ kind }) => kind), ...this.#workloads];
    this.#seen = new SeenObjects(cluster, { ruled, isLookedUp: kind => lookedUp.has(kind) });
  }

  /** Resolves to the notes on what was not replayed. */
  async run(recordings: Iterable<Recording>, old: Iterable<KubeObject> = []): Promise<string[]> {
    const { cluster, imitation } = this.#parts;
    for (const object of old) this.#seen.add(imitation.asStored(cluster.place(object)));
    let file = "";
    for (const recording of recordings) {
      const place = { file: (file = recording.file), line: recording.line };
      try {
        if ("review" in recording) await this.#review(recording.review, place);
        else await this.#event(recording.event, place);
      } catch (error) {
        this.problems.push({ ...place, message: `This could not be replayed: ${failureMessage(error)}` });
      }
    }
    for (const [place, resource] of this.#unanswered.values())
      this.#skipped.add("noResponse", place, resource);
    // Otherwise a log at the level Metadata would pass any module.
    if (this.#replayed === 0 && this.#skipped.has("noBody"))
      this.problems.push({ file, message: "No request could be replayed, since the log has no bodies." });
    return this.#skipped.notes;
  }

  async #review({ request: recorded, response }: RecordedReview, place: Place): Promise<void> {
    const { group, version, kind } = recorded.kind;
    const type = { apiVersion: [group, version].filter(Boolean).join("/"), kind };
    // The report hides a Secret's values by the object's own kind.
    const typed = (object: unknown): unknown => object && { ...object, ...type };
    const objects = { object: typed(recorded.object), oldObject: typed(recorded.oldObject) };
    const request = { ...recorded, userInfo: recorded.userInfo ?? {}, ...objects } as AdmissionRequest;
    const verdict = response ? (response.allowed ? "allowed" : "denied") : undefined;
    this.#finish(request, await this.#ask(request), verdict, place);
  }

  async #event(event: AuditEvent, place: Place): Promise<void> {
    const { auditID, stage, objectRef } = event;
    const operation = operationOf(event);
    if (!operation) return this.#seen.follow(event, undefined);
    const resource = [objectRef.resource, objectRef.subresource].filter(Boolean).join("/");
    const where = `${place.file}:${place.line}`;
    if (stage === "RequestReceived") return void this.#unanswered.set(auditID, [where, resource]);
    this.#unanswered.delete(auditID);
    if (stage === "ResponseStarted") this.#open.add(auditID);
    else if (this.#open.delete(auditID)) return;

    const outcome = await this.#replay(event, operation, place);
    if (typeof outcome === "string") this.#skipped.add(outcome, where, resource);
    this.#seen.follow(event, typeof outcome === "string" ? undefined : outcome);
  }

  /** Resolves to the object that was written, or to why the event is not replayed. */
  async #replay(
    event: AuditEvent,
    operation: Operation,
    place: Place,
  ): Promise<KubeObject | SkipReason | undefined> {
    const {
      apiGroup: group = "",
      apiVersion: version = "",
      resource,
      subresource,
      name,
      namespace,
    } = event.objectRef;
    const recorded = recordedVerdict(event, this.#parts.settings);
    const hasTemplate =
      !subresource &&
      operation !== "DELETE" &&
      this.#workloads.some(one => one.group === group && one.plural === resource);
    const hasRules = hasTemplate || this.#rulesFor(group, resource, subresource, operation).length > 0;
    if (!hasRules && recorded !== "denied") return "noRule";
    if (recorded !== "allowed" && recorded !== "denied") return recorded;

    let requests = requestsOf(event, this.#seen.find(event.objectRef));
    if (typeof requests === "string") {
      if (hasRules) return requests;
      // The rule that denied it is gone, so its body makes no difference.
      const apiVersion = [group, version].filter(Boolean).join("/");
      const stub = { apiVersion, kind: resource, metadata: { name, namespace } };
      requests = [requestOf(event, stub, stub)];
    }
    let written: KubeObject | undefined;
    for (const request of requests) {
      const lacksOld = hasRules && operation === "UPDATE" && !request.oldObject;
      const answer = await this.#send(event, lacksOld ? { ...request, oldObject: request.object } : request);
      if (answer.refusal) throw new Error(answer.refusal);
      // The denial may have been for the change, which we do not know.
      if (lacksOld && answer.allowed && recorded === "denied") return "noOldObject";
      if (lacksOld) answer.notes.push(NO_OLD_OBJECT);
      const mutators = event.verb === "patch" ? [] : otherMutators(event, this.#parts.settings);
      if (mutators.length > 0)
        answer.notes.push(
          `The cluster's object was changed by ${mutators.join(" and ")}, and the replay's was not.`,
        );
      this.#finish(request, answer, recorded, place);
      written = answer.stored;
    }
    return written;
  }

  /** The log has a body as the client sent it, so the API server's own steps are still to come. */
  async #send({ verb }: AuditEvent, request: AdmissionRequest): Promise<Answer> {
    const { cluster, imitation } = this.#parts;
    const { subResource, userInfo: user, dryRun, resource } = request;
    const object = request.object as KubeObject;
    if (verb === "create" && !subResource && !request.oldObject) {
      const answer = await cluster.without(object, () =>
        imitation.submit({ object, user, dryRun, plural: resource.resource }),
      );
      return this.#withTemplate(request, answer);
    }
    if (verb !== "update" || subResource || !request.oldObject) return this.#ask(request);
    const replacement = imitation.asReplacement(object, request.oldObject as KubeObject);
    return this.#ask({ ...request, object: replacement } as AdmissionRequest);
  }

  async #ask(request: AdmissionRequest): Promise<Answer> {
    const result = await this.#parts.reviewer.review(request);
    const sent = subjectOf(request) as KubeObject;
    return this.#withTemplate(request, { ...result, sent, stored: result.object, notes: [] });
  }

  async #withTemplate(request: AdmissionRequest, answer: Answer): Promise<Answer> {
    if (answer.refusal) return answer;
    const mutated = { ...answer, object: answer.stored };
    const { allowed, messages, warnings } = await this.#parts.reviewer.addTemplateReview(request, mutated);
    return { ...answer, allowed, messages, warnings };
  }

  #finish(
    request: AdmissionRequest,
    answer: Answer,
    recorded: RecordedVerdict | undefined,
    place: Place,
  ): void {
    const { stored, refusal, ...result } = answer;
    const { resource, subResource: subresource, namespace, userInfo } = request;
    const operation = request.operation as Operation;
    const rules = this.#rulesFor(resource.group, resource.resource, subresource, operation);
    const { name, generateName } = result.sent.metadata ?? {};
    this.#replayed++;
    this.#report({
      ...result,
      manifest: { ...place, object: stored },
      operation,
      notes: [...result.notes, ...(result.allowed && !refusal ? this.#untried(rules, request, answer) : [])],
      replay: {
        // The object of a subresource's request can be of another kind, and have no name.
        kind: subresource ? (rules[0]?.kind.kind ?? resource.resource) : result.sent.kind,
        namespace: resource.resource === "namespaces" ? undefined : namespace || undefined,
        name: request.name || name || generateName || "",
        subresource,
        user: userInfo.username ?? "",
        recorded,
      },
    });
  }

  /** The notes on rules that a cluster would have run, or may have. */
  #untried(
    rules: BindingRecord[],
    { resource, namespace }: AdmissionRequest,
    { bindings }: Answer,
  ): string[] {
    const skipped = rules.filter(rule => bindings.find(({ id }) => id === rule.id)?.outcome === "skipped");
    const isUnknown =
      namespace && resource.resource !== "namespaces" && !this.#parts.cluster.find("Namespace", namespace);
    const note = (records: BindingRecord[], why: string): string[] => {
      const names = records.map(record => ruleName(identify(record, "validate")));
      return names.length > 0 ? [`Not tried: ${names.join(", ")}. ${why}`] : [];
    };
    return [
      ...note(
        skipped.filter(rule => isUnknown && asksForNamespaceLabels(rule)),
        `The labels of the namespace ${namespace} are not known. Add it to --cached.`,
      ),
      ...note(
        skipped.filter(rule => !takesVersion(rule, resource)),
        `A cluster converts the request from ${resource.version} for that.`,
      ),
    ];
  }

  /** In any version. */
  #rulesFor(
    group: string,
    plural: string,
    subresource: string | undefined,
    operation: Operation,
  ): BindingRecord[] {
    return this.#parts.reviewer.bindings
      .map(({ record }) => record)
      .filter(
        record =>
          [plural, "*"].includes(record.kind.plural) &&
          takesVersion(record, { group, version: record.kind.version }) &&
          reachOf(record).targets.some(
            target =>
              (target.subresource ?? "") === (subresource ?? "") && target.operations.includes(operation),
          ),
      );
  }
}
