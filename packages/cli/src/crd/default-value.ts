import { isJsonObject } from "@pepr/sdk/host";
import ts from "typescript";
import { literalOf, resolved, valueOfSymbol } from "./literal.js";
import { failAt, type Place } from "./place.js";
import { INT_OR_STRING, type Schema } from "./schema.js";

/** The value of `@default`: JSON, a literal as TypeScript writes it, a constant, or bare text. */
export function parseDefault(text: string, schema: Schema, checker: ts.TypeChecker, place: Place): unknown {
  const code = /^`([^`]*)`$/.exec(text)?.[1] ?? text;
  if (code === "undefined" || (code === "null" && schema.nullable)) return undefined;
  const expression = expressionOf(code);
  const isQuoted = /^["']/.test(code);
  const takesText = schema.type === "string" || schema[INT_OR_STRING];
  // Bare text must not change its meaning because a constant has its name.
  const isBareWord = takesText && expression && ts.isIdentifier(expression);
  const value = expression && !isBareWord ? literalOf(expression, constantNamed) : undefined;
  if (value !== undefined && fits(value, schema)) return value;
  if (takesText && !isQuoted && fits(code, schema)) return code;
  const allowed = schema.enum?.map(one => JSON.stringify(one)).join(", ");
  return failAt(
    place,
    `has @default ${text}, which is not a value of its type`,
    allowed ? `Give one of ${allowed}.` : "Write the value as JSON, with nothing after it.",
  );

  function constantNamed(name: ts.Expression): unknown {
    const symbol = symbolNamed(name);
    return symbol && valueOfSymbol(checker, symbol);
  }

  function symbolNamed(name: ts.Expression): ts.Symbol | undefined {
    if (ts.isIdentifier(name))
      return checker.resolveName(name.text, place.declaration, ts.SymbolFlags.Value, true);
    if (!ts.isPropertyAccessExpression(name)) return undefined;
    const parent = symbolNamed(name.expression);
    return parent && checker.getTypeOfSymbol(resolved(checker, parent)).getProperty(name.name.text);
  }
}

/** Undefined unless the whole text is one expression. */
function expressionOf(code: string): ts.Expression | undefined {
  const source = `(${code})`;
  if (ts.transpileModule(source, { reportDiagnostics: true }).diagnostics?.length) return undefined;
  const { statements } = ts.createSourceFile("default.ts", source, ts.ScriptTarget.Latest);
  const [statement] = statements;
  const whole = statements.length === 1 && ts.isExpressionStatement(statement!) && statement.expression;
  return whole && ts.isParenthesizedExpression(whole) ? whole.expression : undefined;
}

/** The API server checks the rest when it is given the CRD. */
function fits(value: unknown, schema: Schema): boolean {
  if (value === null) return Boolean(schema.nullable);
  if (schema.enum) return schema.enum.includes(value);
  if (schema[INT_OR_STRING]) return typeof value === "string" || Number.isInteger(value);
  if (schema.type === "integer") return Number.isInteger(value);
  if (schema.type === "array") return Array.isArray(value) && value.every(item => fits(item, schema.items!));
  return schema.type === "object" ? isJsonObject(value) : !schema.type || typeof value === schema.type;
}
