import ts from "typescript";

/** The value of an expression that is written out, or that names constants which are. Otherwise undefined. */
export function literalOf(node: ts.Expression, constantOf: (name: ts.Expression) => unknown): unknown {
  const read = (inner: ts.Expression): unknown => literalOf(inner, constantOf);
  if (ts.isParenthesizedExpression(node) || ts.isAsExpression(node) || ts.isSatisfiesExpression(node))
    return read(node.expression);
  if (ts.isStringLiteralLike(node)) return node.text;
  if (ts.isNumericLiteral(node)) return Number(node.text);
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.MinusToken)
    return ts.isNumericLiteral(node.operand) ? -Number(node.operand.text) : undefined;
  if (node.kind === ts.SyntaxKind.NullKeyword) return null;
  if (node.kind === ts.SyntaxKind.TrueKeyword) return true;
  if (node.kind === ts.SyntaxKind.FalseKeyword) return false;
  if (ts.isArrayLiteralExpression(node)) {
    const items = node.elements.flatMap(item =>
      ts.isSpreadElement(item) ? read(item.expression) : [read(item)],
    );
    return items.includes(undefined) ? undefined : items;
  }
  if (!ts.isObjectLiteralExpression(node)) return constantOf(node);

  const entries = node.properties.flatMap((field): [string, unknown][] => {
    if (ts.isSpreadAssignment(field)) return Object.entries(read(field.expression) ?? { "": undefined });
    const name = ts.isComputedPropertyName(field.name) ? read(field.name.expression) : field.name.text;
    const value = ts.isPropertyAssignment(field) ? field.initializer : field.name;
    const isData =
      name !== undefined && (ts.isPropertyAssignment(field) || ts.isShorthandPropertyAssignment(field));
    return [[String(name), isData ? read(value as ts.Expression) : undefined]];
  });
  return entries.some(([, value]) => value === undefined) ? undefined : Object.fromEntries(entries);
}

/** `literalOf` for an expression of a program, in which the checker knows the names. */
export function constantIn(checker: ts.TypeChecker, node: ts.Expression, depth = 0): unknown {
  return literalOf(node, name => {
    const symbol = ts.isShorthandPropertyAssignment(name.parent)
      ? checker.getShorthandAssignmentValueSymbol(name.parent)
      : checker.getSymbolAtLocation(name);
    return symbol && valueOfSymbol(checker, symbol, depth);
  });
}

/** Constants can refer to each other in a circle. */
const MAX_REFERENCES = 32;

export function valueOfSymbol(checker: ts.TypeChecker, symbol: ts.Symbol, depth = 0): unknown {
  const target = resolved(checker, symbol);
  const type = checker.getTypeOfSymbol(target);
  if (type.isStringLiteral() || type.isNumberLiteral()) return type.value;
  const { valueDeclaration: node } = target;
  const initializer =
    node && (ts.isVariableDeclaration(node) || ts.isPropertyAssignment(node)) && node.initializer;
  return initializer && depth < MAX_REFERENCES ? constantIn(checker, initializer, depth + 1) : undefined;
}

/** What an imported or exported name stands for. */
export function resolved(checker: ts.TypeChecker, symbol: ts.Symbol): ts.Symbol {
  return symbol.flags & ts.SymbolFlags.Alias
    ? checker.getAliasedSymbol(symbol)
    : checker.getExportSymbolOfSymbol(symbol);
}
