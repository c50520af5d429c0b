import { webhookProbe, type WebhookConfiguration } from "@pepr/manifests";
import { isApiError, WEBHOOK_CONFIGURATIONS, type ClusterClient } from "@pepr/runtime";
import { waitUntil } from "./wait-until.js";

/** Applies a configuration, and waits until the API server acts on it. Returns what undoes both. */
export async function registerWebhooks(
  cluster: ClusterClient,
  configuration: WebhookConfiguration,
): Promise<() => Promise<void>> {
  // The API server learns of webhooks through a watch. One more, which refuses a marked object, shows when it has.
  const { clientConfig, timeoutSeconds } = configuration.webhooks[0]!;
  const probe = webhookProbe({
    name: "probe.testing.pepr.dev",
    // The host has no such route, so the call fails without reaching the module.
    clientConfig: { ...clientConfig, url: new URL("/probe", clientConfig.url).href },
    timeoutSeconds,
    namespace: "kube-system",
  });
  const isInUse = (): Promise<boolean> =>
    cluster.create(probe.resource, probe.marked, { dryRun: true }).then(
      () => false,
      (error: unknown) => isApiError(error) && error.message.includes(probe.webhook.name),
    );
  const until = (wanted: boolean): Promise<void> =>
    waitUntil(
      async () => (await isInUse()) === wanted,
      () => new Error(`The API server did not take up the change to its ${kind}.`),
    );

  const { kind, metadata } = configuration;
  const resource = WEBHOOK_CONFIGURATIONS.find(one => one.kind === kind)!;
  await cluster.apply(
    resource,
    { ...configuration, webhooks: [...configuration.webhooks, probe.webhook] },
    { force: true },
  );
  await until(true);
  return async () => {
    await cluster.delete(resource, { name: metadata.name });
    await until(false);
  };
}
