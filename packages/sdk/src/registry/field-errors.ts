import * as v from "valibot";
import { unlessBlank, type Field } from "./field.js";

/** A value that its schema refuses. */
export interface FieldError {
  /** Such as `pepr.rbac[0].verbs`. Empty for the document itself. */
  path: string;
  /** Undefined when it is missing. */
  found: unknown;
  /** What it should be. For an unknown key, the keys that are known. */
  expected: string;
  isUnknownKey: boolean;
}

/** The value with its defaults, or else everything that is wrong with it. Paths start with `root`. */
export function check<T>(
  schema: Field<T>,
  document: unknown,
  root = "",
): { value: T; errors?: undefined } | { errors: FieldError[] } {
  const result = v.safeParse(schema, document);
  if (result.success) return { value: result.output };
  const errors = result.issues.map(({ path = [], message, type }) => {
    const keys = path.map(({ key }) => key as string | number);
    const steps = keys.map(key => (typeof key === "number" ? `[${key}]` : `.${key}`));
    // The issue's own input has been through the schema's rewrites.
    const found = keys.reduce((parent, key) => (parent as Record<string, unknown> | null)?.[key], document);
    return {
      path: `${root}${steps.join("")}`.replace(/^\./, ""),
      found: unlessBlank(found),
      expected: message,
      isUnknownKey: type === "never",
    };
  });
  return { errors };
}

/** For a person who can edit the document. It quotes the value. */
export function describeWithValue({ path, found, expected, isUnknownKey }: FieldError): string {
  if (isUnknownKey) return `${path} is not known; use only ${expected}.`;
  const shown = found === undefined ? "missing" : JSON.stringify(found).slice(0, 80);
  return `${path || "package.json"} is ${shown}; set it to ${expected}.`;
}

/** For a log. It leaves out the value, which can be part of the module's environment. */
export function describeWithoutValue({ path, found, expected, isUnknownKey }: FieldError): string {
  if (isUnknownKey) return `${path} is not known`;
  if (found === undefined) return `${path} is missing`;
  return `${path} is not ${expected === "text" ? "a string" : expected}`;
}
