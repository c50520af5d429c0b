import { randomUUID } from "node:crypto";
import { webhookProbe, type WebhookConfiguration, type WebhookProbe } from "@pepr/manifests";
import { isApiError, pause, WEBHOOK_CONFIGURATIONS, type ClusterClient } from "@pepr/runtime";
import { resourceName } from "@pepr/sdk/host";
import { CliError } from "../cli-error.js";
import { explainCallFailure } from "../status/call-failure.js";
import { warn } from "../terminal/progress.js";
import { resourceOf } from "./objects.js";
import { FIELD_MANAGER } from "./takeover.js";

export interface ProofOptions {
  uuid: string;
  seconds: number;
  /** Whether the webhooks of an earlier version already call these pods. */
  isInForce: boolean;
}

/** `unsent`: the API server has not called the probe, or not yet. */
type Attempt = { outcome: "answered" } | { outcome: "failed" | "unsent"; reason: string };

/** kube-proxy routes a Service a second or two after its first pod is ready. A cloud's network can take longer. */
const LIMIT_SECONDS = 30;
const CALL_TIMEOUT_SECONDS = 3;
const RETRY_MS = 200;
/** How the API server words an HTTP 404. */
const NOT_FOUND = "the server could not find the requested resource";

/**
 * Has the API server call the pods as it will for `configuration`: through the Service, and trusting only the
 * `caBundle`. Throws with the likely cause if no call is answered in `seconds`, or in 30 if that is less.
 */
export async function proveReachable(
  cluster: ClusterClient,
  configuration: WebhookConfiguration,
  { uuid, seconds, isInForce }: ProofOptions,
): Promise<void> {
  const { caBundle, service } = configuration.webhooks[0]!.clientConfig;
  const probe = webhookProbe({
    name: `probe.${resourceName(uuid)}.pepr.dev`,
    // The pods answer this with 404, so no callback runs. A new path also gets a new connection.
    clientConfig: { caBundle, service: { ...service!, path: `/probe/${randomUUID()}` } },
    timeoutSeconds: CALL_TIMEOUT_SECONDS,
    // Whoever deploys may create these.
    kind: "ServiceAccount",
  });
  const resource = resourceOf(configuration);
  const metadata = { ...configuration.metadata, name: probeName(uuid) };
  const unproven = (reason: string): void =>
    warn(`Cannot prove that the API server reaches the pods of ${uuid}: ${reason}`);
  try {
    const own = { ...configuration, metadata, webhooks: [probe.webhook] };
    await cluster.apply(resource, own, { fieldManager: FIELD_MANAGER, force: true });
  } catch (error) {
    // A role can be limited to the module's own configurations, and a policy can refuse others.
    if (!isApiError(error, 403, 422)) throw error;
    return unproven(error.message);
  }

  const last = await callUntilAnswered(cluster, probe, seconds).finally(() => removeProbe(cluster, uuid));
  if (last.outcome === "unsent") unproven(last.reason);
  if (last.outcome !== "failed") return;
  const state = isInForce
    ? "The earlier webhooks are still in force, and their calls fail too."
    : `${uuid} has no webhooks yet, so it enforces nothing.`;
  throw new CliError(
    `The pods of ${uuid} are ready, but the API server cannot reach them: ${last.reason}`,
    `${await explainCallFailure(cluster, uuid, last.reason)}\n${state} Mend the cause, and deploy again.`,
  );
}

/** A deploy that is interrupted leaves its probe, which matches no real request. */
export async function removeProbe(cluster: ClusterClient, uuid: string): Promise<void> {
  for (const resource of WEBHOOK_CONFIGURATIONS) {
    await cluster.delete(resource, { name: probeName(uuid) }).catch((error: unknown) => {
      if (!isApiError(error, 403)) throw error;
    });
  }
}

/** No uuid gives a module this name, since theirs all begin with `pepr-`. */
function probeName(uuid: string): string {
  return `probe-${resourceName(uuid)}`;
}

async function callUntilAnswered(
  cluster: ClusterClient,
  probe: WebhookProbe,
  seconds: number,
): Promise<Attempt> {
  const start = performance.now();
  let failure: Attempt | undefined;
  for (; ; await pause(RETRY_MS)) {
    const attempt = await call(cluster, probe);
    if (attempt.outcome === "answered") return attempt;
    // Of several API servers, one may not have the probe yet.
    if (attempt.outcome === "failed") failure = attempt;
    const limit = failure ? Math.min(seconds, LIMIT_SECONDS) : LIMIT_SECONDS;
    if (performance.now() - start > limit * 1000) return failure ?? attempt;
  }
}

async function call(cluster: ClusterClient, { webhook, resource, marked }: WebhookProbe): Promise<Attempt> {
  try {
    await cluster.create(resource, marked, { dryRun: true });
    return { outcome: "unsent", reason: "it did not call the probe webhook." };
  } catch (error) {
    if (!isApiError(error)) throw error;
    const [, cause] = (error.status?.message ?? "").split(`failed calling webhook "${webhook.name}": `);
    if (!cause) return { outcome: "unsent", reason: error.message };
    if (cause.includes(NOT_FOUND)) return { outcome: "answered" };
    return { outcome: "failed", reason: cause.replace(/^failed to call webhook: (Post "[^"]*": )?/, "") };
  }
}
