import * as v from "valibot";
import { LOG_LEVELS } from "../handles/log.js";
import { featureFields, orOff } from "./feature-schema.js";
import { about, choice, closedSection, eitherForm, flag, integer, list, map, matching } from "./field.js";
import { record, scalar, section, text, type Field, type Fields } from "./field.js";
import type {
  FeatureSettings,
  ModuleSettings,
  OnError,
  PolicyException,
  PolicyRule,
  ValidationMode,
} from "./records.js";

// A Service's name has at most 63 characters, and `pepr-<uuid>-watcher` is one.
const UUID = /^[a-z0-9]([a-z0-9-]{0,48}[a-z0-9])?$/;
const NAMESPACE = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/;
const OBJECT_NAME = /^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$/;

const namespace = matching(NAMESPACE, "a namespace's name");
const texts = v.optional(list(text));
const offByDefault = v.optional(flag, false);

const ISO_DATE = 'an ISO date such as "2030-01-31"';
const date = v.pipe(matching(/^\d{4}-\d\d-\d\d/, ISO_DATE), v.check(isRealDate, ISO_DATE));

/** `Date.parse` takes 31 February for a day in March. */
function isRealDate(date: string): boolean {
  const day = date.slice(0, 10);
  return !Number.isNaN(Date.parse(date)) && new Date(day).toJSON()?.startsWith(day);
}

export const onError: Field<OnError> = choice(["reject", "audit", "ignore"]);

export const validationMode: Field<ValidationMode> = orOff(choice(["enforce", "warn", "audit", "off"]));

export const policyRule: Field<PolicyRule> = about(
  "A Kubernetes RBAC rule.",
  section<PolicyRule>({
    apiGroups: texts,
    resources: texts,
    resourceNames: texts,
    nonResourceURLs: texts,
    verbs: list(text, 'a list such as ["get", "list"]'),
  }),
);

// It is closed, because ignoring a misspelled condition would exempt more than was meant.
export const policyException: Field<PolicyException> = closedSection<PolicyException>({
  rule: about("The rule's key, or its alias.", matching(/\S/, "the key or the alias of a rule")),
  reason: about("Why the objects are exempt.", matching(/\S/, "a sentence that says why")),
  expires: about("An ISO date from which the exception no longer holds.", v.optional(date)),
  kinds: about("The kinds that it covers.", texts),
  namespaces: about("The namespaces that it covers. A trailing * matches any ending.", texts),
  names: about("The names that it covers. A trailing * matches any ending.", texts),
  labels: about("Labels that an object must have.", v.optional(map(scalar))),
  users: about("The users whose requests it covers. A trailing * matches any ending.", texts),
  groups: about("The groups whose members' requests it covers. A trailing * matches any ending.", texts),
  actions: about(
    "By default the validations of that name, or else its mutations.",
    v.optional(list(choice(["mutate", "validate"]))),
  ),
});

export const featureSettings: Field<FeatureSettings> = section(featureFields);

export type EnforcementSettings = Pick<ModuleSettings, "modes" | "exceptions">;

const enforcementFields: Fields<EnforcementSettings> = {
  modes: about(
    "Modes by a rule's key or alias, or by a capability's name. They override those in the code.",
    v.optional(map(eitherForm(validationMode, map(validationMode))), {}),
  ),
  exceptions: about("Objects that a rule does not apply to.", v.optional(list(policyException), [])),
};

export const enforcementSettings: Field<EnforcementSettings> = section(enforcementFields);

/** The settings that have the same name and form under `pepr` in package.json as in the registry. */
type PlainSettings = Omit<
  ModuleSettings,
  "description" | "version" | "ignoredNamespaces" | "namespaceLabels"
>;

// Give a new setting a default, which a registry from an earlier release then gets too.
const plainFields: Fields<PlainSettings> = {
  uuid: matching(UUID, "at most 50 lower-case letters, digits and inner hyphens"),
  onError,
  webhookTimeout: about("Seconds that the API server waits for an answer.", v.optional(integer(1, 30), 10)),
  logLevel: v.optional(choice(LOG_LEVELS), "info"),
  env: v.optional(map(scalar), {}),
  rbacMode: about(
    "Absent when the module does not say, which means `admin`.",
    v.optional(choice(["admin", "scoped"])),
  ),
  rbac: v.optional(list(policyRule), []),
  includedFiles: v.optional(list(text), []),
  crds: about("YAML or JSON files of CRDs to ship, beside those that `defineKind` makes.", texts),
  additionalWebhooks: v.optional(
    list(
      section<ModuleSettings["additionalWebhooks"][number]>({
        namespace,
        failurePolicy: choice(["Fail", "Ignore"]),
      }),
    ),
    [],
  ),
  webhookSelectors: about("Whether namespace and label filters become webhook selectors.", offByDefault),
  ignoreLabel: about(
    "Whether the label `pepr.dev: ignore` exempts an object or a namespace from the webhooks.",
    offByDefault,
  ),
  networkPolicy: offByDefault,
  serviceMonitors: offByDefault,
  certificateSecret: about(
    "A TLS Secret that the user keeps, to serve in place of a certificate that the pods issue.",
    v.optional(matching(OBJECT_NAME, "the name of a Secret")),
  ),
  ...enforcementFields,
  ...featureFields,
};

const packageFields = { description: v.optional(text, ""), version: v.optional(text, "0.0.1") };
const labels = v.optional(map(scalar), {});

/** The settings as the registry holds them. */
export const moduleSettings: Field<ModuleSettings> = about(
  "The `pepr` section of package.json, checked and with its defaults filled in.",
  record<ModuleSettings>({
    ...plainFields,
    ...packageFields,
    ignoredNamespaces: record({ admission: list(namespace), watch: list(namespace) }),
    namespaceLabels: labels,
  }),
);

const ignoring = { alwaysIgnore: section({ namespaces: v.optional(list(namespace), []) }) };

/** The settings as package.json holds them, read into the registry's form. */
export const packageSettings: Field<ModuleSettings> = v.pipe(
  section({
    ...packageFields,
    pepr: section({
      ...plainFields,
      ...ignoring,
      admission: section(ignoring),
      watch: section(ignoring),
      customLabels: section({ namespace: labels }),
    }),
  }),
  v.transform(({ pepr: { alwaysIgnore, admission, watch, customLabels, ...plain }, ...ofPackage }) => {
    const common = alwaysIgnore.namespaces;
    const ignoredNamespaces =
      common.length > 0
        ? { admission: common, watch: common }
        : { admission: admission.alwaysIgnore.namespaces, watch: watch.alwaysIgnore.namespaces };
    return { ...plain, ...ofPackage, ignoredNamespaces, namespaceLabels: customLabels.namespace };
  }),
);
