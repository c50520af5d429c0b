import { LOG_LEVELS } from "../handles/log.js";
import { Field } from "./field.js";
import type { ModuleSettings, PolicyException, PolicyRule, ValidationMode } from "./records.js";

/** Settings that cannot be used. Each problem names its field and the fix. */
export class SettingsError extends Error {
  override name = "SettingsError";
  readonly problems: string[];

  constructor(problems: string[]) {
    super(problems.join("\n"));
    this.problems = problems;
  }
}

// A Service's name has at most 63 characters, and `pepr-<uuid>-watcher` is one.
const UUID = /^[a-z0-9]([a-z0-9-]{0,48}[a-z0-9])?$/;
const NAMESPACE = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/;
const OBJECT_NAME = /^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$/;

/** Reads a document, and throws every problem that it has at once. */
function parse<T>(document: unknown, path: string, read: (root: Field) => T): T {
  const problems: string[] = [];
  const result = read(new Field(document, path, problems));
  if (problems.length > 0) throw new SettingsError([...new Set(problems)]);
  return result;
}

/** Checks a parsed package.json and fills in the defaults. Unknown keys are ignored. */
export function parseSettings(packageJson: unknown): ModuleSettings {
  return parse(packageJson, "", root => {
    const pepr = root.at("pepr");
    return {
      uuid: pepr.at("uuid").text("at most 50 lower-case letters, digits and inner hyphens", UUID),
      description: root.at("description").text("text", /^/, ""),
      version: root.at("version").text("text", /^/, "0.0.1"),
      onError: pepr.at("onError").choice(["reject", "audit", "ignore"]),
      webhookTimeout: pepr.at("webhookTimeout").integer(1, 30, 10),
      logLevel: pepr.at("logLevel").choice(LOG_LEVELS, "info"),
      env: pepr.at("env").map(value => value.scalar()),
      ignoredNamespaces: readIgnoredNamespaces(pepr),
      namespaceLabels: pepr
        .at("customLabels")
        .at("namespace")
        .map(value => value.scalar()),
      ...pepr.pick(["rbacMode"], mode => mode.choice(["admin", "scoped"] as const)),
      rbac: pepr.at("rbac").list(readRule),
      includedFiles: readTexts(pepr.at("includedFiles")),
      additionalWebhooks: pepr.at("additionalWebhooks").list(webhook => ({
        namespace: readNamespace(webhook.at("namespace")),
        failurePolicy: webhook.at("failurePolicy").choice(["Fail", "Ignore"]),
      })),
      webhookSelectors: pepr.at("webhookSelectors").flag(),
      ignoreLabel: pepr.at("ignoreLabel").flag(),
      networkPolicy: pepr.at("networkPolicy").flag(),
      serviceMonitors: pepr.at("serviceMonitors").flag(),
      ...pepr.pick(["certificateSecret"], name => name.text("the name of a Secret", OBJECT_NAME)),
      ...readEnforcement(pepr),
    };
  });
}

/** Checks `{ modes, exceptions }` from outside package.json. `path` names their source in errors. */
export function parseEnforcement(
  document: unknown,
  path: string,
): Pick<ModuleSettings, "modes" | "exceptions"> {
  return parse(document, path, readEnforcement);
}

function readEnforcement(parent: Field): Pick<ModuleSettings, "modes" | "exceptions"> {
  return {
    modes: parent.at("modes").map(mode => mode.choice<ValidationMode>(["enforce", "warn", "audit"])),
    exceptions: parent.at("exceptions").list(readException),
  };
}

function readIgnoredNamespaces(pepr: Field): ModuleSettings["ignoredNamespaces"] {
  const listOf = (parent: Field): string[] => parent.at("alwaysIgnore").at("namespaces").list(readNamespace);
  const both = listOf(pepr);
  const own = { admission: listOf(pepr.at("admission")), watch: listOf(pepr.at("watch")) };
  return both.length > 0 ? { admission: both, watch: both } : own;
}

function readNamespace(field: Field): string {
  return field.text("a namespace's name", NAMESPACE);
}

function readTexts(field: Field): string[] {
  return field.list(item => item.text());
}

function readRule(rule: Field): PolicyRule {
  if (!rule.at("verbs").isSet) rule.at("verbs").refuse('a list such as ["get", "list"]');
  return {
    ...rule.pick(["apiGroups", "resources", "resourceNames", "nonResourceURLs"], readTexts),
    verbs: readTexts(rule.at("verbs")),
  };
}

function readException(exception: Field): PolicyException {
  // Ignoring a misspelled condition would exempt more than was meant.
  exception.refuseOtherKeys(["rule", "reason", "expires", "kinds", "namespaces", "names", "labels"]);
  return {
    rule: exception.at("rule").text("the alias of a validation", /\S/),
    reason: exception.at("reason").text("a sentence that says why", /\S/),
    ...exception.pick(["expires"], readDate),
    ...exception.pick(["kinds", "namespaces", "names"], readTexts),
    ...exception.pick(["labels"], labels => labels.map(value => value.scalar())),
  };
}

function readDate(field: Field): string {
  const expected = 'an ISO date such as "2030-01-31"';
  const date = field.text(expected, /^\d{4}-\d\d-\d\d/);
  // `Date.parse` takes 31 February for a day in March.
  const day = date.slice(0, 10);
  const exists = !Number.isNaN(Date.parse(date)) && new Date(day).toJSON()?.startsWith(day);
  if (date && !exists) field.refuse(expected);
  return date;
}
