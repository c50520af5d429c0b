// The local variables of the function that is being evaluated. A cell holds the value of one.
import type { Variable } from "../parse/bundle.js";
import type { Run } from "./run.js";
import type { Cell, Scope, Value } from "./values.js";

export function cellOf(scope: Scope | undefined, variable: Variable): Cell | undefined {
  return scope && (scope.cells.get(variable) ?? cellOf(scope.outer, variable));
}

export function innerScope(outer: Scope): Scope {
  return { cells: new Map(), outer, owner: outer.owner };
}

export function declare(run: Run, scope: Scope, variable: Variable, value: Value): void {
  scope.cells.set(variable, { value, createdAt: { steps: run.steps } });
}
