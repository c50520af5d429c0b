import { spendStep } from "../expression/step-budget.js";
import { substitute } from "../expression/build.js";
import type { Expr } from "../expression/nodes.js";
import { listOver } from "./request-values.js";
import { boolean, choose, opaque, type Segment, type Value } from "./values.js";

/** A value with something else in place of a loop's variable. One that does not depend on it is returned as it is. */
export function substituteIn(value: Value, item: Expr, replacement: Expr): Value {
  spendStep();
  let hasChanged = false;
  const note = <T>(before: T, after: T): T => ((hasChanged ||= before !== after), after);
  const term = (expr: Expr): Expr => note(expr, substitute(expr, item, replacement));
  const inner = (part: Value): Value => note(part, substituteIn(part, item, replacement));

  const copy = ((): Value => {
    switch (value.type) {
      case "choice":
        return choose(term(value.test), inner(value.then), inner(value.otherwise));
      case "boolean":
        return boolean(term(value.test));
      case "text":
      case "quantity":
      case "mutable":
        return { ...value, term: term(value.term) };
      case "number":
        return { ...value, term: term(value.term), isZero: value.isZero && term(value.isZero) };
      case "object":
        return { ...value, place: term(value.place), guard: term(value.guard) };
      case "record":
        return { ...value, fields: new Map([...value.fields].map(([key, field]) => [key, inner(field)])) };
      case "promise":
        return { ...value, value: inner(value.value) };
      case "list": {
        if (value.source) return listOver(term(value.source.range), value.source.shape);
        const segments = value.segments.map(one => note(one, substituteInSegment(one, item, replacement)));
        return { ...value, segments, createdAt: undefined };
      }
      case "opaque":
        return {
          ...value,
          members:
            value.members &&
            Object.fromEntries(Object.entries(value.members).map(([key, one]) => [key, inner(one)])),
        };
      case "function":
        hasChanged = value.variables.includes(item);
        return opaque(
          "a function that was made in a loop and is used outside it",
          "Call it inside the loop.",
        );
      default:
        return value;
    }
  })();
  return hasChanged ? copy : value;
}

export function substituteInSegment(segment: Segment, item: Expr, replacement: Expr): Segment {
  const term = (expr: Expr): Expr => substitute(expr, item, replacement);
  let isShadowed = false;
  const steps = segment.steps.map(step => {
    if (isShadowed) return step;
    if ("test" in step) return step.test.free.has(item) ? { test: term(step.test) } : step;
    isShadowed = step.item === item;
    return step.range.free.has(item) ? { ...step, range: term(step.range) } : step;
  });
  const value = isShadowed ? segment.item : substituteIn(segment.item, item, replacement);
  const isSame = value === segment.item && steps.every((step, at) => step === segment.steps[at]);
  return isSame ? segment : { steps, item: value };
}
