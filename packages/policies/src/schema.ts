// The parts from which rules describe their options. No message quotes a value, since that could be a key.
import { sdk } from "@pepr/sdk";
import * as v from "valibot";

type Schema<T> = v.GenericSchema<unknown, T>;

export function fields<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, v.ErrorMessage<v.StrictObjectIssue>> {
  const known = Object.keys(entries).join(", ") || "none";
  return v.strictObject(entries, ({ expected }) => {
    if (expected === "never") return `is not known; the options are ${known}`;
    return expected === "Object" ? "must be a map" : "is required";
  });
}

export function text(): Schema<string> {
  return v.pipe(v.string("must be text"), v.nonEmpty("must not be empty"));
}

export function matching(pattern: RegExp, example: string): Schema<string> {
  return v.pipe(v.string("must be text"), v.regex(pattern, `must be like ${example}`));
}

/** Text that `read` accepts without throwing. */
export function readableBy(read: (text: string) => unknown, expected: string): Schema<string> {
  const isReadable = (value: string): boolean => {
    try {
      read(value);
      return true;
    } catch {
      return false;
    }
  };
  return v.pipe(v.string("must be text"), v.check(isReadable, `must be ${expected}`));
}

export function quantity(): Schema<string | number> {
  const expected = "a quantity, such as 2, 500m or 1.5Gi";
  return v.union([v.pipe(v.number(), v.finite()), readableBy(sdk.quantity, expected)], `must be ${expected}`);
}

export function flag(fallback: boolean): v.OptionalSchema<Schema<boolean>, boolean> {
  return v.optional(v.boolean("must be true or false"), fallback);
}

export function oneOf<const Choice extends string>(choices: Choice[]): Schema<Choice> {
  return v.picklist(choices, `must be one of ${choices.join(", ")}`);
}

export function listOf<T>(item: Schema<T>, minimum: 0 | 1 = 0): Schema<T[]> {
  return v.pipe(v.array(item, "must be a list"), v.minLength(minimum, "must not be empty"));
}

export function mapOf<T>(value: Schema<T>): Schema<Record<string, T>> {
  return v.record(v.string(), value, "must be a map");
}

/** Classes, which decide what a module binds, and so cannot be parameters. */
export function classes(): Schema<unknown[]> {
  return listOf(v.function("must be a class, such as a.Pod"), 1);
}
