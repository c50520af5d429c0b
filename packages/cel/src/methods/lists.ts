// The methods of arrays, Sets and Maps. To add one, add an entry here and a row in `test/methods.ts`.
import { isPlainText } from "../evaluate/text.js";
import { FALSE, literal, not } from "../expression/build.js";
import { textOf, truthy } from "../evaluate/coercion.js";
import {
  includes,
  itemAt,
  iterable,
  join,
  lengthOf,
  mapItems,
  newList,
  singleItem,
  pair,
  unknownItems,
} from "../evaluate/lists.js";
import { append, iterate, withFreshVariables, segmentsOf } from "../evaluate/loops.js";
import { strictlyEqual } from "../evaluate/operators.js";
import { unknownLike, type Run } from "../evaluate/run.js";
import { lookUpIn } from "../evaluate/tables.js";
import {
  boolean,
  choose,
  constant,
  count,
  NEVER,
  UNDEFINED,
  type List,
  type Segment,
  type Value,
} from "../evaluate/values.js";

type Method = (run: Run, list: List, args: Value[]) => Value;

/** The methods that call a function for each item. */
export const VISITING: Record<string, Method> = {
  some: (run, list, [test]) => boolean(search(run, list, test, true).exits),
  every: (run, list, [test]) => boolean(not(search(run, list, test, false).exits)),
  find(run, list, [test]) {
    const { exits, value } = search(run, list, test, true);
    return choose(exits, value, UNDEFINED);
  },
  filter: (run, list, [test]) =>
    mapItems(run, list, (item, index) => singleItem(item, truthy(visit(run, list, test, item, index)))),
  map: (run, list, [change]) =>
    mapItems(run, list, (item, index) => singleItem(visit(run, list, change, item, index))),
  flatMap: (run, list, [change]) =>
    flattened(run, list, (item, index) => visit(run, list, change, item, index)),
  forEach(run, list, [action]) {
    iterate(
      run,
      list,
      (item, index) => (visit(run, list, action, item, index), { exits: FALSE, value: NEVER }),
    );
    return UNDEFINED;
  },
};

export const ARRAY_METHODS: Record<string, Method> = {
  ...VISITING,
  includes: (run, list, [value = UNDEFINED, from]) =>
    from ? unsupportedArguments(run, "includes") : boolean(includes(run, list, value)),
  indexOf(run, list, [value = UNDEFINED, from]) {
    if (from) return unsupportedArguments(run, "indexOf");
    const isThere = iterate(run, list, item => ({
      exits: strictlyEqual(run, item, value),
      value: NEVER,
    })).exits;
    const position = run.unknown("the position of an item", "Use includes.");
    return choose(
      isThere,
      count(position, run.unknown("the position of an item", "Use includes.")),
      constant(-1),
    );
  },
  at: (run, list, [index]) =>
    index?.type === "constant" && Number.isInteger(index.value)
      ? itemAt(run, list, index.value as number)
      : unsupportedArguments(run, "at"),
  flat: (run, list, [depth]) =>
    depth ? unsupportedArguments(run, "flat") : flattened(run, list, item => item),
  concat: (run, list, args) =>
    flattened(
      run,
      newList(
        run,
        [list, ...args].flatMap(part => singleItem(part)),
      ),
      item => item,
    ),
  slice: (run, list, args) => (args.length > 0 ? unsupportedArguments(run, "slice") : copyOf(run, list)),
  join: (run, list, [separator = UNDEFINED]) =>
    run.cases(separator, leaf =>
      join(
        run,
        list,
        leaf.type === "constant" && leaf.value === undefined ? literal(",") : textOf(run, leaf),
      ),
    ),
  sort: (run, list, args) =>
    list.createdAt
      ? sort(run, list, args)
      : run.giveUp("sort of a list that the callback did not make", "Use toSorted."),
  toSorted: (run, list, args) => sort(run, copyOf(run, list), args),
};

export const SET_METHODS: Record<string, Method> = {
  has: (run, set, [value = UNDEFINED]) => boolean(includes(run, set, value)),
  values: copyOf,
  keys: copyOf,
};

export const MAP_METHODS: Record<string, Method> = {
  has: (run, map, [key = UNDEFINED]) => boolean(includes(run, partsOf(run, map, 0), key)),
  get(run, map, [key = UNDEFINED]) {
    // Only a captured Map is known, so its entries are.
    const entries = map.segments.map(
      ({ item }) => [0, 1].map(part => itemAt(run, item as List, part)) as [Value, Value],
    );
    const table = entries.flatMap(([name, value]): [string, Value][] =>
      name.type === "constant" && isPlainText(name.value) ? [[name.value, value]] : [],
    );
    return run.cases(key, leaf =>
      leaf.type === "text" && table.length === entries.length
        ? lookUpIn(table, leaf.term, UNDEFINED)
        : entries.reduceRight(
            (other: Value, [name, value]) => choose(strictlyEqual(run, name, leaf), value, other),
            UNDEFINED,
          ),
    );
  },
  keys: (run, map) => partsOf(run, map, 0),
  values: (run, map) => partsOf(run, map, 1),
  entries: (run, map) =>
    mapItems(run, map, entry =>
      singleItem(pair(itemAt(run, entry as List, 0), itemAt(run, entry as List, 1))),
    ),
};

export function push(run: Run, receiver: Value, items: List): Value {
  return run.cases(receiver, list => {
    if (list.type !== "list" || list.kind !== "Array")
      return run.giveUp("a push to something that the callback did not make", "Push to a new list.");
    for (const segment of items.segments) append(run, list, segment);
    if (items.lacks && list.lacks !== "count") list.lacks = items.lacks;
    return count(run.unknown("the result of push", "Read length."));
  });
}

/** `new Set(items)`. */
export function setOf(run: Run, items: List): List {
  const segments = segmentsOf(run, items);
  const values = segments.map(({ steps, item }) =>
    steps.length === 0 && item.type === "constant" ? item.value : item,
  );
  const isKnown = values.every(value => Object(value) !== value);
  const distinct = isKnown ? segments.filter((_, at) => !values.slice(0, at).includes(values[at])) : segments;
  return { type: "list", kind: "Set", segments: distinct, lacks: isKnown ? items.lacks : "count" };
}

export function copyOf(run: Run, list: List): List {
  return newList(run, segmentsOf(run, list), [list]);
}

function visit(run: Run, list: List, callback: Value = UNDEFINED, item: Value, index: Value): Value {
  return run.call(callback, [item, index, list]);
}

function search(run: Run, list: List, test: Value | undefined, wanted: boolean): ReturnType<typeof iterate> {
  return iterate(run, list, (item, index) => {
    const passes = truthy(visit(run, list, test, item, index));
    return { exits: wanted ? passes : not(passes), value: item };
  });
}

function flattened(run: Run, list: List, change: (item: Value, index: Value) => Value): List {
  const inner: List[] = [list];
  const { segments } = mapItems(run, list, (item, index) => {
    const found: Segment[] = [];
    const { length } = run.steps;
    run.cases(change(item, index), leaf => {
      const isArray = leaf.type === "list" && leaf.kind === "Array";
      const part =
        leaf.type === "mutable"
          ? unknownItems(unknownLike(run, leaf.term), leaf.isFromCluster)
          : isArray
            ? leaf
            : newList(run, singleItem(leaf));
      inner.push(part);
      const before = run.steps.slice(length);
      for (const segment of segmentsOf(run, part)) {
        const { steps, item: own } = withFreshVariables(run, segment);
        found.push({ steps: [...before, ...steps], item: own });
      }
      return NEVER;
    });
    return found;
  });
  // The segments of one round are not next to each other, since a segment stands for all rounds.
  const isInterleaved =
    list.segments.some(({ steps }) => steps.some(step => "item" in step)) &&
    segments.length > list.segments.length;
  const result = newList(run, segments, inner);
  return isInterleaved ? { ...result, lacks: result.lacks ?? "order" } : result;
}

function sort(run: Run, list: List, args: Value[]): Value {
  if (args.length > 0) return unsupportedArguments(run, "sort");
  // It turns each item into text, which can fail.
  mapItems(run, iterable(run, list), item => (textOf(run, item), []));
  if (lengthOf(run, list).type !== "constant" || list.segments.length > 1) list.lacks ??= "order";
  return list;
}

function partsOf(run: Run, map: List, index: number): List {
  return mapItems(run, map, entry => singleItem(itemAt(run, entry as List, index)));
}

function unsupportedArguments(run: Run, method: string): Value {
  return run.giveUp(`${method} with these arguments`, "Use the forms that the docs list.");
}
