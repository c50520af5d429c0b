import { relative } from "node:path";
import ts from "typescript";
import { CliError } from "../cli-error.js";
import type { Schema } from "./schema.js";

const { TypeFlags } = ts;
const ANYTHING: Schema = { "x-kubernetes-preserve-unknown-fields": true };
const TEXT_TAGS = ["format", "pattern"];
const NUMBER_TAGS = ["minimum", "maximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems"];
/** Deeper than any real resource. A generic type can grow for ever without repeating itself. */
const MAX_DEPTH = 64;
/** More than fits in the 1.5 MiB that etcd stores. Shared types can multiply at each level. */
const MAX_FIELDS = 100_000;

interface Place {
  path: string;
  declaration: ts.Node;
  parents: ts.Type[];
}

/** Turns TypeScript types into the structural schemas that an API server accepts. */
export class TypeSchemas {
  readonly #checker: ts.TypeChecker;
  #fields = 0;

  constructor(checker: ts.TypeChecker) {
    this.#checker = checker;
  }

  ofDeclaration(symbol: ts.Symbol): Schema {
    const place = { path: symbol.name, declaration: symbol.declarations![0]!, parents: [] };
    return this.#documented(this.#of(this.#checker.getDeclaredTypeOfSymbol(symbol), place), symbol, place);
  }

  #of(type: ts.Type, place: Place): Schema {
    if (type.flags & (TypeFlags.Any | TypeFlags.Unknown)) {
      // The checker stands an `any` of its own in for a name that it cannot resolve.
      if (type.flags & TypeFlags.Any && type !== this.#checker.getAnyType()) {
        refuse(
          place,
          "has a type that cannot be found",
          "Correct its name or its import, or run npm install.",
        );
      }
      return ANYTHING;
    }
    const members = type.isUnion() ? type.types : [type];
    const present = members.filter(member => !(member.flags & (TypeFlags.Undefined | TypeFlags.Null)));
    const nullable = members.some(member => member.flags & TypeFlags.Null);
    const schemas = present.map(member => this.#ofSingle(member, place));
    return { ...unite(schemas, place), ...(nullable && { nullable }) };
  }

  #ofSingle(type: ts.Type, place: Place): Schema {
    if (type.isStringLiteral()) return { type: "string", enum: [type.value] };
    if (type.isNumberLiteral()) return { type: "number", enum: [type.value] };
    if (type.flags & TypeFlags.StringLike) return { type: "string" };
    if (type.flags & TypeFlags.NumberLike) return { type: "number" };
    if (type.flags & TypeFlags.BooleanLike) return { type: "boolean" };
    if (type.flags & TypeFlags.NonPrimitive) return { type: "object", ...ANYTHING };
    // A branded type, such as `string & { brand: "id" }`.
    const primitive = type.isIntersection() && type.types.find(part => !(part.flags & TypeFlags.Object));
    if (primitive) return this.#ofSingle(primitive, place);
    if (this.#extendsDate(type)) return { type: "string", format: "date-time" };

    const isData =
      type.flags & (TypeFlags.Object | TypeFlags.Intersection) && !type.getCallSignatures().length;
    if (!isData)
      refuse(place, `is ${this.#checker.typeToString(type)}, which JSON cannot hold`, "Use plain data.");
    if (place.parents.includes(type) || place.parents.length > MAX_DEPTH) {
      refuse(place, "contains itself, which a CRD cannot express", "Give the inner field the type unknown.");
    }
    const inside = { ...place, parents: [...place.parents, type] };
    if (!this.#checker.isArrayLikeType(type)) return this.#ofObject(type, inside);
    return {
      type: "array",
      items: this.#of(type.getNumberIndexType()!, { ...inside, path: `${place.path}[]` }),
    };
  }

  #extendsDate(type: ts.Type): boolean {
    return (
      type.symbol?.name === "Date" || Boolean(type.getBaseTypes()?.some(base => this.#extendsDate(base)))
    );
  }

  #ofObject(type: ts.Type, place: Place): Schema {
    const fields = this.#checker.getPropertiesOfType(type);
    const values = type.getStringIndexType() ?? type.getNumberIndexType();
    if (fields.length === 0 && values) {
      const schema = this.#of(values, { ...place, path: `${place.path}[*]` });
      return { type: "object", ...(schema === ANYTHING ? ANYTHING : { additionalProperties: schema }) };
    }

    const properties = new Map<string, Schema>();
    const required: string[] = [];
    for (const field of fields) {
      const declaration = field.valueDeclaration ?? place.declaration;
      const at = { ...place, path: `${place.path}.${field.name}`, declaration };
      const name = field.name.replace(/^./, initial => initial.toLowerCase());
      if (properties.has(name)) refuse(at, `becomes ${name}, as another field does`, "Rename one of them.");
      if (++this.#fields > MAX_FIELDS)
        refuse(at, `is past the limit of ${MAX_FIELDS} fields`, "Use smaller types.");
      const fieldType = this.#checker.getTypeOfSymbol(field);
      const members = fieldType.isUnion() ? fieldType.types : [fieldType];
      // `field?: never` is how one member of a union rules out a field of another.
      if (members.every(member => member.flags & TypeFlags.Undefined)) continue;
      properties.set(name, this.#documented(this.#of(fieldType, at), field, at));
      const isOptional =
        field.flags & ts.SymbolFlags.Optional || members.some(member => member.flags & TypeFlags.Undefined);
      if (!isOptional) required.push(name);
    }
    return {
      type: "object",
      properties: Object.fromEntries(properties),
      ...(required.length > 0 && { required }),
      // A CRD cannot type both its named fields and the others.
      ...(values && ANYTHING),
    };
  }

  /** Adds what the JSDoc comment says. */
  #documented(schema: Schema, symbol: ts.Symbol, place: Place): Schema {
    const comment = ts.displayPartsToString(symbol.getDocumentationComment(this.#checker));
    const description = comment.replaceAll("\r\n", "\n").trim();
    const result: Schema = { ...(description && { description }), ...schema };
    const items = result.items && (result.items = { ...result.items });
    for (const { name, text: parts } of symbol.getJsDocTags(this.#checker)) {
      const text = ts.displayPartsToString(parts).trim();
      // On a list, a tag about single values is about its items.
      const target = items && !name.endsWith("Items") ? items : result;
      if (name === "default") result.default = parseDefault(text, result, place);
      else if (TEXT_TAGS.includes(name)) target[name] = text;
      else if (name === "integer") {
        if (target.type !== "number") refuse(place, "has @integer but is no number", "Remove the tag.");
        target.type = "integer";
      } else if (NUMBER_TAGS.includes(name)) {
        if (!text || !Number.isFinite(Number(text)))
          refuse(place, `has @${name} ${text}`, "Give it a number.");
        target[name] = Number(text);
      }
    }
    return result;
  }
}

function parseDefault(text: string, schema: Schema, place: Place): unknown {
  if (schema.type === "string" && !text.startsWith('"')) return text;
  try {
    return JSON.parse(text);
  } catch {
    return refuse(place, `has @default ${text}`, "Write the value as JSON.");
  }
}

/** One schema that admits every member of a union. A structural schema has one type for each field. */
function unite(schemas: Schema[], place: Place): Schema {
  if (schemas.length === 1) return schemas[0]!;
  if (schemas.length === 0) refuse(place, "can hold no value", "Give it a type.");
  const types = [...new Set(schemas.map(({ type }) => type))].sort();
  const shared = {
    ...(schemas[0]!.description && { description: schemas[0]!.description }),
    ...(schemas.some(({ nullable }) => nullable) && { nullable: true }),
  };
  if (new Set(schemas.map(schema => JSON.stringify(schema))).size === 1) return schemas[0]!;
  if (types.join() === "number,string") return { ...shared, "x-kubernetes-int-or-string": true };
  const [type] = types;
  if (types.length > 1 || !type) return { ...shared, ...ANYTHING };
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
  const isListed = schemas.every(schema => schema.enum);
  return { ...shared, type, ...(isListed && { enum: [...new Set(schemas.flatMap(schema => schema.enum))] }) };
}

function uniteObjects(schemas: Schema[], place: Place): Schema {
  if (schemas.some(schema => !schema.properties || schema["x-kubernetes-preserve-unknown-fields"]))
    return ANYTHING;
  const variants = new Map<string, Schema[]>();
  for (const [name, schema] of schemas.flatMap(({ properties }) => Object.entries(properties!))) {
    variants.set(name, [...(variants.get(name) ?? []), schema]);
  }
  const required = [...variants.keys()].filter(name =>
    schemas.every(schema => schema.required?.includes(name)),
  );
  return {
    properties: Object.fromEntries([...variants].map(([name, each]) => [name, unite(each, place)])),
    ...(required.length > 0 && { required }),
  };
}

function refuse({ path, declaration }: Place, problem: string, fix: string): never {
  throw new CliError(
    `${locate(declaration.getSourceFile(), declaration.getStart())}: ${path} ${problem}.`,
    fix,
  );
}

/** A position as `file:line`. */
export function locate(file: ts.SourceFile, position: number): string {
  return `${relative(".", file.fileName)}:${file.getLineAndCharacterOfPosition(position).line + 1}`;
}
