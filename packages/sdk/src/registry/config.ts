import type { PolicyException, PolicyRule, ValidationMode } from "./records.js";

/**
 * Namespaces to leave alone.
 * @example const alwaysIgnore: WebhookIgnore = { namespaces: ["istio-system"] };
 */
export interface WebhookIgnore {
  namespaces?: string[];
}

/**
 * The `pepr` section of package.json. Choices are typed as strings, as an imported JSON file has them.
 * @example const config: ModuleConfig = { uuid: "policies", onError: "reject" };
 */
export interface ModuleConfig {
  /** Names the module's objects in the cluster. */
  uuid: string;
  /** `reject`, `audit` or `ignore`: what happens to a request when a callback fails. */
  onError?: string;
  /** Seconds that the API server waits, from 1 to 30. The default is 10. */
  webhookTimeout?: number;
  logLevel?: string;
  env?: Record<string, string | number | boolean>;
  alwaysIgnore?: WebhookIgnore;
  admission?: { alwaysIgnore?: WebhookIgnore };
  watch?: { alwaysIgnore?: WebhookIgnore };
  customLabels?: { namespace?: Record<string, string> };
  /** `admin` or `scoped`. */
  rbacMode?: string;
  rbac?: PolicyRule[] | Record<string, never>;
  includedFiles?: string[];
  /** YAML or JSON files of CRDs to ship, beside those that `defineKind` makes. */
  crds?: string[];
  additionalWebhooks?: { namespace: string; failurePolicy: string }[];
  modes?: Record<string, ValidationMode | (string & {}) | Record<string, string | undefined>>;
  exceptions?: (Omit<PolicyException, "actions"> & { actions?: string[] })[];
  /** `every` is in seconds, or such as `30m`. `api` is `wgpolicyk8s.io` or `openreports.io`. */
  reports?: boolean | { every?: number | string; api?: string };
  /** `warn` or `enforce`: try Pod rules on the templates of workloads. */
  podTemplates?: string | false;
  clusterExceptions?: boolean;
  nameRules?: boolean;
  prefilter?: boolean;
  [other: string]: unknown;
}

/**
 * The parts of package.json that a module needs.
 * @example const manifest: PackageJSON = { description: "Policies", pepr: { uuid: "policies", onError: "reject" } };
 */
export interface PackageJSON {
  description?: string;
  version?: string;
  pepr: ModuleConfig;
}
