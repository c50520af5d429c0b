import ts from "typescript";
import { closest } from "../suggestion.js";
import { parseDefault } from "./default-value.js";
import { isInClient } from "./kubernetes-models.js";
import { MARKS, type Marked, type Marks } from "./marks.js";
import { failAt, warnAt, type Place } from "./place.js";
import { INT_OR_STRING, withRule, type Schema } from "./schema.js";

interface Tag {
  name: string;
  text: string;
  /** The tag after it. */
  next?: Pick<Tag, "name" | "text">;
  place: Place;
  checker: ts.TypeChecker;
}

type Effect = (schema: Marked, tag: Tag) => Marked;

const NUMBERS = ["number", "integer"];
/** Those that the API server checks. It ignores any other. */
const FORMATS = (
  "bsonobjectid uri email hostname ipv4 ipv6 cidr mac uuid uuid3 uuid4 uuid5 isbn isbn10 isbn13 creditcard ssn " +
  "hexcolor rgbcolor byte password date duration date-time datetime k8s-short-name k8s-long-name"
).split(" ");
/** These document a field, and do not restrict it. */
const PROSE =
  /^(deprecated|example|see|link|since|remarks|todo|author|internal|public|alpha|beta|experimental)$/;

const EFFECTS: Record<string, Effect> = {
  integer: onValues(NUMBERS, schema => ({ ...schema, ...(schema.type && { type: "integer" }) }), failAt),
  minimum: onValues(NUMBERS, setNumber),
  maximum: onValues(NUMBERS, setNumber),
  exclusiveMinimum: onValues(NUMBERS, setExclusive("minimum")),
  exclusiveMaximum: onValues(NUMBERS, setExclusive("maximum")),
  multipleOf: onValues(NUMBERS, setNumber),
  minLength: onValues(["string"], setCount),
  maxLength: onValues(["string"], setCount),
  pattern: onValues(["string"], (schema, { text }) => ({ ...schema, pattern: patternOf(firstLine(text)) })),
  format: onValues(["string", ...NUMBERS], setFormat),
  minItems: on(["array"], setCount),
  maxItems: on(["array"], setCount),
  minProperties: on(["object"], setCount),
  maxProperties: on(["object"], setCount),
  listType: on(["array"], setChoice("x-kubernetes-list-type", ["atomic", "set", "map"])),
  listMapKey: on(["array"], setKeys),
  mapType: on(["object"], setChoice("x-kubernetes-map-type", ["atomic", "granular"])),
  default: setDefault,
  defaultValue: setDefault,
  rule: addRule,
  message: schema => schema,
  immutable: (schema, { place }) => marked(schema, { place, isImmutable: true }),
  printColumn: addColumn,
  wideColumn: addColumn,
};

/** Adds what the JSDoc comment of a field or a type says. Doing so twice changes nothing. */
export function documented(schema: Marked, symbol: ts.Symbol, checker: ts.TypeChecker, at: Place): Marked {
  const declaration = symbol.declarations?.[0];
  const place = { ...at, declaration: declaration ?? at.declaration };
  const tags = tagsOf(symbol, checker);
  const isOwn = !place.declaration.getSourceFile().fileName.includes("/node_modules/");
  if (declaration && isOwn) warnOfStrayTags(declaration, tags, place);

  let description = plain(symbol.getDocumentationComment(checker));
  if (isInClient(place.declaration)) description = description.replace(/\\(["'])/g, "$1");
  const deprecation = tags.find(({ name }) => name === "deprecated");
  if (deprecation)
    description = `Deprecated. ${deprecation.text}\n\n${description}`.replace(/ \n/, "\n").trim();

  const described = description ? Object.assign({ description }, schema, { description }) : schema;
  // A default is checked against the type, which the other tags can change.
  const isDefault = ({ name }: { name: string }): number => Number(name.startsWith("default"));
  return tags
    .map((tag, index) => ({ ...tag, next: tags[index + 1], previous: tags[index - 1], place, checker }))
    .sort((one, other) => isDefault(one) - isDefault(other))
    .reduce((result: Marked, tag) => {
      if (tag.name === "message" && tag.previous?.name !== "rule")
        failAt(place, "has a @message that follows no @rule", "Put it after its rule.");
      if (Object.hasOwn(EFFECTS, tag.name)) return EFFECTS[tag.name]!(result, tag);
      if (isOwn && !PROSE.test(tag.name)) warnOfUnknownTag(tag);
      return result;
    }, described);
}

function tagsOf(symbol: ts.Symbol, checker: ts.TypeChecker): Pick<Tag, "name" | "text">[] {
  const tags: Pick<Tag, "name" | "text">[] = [];
  for (const { name, text } of symbol.getJsDocTags(checker)) {
    // The compiler starts a tag at any `@` after a space, as in the pattern `[^ @]`.
    if (name) tags.push({ name, text: plain(text) });
    else if (tags.length > 0) tags.at(-1)!.text += ` @${plain(text)}`;
  }
  return tags;
}

function plain(parts: ts.SymbolDisplayPart[] | undefined): string {
  return ts.displayPartsToString(parts).replaceAll("\r\n", "\n").trim();
}

function firstLine(text: string): string {
  return text.split("\n")[0]!.trim();
}

function warnOfUnknownTag({ name, place }: Tag): void {
  const names = Object.keys(EFFECTS);
  const meant = closest(name, names) ?? names.find(known => known.startsWith(name));
  const fix = meant ? `Did you mean @${meant}?` : `The tags are ${names.map(one => `@${one}`).join(", ")}.`;
  warnAt(place, `has the unknown tag @${name}, which has no effect`, fix);
}

/** The compiler passes over a plain comment, and a JSDoc one on the line of what comes before it. */
function warnOfStrayTags(declaration: ts.Node, tags: { name: string }[], place: Place): void {
  const before = declaration.getFullText().slice(0, declaration.getLeadingTriviaWidth());
  for (const [, name] of before.matchAll(/(?:\/\/|\*)\s*@(\w+)/g)) {
    if (!Object.hasOwn(EFFECTS, name!) || tags.some(tag => tag.name === name)) continue;
    const fix = "Put it in a /** */ comment that begins its line, above the field.";
    warnAt(place, `has @${name} in a comment that is not its JSDoc, where it has no effect`, fix);
  }
}

function on(types: string[], effect: Effect, complain: typeof warnAt = warnAt): Effect {
  return (schema, tag) => {
    const isEither = schema[INT_OR_STRING] && !types.includes("array") && !types.includes("object");
    if (isEither || types.includes(schema.type ?? "")) return effect(schema, tag);
    complain(tag.place, `has @${tag.name} but is no ${types[0]}`, "Remove the tag, which has no effect.");
    return schema;
  };
}

/** On a list or a map, a tag about single values is about those in it. */
function onValues(types: string[], effect: Effect, complain?: typeof warnAt): Effect {
  const descend: Effect = (schema, tag) => {
    const { items, additionalProperties: values } = schema;
    if (items) return { ...schema, items: descend(items, tag) };
    if (typeof values === "object") return { ...schema, additionalProperties: descend(values, tag) };
    return on(types, effect, complain)(schema, tag);
  };
  return descend;
}

function numberOf({ name, text, place }: Tag): number {
  const number = Number(firstLine(text));
  return text && Number.isFinite(number)
    ? number
    : failAt(place, `has @${name} ${text}`, "Give it a number.");
}

function setNumber(schema: Marked, tag: Tag): Marked {
  return { ...schema, [tag.name]: numberOf(tag) };
}

function setCount(schema: Marked, tag: Tag): Marked {
  if (Number.isInteger(numberOf(tag)) && numberOf(tag) >= 0) return setNumber(schema, tag);
  return failAt(tag.place, `has @${tag.name} ${tag.text}`, "Give it a whole number.");
}

/** A CRD has OpenAPI 3.0's form, which is a flag beside the bound. */
function setExclusive(bound: string): Effect {
  return (schema, tag) => ({ ...schema, [bound]: numberOf(tag), [tag.name]: true });
}

/** Quotes or slashes around an anchored pattern would make one that matches nothing. */
function patternOf(text: string): string {
  const [, , inner, flags] = /^(["'`/])(\^.*|.*\$)\1([imsu]*)$/.exec(text) ?? [];
  const modes = flags?.replace("u", "");
  return inner === undefined ? text : `${modes ? `(?${modes})` : ""}${inner}`;
}

function setFormat(schema: Marked, { text, place }: Tag): Marked {
  const format = firstLine(text).replace(/^(["'`])(.*)\1$/, "$2");
  const known = NUMBERS.includes(schema.type ?? "") ? ["int32", "int64", "float", "double"] : FORMATS;
  if (!known.includes(format)) {
    const meant = closest(format, known);
    const fix = meant ? `Did you mean ${meant}?` : `It knows ${known.join(", ")}.`;
    warnAt(place, `has @format ${format}, which the API server does not check`, fix);
  }
  return {
    ...schema,
    format,
    ...(schema.type === "number" && /^int(32|64)$/.test(format) && { type: "integer" }),
  };
}

function setChoice(keyword: string, choices: string[]): Effect {
  return (schema, { name, text, place }) =>
    choices.includes(firstLine(text))
      ? { ...schema, [keyword]: firstLine(text) }
      : failAt(place, `has @${name} ${text}`, `Give one of ${choices.join(", ")}.`);
}

function setKeys(schema: Marked, { text, place }: Tag): Marked {
  const keys = firstLine(text).split(/[\s,]+/);
  const bad = keys.find(key => !canBeKey(schema.items!, key));
  if (bad !== undefined) {
    const fix =
      "Name a field of its items that is text, a number or a boolean, and is required or has a @default.";
    failAt(place, `has @listMapKey ${bad}`, fix);
  }
  return keyedBy(schema, keys);
}

export function canBeKey({ properties = {}, required = [] }: Schema, key: string): boolean {
  const field = Object.hasOwn(properties, key) ? properties[key] : undefined;
  if (!field || field.nullable || !field.type || ["object", "array"].includes(field.type)) return false;
  return required.includes(key) || field.default !== undefined;
}

export function keyedBy(list: Marked, keys: string[]): Marked {
  const all = [...new Set([...(list["x-kubernetes-list-map-keys"] ?? []), ...keys])];
  return { ...list, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": all };
}

function setDefault(schema: Marked, { text, checker, place }: Tag): Marked {
  return { ...schema, default: parseDefault(text, schema, checker, place) };
}

function addRule(schema: Marked, { text, next, place }: Tag): Marked {
  if (!text) failAt(place, "has an empty @rule", "Give it a CEL expression, such as self.min <= self.max.");
  // The API server refuses a line break in a message, and in a rule that has none.
  const oneLine = (lines: string): string => lines.replace(/\s*\n\s*/g, " ");
  return withRule(schema, {
    rule: oneLine(text),
    ...(next?.name === "message" && { message: oneLine(next.text) }),
  });
}

function addColumn(schema: Marked, { name: tag, text, place }: Tag): Marked {
  const name = firstLine(text);
  const others = (schema[MARKS]?.columns ?? []).filter(column => column.name !== name);
  return marked(schema, { place, columns: [...others, { name, isWide: tag === "wideColumn" }] });
}

function marked(schema: Marked, marks: Marks): Marked {
  return { ...schema, [MARKS]: { ...schema[MARKS], ...marks } };
}
