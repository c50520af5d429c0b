// The registry's types. The compiler holds them to `settings-schema.ts` and `registry-schema.ts`. They are written
// out so that checking a module's types need not load valibot's.

export const REGISTRY_VERSION = 1;

/** What `pepr build` learns about a module. Webhook rules, RBAC, watches and routing derive from it. */
export interface Registry {
  /** The format's version. A host refuses a newer one. */
  version: 1;
  module: ModuleSettings;
  bundle: {
    /** The bundle's file name, beside the registry. Its source map has the same name plus `.map`. */
    file: string;
    sha256: string;
  };
  capabilities: CapabilityRecord[];
  /** Absent if the build could rule out no call of a webhook. */
  prefilter?: PrefilterRecord[];
  /** The CustomResourceDefinitions that the module ships. Absent if there are none. */
  crds?: CrdRecord[];
}

/** A CustomResourceDefinition, with any other fields that it has. */
export interface CrdRecord {
  metadata: { name: string; labels?: Record<string, string>; annotations?: Record<string, string> };
  spec: {
    group: string;
    names: { kind: string; plural: string };
    versions: { name: string; served: boolean; storage: boolean; schema?: { openAPIV3Schema?: object } }[];
  };
}

/** The two versions of a kind that a `Convert` joins. */
export interface ConversionRecord {
  from: KindRecord;
  to: KindRecord;
}

/** When the API server must call the module, for one action on one kind. */
export interface PrefilterRecord {
  action: "mutate" | "validate";
  /** The kind's plural. */
  resource: string;
  /** In CEL: the request is for this kind. */
  target: string;
  /** In CEL, for such a request: a binding might do more than approve it. */
  condition: string;
  /** What the condition takes for granted about each of its bindings, by the binding's id. */
  premises: Record<string, Premises>;
}

/** What the build read from a callback's closure. A pod reads the same, to see whether it finds the same. */
export interface Premises {
  /** Each read starts from the result of an earlier one. Result 0 is the callback. */
  reads: { from: number; how: "variable" | "property" | "contents"; name: string }[];
  /** Of the binding's filters and the results. */
  digest: string;
}

export type OnError = "reject" | "audit" | "ignore";

/** What a failed validation does: deny the request, warn its sender, or only leave a record. `off` is not run. */
export type ValidationMode = "enforce" | "warn" | "audit" | "off";

/** One mode, or modes by namespace. A trailing `*` matches any ending, and the longest match wins. */
export type ModeSetting = ValidationMode | Record<string, ValidationMode>;

export type ReportApi = "wgpolicyk8s.io" | "openreports.io";

export interface ReportSettings {
  /** Seconds between scans of everything. A change is scanned at once. */
  every: number;
  api: ReportApi;
}

/** What a module can turn on, in package.json or in the Helm values. Absent means off. */
export interface FeatureSettings {
  /** Keep reports of what the rules say of stored objects. */
  reports?: ReportSettings | false;
  /** Try Pod rules on the templates of workloads, at admission. */
  podTemplates?: "off" | "warn" | "enforce";
  /** Honour PeprException objects. */
  clusterExceptions?: boolean;
  /** Begin each denial with its rule's key. */
  nameRules?: boolean;
  /** Have the API server skip the webhooks for a write that the rules would simply approve. */
  prefilter?: boolean;
}

/** A Kubernetes RBAC rule. */
export interface PolicyRule {
  apiGroups?: string[];
  resources?: string[];
  resourceNames?: string[];
  nonResourceURLs?: string[];
  verbs: string[];
}

/** Objects that a rule does not apply to. An object must meet every condition that is given. */
export interface PolicyException {
  /** The rule's key, or its alias. */
  rule: string;
  reason: string;
  /** An ISO date or time, from which the exception no longer holds. */
  expires?: string;
  kinds?: string[];
  /** Here and in `names`, a trailing `*` matches any ending. */
  namespaces?: string[];
  names?: string[];
  labels?: Record<string, string>;
  /** Who sends the request. In both lists, a trailing `*` matches any ending. */
  users?: string[];
  groups?: string[];
  /** By default the validations of that name, or else its mutations. */
  actions?: ("mutate" | "validate")[];
}

/** The `pepr` section of package.json, checked and with its defaults filled in. */
export interface ModuleSettings extends FeatureSettings {
  uuid: string;
  description: string;
  version: string;
  onError: OnError;
  /** In seconds. */
  webhookTimeout: number;
  logLevel: string;
  env: Record<string, string>;
  ignoredNamespaces: { admission: string[]; watch: string[] };
  namespaceLabels: Record<string, string>;
  /** Absent when the module does not say, which means `admin`. */
  rbacMode?: "admin" | "scoped";
  rbac: PolicyRule[];
  includedFiles: string[];
  /** YAML or JSON files of CRDs to ship, beside those that `defineKind` makes. */
  crds?: string[];
  additionalWebhooks: { namespace: string; failurePolicy: "Fail" | "Ignore" }[];
  /** Whether namespace and label filters become webhook selectors. */
  webhookSelectors: boolean;
  /** Whether the label `pepr.dev: ignore` exempts an object or a namespace from the webhooks. */
  ignoreLabel: boolean;
  networkPolicy: boolean;
  serviceMonitors: boolean;
  /** A TLS Secret that the user keeps, to serve in place of a certificate that the pods issue. */
  certificateSecret?: string;
  /** Modes by a rule's key or alias, or by a capability's name. They override those in the code. */
  modes: Record<string, ModeSetting>;
  exceptions: PolicyException[];
}

export interface CapabilityRecord {
  name: string;
  description: string;
  /** When not empty, the only namespaces that the capability acts in. */
  namespaces: string[];
  /** What the capability's callbacks need, beyond what the framework does. */
  rbac: PolicyRule[];
  bindings: BindingRecord[];
  schedules: ScheduleRecord[];
  /** The kinds that callbacks read through `Cache`. */
  caches: CacheRecord[];
  conversions?: ConversionRecord[];
  params?: ParamsRecord;
}

/** What `Params` declares. */
export interface ParamsRecord {
  defaults: Record<string, unknown>;
  /** A JSON Schema of the values. Absent if they have a schema that cannot give one. */
  schema?: Record<string, unknown>;
}

export interface KindRecord {
  /** Empty for the core group. */
  group: string;
  /** Empty for any version. */
  version: string;
  kind: string;
  plural: string;
}

/** A kind, and the part of it that a `Cache` holds. */
export interface CacheRecord extends KindRecord {
  namespace?: string;
  name?: string;
  /** An empty value asks only that the key exists. */
  labels?: Record<string, string>;
  metadataOnly?: true;
  /** Absent for each host that runs callbacks. */
  host?: "admission" | "watcher" | "both";
}

/** A regular expression. */
export interface Pattern {
  source: string;
  flags: string;
}

/** Conditions that must all hold. In the three maps, an empty value asks only that the key exists. */
export interface FilterRecord {
  namespaces: string[];
  namespacePatterns: Pattern[];
  namespaceLabels: Record<string, string>;
  name?: string;
  namePattern?: Pattern;
  labels: Record<string, string>;
  annotations: Record<string, string>;
  deletionTimestamp: boolean;
}

export type Action = "mutate" | "validate" | "watch" | "reconcile" | "finalize" | "generate";

/** A part of a callback's context that needs a right. */
export type ContextUse = "setCondition" | "event" | "apply";

export type EventName = "CREATE" | "UPDATE" | "DELETE" | "CONNECT" | "CREATEORUPDATE" | "*";

/**
 * How a reconciler's queue behaves.
 * @example When(WebApp).IsCreatedOrUpdated().Reconcile(reconcile, { collapse: true, skipStatusChanges: true });
 */
export interface ReconcileOptions {
  /** Deliver only the newest state of an object that changed several times while it waited. */
  collapse?: boolean;
  /** Do not deliver a change that touched only `status`. */
  skipStatusChanges?: boolean;
  /** Deliver each object again this often, in milliseconds. */
  resyncEvery?: number;
  /** The most callbacks of this binding that run at once. */
  concurrency?: number;
}

/**
 * How a validation is enforced.
 * @example When(a.Pod).IsCreatedOrUpdated().Validate(check, { mode: "warn", tolerateExisting: true });
 */
export interface ValidateOptions {
  /** The default is the capability's mode, or else `enforce`. */
  mode?: ValidationMode;
  /** Allow an update or a delete when the stored object already broke the rule in the same way. */
  tolerateExisting?: boolean;
  /** False keeps the rule out of reports and audits, which cannot know who asked for an object. */
  scan?: boolean;
  /** Where to read about the rule. Reports show it, and so do denials under `nameRules`. */
  link?: string;
  /** Fail the build unless the rule compiles to CEL at least this well. */
  compile?: "exact" | "partial";
}

/**
 * How a mutation is applied.
 * @example When(a.Namespace).IsCreatedOrUpdated().Mutate(addOwnerLabel, { existing: true });
 */
export interface MutateOptions {
  /** Also bring the objects that are already stored into line. The watcher does that. */
  existing?: boolean;
}

export interface BindingRecord {
  /** `<capability>/<position in it>`. */
  id: string;
  /** `<capability>/<alias>`, or a name that is derived from the binding without its position. */
  key: string;
  /** `Finalize` makes two bindings: a `mutate` that adds the finalizer, and a `finalize`. */
  action: Action;
  kind: KindRecord;
  /** The kind was given with an empty group, which in admission matches any. */
  anyGroup?: true;
  subresource?: string;
  event: EventName;
  filters: FilterRecord;
  alias?: string;
  /** The callback's function name. Empty when it has none. */
  callback: string;
  /** `file:line`, relative to the module's folder. */
  source?: string;
  validate?: ValidateOptions;
  reconcile?: ReconcileOptions;
  /** The kinds whose changes reconcile their owner. */
  owns?: KindRecord[];
  /** The kind of each `DependsOn`. */
  dependsOn?: KindRecord[];
  /** The kind of each `TriggeredBy`. */
  triggeredBy?: KindRecord[];
  /** The kinds that a `Generate` makes. */
  generates?: KindRecord[];
  mutate?: MutateOptions;
  /** What the build found the callback to use of its context. */
  uses?: ContextUse[];
}

/** A start time is left out: it is often computed from the clock, and a build must be reproducible. */
export interface ScheduleRecord {
  name: string;
  /** Present unless `cron` is. */
  intervalSeconds?: number;
  cron?: string;
  timeZone?: string;
  completions?: number;
}
