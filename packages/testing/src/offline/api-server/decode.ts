// The API server reads a built-in object into Go's types, and a webhook gets what those write back.
import { canonicalQuantity, isJsonObject, setField, type JsonObject } from "@pepr/sdk/host";
import { pathText, type FieldPath, type KubeObject } from "../../object.js";
import { builtinTypeOf, fieldsOf, METADATA, type TypeName } from "@pepr/sdk/kinds";

export interface Remarks {
  /** The paths of the fields that were dropped, since the kind has no such field. */
  unknown: string[];
  /** Why the API server would refuse the object. None quotes a value, which can be a Secret's. */
  errors: string[];
}

interface ScalarType {
  zero: unknown;
  expected: string;
  /** Gives undefined for a value of another type. */
  read(value: unknown, isInMap: boolean): unknown;
}

const BASE64 = /^[A-Za-z\d+/]*={0,2}$/;
const text = (value: unknown): unknown => (typeof value === "string" ? value : undefined);
const integer = (value: unknown): unknown => (Number.isInteger(value) ? value : undefined);

const SCALARS: Record<TypeName, ScalarType> = {
  string: { zero: "", expected: "text. Put it in quotes", read: text },
  time: { zero: null, expected: "a time", read: text },
  integer: { zero: 0, expected: "a whole number, with no quotes", read: integer },
  number: { zero: 0, expected: "a number", read: value => (typeof value === "number" ? value : undefined) },
  intOrString: { zero: 0, expected: "a whole number or text", read: value => integer(value) ?? text(value) },
  boolean: {
    zero: false,
    expected: "true or false, with no quotes",
    read: value => (typeof value === "boolean" ? value : undefined),
  },
  quantity: {
    zero: "0",
    expected: "a quantity, such as 500m or 1Gi",
    // A map of quantities is a list of resources, whose amounts are rounded up to thousandths.
    read: (value, isInMap) =>
      typeof value === "object" ? undefined : canonicalQuantity(String(value).trim(), isInMap ? -3 : -9),
  },
  bytes: {
    zero: null,
    expected: "base64",
    read(value) {
      const joined = typeof value === "string" ? value.replace(/[\r\n]/g, "") : "?";
      const isValid = joined.length % 4 === 0 && BASE64.test(joined);
      return isValid ? Buffer.from(joined, "base64").toString("base64") : undefined;
    },
  },
};

/** A copy of `value` as Go holds it: with no null, zero or unknown field, and with quantities as text. */
export function decode(value: unknown, type: TypeName, remarks: Remarks, path: FieldPath = []): unknown {
  const refuse = (expected: string): undefined =>
    void remarks.errors.push(`${pathText(path)} must be ${expected}.`);
  if (type === "any") return structuredClone(value);
  const scalar = SCALARS[type];
  if (scalar) return value === null ? scalar.zero : (scalar.read(value, false) ?? refuse(scalar.expected));
  const inner = type.slice(2);
  if (type.startsWith("[]")) {
    if (!Array.isArray(value ?? [])) return refuse("a list");
    return ((value ?? []) as unknown[]).map((item, at) => decode(item, inner, remarks, [...path, at]));
  }
  if (!isJsonObject(value ?? {})) return refuse("a map");

  const fields = fieldsOf(type);
  const result: JsonObject = {};
  for (const [key, entry] of Object.entries(value ?? {})) {
    if (!fields) {
      const amount = inner === "quantity" ? SCALARS.quantity!.read(entry, true) : undefined;
      setField(result, key, amount ?? decode(entry, inner, remarks, [...path, key]));
      continue;
    }
    const field = fields.get(key);
    if (!field) remarks.unknown.push(pathText([...path, key]));
    if (!field || entry === null) continue;
    const decoded = decode(entry, field.type, remarks, [...path, key]);
    if (decoded !== undefined && !(field.dropsZero && isZero(decoded))) result[key] = decoded;
  }
  return result;
}

function isZero(value: unknown): boolean {
  return !value || (typeof value === "object" && Object.keys(value).length === 0);
}

/**
 * A copy that fits the SDK's types, with nothing added or refused. A quantity is text, a null in a map of text
 * is `""`, and other null fields are gone.
 */
export function withApiTypes(object: KubeObject): KubeObject {
  const walk = (value: unknown, type = "any"): unknown => {
    const inner = /^\W/.test(type) ? type.slice(2) : undefined;
    if (Array.isArray(value)) return value.map(item => walk(item, inner));
    if (type === "quantity") return SCALARS.quantity!.read(value, false) ?? value;
    if (!isJsonObject(value)) return value;
    const copy: JsonObject = {};
    for (const [key, entry] of Object.entries(value)) {
      const of =
        value === object && key === "metadata" ? METADATA : (inner ?? fieldsOf(type)?.get(key)?.type);
      if (entry !== null) setField(copy, key, walk(entry, of));
      else if (inner === "string" || inner === "bytes") setField(copy, key, "");
    }
    return copy;
  };
  return walk(object, builtinTypeOf(object)) as KubeObject;
}
