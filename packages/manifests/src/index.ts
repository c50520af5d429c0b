export { UUID_LABEL, type Manifest } from "./object.js";
export { storeCrd, systemNamespace } from "./shared.js";
export { webhookConfigurations } from "./webhooks.js";
export type { Webhook, WebhookConfiguration, WebhookOptions } from "./webhooks.js";
