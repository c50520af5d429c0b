import ts from "typescript";
import { modelFieldOf } from "./kubernetes-models.js";
import { resolved } from "./literal.js";
import { failAt, type Place } from "./place.js";
import { PRESERVE_UNKNOWN, type Schema } from "./schema.js";
import { documented } from "./tags.js";
import { unite } from "./unions.js";

const { TypeFlags } = ts;
/** Deeper than any real resource. A generic type can grow for ever without repeating itself. */
const MAX_DEPTH = 64;
/** More than fits in the 1.5 MiB that etcd stores. Shared types can multiply at each level. */
const MAX_FIELDS = 100_000;
const NUMBER_PATTERN = "[+-]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][+-]?[0-9]+)?";

/** Turns TypeScript types into the structural schemas that an API server accepts. */
export class TypeSchemas {
  readonly #checker: ts.TypeChecker;
  readonly #lowersInitials: boolean;
  #fields = 0;

  /** Types that also describe the objects in a module's code must keep the names of their fields. */
  constructor(checker: ts.TypeChecker, { lowersInitials }: { lowersInitials: boolean }) {
    this.#checker = checker;
    this.#lowersInitials = lowersInitials;
  }

  /** `written` is the type as the source has it. */
  ofType(type: ts.Type, written: ts.TypeNode | undefined, place: Place): Schema {
    return this.#withAliasTags(this.#of(type, place), written, place);
  }

  ofDeclaration(symbol: ts.Symbol, place: Place): Schema {
    return this.#documented(this.#of(this.#checker.getDeclaredTypeOfSymbol(symbol), place), symbol, place);
  }

  #of(type: ts.Type, place: Place): Schema {
    if (type.flags & (TypeFlags.Any | TypeFlags.Unknown)) {
      // The checker stands an `any` of its own in for a name that it cannot resolve.
      if (type.flags & TypeFlags.Any && type !== this.#checker.getAnyType()) {
        failAt(
          place,
          "has a type that cannot be found",
          "Correct its name or its import, or run npm install.",
        );
      }
      return { [PRESERVE_UNKNOWN]: true, nullable: true };
    }
    const members = type.isUnion() ? type.types : [type];
    const present = members.filter(member => !(member.flags & (TypeFlags.Undefined | TypeFlags.Null)));
    const nullable = members.some(member => member.flags & TypeFlags.Null);
    const schemas = present.map(member => this.#ofSingle(member, place));
    const schema = { ...unite(schemas, place), ...(nullable && { nullable }) };
    return type.isUnion() ? this.#withTypeTags(schema, type.aliasSymbol, place) : schema;
  }

  #ofSingle(type: ts.Type, place: Place): Schema {
    if (type.isStringLiteral()) return { type: "string", enum: [type.value] };
    if (type.isNumberLiteral())
      return { type: Number.isInteger(type.value) ? "integer" : "number", enum: [type.value] };
    if (type.flags & TypeFlags.BooleanLiteral)
      return { type: "boolean", enum: [this.#checker.typeToString(type) === "true"] };
    if (type.flags & TypeFlags.TemplateLiteral)
      return { type: "string", pattern: patternOf(type as ts.TemplateLiteralType) };
    if (type.flags & TypeFlags.StringLike) return { type: "string" };
    if (type.flags & TypeFlags.NumberLike) return { type: "number" };
    if (type.flags & TypeFlags.BooleanLike) return { type: "boolean" };
    if (type.flags & TypeFlags.NonPrimitive) return { type: "object", [PRESERVE_UNKNOWN]: true };
    // A branded type, such as `string & { brand: "id" }`.
    const primitive = type.isIntersection() && type.types.find(part => !(part.flags & TypeFlags.Object));
    if (primitive) return this.#ofSingle(primitive, place);
    if (this.#extendsDate(type)) return { type: "string", format: "date-time" };

    const isData =
      type.flags & (TypeFlags.Object | TypeFlags.Intersection) && !type.getCallSignatures().length;
    if (!isData)
      failAt(place, `is ${this.#checker.typeToString(type)}, which JSON cannot hold`, "Use plain data.");
    if (place.parents.includes(type) || place.parents.length > MAX_DEPTH) {
      failAt(place, "contains itself, which a CRD cannot express", "Give the inner field the type unknown.");
    }
    const inside = { ...place, parents: [...place.parents, type] };
    const schema = this.#checker.isArrayLikeType(type)
      ? this.#ofList(type, inside)
      : this.#ofObject(type, inside);
    return this.#namesOf(type).reduce((result, name) => this.#withTypeTags(result, name, place), schema);
  }

  #extendsDate(type: ts.Type): boolean {
    const isDate = type.symbol?.name === "Date" && Boolean(type.getProperty("getTime"));
    return isDate || Boolean(type.getBaseTypes()?.some(base => this.#extendsDate(base)));
  }

  /** The interfaces and aliases that a type is or builds on, with its own last. */
  #namesOf(type: ts.Type): (ts.Symbol | undefined)[] {
    const parts = type.isIntersection() ? type.types : (type.getBaseTypes() ?? []);
    const isNamed = type.symbol?.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.Class);
    return [
      ...parts.flatMap(part => this.#namesOf(part)),
      isNamed ? type.symbol : undefined,
      type.aliasSymbol,
    ];
  }

  #ofList(type: ts.Type, place: Place): Schema {
    const items = this.#of(type.getNumberIndexType()!, { ...place, path: `${place.path}[]` });
    if (!this.#checker.isTupleType(type)) return { type: "array", items };
    const { minLength, fixedLength, combinedFlags } = (type as ts.TupleTypeReference).target;
    const isBounded = !(combinedFlags & ts.ElementFlags.Variable);
    return { type: "array", items, minItems: minLength, ...(isBounded && { maxItems: fixedLength }) };
  }

  #ofObject(type: ts.Type, place: Place): Schema {
    const fields = this.#checker.getPropertiesOfType(type);
    const indexes = this.#checker.getIndexInfosOfType(type);
    const valueTypes = indexes.map(index => index.type).filter(one => !(one.flags & TypeFlags.Never));
    if (fields.length === 0 && valueTypes.length > 0) {
      const at = { ...place, path: `${place.path}[*]` };
      if (valueTypes.some(one => one === this.#checker.getAnyType() || one.flags & TypeFlags.Unknown))
        return { type: "object", [PRESERVE_UNKNOWN]: true };
      const values = unite(
        valueTypes.map(one => this.#of(one, at)),
        at,
      );
      return {
        type: "object",
        additionalProperties: this.#withAliasTags(values, indexes[0]!.declaration?.type, at),
      };
    }

    const properties = new Map<string, Schema>();
    const required: string[] = [];
    for (const field of fields) {
      const declaration = field.valueDeclaration ?? field.declarations?.[0] ?? place.declaration;
      const at = { ...place, path: `${place.path}.${field.name}`, declaration };
      const model = modelFieldOf(field);
      const name = model?.name ?? (this.#lowersInitials ? lowerInitial(field.name) : field.name);
      // kubernetes-fluent-client declares `from` beside `_from`.
      if (model && name !== field.name && type.getProperty(name)) continue;
      if (properties.has(name)) failAt(at, `becomes ${name}, as another field does`, "Rename one of them.");
      if (++this.#fields > MAX_FIELDS)
        failAt(at, `is past the limit of ${MAX_FIELDS} fields`, "Use smaller types.");
      const fieldType = this.#checker.getTypeOfSymbol(field);
      const members = fieldType.isUnion() ? fieldType.types : [fieldType];
      // `field?: never` is how one member of a union rules out a field of another.
      if (members.every(member => member.flags & TypeFlags.Undefined)) continue;
      const schema = this.ofType(fieldType, (declaration as ts.PropertySignature).type, at);
      properties.set(name, this.#documented(model?.correct(schema) ?? schema, field, at));
      const isOptional =
        field.flags & ts.SymbolFlags.Optional || members.some(member => member.flags & TypeFlags.Undefined);
      if (!isOptional) required.push(name);
    }
    // A CRD cannot type both its named fields and the others. And as the type of a field, `{}` takes any object.
    const isOpen =
      valueTypes.length > 0 || (fields.length + indexes.length === 0 && place.parents.length > 1);
    return {
      type: "object",
      properties: Object.fromEntries(properties),
      ...(required.length > 0 && { required }),
      ...(isOpen && { [PRESERVE_UNKNOWN]: true }),
    };
  }

  /** The checker forgets an alias such as `type Port = number`, so its tags are found through the source. */
  #withAliasTags(schema: Schema, node: ts.TypeNode | undefined, place: Place): Schema {
    const follow = (inner: ts.TypeNode | undefined, into = schema): Schema =>
      this.#withAliasTags(into, inner, place);
    const { items, additionalProperties: values } = schema;
    if (!node) return schema;
    if (ts.isParenthesizedTypeNode(node) || ts.isTypeOperatorNode(node)) return follow(node.type);
    if (ts.isArrayTypeNode(node))
      return items ? { ...schema, items: follow(node.elementType, items) } : schema;
    if (ts.isUnionTypeNode(node)) {
      const present = node.types.filter(member => !/^(null|undefined)$/.test(member.getText()));
      return present.length === 1 ? follow(present[0]) : schema;
    }
    if (!ts.isTypeReferenceNode(node)) return schema;

    const [name, [first, second] = []] = [node.typeName.getText(), node.typeArguments];
    if (/^(Readonly)?Array$/.test(name) && items) return { ...schema, items: follow(first, items) };
    if (name === "Record" && typeof values === "object")
      return { ...schema, additionalProperties: follow(second, values) };
    if (/^(Readonly|NonNullable)$/.test(name)) return follow(first);
    const found = this.#checker.getSymbolAtLocation(node.typeName);
    const symbol = found && resolved(this.#checker, found);
    const declaration = symbol?.declarations?.[0];
    if (declaration && ts.isEnumDeclaration(declaration)) return this.#withTypeTags(schema, symbol, place);
    if (!declaration || !ts.isTypeAliasDeclaration(declaration)) return schema;
    return this.#withTypeTags(follow(declaration.type), symbol, place);
  }

  /** The comments on `Record` and its kin are about TypeScript. */
  #withTypeTags(schema: Schema, symbol: ts.Symbol | undefined, place: Place): Schema {
    const file = symbol?.declarations?.[0]?.getSourceFile();
    return !file || /\/lib\.[\w.]+\.d\.ts$/.test(file.fileName)
      ? schema
      : this.#documented(schema, symbol!, place);
  }

  #documented(schema: Schema, symbol: ts.Symbol, place: Place): Schema {
    return documented(schema, symbol, this.#checker, place);
  }
}

function lowerInitial(name: string): string {
  return name.replace(/^./, initial => initial.toLowerCase());
}

function patternOf({ texts, types }: ts.TemplateLiteralType): string {
  const holes = types.map(({ flags }) =>
    flags & TypeFlags.Number ? NUMBER_PATTERN : flags & TypeFlags.BigInt ? "-?[0-9]+" : "[\\s\\S]*",
  );
  return `^${texts.map((text, at) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + (holes[at] ?? "")).join("")}$`;
}
