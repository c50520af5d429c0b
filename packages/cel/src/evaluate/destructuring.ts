// Declarations, parameters and assignments: giving a value to a name, or taking it apart.
import type * as Js from "estree";
import { not } from "../expression/build.js";
import { keyOf } from "../parse/bundle.js";
import { orNullish } from "./captured.js";
import { isUndefined, nullish } from "./coercion.js";
import { itemAt, iterable, newList } from "./lists.js";
import { assign, segmentsOf } from "./loops.js";
import { member, withoutKeys } from "./members.js";
import { unknownLike, type Run } from "./run.js";
import { cellOf, declare } from "./scopes.js";
import { constant, narrowed, type Scope, type Value } from "./values.js";

export function bind(
  run: Run,
  pattern: Js.Node,
  value: Value,
  scope: Scope,
  how: "declare" | "assign",
): void {
  switch (pattern.type) {
    case "Identifier": {
      const variable = run.bundle.variableOf(pattern);
      if (variable && how === "declare") return declare(run, scope, variable, value);
      const cell = variable && cellOf(scope, variable);
      if (cell) return assign(run, cell, value);
      return void run.giveUp(
        "an assignment to a variable outside the callback",
        "Move the effect to a Watch or a rule of its own.",
      );
    }
    case "AssignmentPattern": {
      const given = (): Value => narrowed(value, leaf => not(isUndefined(leaf)));
      const filled = run.branch(isUndefined(value), () => run.evaluate(pattern.right, scope), given);
      return bind(run, pattern.left, filled, scope, how);
    }
    case "ObjectPattern":
      return bindProperties(run, pattern, value, scope, how);
    case "ArrayPattern":
      return bindItems(run, pattern, value, scope, how);
    default:
      return void run.giveUp("an assignment to a field", "Make a new object instead.");
  }
}

function bindProperties(
  run: Run,
  pattern: Js.ObjectPattern,
  value: Value,
  scope: Scope,
  how: "declare" | "assign",
): void {
  const taken: (string | undefined)[] = [];
  run.cases(value, leaf => (leaf.type === "constant" ? run.throwIf(nullish(leaf)) : leaf));
  for (const property of pattern.properties) {
    if (property.type === "RestElement") {
      const rest = taken.includes(undefined)
        ? run.giveUp("a rest pattern after a computed key", "Name the keys.")
        : withoutKeys(run, value, taken as string[]);
      return bind(run, property.argument, rest, scope, how);
    }
    const name = keyOf(property);
    const key = name === undefined ? run.evaluate(property.key, scope) : constant(name);
    taken.push(key.type === "constant" ? String(key.value) : undefined);
    bind(run, property.value, member(run, value, key), scope, how);
  }
}

function bindItems(
  run: Run,
  pattern: Js.ArrayPattern,
  value: Value,
  scope: Scope,
  how: "declare" | "assign",
): void {
  for (const [index, element] of pattern.elements.entries()) {
    if (!element) continue;
    const part = run.cases(value, leaf => {
      if (leaf.type === "mutable") {
        const term = unknownLike(run, leaf.term);
        const state: Value = { type: "mutable", term, isFromCluster: leaf.isFromCluster };
        // An entry of a Map has both its parts, but a list may be too short.
        return leaf.isItem ? state : orNullish(term, state);
      }
      const list = iterable(run, leaf);
      if (element.type !== "RestElement") return itemAt(run, list, index);
      const segments = segmentsOf(run, list);
      const isKnown = !list.lacks && segments.slice(0, index).every(({ steps }) => steps.length === 0);
      return isKnown
        ? newList(run, segments.slice(index))
        : run.giveUp("the rest of a list from the request", "Use filter.");
    });
    bind(run, element.type === "RestElement" ? element.argument : element, part, scope, how);
  }
}
