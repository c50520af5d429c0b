// The classes of @kubernetes/client-node describe what its own serializer makes, and not what is on the wire.
import { fieldsOf, structNames, type TypeName } from "@pepr/sdk/kinds";
import ts from "typescript";
import { INT_OR_STRING, type Schema } from "./schema.js";

const QUANTITY: Schema = {
  [INT_OR_STRING]: true,
  pattern: "^[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$",
};

/** A field of one of those classes. */
export interface ModelField {
  /** As on the wire. */
  name: string;
  /** Corrects the schema that its TypeScript type gives. */
  correct(schema: Schema): Schema;
}

export function modelFieldOf(field: ts.Symbol): ModelField | undefined {
  const declaration = field.declarations?.[0];
  const model = declaration?.parent;
  if (!model || !ts.isClassDeclaration(model) || !isInClient(model)) return undefined;
  const name = field.name.replace(/^_/, "");
  const type = structsFor(model.name!.text)
    .map(struct => fieldsOf(struct)!.get(name)?.type)
    .find(Boolean);
  const leaf = type?.replace(/^(\[\]|\{\})+/, "");
  return { name, correct: schema => corrected(schema, leaf) };
}

export function isInClient(node: ts.Node): boolean {
  return node.getSourceFile().fileName.includes("@kubernetes/client-node/");
}

/** The structs of that name, in any group and version, with those of the class's own version first. */
function structsFor(className: string): TypeName[] {
  const [, version, name] = /V(\d+(?:(?:alpha|beta)\d+)?)(\w+)$/.exec(className) ?? [];
  const all = structNames().filter(struct => struct.endsWith(`.${name}`));
  return [...all.filter(struct => struct.endsWith(`.v${version}.${name}`)), ...all];
}

function corrected(schema: Schema, leaf: TypeName | undefined): Schema {
  const { items, additionalProperties: values } = schema;
  if (items) return { ...schema, items: corrected(items, leaf) };
  if (typeof values === "object") return { ...schema, additionalProperties: corrected(values, leaf) };
  if (leaf === "quantity") return { ...QUANTITY };
  if (leaf === "bytes") return { ...schema, format: "byte" };
  // Kubernetes' API conventions allow no fractions.
  return schema.type === "number" ? { ...schema, type: "integer" } : schema;
}
