import type { Obstacle } from "../expression/nodes.js";

const TYPES = [Object, Array, String, Set, Map, RegExp];

function membersNow(): Map<string, unknown> {
  const membersOf = (name: string, holder: object): [string, unknown][] =>
    Object.entries(Object.getOwnPropertyDescriptors(holder)).map(([key, { value, get }]) => [
      `${name}.${key}`,
      get ?? value,
    ]);
  return new Map(
    TYPES.flatMap(type => [
      ...membersOf(type.name, type),
      ...membersOf(`${type.name}.prototype`, type.prototype as object),
    ]),
  );
}

/** This file is loaded before any module. */
const ORIGINALS = membersNow();

/** The compiler takes JavaScript's own methods for what the standard says. A module can add some, but not replace any. */
export function patchedBuiltIn(): Obstacle | undefined {
  const [name] =
    [...membersNow()].find(([key, member]) =>
      ORIGINALS.has(key) ? ORIGINALS.get(key) !== member : key.startsWith("Object.prototype."),
    ) ?? [];
  return name === undefined
    ? undefined
    : { construct: `a module that replaces ${name}`, advice: "Remove the package that does it." };
}
