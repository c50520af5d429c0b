import { basename, dirname, relative } from "node:path";
import ts from "typescript";
import { CliError } from "../cli-error.js";
import { checkIdentity, type CrdIdentity } from "./identity.js";
import type { Schema } from "./schema.js";
import { TypeSchemas } from "./type-schema.js";

/** One version of a custom resource, as a file under api/ declares it. */
export interface TypesFile extends CrdIdentity {
  path: string;
  isStorage: boolean;
  schema: Schema;
}

const HEADERS = { kind: "Kind", group: "Group", domain: "Domain" };

/** Undefined for a file with no `// Kind:` line, which only holds types for others. */
export function readTypesFile(file: ts.SourceFile, checker: ts.TypeChecker): TypesFile | undefined {
  const path = relative(".", file.fileName);
  const header = (name: string): string | undefined =>
    new RegExp(`^[ \\t]*//[ \\t]*${name}:(.*)$`, "m").exec(file.text)?.[1]!.trim();
  const kind = header(HEADERS.kind);
  if (kind === undefined) return undefined;

  const details = readDetails(file, checker);
  const identity: CrdIdentity = {
    kind,
    group: header(HEADERS.group) ?? "",
    domain: header(HEADERS.domain) ?? "pepr.dev",
    version: basename(dirname(path)),
    plural: details.plural ?? "",
    scope: details.scope ?? "Namespaced",
    shortName: details.shortName || undefined,
  };
  checkIdentity(identity, field => {
    if (field === "version") return `${path}: the version, which is the folder's name,`;
    return `${path}: ${field in HEADERS ? `// ${HEADERS[field as keyof typeof HEADERS]}:` : `details.${field}`}`;
  });
  const schema = rootSchema(kind, file, checker);
  return { ...identity, path, isStorage: details.storage === "true", schema };
}

function rootSchema(kind: string, file: ts.SourceFile, checker: ts.TypeChecker): Schema {
  const schemas = new TypeSchemas(checker);
  const schemaOf = (suffix: string): Schema | undefined => {
    const symbol = findSymbol(kind + suffix, ts.SymbolFlags.Type, file, checker);
    return symbol && schemas.ofDeclaration(symbol);
  };
  const spec = schemaOf("Spec");
  if (!spec) {
    throw new CliError(
      `${relative(".", file.fileName)} has no type ${kind}Spec.`,
      "Declare it, or correct // Kind:.",
    );
  }
  // A controller fills the status in one field at a time.
  const { required: _required, ...status } = schemaOf("Status") ?? { type: "object", properties: {} };
  const condition = schemaOf("StatusCondition");
  if (condition && status.properties) status.properties.conditions ??= { type: "array", items: condition };
  return { type: "object", properties: { spec, status } };
}

/** The literal fields of `details`, as text. The file is never run. */
function readDetails(file: ts.SourceFile, checker: ts.TypeChecker): Record<string, string | undefined> {
  const details = findSymbol("details", ts.SymbolFlags.Variable, file, checker);
  const fields = details ? checker.getTypeOfSymbol(details).getProperties() : [];
  return Object.fromEntries(
    fields.map(field => {
      const { valueDeclaration: node } = field;
      const type =
        node && ts.isPropertyAssignment(node)
          ? checker.getTypeAtLocation(node.initializer)
          : checker.getTypeOfSymbol(field);
      if (type.isStringLiteral()) return [field.name, type.value];
      if (type.flags & ts.TypeFlags.BooleanLiteral) return [field.name, checker.typeToString(type)];
      throw new CliError(
        `${relative(".", file.fileName)}: details.${field.name} is not a literal.`,
        "Write its value out, and give details no type annotation.",
      );
    }),
  );
}

function findSymbol(
  name: string,
  meaning: ts.SymbolFlags,
  file: ts.SourceFile,
  checker: ts.TypeChecker,
): ts.Symbol | undefined {
  const symbol = checker.resolveName(name, file, meaning, true);
  if (!symbol) return undefined;
  return symbol.flags & ts.SymbolFlags.Alias
    ? checker.getAliasedSymbol(symbol)
    : checker.getExportSymbolOfSymbol(symbol);
}
