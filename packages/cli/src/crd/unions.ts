import { MARKS, type Marked } from "./marks.js";
import { failAt, warnAt, type Place } from "./place.js";
import { INT_OR_STRING, PRESERVE_UNKNOWN, type Schema } from "./schema.js";

/** One schema that admits every member of a union. A structural schema has one type for each field. */
export function unite(schemas: Marked[], place: Place): Schema {
  if (schemas.length === 0) failAt(place, "can hold no value", "Give it a type.");
  const first = schemas[0]!;
  if (schemas.every(schema => JSON.stringify(schema) === JSON.stringify(first)))
    return schemas.find(schema => schema[MARKS]) ?? first;
  const values = schemas.every(schema => schema.enum)
    ? [...new Set(schemas.flatMap(one => one.enum))]
    : undefined;
  const kinds = schemas.flatMap(({ type, [INT_OR_STRING]: isEither }) =>
    isEither ? ["number", "string"] : type,
  );
  const types = [...new Set(kinds.map(type => (type === "integer" ? "number" : type)))].sort();
  // What all members say alike holds for the union.
  const {
    type: _type,
    enum: _enum,
    items: _items,
    properties: _fields,
    required: _required,
    anyOf: _anyOf,
    ...rest
  } = first;
  const isCommon = ([key, value]: [string, unknown]): boolean =>
    key === "description" || schemas.every(one => JSON.stringify(one[key]) === JSON.stringify(value));
  const shared = {
    ...Object.fromEntries(Object.entries(rest).filter(isCommon)),
    ...(schemas.some(({ nullable }) => nullable) && { nullable: true }),
    ...(values && { enum: values }),
  };
  const isLost = (schema: Marked): boolean =>
    Boolean(schema[MARKS]) ||
    Object.entries(schema).some(entry => IS_FROM_TAG.test(entry[0]) && !isCommon(entry));
  if (schemas.some(isLost))
    warnAt(
      place,
      "has tags that differ between the members of a union, which are left out",
      "Use @rule on the union.",
    );

  const hasFraction = schemas.some(one =>
    one.enum?.some(value => typeof value === "number" && value % 1 !== 0),
  );
  if (types.join() === "number,string" && !hasFraction) return { ...shared, [INT_OR_STRING]: true };
  const [type] = types;
  if (types.length > 1 || !type) return { ...shared, [PRESERVE_UNKNOWN]: true };
  if (type === "boolean") return { ...shared, type, ...(values?.length === 2 && { enum: undefined }) };
  if (type === "array")
    return {
      ...shared,
      type,
      items: unite(
        schemas.map(({ items }) => items!),
        place,
      ),
    };
  if (type === "object") return { ...shared, type, ...uniteObjects(schemas, place) };
  return { ...shared, type: schemas.every(one => one.type === "integer") ? "integer" : type };
}

const IS_FROM_TAG = /^(default|minimum|maximum|multipleOf|m..Length|x-kubernetes-validations)$/;

function uniteObjects(schemas: Schema[], place: Place): Schema {
  if (schemas.some(schema => !schema.properties || schema[PRESERVE_UNKNOWN]))
    return { [PRESERVE_UNKNOWN]: true, additionalProperties: undefined };
  const variants = new Map<string, Schema[]>();
  for (const [name, schema] of schemas.flatMap(({ properties }) => Object.entries(properties!))) {
    variants.set(name, [...(variants.get(name) ?? []), schema]);
  }
  const fields = [...variants].map(([name, each]): [string, Schema] => {
    const at = { ...place, path: `${place.path}.${name}` };
    const united = unite(each, at);
    if (united.default === undefined || each.length === schemas.length) return [name, united];
    warnAt(
      at,
      "has a @default, which is left out because other members of the union would get it too",
      "Remove it.",
    );
    return [name, { ...united, default: undefined }];
  });
  const required = [...variants.keys()].filter(name =>
    schemas.every(schema => schema.required?.includes(name)),
  );
  const anyOf = schemas.map(schema => demandsOf(schema, required));
  return {
    properties: Object.fromEntries(fields),
    ...(required.length > 0 && { required }),
    ...(anyOf.every(demands => Object.keys(demands).length > 0) && { anyOf }),
  };
}

/** What an object needs to be this member: the values of its literal fields, and the fields that only it requires. */
function demandsOf({ properties = {}, required = [] }: Schema, requiredByAll: string[]): Schema {
  const literals = Object.entries(properties)
    .filter(([name, field]) => requiredByAll.includes(name) && field.enum && !field.nullable)
    .map(([name, field]) => [name, { enum: field.enum }]);
  const own = required.filter(name => !requiredByAll.includes(name));
  return {
    ...(literals.length > 0 && { properties: Object.fromEntries(literals) as Schema["properties"] }),
    ...(own.length > 0 && { required: own }),
  };
}
