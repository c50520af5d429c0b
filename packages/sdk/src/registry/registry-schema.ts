import * as v from "valibot";
import { about, choice, flag, list, map, matching, number, record, scalar, section, text } from "./field.js";
import type { Field } from "./field.js";
import { REGISTRY_VERSION } from "./records.js";
import type { BindingRecord, CapabilityRecord, FilterRecord, KindRecord, Pattern } from "./records.js";
import type { ParamsRecord, ReconcileOptions, Registry, ScheduleRecord, ValidateOptions } from "./records.js";
import type { ConversionRecord, CrdRecord, PrefilterRecord, Premises } from "./records.js";
import type { CacheRecord, MutateOptions } from "./records.js";
import { moduleSettings, onError, policyException, policyRule, validationMode } from "./settings-schema.js";

const kindFields = {
  group: about("Empty for the core group.", text),
  version: about("Empty for any version.", text),
  kind: text,
  plural: text,
};

const kind = record<KindRecord>(kindFields);

const cache = record<CacheRecord>({
  ...kindFields,
  namespace: v.optional(text),
  name: v.optional(text),
  labels: about("An empty value asks only that the key exists.", v.optional(map(text))),
  metadataOnly: v.optional(v.literal(true, "true")),
  host: about(
    "Absent for each host that runs callbacks.",
    v.optional(choice(["admission", "watcher", "both"])),
  ),
});

const pattern = about("A regular expression.", record<Pattern>({ source: text, flags: text }));

const filters = about(
  "Conditions that must all hold. In the three maps, an empty value asks only that the key exists.",
  record<FilterRecord>({
    namespaces: list(text),
    namespacePatterns: list(pattern),
    namespaceLabels: map(scalar),
    name: v.optional(text),
    namePattern: v.optional(pattern),
    labels: map(scalar),
    annotations: map(scalar),
    deletionTimestamp: flag,
  }),
);

const validateOptions = section<ValidateOptions>({
  mode: v.optional(validationMode),
  tolerateExisting: v.optional(flag),
  scan: v.optional(flag),
  link: v.optional(matching(/^https?:\/\/\S+$/, "an http or https URL")),
  compile: v.optional(choice(["exact", "partial"])),
});

const reconcileOptions = section<ReconcileOptions>({
  collapse: v.optional(flag),
  skipStatusChanges: v.optional(flag),
  resyncEvery: about("In milliseconds.", v.optional(number)),
  concurrency: v.optional(number),
});

const action = about(
  "`Finalize` makes two bindings: a `mutate` that adds the finalizer, and a `finalize`.",
  choice(["mutate", "validate", "watch", "reconcile", "finalize", "generate"]),
);

const event = choice(["CREATE", "UPDATE", "DELETE", "CONNECT", "CREATEORUPDATE", "*"]);

const binding = record<BindingRecord>({
  id: about("`<capability>/<position in it>`.", text),
  key: about(
    "`<capability>/<alias>`, or a name that is derived from the binding. A host derives one that is missing.",
    v.optional(text, ""),
  ),
  action,
  kind,
  anyGroup: about(
    "The kind was given with an empty group, which in admission matches any.",
    v.optional(v.literal(true, "true")),
  ),
  subresource: v.optional(text),
  event,
  filters,
  alias: v.optional(text),
  callback: about("The callback's function name. Empty when it has none.", text),
  source: about("`file:line`, relative to the module's folder.", v.optional(text)),
  validate: v.optional(validateOptions),
  reconcile: v.optional(reconcileOptions),
  owns: about("The kinds whose changes reconcile their owner.", v.optional(list(kind))),
  dependsOn: about("The kind of each `DependsOn`.", v.optional(list(kind))),
  triggeredBy: about("The kind of each `TriggeredBy`.", v.optional(list(kind))),
  generates: about("The kinds that a `Generate` makes.", v.optional(list(kind))),
  mutate: v.optional(section<MutateOptions>({ existing: v.optional(flag) })),
  uses: about(
    "What the build found the callback to use of its context.",
    v.optional(list(choice(["setCondition", "event", "apply"]))),
  ),
});

const schedule = record<ScheduleRecord>({
  name: text,
  intervalSeconds: about("Present unless `cron` is.", v.optional(number)),
  cron: v.optional(text),
  timeZone: v.optional(text),
  completions: v.optional(number),
});

export const capabilityRecord: Field<CapabilityRecord> = record<CapabilityRecord>({
  name: text,
  description: text,
  namespaces: about("When not empty, the only namespaces that the capability acts in.", list(text)),
  rbac: about("What the capability's callbacks need, beyond what the framework does.", list(policyRule)),
  bindings: list(binding),
  schedules: list(schedule),
  caches: about("The kinds that callbacks read through `Cache`.", list(cache)),
  conversions: about(
    "The two versions that each `Convert` joins.",
    v.optional(list(record<ConversionRecord>({ from: kind, to: kind }))),
  ),
  params: about(
    "What `Params` declares.",
    v.optional(record<ParamsRecord>({ defaults: map(v.unknown()), schema: v.optional(map(v.unknown())) })),
  ),
});

const premises = record<Premises>({
  reads: list(record({ from: number, how: choice(["variable", "property", "contents"]), name: text })),
  digest: text,
});

const prefilter = record<PrefilterRecord>({
  action: choice(["mutate", "validate"]),
  resource: about("The kind's plural.", text),
  target: about("In CEL: the request is for this kind.", text),
  condition: about("In CEL, for such a request: a binding might do more than approve it.", text),
  premises: about("What the condition takes for granted about each binding, by its id.", map(premises)),
});

// Loose, since the API server is the judge of the rest.
const crd: Field<CrdRecord> = v.looseObject({
  metadata: v.looseObject({ name: text }),
  spec: v.looseObject({
    group: text,
    names: v.looseObject({ kind: text, plural: text }),
    versions: list(v.looseObject({ name: text, served: flag, storage: flag })),
  }),
});

export const registry: Field<Registry> = about(
  "What `pepr build` learns about a module. Webhook rules, RBAC, watches and routing derive from it.",
  record<Registry>({
    version: about("The format's version. A host refuses a newer one.", v.literal(REGISTRY_VERSION)),
    module: moduleSettings,
    bundle: record({
      file: about(
        "The bundle's file name, beside the registry. Its source map has the same name plus `.map`.",
        text,
      ),
      sha256: matching(/^[0-9a-f]{64}$/, "a SHA-256"),
    }),
    capabilities: list(capabilityRecord),
    prefilter: v.optional(list(prefilter)),
    crds: about("The CustomResourceDefinitions that the module ships.", v.optional(list(crd))),
  }),
);

/** The parts that the JSON Schema names. */
export const DEFINITIONS = {
  Registry: registry,
  ModuleSettings: moduleSettings,
  OnError: onError,
  ValidationMode: validationMode,
  PolicyRule: policyRule,
  PolicyException: policyException,
  CapabilityRecord: capabilityRecord,
  BindingRecord: binding,
  Action: action,
  EventName: event,
  KindRecord: kind,
  FilterRecord: filters,
  Pattern: pattern,
  ValidateOptions: validateOptions,
  ReconcileOptions: reconcileOptions,
  ScheduleRecord: schedule,
} satisfies Record<string, Field<unknown>>;
