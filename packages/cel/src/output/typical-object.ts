import { equals, has, literal, not, rebuild, root, select, TRUE } from "../expression/build.js";
import { Facts } from "../expression/facts.js";
import type { Expr } from "../expression/nodes.js";
import { simplify } from "../expression/simplify.js";
import { textAt } from "./filters.js";

/** Whether a test holds for any object with a name, a spec and a container. As a prefilter it would save no call. */
export function holdsForAnyTypicalObject(test: Expr): boolean {
  const object = root("object");
  const named = (holder: Expr, key: string): Expr[] => [
    has(select(holder, key)),
    not(equals(textAt(holder, key), literal(""))),
  ];
  const factsOf = (tests: Expr[]): Facts => tests.reduce((facts, one) => facts.add(one), new Facts());

  const withAContainer = (part: Expr): Expr => {
    if (part.op === "and" || part.op === "or") return rebuild(part, part.args.map(withAContainer));
    if (part.op !== "exists") return part;
    const [item, range, body] = part.args as [Expr, Expr, Expr];
    const isOfAny =
      mentionsContainers(range) &&
      simplify(body, factsOf([...named(item, "name"), ...named(item, "image")])) === TRUE;
    return isOfAny ? TRUE : part;
  };
  const hasContainers = has(select(object, "spec", "containers"));
  return (
    simplify(withAContainer(test), factsOf([hasContainers, ...named(select(object, "metadata"), "name")])) ===
    TRUE
  );
}

function mentionsContainers(range: Expr): boolean {
  return range === literal("containers") || range.args.some(mentionsContainers);
}
