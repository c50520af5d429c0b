// `holder[key]`, `key in holder` and `Object.keys(holder)`.
import {
  about,
  and,
  FALSE,
  has,
  isOneOf,
  literal,
  not,
  or,
  read,
  select,
  TRUE,
} from "../expression/build.js";
import type { Expr } from "../expression/nodes.js";
import { capturedKeys, capturedMember, mutableMember, orNullish } from "./captured.js";
import { nullish, termOf, toText } from "./coercion.js";
import { anyItem, itemAt, lengthOf, newList, singleItem, pair, unknownItems } from "./lists.js";
import { mapAt, segmentOver, valueAt } from "./request-values.js";
import { unknownLike, type Run } from "./run.js";
import { isDeclaredStruct, lacksField, shapeOfField, shapeOfItem } from "./shapes.js";
import { lookUpIn } from "./tables.js";
import { isPlainText, textLength } from "./text.js";
import { boolean, choose, constant, isText, opaque, text, UNDEFINED } from "./values.js";
import type { Leaf, List, RequestObject, Value } from "./values.js";

const INHERITED = Object.getOwnPropertyNames(Object.prototype);
const INHERITED_VALUE = opaque(
  "a member that every object inherits, such as constructor",
  "Use a Map, or check with Object.hasOwn first.",
);
const SECRET_DATA = [
  "the data of a Secret, which CEL sees encoded",
  "Keep this check in a rule of its own.",
] as const;
const NOT_AN_OBJECT = [
  "the keys of something that may not be a plain object",
  "Check its type first, with typeof and Array.isArray.",
] as const;

export function member(run: Run, holder: Value, key: Value): Value {
  return run.cases(holder, leaf => {
    if (nullish(leaf) === TRUE) return run.throwIf();
    return withKey(
      run,
      key,
      name => namedMember(run, leaf, name),
      term => computedMember(run, leaf, term),
    );
  });
}

export function memberNamed(run: Run, holder: Value, name: string): Value {
  return member(run, holder, constant(name));
}

function withKey(
  run: Run,
  key: Value,
  named: (name: string) => Value,
  computed: (term: Expr) => Value,
): Value {
  return run.cases(
    run.cases(key, leaf => toText(run, leaf)),
    leaf => {
      const term = termOf(run, leaf);
      return term.op === "literal" ? named(term.value as string) : computed(term);
    },
  );
}

function namedMember(run: Run, holder: Leaf, key: string): Value {
  const inherited = (prototype: object): Value => (key in prototype ? INHERITED_VALUE : UNDEFINED);
  const isIndex = /^(0|[1-9]\d{0,8})$/.test(key);
  switch (holder.type) {
    case "object": {
      if (holder.shape.mayBeSecret && key === "data") return run.giveUp(...SECRET_DATA);
      const absent = inherited(Object.prototype);
      if (holder.without?.includes(key) || lacksField(holder.shape, key)) return absent;
      const place = select(holder.place, key);
      return valueAt(place, shapeOfField(holder.shape, key), holder.guard, has(place), absent);
    }
    case "record":
      return holder.fields.get(key) ?? inherited(Object.prototype);
    case "captured":
      return capturedMember(run, holder, key);
    case "mutable":
      return mutableMember(run, holder, key);
    case "list":
      if (key === (holder.kind === "Array" ? "length" : "size")) return lengthOf(run, holder);
      return isIndex && holder.kind === "Array"
        ? itemAt(run, holder, Number(key))
        : inherited(globalThis[holder.kind].prototype);
    case "constant": {
      const found: unknown = Reflect.get(Object(holder.value) as object, key);
      return Object(found) === found ? INHERITED_VALUE : constant(found as string | number | undefined);
    }
    case "text":
      if (key === "length") return textLength(holder.term);
      return isIndex ? anyCharacter(run) : inherited(String.prototype);
    case "number":
      return inherited(Number.prototype);
    case "boolean":
      return inherited(Boolean.prototype);
    case "opaque":
      if (holder.members && Object.hasOwn(holder.members, key)) return holder.members[key]!;
      return run.giveUp(holder.what.construct.replace("%s", key), holder.what.advice);
    default:
      return run.giveUp(`the member ${key} of a ${holder.type}`, "Keep the value in a constant of its own.");
  }
}

function anyCharacter(run: Run): Value {
  const term = run.unknown(
    "a character that is taken by its position",
    "Use startsWith, endsWith or a regular expression.",
  );
  return orNullish(term, text(term));
}

function computedMember(run: Run, holder: Leaf, key: Expr): Value {
  const absent = choose(isOneOf(key, INHERITED), INHERITED_VALUE, UNDEFINED);
  if (holder.type === "object") {
    if (!allowsAnyKey(run, holder)) return UNDEFINED;
    const place = select(holder.place, key);
    return valueAt(
      place,
      shapeOfItem(holder.shape),
      and(holder.guard, isKept(holder, key)),
      has(place),
      absent,
    );
  }
  if (holder.type === "mutable") {
    // The object's author chooses the key, and could name an inherited member.
    const term = about(holder.term, "member", key);
    return choose(
      isOneOf(key, INHERITED),
      INHERITED_VALUE,
      orNullish(term, { type: "mutable", term, isFromCluster: holder.isFromCluster }),
    );
  }
  const keys = fixedKeysOf(run, holder);
  if (keys?.every(isPlainText))
    return lookUpIn(
      keys.map(name => [name, namedMember(run, holder, name)]),
      key,
      absent,
    );
  if (holder.type !== "list") return run.giveUp("a computed key", "Use it only on a plain object.");
  return choose(
    run.unknown("a computed key of a list", "Use some, every or find."),
    INHERITED_VALUE,
    anyItem(run, holder),
  );
}

function allowsAnyKey(run: Run, { shape }: RequestObject): boolean {
  if (shape.mayBeSecret) run.giveUp(...SECRET_DATA);
  else if (isDeclaredStruct(shape)) run.giveUp("a computed key of a part of the request", "Name the field.");
  else return true;
  return false;
}

function isKept({ without = [] }: RequestObject, key: Expr): Expr {
  return not(isOneOf(key, without));
}

function fixedKeysOf(run: Run, holder: Leaf): string[] | undefined {
  // An object puts keys that are whole numbers first.
  if (holder.type === "record") return Object.keys(Object.fromEntries(holder.fields));
  return holder.type === "captured" && holder.origin ? capturedKeys(run, holder) : undefined;
}

/** `Object.hasOwn(holder, key)`, or with `inherits` the operator `in`. */
export function hasMember(run: Run, holder: Value, key: Value, inherits = false): Value {
  return run.cases(holder, leaf => {
    if (nullish(leaf) === TRUE) return run.throwIf();
    const ofTerm = (term: Expr): Value => {
      const isInherited = inherits ? isOneOf(term, INHERITED) : FALSE;
      const keys = fixedKeysOf(run, leaf);
      if (keys) return boolean(or(isOneOf(term, keys), isInherited));
      if (leaf.type === "mutable")
        return boolean(or(about(about(leaf.term, "member", term), "is there"), unknownLike(run, leaf.term)));
      if (leaf.type !== "object") return run.giveUp(...NOT_AN_OBJECT);
      const isPlain =
        term.op === "literal" && term.value !== "data" && !lacksField(leaf.shape, term.value as string);
      if (!isPlain && !allowsAnyKey(run, leaf)) return UNDEFINED;
      return boolean(or(and(leaf.guard, isKept(leaf, term), has(select(leaf.place, term))), isInherited));
    };
    return withKey(run, key, name => ofTerm(literal(name)), ofTerm);
  });
}

/** `Object.entries(holder)`, with what `pick` makes of each key and value. */
export function entriesOf(
  run: Run,
  holder: Value,
  pick: (key: Value, value: () => Value) => Value = (key, value) => pair(key, value()),
): Value {
  return run.cases(holder, leaf => {
    if (nullish(leaf) === TRUE) return run.throwIf();
    const keys = fixedKeysOf(run, leaf);
    if (keys)
      return newList(
        run,
        keys.flatMap(key => singleItem(pick(constant(key), () => namedMember(run, leaf, key)))),
      );
    if (leaf.type === "mutable") return unknownItems(unknownLike(run, leaf.term), leaf.isFromCluster);
    if (leaf.type === "object") return allowsAnyKey(run, leaf) ? entriesOfObject(run, leaf, pick) : UNDEFINED;
    const hasNone = !isText(leaf) && ["constant", "number", "boolean"].includes(leaf.type);
    return hasNone ? newList(run, []) : run.giveUp(...NOT_AN_OBJECT);
  });
}

function entriesOfObject(
  run: Run,
  object: RequestObject,
  pick: (key: Value, value: () => Value) => Value,
): List {
  const { place, guard, shape } = object;
  const keyOf = (item: Expr): Expr => read(item, literal(""));
  const { steps, item } = segmentOver(mapAt(place, guard), own =>
    pick(text(keyOf(own)), () => valueAt(select(place, keyOf(own)), shapeOfItem(shape), guard, TRUE)),
  );
  const test = isKept(object, keyOf((steps[0] as { item: Expr }).item));
  // CEL goes over a map in any order.
  return { ...newList(run, [{ steps: test === TRUE ? steps : [...steps, { test }], item }]), lacks: "order" };
}

/** What a rest pattern or a spread copies. */
export function withoutKeys(run: Run, holder: Value, keys: string[]): Value {
  return run.cases(holder, leaf => {
    if (leaf.type === "object") return { ...leaf, without: [...(leaf.without ?? []), ...keys] };
    const hasNone = !isText(leaf) && ["constant", "number", "boolean"].includes(leaf.type);
    const kept = hasNone ? [] : fixedKeysOf(run, leaf)?.filter(key => !keys.includes(key));
    if (!kept) return run.giveUp(...NOT_AN_OBJECT);
    return { type: "record", fields: new Map(kept.map(key => [key, namedMember(run, leaf, key)])) };
  });
}
