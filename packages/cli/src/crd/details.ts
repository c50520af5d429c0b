import type { KindDefinition } from "@pepr/sdk";
import { isJsonObject } from "@pepr/sdk/host";
import { CliError } from "../cli-error.js";
import { closest } from "../suggestion.js";

/** What `details` or the argument of `defineKind` says. */
export type Details = Partial<KindDefinition> & { shortName?: string };

type Shape = [fits: (value: unknown) => boolean, expected: string];

const isText = (value: unknown): boolean => typeof value === "string";
const isFlag = (value: unknown): boolean => typeof value === "boolean";
const listOf = (fits: Shape[0]) => (value: unknown) => Array.isArray(value) && value.every(fits);
const having = (required: string[], optional: string[]) => (value: unknown) =>
  isJsonObject(value) &&
  required.every(key => isText(value[key])) &&
  Object.keys(value).every(key => [...required, ...optional].includes(key));

const TEXT: Shape = [isText, "text"];
const FLAG: Shape = [isFlag, "true or false"];
const NAMES: Shape = [
  listOf(name => typeof name === "string" && /^[a-z]([a-z0-9-]*[a-z0-9])?$/.test(name)),
  'a list of lower-case names, such as ["all"]',
];

const SHAPES: Record<keyof Details, Shape> = {
  group: TEXT,
  version: TEXT,
  kind: TEXT,
  plural: TEXT,
  scope: TEXT,
  shortName: TEXT,
  shortNames: NAMES,
  categories: NAMES,
  storage: FLAG,
  served: FLAG,
  deprecated: [value => isText(value) || isFlag(value), "true, or the text of a warning"],
  scale: [
    having(["specReplicasPath", "statusReplicasPath"], ["labelSelectorPath"]),
    "{ specReplicasPath, statusReplicasPath }, and labelSelectorPath if there is one",
  ],
  printerColumns: [
    listOf(having(["name", "jsonPath", "type"], ["description", "format", "priority"])),
    "a list of { name, jsonPath, type }",
  ],
  rules: [listOf(having(["rule"], ["message"])), "a list of { rule, message }"],
};

/** `subject` names the object in messages, as `api/v1/shop.ts: details`. */
export function checkDetails(value: unknown, subject: string, warnings: Set<string>): Details {
  if (!isJsonObject(value)) {
    throw new CliError(`${subject} is not a literal.`, "Write its values out, since the file is never run.");
  }
  for (const [key, given] of Object.entries(value)) {
    const [fits, expected] = Object.hasOwn(SHAPES, key) ? SHAPES[key as keyof Details] : [];
    if (fits && !fits(given))
      throw new CliError(`${subject}.${key} is ${JSON.stringify(given)}.`, `Give ${expected}.`);
    if (fits) continue;
    const meant = closest(key, Object.keys(SHAPES));
    warnings.add(`${subject}.${key} is unknown, and has no effect.${meant ? ` Did you mean ${meant}?` : ""}`);
  }
  return value;
}
