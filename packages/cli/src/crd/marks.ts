// `@immutable` and the column tags change a CRD elsewhere than at their field. So they only leave a mark on the
// field's schema, and `settleMarks` acts on the marks once the schema is whole.
import { failAt, type Place } from "./place.js";
import { INT_OR_STRING, withRule, type PrinterColumn, type Schema } from "./schema.js";

export const MARKS = Symbol("marks");

export interface Marks {
  place: Place;
  isImmutable?: boolean;
  columns?: { name: string; isWide: boolean }[];
}

export type Marked = Schema & { [MARKS]?: Marks };

/**
 * Where a field is. Its anchor is the nearest enclosing value that has an `oldSelf` in CEL: the root, a map's
 * value, or an item of a list with keys. The rule that keeps an immutable field from being added or removed goes
 * there.
 */
interface Position {
  /** From the root. Undefined inside a list or a map. */
  path: string[] | undefined;
  fromAnchor: string[];
  /** The rules that the anchor is to get. Undefined in a list whose items have no identity. */
  anchorRules: { rule: string; message: string }[] | undefined;
  isInStatus: boolean;
}

const CEL_KEYWORDS =
  /^(true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/;
const CEL_ESCAPES: Record<string, string> = { __: "underscores", ".": "dot", "-": "dash", "/": "slash" };

/** The schema as an API server takes it, and the columns that its fields ask for. */
export function settleMarks(root: Schema): { schema: Schema; columns: PrinterColumn[] } {
  const columns: PrinterColumn[] = [];

  const anchor = (schema: Marked, from: Omit<Position, "fromAnchor">): Schema => {
    const anchorRules: Position["anchorRules"] = from.anchorRules && [];
    const settled = settle(schema, { ...from, fromAnchor: [], anchorRules });
    return (anchorRules ?? []).reduce<Schema>(withRule, settled);
  };

  const settle = ({ [MARKS]: marks, ...given }: Marked, at: Position): Schema => {
    let schema: Schema = given;
    for (const column of marks?.columns ?? []) columns.push(columnOf(column, schema, at, marks!.place));
    if (marks?.isImmutable) schema = immutable(schema, at, marks.place);
    const { properties, items, additionalProperties: values } = schema;
    const inside = { ...at, path: undefined };
    if (items) {
      const hasKeys = schema["x-kubernetes-list-type"] === "map";
      schema.items = anchor(items, hasKeys ? inside : { ...inside, anchorRules: undefined });
    }
    if (typeof values === "object") schema.additionalProperties = anchor(values, inside);
    if (properties) {
      const fields = Object.entries(properties).map(([name, field]) => {
        const isInStatus = at.isInStatus || (at.path?.length === 0 && name === "status");
        const next = {
          path: at.path && [...at.path, name],
          fromAnchor: [...at.fromAnchor, name],
          isInStatus,
        };
        return [name, settle(field, { ...at, ...next })];
      });
      schema.properties = Object.fromEntries(fields) as Schema["properties"];
    }
    // The API server tests null against `enum`, where it never matches, and not against `allOf`.
    if (schema.nullable && schema.enum) return { ...schema, enum: undefined, allOf: [{ enum: schema.enum }] };
    return schema;
  };

  const schema = anchor(root, { path: [], anchorRules: [], isInStatus: false });
  return { schema: JSON.parse(JSON.stringify(schema)) as Schema, columns };
}

/** A rule on a field runs only if the field is there before and after, so another one holds its presence. */
function immutable(schema: Schema, { fromAnchor, anchorRules, isInStatus }: Position, place: Place): Schema {
  if (!anchorRules)
    failAt(
      place,
      "has @immutable, in a list whose items cannot be told apart",
      "Give the list a @listMapKey.",
    );
  if (!schema.type && !schema[INT_OR_STRING])
    failAt(place, "has @immutable, and no one type", "Give it a type.");
  if (fromAnchor.some(name => !/^[A-Za-z_./-][\w./-]*$/.test(name)))
    failAt(place, "has @immutable, and a name in its path that CEL cannot spell", "Rename the field.");
  const steps = fromAnchor.map(name =>
    CEL_KEYWORDS.test(name) ? `__${name}__` : name.replace(/__|[./-]/g, found => `__${CEL_ESCAPES[found]}__`),
  );
  const isIn = (object: string): string =>
    `(${steps.map((_, index) => `has(${[object, ...steps.slice(0, index + 1)].join(".")})`).join(" && ")})`;
  const name = fromAnchor.join(".");
  // A status is empty when its object is created.
  if (steps.length > 0 && isInStatus)
    anchorRules.push({
      rule: `!${isIn("oldSelf")} || ${isIn("self")}`,
      message: `${name} is immutable once set`,
    });
  else if (steps.length > 0)
    anchorRules.push({
      rule: `${isIn("self")} == ${isIn("oldSelf")}`,
      message: `${name} is immutable, so it cannot be added or removed`,
    });
  return withRule(schema, { rule: "self == oldSelf", message: "is immutable" });
}

function columnOf(
  { name, isWide }: NonNullable<Marks["columns"]>[number],
  schema: Schema,
  { path }: Position,
  place: Place,
): PrinterColumn {
  if (!path) failAt(place, "has a column, inside a list or a map", "Give its jsonPath in printerColumns.");
  const jsonPath = path.map(step => `.${step.replaceAll(".", "\\.")}`).join("");
  const priority = isWide ? { priority: 1 } : {};
  if (schema.items?.properties?.type && schema.items.properties.status) {
    if (!/^[\w./-]+$/.test(name))
      failAt(place, "has a column for no condition", "Name one, as in @printColumn Ready.");
    return { name, type: "string", jsonPath: `${jsonPath}[?(@.type=="${name}")].status`, ...priority };
  }
  const isScalar = ["integer", "number", "boolean"].includes(schema.type ?? "");
  const type = schema.format === "date-time" ? "date" : isScalar ? schema.type! : "string";
  return {
    name: name || path.at(-1)!.replace(/^./, initial => initial.toUpperCase()),
    type,
    jsonPath,
    ...priority,
  };
}
