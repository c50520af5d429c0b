import { AsyncResource } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { startControlPlane } from "@pepr/control-plane";
import { DEFAULT_USER } from "@pepr/engine";
import { webhookConfigurations } from "@pepr/manifests";
import { connectCluster, isApiError, type ApiError, type ClusterClient } from "@pepr/runtime";
import { describeCapabilities } from "@pepr/sdk/host";
import { groupKindOf, typeOf, type KubeObject } from "../object.js";
import type { ImitatedApiServer } from "../offline/api-server/imitation.js";
import { CRD } from "../offline/kind-catalog.js";
import type { OfflineCluster } from "../offline/offline-cluster.js";
import type { OfflineReviewer, ReviewedModule } from "../offline/reviewer.js";
import { WebhookCalls, type Answer, type ApiServer, type Submission } from "../offline/submission.js";
import { applyObject } from "./apply.js";
import { serveWebhooks, type Decide } from "./webhook-server.js";
import { registerWebhooks } from "./webhooks.js";

interface Parts {
  module: ReviewedModule;
  reviewer: OfflineReviewer;
  cluster: OfflineCluster;
  /** For what the real one cannot judge. */
  imitation: ImitatedApiServer;
}

/** Storing one of these would make the API server call out, or stop it from taking other objects. */
const NEVER_STORED =
  /^ResourceQuota$|\.(admissionregistration|apiregistration|flowcontrol\.apiserver)\.k8s\.io$/;
const SERVER_FIELDS = ["uid", "resourceVersion", "managedFields", "creationTimestamp", "deletionTimestamp"];
const MAX_TIMEOUT_SECONDS = 30;
const MAX_MESSAGE_LENGTH = 1000;
/** Admission plugins learn of what is stored through watches, and nothing shows when they have. */
const WATCH_DELAY_MS = 250;

/** Sends each write to a control plane of its own as a dry run, with the module's webhooks served by this process. */
export class RealApiServer implements ApiServer {
  readonly #parts: Parts;
  readonly #undo: (() => unknown)[] = [];
  readonly #existing = new Set<string>();
  #client!: ClusterClient;
  #decide: Decide | undefined;
  #storedAt = 0;

  private constructor(parts: Parts) {
    this.#parts = parts;
  }

  static async start(
    parts: Parts,
    { onProgress }: { onProgress?: (message: string) => void },
  ): Promise<RealApiServer> {
    const server = new RealApiServer(parts);
    await server.#start(onProgress).catch(async (error: unknown) => {
      await server.close();
      throw error;
    });
    return server;
  }

  async #start(onProgress: ((message: string) => void) | undefined): Promise<void> {
    // The range is wide, so that a Service may name the port that it has in its own cluster.
    const apiServerFlags = ["--enable-admission-plugins=ServiceAccount", "--service-node-port-range=1-65535"];
    const plane = await startControlPlane({ onProgress, apiServerFlags });
    this.#undo.push(() => plane.stop());
    this.#client = connectCluster({ kubeconfig: plane.kubeconfig })!;
    this.#undo.push(() => this.#client.close());
    const { endpoint, close } = await serveWebhooks((action, request) => this.#decide?.(action, request));
    this.#undo.push(close);

    const { settings, capabilities } = this.#parts.module;
    const registry = { module: settings, capabilities: describeCapabilities(capabilities).capabilities };
    // The reviewer keeps the module's own time limit, and answers by its `onError`.
    const options = { endpoint, failurePolicy: "Fail", timeoutSeconds: MAX_TIMEOUT_SECONDS } as const;
    // What comes of a template is submitted in its own right.
    const module = { ...registry.module, podTemplates: "off" } as const;
    for (const configuration of webhookConfigurations({ ...registry, module }, options))
      await registerWebhooks(this.#client, configuration);
  }

  async submit(submission: Submission): Promise<Answer> {
    const { object, old, user = DEFAULT_USER } = submission;
    const { cluster, reviewer } = this.#parts;
    const resource = await this.#client.discover(typeOf(object)).catch((error: unknown) => {
      if (!isApiError(error, 404)) throw error;
    });
    if (!resource) return this.#imitate(submission, `it does not serve ${object.apiVersion} ${object.kind}`);
    if (cluster.kinds.crdOf(object)?.conversion?.strategy === "Webhook")
      return this.#imitate(submission, `it cannot reach the conversion webhook of ${object.kind}`);
    await this.#provideFor(object);
    if (old && !(await this.#put(old)))
      return this.#imitate(submission, `it cannot hold the old ${object.kind}`);
    await sleep(Math.max(0, this.#storedAt + WATCH_DELAY_MS - performance.now()));

    const calls = new WebhookCalls(reviewer, object);
    let validated: KubeObject | undefined;
    // Bound, because what the caches hide from a review is kept in the caller's asynchronous context.
    this.#decide = AsyncResource.bind<Decide, unknown>((action, request) => {
      // What the API server writes for itself is no dry run.
      if (!request.dryRun) return undefined;
      if (action === "validate") validated ??= request.object as KubeObject;
      return calls.call(action, { ...request, userInfo: user, dryRun: false });
    });
    try {
      const options = { dryRun: true, strict: true, force: true };
      const sent = withoutServerFields(object);
      return calls.finish(
        await (old
          ? this.#client.apply(resource, sent, options)
          : this.#client.create(resource, sent, options)),
      );
    } catch (error) {
      if (!isApiError(error) || !error.code) throw error;
      if (/failed to allocate IP|is not configured on this cluster/.test(error.message))
        return this.#imitate(submission, "it has other Service addresses than this one asks for");
      return explained(calls, error, validated);
    } finally {
      this.#decide = undefined;
    }
  }

  async store(object: KubeObject): Promise<void> {
    await this.#provideFor(object);
    if (await this.#put(object)) this.#storedAt = performance.now();
  }

  async close(): Promise<void> {
    for (const step of this.#undo.splice(0).reverse()) await step();
  }

  async #imitate(submission: Submission, reason: string): Promise<Answer> {
    const answer = await this.#parts.imitation.submit(submission);
    return { ...answer, notes: [`Tested without the API server, since ${reason}.`, ...answer.notes] };
  }

  /** Creates the namespace and the ServiceAccount that a cluster would have already. */
  async #provideFor({ kind, metadata: { namespace } = {}, spec }: KubeObject): Promise<void> {
    if (!namespace) return;
    const { serviceAccountName, serviceAccount } = Object(spec) as Record<string, string | undefined>;
    const needed: KubeObject[] = [{ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } }];
    const account = { name: serviceAccountName || serviceAccount || "default", namespace };
    if (kind === "Pod") needed.push({ apiVersion: "v1", kind: "ServiceAccount", metadata: account });
    for (const object of needed) if (!this.#existing.has(addressOf(object))) await this.#put(object);
  }

  /** Resolves to whether the object is stored. If it is malformed, its own test says so. */
  async #put(object: KubeObject): Promise<boolean> {
    const kind = groupKindOf(object);
    if (NEVER_STORED.test(kind)) return false;
    // The input must not make the API server call an address.
    const safe =
      kind === CRD
        ? { ...object, spec: { ...(object.spec as object), conversion: { strategy: "None" } } }
        : object;
    try {
      await applyObject(this.#client, withoutServerFields(safe));
      this.#existing.add(addressOf(object));
      return true;
    } catch (error) {
      if (isApiError(error) ? !error.code : !(error instanceof TypeError)) throw error;
      return false;
    }
  }
}

function explained(calls: WebhookCalls, error: ApiError, validated: KubeObject | undefined): Answer {
  // That a name is taken is found after admission, and only means that the object is in the input twice.
  if (!calls.answer.allowed || error.reason === "AlreadyExists") return calls.finish(validated);
  const message = (error.status?.message ?? error.message).slice(0, MAX_MESSAGE_LENGTH);
  const isMissing = /(Priority|Runtime)Class.*(was|not) found/.test(message);
  if (isMissing) return { ...calls.answer, refusal: `${message}. Add it, with --cached.` };
  if (error.code !== 403 && calls.answer.patch.length === 0) return { ...calls.answer, refusal: message };
  calls.answer.allowed = false;
  calls.answer.messages.push(`The API server refuses it: ${message}`);
  return calls.finish(undefined);
}

function withoutServerFields(object: KubeObject): KubeObject {
  const entries = Object.entries(object.metadata ?? {}).filter(([field]) => !SERVER_FIELDS.includes(field));
  return { ...object, metadata: Object.fromEntries(entries) };
}

function addressOf({ kind, metadata }: KubeObject): string {
  return `${kind}/${metadata?.namespace ?? ""}/${metadata?.name}`;
}
