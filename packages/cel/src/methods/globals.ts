// The globals that a rule can use. To add a function, add an entry here and a row in `test/methods.ts`.
import { about, literal, TRUE } from "../expression/build.js";
import {
  nullish,
  parseNumber,
  textOf,
  toNumber,
  toText,
  truthy,
  unknownNumber,
} from "../evaluate/coercion.js";
import { iterable, newList } from "../evaluate/lists.js";
import { entriesOf, hasMember } from "../evaluate/members.js";
import type { Run } from "../evaluate/run.js";
import {
  boolean,
  choose,
  constant,
  mapLeaves,
  native,
  opaque,
  text,
  UNDEFINED,
  when,
  type Value,
} from "../evaluate/values.js";
import { loggerValue } from "./handles.js";
import { copyOf, setOf } from "./lists.js";

type GlobalFunction = (run: Run, args: Value[]) => Value;

const SEE_DOCS = "Use one of the functions that the docs list.";
const CLOCK = ["the time", "CEL has no clock, so keep this check in a rule of its own."] as const;
const CONSTANTS: Record<string, undefined | number> = { undefined, NaN, Infinity };

export const GLOBAL_FUNCTIONS: Record<string, GlobalFunction> = {
  Boolean: (_run, [value = UNDEFINED]) => boolean(truthy(value)),
  String: (run, [value = constant("")]) => run.cases(value, leaf => toText(run, leaf)),
  Number: (run, [value = constant(0)]) => toNumber(run, value),
  parseInt: parseInteger,
  "Number.parseInt": parseInteger,
  "Array.isArray": (run, [value = UNDEFINED]) =>
    boolean(
      when(value, leaf => {
        if (leaf.type === "mutable") return about(leaf.term, "is a list");
        return leaf.type === "opaque"
          ? run.unknown(leaf.what.construct, leaf.what.advice)
          : literal(leaf.type === "list" && leaf.kind === "Array");
      }),
    ),
  "Array.from": (run, [items = UNDEFINED, change]) =>
    run.cases(items, leaf =>
      change || !["list", "mutable"].includes(leaf.type)
        ? run.giveUp("Array.from with these arguments", "Use a spread, and map.")
        : copyOf(run, iterable(run, leaf)),
    ),
  "Object.keys": (run, [object = UNDEFINED]) => entriesOf(run, object, key => key),
  "Object.values": (run, [object = UNDEFINED]) => entriesOf(run, object, (_key, value) => value()),
  "Object.entries": (run, [object = UNDEFINED]) => entriesOf(run, object),
  "Object.hasOwn": (run, [object = UNDEFINED, key = UNDEFINED]) => hasMember(run, object, key),
  "JSON.stringify": (run, args) => {
    if (args.length > 1 && !args.slice(1).every(({ type }) => type === "constant"))
      return run.giveUp("JSON.stringify with a replacer", SEE_DOCS);
    const term = run.unknown("the text of JSON.stringify", "Compare the fields.");
    return choose(about(term, "is there"), text(term), UNDEFINED);
  },
  "Date.now": run => unknownNumber(run.unknown(...CLOCK)),
  "Math.random": run =>
    unknownNumber(run.unknown("a random number", "Keep this check in a rule of its own.")),
};

export function globalValue(run: Run, name: string): Value {
  if (Object.hasOwn(CONSTANTS, name)) return constant(CONSTANTS[name]);
  if (name === "console") return loggerValue(run);
  if (name === "process") return opaque("process.%s", SEE_DOCS, { env: environment(run) });
  const members = Object.entries(GLOBAL_FUNCTIONS).flatMap(([path, call]): [string, Value][] => {
    const [owner, member = "()"] = path.split(".");
    return owner === name ? [[member, native(args => call(run, args))]] : [];
  });
  if (members.length === 0) return run.giveUp(name, SEE_DOCS);
  return opaque(`${name}.%s`, SEE_DOCS, Object.fromEntries(members));
}

/** `new`, of a global or of something else. */
export function construct(run: Run, name: string | undefined, args: Value[]): Value {
  const [first, second = constant("")] = args;
  if (name === "Set")
    return setOf(
      run,
      iterable(
        run,
        mapLeaves(first ?? UNDEFINED, leaf => (nullish(leaf) === TRUE ? newList(run, []) : leaf)),
      ),
    );
  if (name === "Date" && args.length === 0) {
    const now = run.unknown(...CLOCK);
    return opaque("the time", CLOCK[1], {
      toISOString: native(() => text(about(now, "as text"))),
      getTime: native(() => unknownNumber(now)),
    });
  }
  if (name?.endsWith("Error") && name in globalThis) return opaque("an error", "Throw it.");
  if (name === "RegExp" && first?.type === "constant" && second.type === "constant") {
    try {
      const { source, flags } = new RegExp(first.value as string, second.value as string);
      return { type: "regexp", source, flags };
    } catch {
      return run.throwIf();
    }
  }
  if (name === "RegExp")
    return run.giveUp(
      "a pattern that is made for each request, and may be malformed",
      "Make the RegExp once, and call its test.",
    );
  return run.giveUp(`new ${name ?? "of a class"}`, "Use plain objects, lists and Sets.");
}

/** Any variable may be unset, as a key of this empty object is. */
function environment(run: Run): Value {
  const term = run.unknown(
    "a variable of the environment",
    "Write the value into the source, if it is the same everywhere.",
  );
  return { type: "mutable", term, sample: { index: -1, value: {}, nature: "Object" } };
}

function parseInteger(run: Run, [value = UNDEFINED, radix]: Value[]): Value {
  if (radix && (radix.type !== "constant" || radix.value !== 10))
    return run.giveUp("parseInt with another radix", "Use Number.");
  const term = textOf(run, value);
  return term.op === "literal"
    ? constant(Number.parseInt(term.value as string, radix && 10))
    : parseNumber(run, term, literal("^-?[0-9]{1,15}$"));
}
