// With no schema, a value must have the shape of its default. The chart checks that by a JSON Schema, and so does
// `shapeErrors`, which knows the few keywords that `shapeOf` writes.
import { isJsonObject } from "../objects/json.js";

export type Shape = {
  type?: string;
  items?: Shape;
  properties?: Record<string, Shape>;
  additionalProperties?: false;
};

const WORDS: Record<string, string> = {
  string: "text",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  object: "a map",
};

function typeOf(value: unknown): string {
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

/** Null, an empty list's items and an empty map's entries can be anything. */
export function shapeOf(sample: unknown): Shape {
  if (sample === null) return {};
  const type = typeOf(sample);
  if (Array.isArray(sample)) {
    const [only, ...others] = new Set(sample.map(typeOf));
    return only && only !== "null" && others.length === 0 ? { type, items: { type: only } } : { type };
  }
  if (!isJsonObject(sample) || Object.keys(sample).length === 0) return { type };
  const properties = Object.fromEntries(Object.entries(sample).map(([key, one]) => [key, shapeOf(one)]));
  return { type, properties, additionalProperties: false };
}

/** It quotes no value, since the message goes to a log. */
export function shapeErrors(value: unknown, { type, items, properties }: Shape, path: string): string[] {
  if (type && typeOf(value) !== type) return [`${path} must be ${WORDS[type]}`];
  if (items) return (value as unknown[]).flatMap((item, at) => shapeErrors(item, items, `${path}[${at}]`));
  if (!properties) return [];
  return Object.entries(value as object).flatMap(([key, field]) =>
    Object.hasOwn(properties, key)
      ? shapeErrors(field, properties[key]!, `${path}.${key}`)
      : `${path}.${key} is not known; use only ${Object.keys(properties).join(", ")}`,
  );
}
