import { basename, dirname, relative } from "node:path";
import { pluralOf } from "@pepr/sdk/host";
import ts from "typescript";
import { CliError } from "../cli-error.js";
import { checkDetails, type Details } from "./details.js";
import { checkIdentity, type CrdIdentity } from "./identity.js";
import { constantIn, resolved, valueOfSymbol } from "./literal.js";
import { locateNode, type Place } from "./place.js";
import { RULES, type Schema } from "./schema.js";
import { canBeKey, keyedBy } from "./tags.js";
import { TypeSchemas } from "./type-schema.js";

/** One version of a custom resource, as a file under api/ declares it. */
export interface DeclaredVersion extends Pick<CrdIdentity, "kind" | "version" | "plural" | "scope"> {
  path: string;
  /** With the domain. */
  group: string;
  details: Details;
  /** Its marks are not settled yet. */
  schema: Schema;
}

const HEADERS = { kind: "Kind", group: "Group", domain: "Domain" };

/** The versions that a file declares by calling `defineKind`. */
export function readDefinedKinds(
  file: ts.SourceFile,
  checker: ts.TypeChecker,
  warnings: Set<string>,
): DeclaredVersion[] {
  const versions: DeclaredVersion[] = [];
  const visit = (node: ts.Node): void => {
    const callee = ts.isCallExpression(node) && checker.getSymbolAtLocation(node.expression);
    const symbol = callee && resolved(checker, callee);
    // A module can have a function of its own with this name.
    const isOurs =
      symbol && symbol.name === "defineKind" && symbol.valueDeclaration?.getText().includes("KindDefinition");
    if (isOurs) versions.push(readCall(node, checker, warnings));
    ts.forEachChild(node, visit);
  };
  visit(file);
  return versions;
}

function readCall(call: ts.CallExpression, checker: ts.TypeChecker, warnings: Set<string>): DeclaredVersion {
  const path = locateNode(call);
  const given = call.arguments[0] && constantIn(checker, call.arguments[0]);
  const details = checkDetails(given, `${path}: the definition`, warnings);
  const { kind = "", group = "", version = "", plural = pluralOf(kind), scope = "Namespaced" } = details;
  checkIdentity({ kind, group, domain: group, version, plural, scope }, field => `${path}: ${field}`);
  if (!group.includes("."))
    throw new CliError(`${path}: group is "${group}".`, "Give one with a dot, such as example.com.");
  if (!call.typeArguments)
    throw new CliError(`${path}: defineKind has no types.`, `Write defineKind<${kind}Spec, ${kind}Status>.`);

  const instance = checker.getTypeAtLocation(call).getConstructSignatures()[0]!.getReturnType();
  const types = checker.getTypeArguments(instance as ts.TypeReference);
  const schemas = new TypeSchemas(checker, { lowersInitials: false });
  const [spec, status] = ["Spec", "Status"].map((part, index) => {
    const place = { path: kind + part, declaration: call, parents: [], warnings };
    return schemas.ofType(types[index]!, call.typeArguments![index], place);
  }) as [Schema, Schema];

  const conditions = status.properties?.conditions;
  if (conditions?.items && !conditions["x-kubernetes-list-type"] && canBeKey(conditions.items, "type"))
    status.properties!.conditions = keyedBy(conditions, ["type"]);
  // The class says that every object has a spec.
  const canBeEmpty =
    spec.type === "object" && !(spec.required ?? spec.anyOf ?? spec.minProperties ?? spec[RULES]);
  const schema = canBeEmpty
    ? rootOf({ default: {}, ...spec }, status)
    : { ...rootOf(spec, status), required: ["spec"] };
  return { path, kind, group, version, plural, scope, details, schema };
}

/** The version that a file declares by comments. None without a `// Kind:` line. */
export function readCommentedKind(
  file: ts.SourceFile,
  checker: ts.TypeChecker,
  warnings: Set<string>,
): DeclaredVersion[] {
  const path = relative(".", file.fileName);
  const header = (name: string): string | undefined =>
    new RegExp(`^[ \\t]*//[ \\t]*${name}:(.*)$`, "m").exec(file.text)?.[1]!.trim();
  const kind = header(HEADERS.kind);
  if (kind === undefined) return [];

  const find = (name: string, meaning: ts.SymbolFlags): ts.Symbol | undefined => {
    const symbol = checker.resolveName(name, file, meaning, true);
    return symbol && resolved(checker, symbol);
  };
  const constant = find("details", ts.SymbolFlags.Variable);
  const details = checkDetails(
    constant ? valueOfSymbol(checker, constant) : {},
    `${path}: details`,
    warnings,
  );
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

  const schemas = new TypeSchemas(checker, { lowersInitials: true });
  const schemaOf = (suffix: string): Schema | undefined => {
    const symbol = find(kind + suffix, ts.SymbolFlags.Type);
    if (!symbol) return undefined;
    const place: Place = { path: symbol.name, declaration: symbol.declarations![0]!, parents: [], warnings };
    return schemas.ofDeclaration(symbol, place);
  };
  const spec = schemaOf("Spec");
  if (!spec) throw new CliError(`${path} has no type ${kind}Spec.`, "Declare it, or correct // Kind:.");
  const status = schemaOf("Status") ?? { type: "object", properties: {} };
  const condition = schemaOf("StatusCondition");
  if (condition && status.properties) status.properties.conditions ??= { type: "array", items: condition };
  const group = `${identity.group}.${identity.domain}`;
  return [{ ...identity, group, path, details, schema: rootOf(spec, status) }];
}

/** A controller fills the status in one field at a time. */
function rootOf(spec: Schema, { required: _required, anyOf: _anyOf, ...status }: Schema): Schema {
  return { type: "object", properties: { spec, status } };
}
