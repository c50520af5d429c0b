import { Capability, type CapabilityCfg, type Params, type PeprValidateRequest } from "@pepr/sdk";
import type { BindingAll, ValidateActionResponse } from "@pepr/sdk";
import { toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { fields, flag, listOf, mapOf, oneOf, text } from "./schema.js";

/** What every rule takes, beside its own options. */
export interface RuleOptions {
  /** The capability's name, by default the rule's alias. Set it to use one rule twice. */
  name?: string;
  /** What a violation leads to. The module's `modes` setting overrides it. Default: `enforce`. */
  mode?: "enforce" | "warn" | "audit" | "off";
  /** Only these namespaces. */
  namespaces?: string[];
  /** Only namespaces with all of these labels. An empty value matches any. */
  namespaceLabels?: Record<string, string>;
  /** Makes the rule's own options into parameters, which each cluster can override. Such a rule needs the pods for each write. */
  params?: boolean;
}

/** The class of a kind, such as `a.Pod`. */
export type Kind = Parameters<Capability["When"]>[0];

export interface RuleDefinition<Settings> {
  alias: string;
  description: string;
  /** Checks the rule's own options, and fills in their defaults. */
  schema: v.GenericSchema<unknown, Settings>;
  rbac?: CapabilityCfg["rbac"];
}

export interface Rule<Settings> {
  capability: Capability;
  settings: Params<Settings>;
  /** Gives a chain the rule's alias and namespace labels. */
  scoped: <Chain extends Scopable>(chain: Chain) => Chain;
  /** The creations and updates of a kind. */
  writesOf: <T extends Kind>(kind: T) => BindingAll<T>;
}

interface Scopable {
  Alias(alias: string): unknown;
  WithNamespaceLabel(key: string, value?: string): unknown;
}

/** Where a module runs. The library cannot import it from `@pepr/sdk/host`, which no host supplies to a module. */
export const MODULE_NAMESPACE = "pepr-system";

const COMMON = fields({
  name: v.optional(text()),
  mode: v.optional(oneOf(["enforce", "warn", "audit", "off"])),
  namespaces: v.optional(listOf(text(), 1)),
  namespaceLabels: v.optional(mapOf(v.string("must be text")), {}),
  params: flag(false),
});

export function defineRule<Settings>(
  { alias, description, schema, rbac }: RuleDefinition<Settings>,
  { name, mode, namespaces, namespaceLabels, params, ...own }: RuleOptions = {},
): Rule<Settings> {
  const common = parseOptions(alias, COMMON, { name, mode, namespaces, namespaceLabels, params });
  const values = parseOptions(alias, schema, own);
  const capability = new Capability({ name: name ?? alias, description, mode, namespaces, rbac });
  const scoped: Rule<Settings>["scoped"] = chain => {
    for (const [key, value] of Object.entries(common.namespaceLabels)) chain.WithNamespaceLabel(key, value);
    chain.Alias(alias);
    return chain;
  };
  return {
    capability,
    settings: params ? asParams(capability, schema, values) : asConstant(values),
    scoped,
    writesOf: kind => scoped(capability.When(kind).IsCreatedOrUpdated()),
  };
}

/** Throws unless the options fit, and names each that does not. */
export function parseOptions<T>(alias: string, schema: v.GenericSchema<unknown, T>, options: unknown): T {
  const { success, output, issues } = v.safeParse(schema, options);
  if (success) return output;
  const problems = issues.map(issue => `${v.getDotPath(issue) ?? "it"} ${issue.message}`);
  throw badOptions(alias, problems.join("; "));
}

export function badOptions(alias: string, problem: string): TypeError {
  return new TypeError(`The rule ${alias} has bad options: ${problem}.`);
}

/** It is frozen so that the build can see that it never changes, and can write it into CEL. */
function asConstant<T>(values: T): Params<T> {
  const frozen: T = JSON.parse(JSON.stringify(values), (_, part) => Object.freeze(part));
  return Object.freeze({ get: () => frozen });
}

function asParams<T>(capability: Capability, schema: v.GenericSchema<unknown, T>, defaults: T): Params<T> {
  // With a JSON Schema, Helm refuses a bad value too.
  const input = (): Record<string, unknown> => ({ ...toJsonSchema(schema, { errorMode: "ignore" }) });
  const standard = { "~standard": { validate: schema["~standard"].validate, jsonSchema: { input } } };
  return capability.Params<object, T>(standard, defaults as object);
}

/** Denies with all of the faults, or approves if there is none. */
export function verdict(
  request: Pick<PeprValidateRequest<object>, "Approve" | "Deny">,
  faults: string[],
): ValidateActionResponse {
  return faults.length > 0 ? request.Deny(faults.join("; ")) : request.Approve();
}

/** An object that predates a rule must still be able to change its labels and lose its finalizers. */
export const TOLERATE_EXISTING = { tolerateExisting: true };
