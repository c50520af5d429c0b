import { readClosure } from "@pepr/sdk/host";
import { getLineInfo, parse } from "acorn";
import { analyze } from "eslint-scope";
import type * as Js from "estree";

export type FunctionNode = Js.FunctionDeclaration | Js.FunctionExpression | Js.ArrowFunctionExpression;

/** A variable of the bundle, wherever it is declared. */
export interface Variable {
  name: string;
  /** The name in its first declaration. `arguments` has none. */
  declaration: Js.Identifier | undefined;
  /** Each use that takes its value. */
  reads: Js.Identifier[];
  /** What is assigned to it besides its one first value. Undefined where that is not plain. */
  assignments: (Js.Node | undefined)[];
}

/** The bundle's syntax tree, with each name traced to its variable. */
export class Bundle {
  /** Whether it calls `eval`, which could write to any variable. */
  readonly hasEval: boolean;
  readonly #code: string;
  readonly #lineStarts: number[];
  readonly #parents = new Map<Js.Node, Js.Node>();
  readonly #variables = new Map<Js.Node, Variable>();
  readonly #hoisted = new Map<Js.Node, Variable[]>();
  readonly #functions: FunctionNode[] = [];
  readonly #methodNames = new Set<string>();

  constructor(code: string) {
    this.#code = code;
    this.#lineStarts = [
      0,
      ...Array.from(code.matchAll(/\r\n?|[\n\u2028\u2029]/g), end => end.index + end[0].length),
    ];
    const options = { ecmaVersion: "latest", allowReturnOutsideFunction: true, ranges: true } as const;
    const program = parse(code, options) as unknown as Js.Program;
    this.#index(program);
    const { scopes } = analyze(program, {
      ecmaVersion: 2024,
      sourceType: "commonjs",
      optimistic: true,
      fallback: "iteration",
    });
    this.hasEval = scopes.some(scope =>
      scope.references.some(({ identifier, resolved }) => !resolved && identifier.name === "eval"),
    );
    for (const scope of scopes) {
      for (const { name, identifiers, references, defs } of scope.variables) {
        const isVar = defs.some(
          ({ parent }) => parent?.type === "VariableDeclaration" && parent.kind === "var",
        );
        const writes = references.filter(one => one.isWrite());
        const isOnce = (at: Js.Node): boolean => defs.length === 1 && !(isVar && this.#isInLoop(at));
        const variable: Variable = {
          name,
          declaration: identifiers[0],
          reads: references.filter(one => one.isRead()).map(({ identifier }) => identifier as Js.Identifier),
          assignments: writes
            .filter(({ init, identifier }) => !init || !isOnce(identifier as Js.Node))
            .map(({ identifier }) => this.#assignedTo(identifier as Js.Node)),
        };
        for (const use of [...identifiers, ...references.map(({ identifier }) => identifier)])
          this.#variables.set(use as Js.Node, variable);
        if (isVar && defs[0]!.type !== "Parameter")
          this.#hoisted.set(scope.block, [...this.hoistedIn(scope.block), variable]);
      }
    }
  }

  parentOf(node: Js.Node): Js.Node | undefined {
    return this.#parents.get(node);
  }

  /** Undefined for a global, and for anything but a name. */
  variableOf(node: Js.Node): Variable | undefined {
    return this.#variables.get(node);
  }

  /** The variables that a function declares with `var`. */
  hoistedIn(node: Js.Node): Variable[] {
    return this.#hoisted.get(node) ?? [];
  }

  /** Whether some class or object of the bundle has a method of this name. */
  definesMethod(name: string): boolean {
    return this.#methodNames.has(name);
  }

  /** The syntax of a live function. Undefined if the bundle does not define it. */
  definitionOf(live: object): FunctionNode | undefined {
    const closure = readClosure(live);
    if (!closure) return undefined;
    const offset = (this.#lineStarts[closure.line] ?? Infinity) + closure.column;
    const text = Function.prototype.toString.call(live);
    // The text of a method begins with its name, which is not part of its node.
    return this.#functions.findLast(({ range }) => {
      const [start, end] = range!;
      return (
        start <= offset &&
        offset < end &&
        this.#code.startsWith(text, end - text.length) &&
        end - text.length <= start
      );
    });
  }

  /** Both count from 1. */
  positionOf(offset: number): { line: number; column: number } {
    const { line, column } = getLineInfo(this.#code, offset);
    return { line, column: column + 1 };
  }

  #index(program: Js.Node): void {
    for (const pending = [program]; pending.length > 0;) {
      const node = pending.pop()!;
      if (isFunction(node)) this.#noteFunction(node);
      for (const child of childrenOf(node)) {
        this.#parents.set(child, node);
        pending.push(child);
      }
    }
  }

  #noteFunction(node: FunctionNode): void {
    this.#functions.push(node);
    let holder = this.parentOf(node)!;
    if (holder.type === "CallExpression") holder = this.parentOf(holder)!;
    const member =
      holder.type === "AssignmentExpression" && holder.left.type === "MemberExpression"
        ? holder.left
        : undefined;
    const name = member ? keyOf(member) : "key" in holder ? keyOf(holder) : undefined;
    if (name) this.#methodNames.add(name);
  }

  #assignedTo(name: Js.Node): Js.Node | undefined {
    const parent = this.parentOf(name);
    return parent?.type === "AssignmentExpression" && parent.operator === "=" ? parent.right : undefined;
  }

  #isInLoop(node: Js.Node): boolean {
    const parent = this.parentOf(node);
    return (
      parent !== undefined &&
      !isFunction(parent) &&
      (/^(For|While|DoWhile)/.test(parent.type) || this.#isInLoop(parent))
    );
  }
}

export function isFunction(node: Js.Node): node is FunctionNode {
  return (
    node.type === "ArrowFunctionExpression" ||
    node.type === "FunctionExpression" ||
    node.type === "FunctionDeclaration"
  );
}

export function childrenOf(node: Js.Node): Js.Node[] {
  const children: Js.Node[] = [];
  const add = (value: unknown): unknown =>
    typeof (value as Js.Node | null)?.type === "string" && children.push(value as Js.Node);
  for (const value of Object.values(node)) {
    if (Array.isArray(value)) value.forEach(add);
    else add(value);
  }
  return children;
}

/** The name of a member or a property, unless it must be computed. */
export function keyOf(
  node: Js.MemberExpression | Js.Property | Js.MethodDefinition | Js.PropertyDefinition,
): string | undefined {
  const key = node.type === "MemberExpression" ? node.property : node.key;
  if (key.type === "Literal") return String(key.value);
  return key.type === "Identifier" && !node.computed ? key.name : undefined;
}
