import { LOG_LEVELS, parseEnforcement, parseFeatures, SettingsError } from "@pepr/sdk/host";
import type { FeatureSettings, ModuleSettings } from "@pepr/sdk/host";

/** Which bindings a host serves. `dev` serves them all, and `scanner` runs the webhooks' on stored objects. */
export type Role = "admission" | "watcher" | "scanner" | "dev";

export function servesWebhooks(role: Role): boolean {
  return role === "admission" || role === "dev";
}

/** What the environment and the module's config together ask of a host. */
export interface HostSettings {
  /** Undefined leaves the choice to the module. */
  port: number | undefined;
  certPath: string;
  keyPath: string;
  apiPath: string | undefined;
  /** A Secret in `pepr-system` to serve from, in place of the two files. */
  certificateSecret: string | undefined;
  /** How long a certificate that the pods issue lasts. */
  certificateLifetimeMs: number | undefined;
  logLevel: string;
  prettyLogs: boolean;
  /** How long a line below `warn` may wait, so that the lines of several requests share one wake-up. */
  logDelayMs: number;
  ignoredNamespaces: ModuleSettings["ignoredNamespaces"];
  enforcement: Pick<ModuleSettings, "modes" | "exceptions">;
  features: FeatureSettings;
  /** As given: the watcher decides what an unknown name means. */
  reconcileStrategy: string | undefined;
  /** How long a watcher's Lease lasts without renewal. */
  leaseSeconds: number;
  /** Whether a watcher loads the module while another one leads. */
  warmStandby: boolean;
  maxRetryDelayMs: number | undefined;
  silenceLimitMs: number | undefined;
  relistIntervalMs: number | undefined;
  maxCacheMissWindows: number;
  keepAliveTimeoutMs: number;
  headersTimeoutMs: number;
  /** How long to keep serving after SIGTERM. */
  shutdownDelayMs: number;
  loadTimeoutMs: number;
  /** How long code may hold the event loop before the process ends. 0 is no limit. */
  stallLimitMs: number;
}

/** The API server drops an idle connection after 90 s. If we closed first, it could fail a request. */
const KEEP_ALIVE_MS = 300_000;

/** Throws a `SettingsError` that names every variable with a bad value. */
export function readHostSettings(env: NodeJS.ProcessEnv, module: ModuleSettings, role: Role): HostSettings {
  const problems: string[] = [];
  const number = (name: string, max = 2 ** 31 - 1): number | undefined => {
    if (!env[name]) return undefined;
    const value = Number(env[name]);
    if (value >= 0 && value <= max) return value;
    problems.push(`${name} is ${JSON.stringify(env[name])}; set it to a number from 0 to ${max}.`);
    return undefined;
  };
  const secondsAsMs = (name: string): number | undefined => {
    const seconds = number(name, 2_000_000);
    return seconds && seconds * 1000;
  };

  const logLevel = env.LOG_LEVEL?.toLowerCase() || module.logLevel;
  if (!LOG_LEVELS.some(level => level === logLevel)) {
    problems.push(`LOG_LEVEL is ${JSON.stringify(logLevel)}; set it to one of ${LOG_LEVELS.join(", ")}.`);
  }
  const certificateSeconds = number("PEPR_CERTIFICATE_LIFETIME_SECONDS");
  if (certificateSeconds !== undefined && certificateSeconds < 15) {
    problems.push("PEPR_CERTIFICATE_LIFETIME_SECONDS leaves no time to renew; set it to 15 or more.");
  }
  if (!["", "true", "false"].includes(env.PEPR_WARM_STANDBY ?? "")) {
    problems.push(`PEPR_WARM_STANDBY is ${JSON.stringify(env.PEPR_WARM_STANDBY)}; set it to true or false.`);
  }
  const alsoIgnored = (env.PEPR_ADDITIONAL_IGNORED_NAMESPACES ?? "").split(/[\s,]+/).filter(Boolean);
  const isBehindService = role === "admission" && Boolean(env.KUBERNETES_SERVICE_HOST);
  const leaseSeconds = Math.ceil(number("PEPR_LEASE_SECONDS", 3600) || 15);
  // A watcher must end before its Lease passes to another. To `dev`, a debugger's breakpoint looks like a stall.
  const stallLimitsMs: Record<Role, number> = {
    admission: 20_000,
    watcher: (leaseSeconds * 2000) / 3,
    scanner: 60_000,
    dev: 0,
  };
  const settings: HostSettings = {
    port: number("PORT", 65_535),
    certPath: env.SSL_CERT_PATH || "/etc/certs/tls.crt",
    keyPath: env.SSL_KEY_PATH || "/etc/certs/tls.key",
    apiPath: env.PEPR_API_PATH || env.PEPR_API_TOKEN || undefined,
    certificateSecret: env.PEPR_CERTIFICATE_SECRET || undefined,
    certificateLifetimeMs: certificateSeconds && certificateSeconds * 1000,
    logLevel,
    prettyLogs: env.PEPR_PRETTY_LOGS === "true",
    logDelayMs: number("PEPR_LOG_DELAY_MS", 10_000) ?? 100,
    ignoredNamespaces: {
      admission: [...module.ignoredNamespaces.admission, ...alsoIgnored],
      watch: [...module.ignoredNamespaces.watch, ...alsoIgnored],
    },
    enforcement: readEnforcement(env.PEPR_ENFORCEMENT, module),
    features: readFeatures(env.PEPR_FEATURES, module),
    reconcileStrategy: env.PEPR_RECONCILE_STRATEGY,
    leaseSeconds,
    warmStandby: env.PEPR_WARM_STANDBY === "true",
    maxRetryDelayMs: secondsAsMs("PEPR_RESYNC_DELAY_SECONDS") ?? secondsAsMs("PEPR_RETRY_DELAY_SECONDS"),
    silenceLimitMs: secondsAsMs("PEPR_LAST_SEEN_LIMIT_SECONDS"),
    relistIntervalMs: secondsAsMs("PEPR_RELIST_INTERVAL_SECONDS") || undefined,
    maxCacheMissWindows: number("PEPR_MAX_CACHE_MISS_WINDOWS") ?? 10,
    keepAliveTimeoutMs: number("PEPR_KEEP_ALIVE_TIMEOUT_MS") ?? KEEP_ALIVE_MS,
    headersTimeoutMs: number("PEPR_HEADERS_TIMEOUT_MS") ?? 32_000,
    shutdownDelayMs: secondsAsMs("PEPR_SHUTDOWN_DELAY_SECONDS") ?? (isBehindService ? 5000 : 0),
    loadTimeoutMs: secondsAsMs("PEPR_LOAD_TIMEOUT_SECONDS") || 60_000,
    stallLimitMs: secondsAsMs("PEPR_STALL_LIMIT_SECONDS") ?? stallLimitsMs[role],
  };
  if (problems.length > 0) throw new SettingsError(problems);
  return settings;
}

/** Modes from the environment win over the module's. Exceptions add up. */
function readEnforcement(json: string | undefined, module: ModuleSettings): HostSettings["enforcement"] {
  const { modes, exceptions } = parseEnforcement(documentOf("PEPR_ENFORCEMENT", json), "PEPR_ENFORCEMENT");
  return { modes: { ...module.modes, ...modes }, exceptions: [...module.exceptions, ...exceptions] };
}

function readFeatures(json: string | undefined, module: ModuleSettings): FeatureSettings {
  const { reports, podTemplates, clusterExceptions, nameRules, prefilter } = module;
  const given = json ? parseFeatures(documentOf("PEPR_FEATURES", json), "PEPR_FEATURES", module) : {};
  return { reports, podTemplates, clusterExceptions, nameRules, prefilter, ...given };
}

function documentOf(variable: string, json: string | undefined): unknown {
  try {
    return JSON.parse(json || "{}");
  } catch (error) {
    throw new SettingsError([`${variable} must be JSON: ${(error as Error).message}`]);
  }
}

/** A module's settings, with what its host's environment says laid over them. */
export function settingsInForce(module: ModuleSettings, host: HostSettings): ModuleSettings {
  return { ...module, ...host.enforcement, ...host.features, ignoredNamespaces: host.ignoredNamespaces };
}
