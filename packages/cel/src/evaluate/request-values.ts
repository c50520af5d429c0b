// The values in a request, by their place in it.
import {
  and,
  call,
  double,
  FALSE,
  has,
  ifElse,
  isType,
  literal,
  not,
  read,
  TRUE,
  variable,
} from "../expression/build.js";
import { EMPTY_MAP, type Expr, type JsonType } from "../expression/nodes.js";
import { shapeOfItem, typesOf, type Shape } from "./shapes.js";
import {
  boolean,
  choose,
  NULL,
  text,
  UNDEFINED,
  type Leaf,
  type List,
  type Segment,
  type Value,
} from "./values.js";

/** What is at a place. `guard` says that the place can be asked for: what holds it is of the right type. */
export function valueAt(
  place: Expr,
  shape: Shape,
  guard = TRUE,
  isPresent = has(place),
  absent: Value = UNDEFINED,
): Value {
  const types = typesOf(shape);
  const filled = and(guard, isPresent);
  if (types.length === 1 && !shape.isNullable)
    return choose(filled, leafAt(place, shape, types[0]!, guard), absent);

  const anything = read(place, literal(null));
  return types.reduceRight(
    (otherwise, type) => {
      const test = and(guard, types.length === 1 ? not(isType(anything, "null")) : isType(anything, type));
      return choose(test, leafAt(place, shape, type, test), otherwise);
    },
    choose(shape.isNullable ? filled : FALSE, NULL, absent),
  );
}

function leafAt(place: Expr, shape: Shape, type: JsonType, guard: Expr): Leaf {
  const term = (fallback: Expr): Expr => ifElse(guard, read(place, fallback), fallback);
  if (type === "boolean") return boolean(and(guard, read(place, FALSE)));
  if (type === "string") return text(term(literal("")));
  if (type === "list") return listOver(term(literal([])), shapeOfItem(shape));
  if (type === "map") return { type: "object", place, shape, guard };
  if (["integer", "intOrString"].includes(shape.name))
    return { type: "number", term: term(literal(0)), isInteger: true, magnitude: 2 ** 63 };
  // Without `dyn`, CEL can take the fallback's type for the value's, and then fail on a fraction.
  const asDouble = ifElse(guard, call("double", call("dyn", read(place, literal(0)))), double(0));
  return { type: "number", term: asDouble, isInteger: false, magnitude: Number.MAX_VALUE };
}

export function listOver(range: Expr, shape: Shape): List {
  let segments: Segment[] | undefined;
  return {
    type: "list",
    kind: "Array",
    source: { range, shape },
    // Made when asked for, since an item of any type may be such a list again.
    get segments() {
      return (segments ??= [segmentOver(range, item => valueAt(item, shape))]);
    },
  };
}

/** Loops over one range have one variable, so that equal loops are equal trees. */
export function segmentOver(range: Expr, itemOf: (item: Expr) => Value): Segment {
  const item = variable(`in ${range.id}`);
  return { steps: [{ item, range }], item: itemOf(item) };
}

export function mapAt(place: Expr, guard: Expr): Expr {
  return ifElse(guard, read(place, literal(EMPTY_MAP)), literal(EMPTY_MAP));
}
