// What can be asked of a list as a whole.
import {
  about,
  and,
  call,
  FALSE,
  has,
  ifElse,
  isOneOf,
  listOf,
  literal,
  loop,
  not,
  or,
  select,
  TRUE,
} from "../expression/build.js";
import type { Expr } from "../expression/nodes.js";
import { nullish, termOf, textOf } from "./coercion.js";
import { firstOf, iterate, withFreshVariables, segmentsOf } from "./loops.js";
import { strictlyEqual } from "./operators.js";
import { segmentOver } from "./request-values.js";
import { reaches, type Run } from "./run.js";
import { substituteIn } from "./substitute.js";
import { choose, constant, count, fixedList, isText, NEVER, text, UNDEFINED, when } from "./values.js";
import type { Leaf, List, LoopStep, Segment, Step, Value } from "./values.js";

const NESTED = [
  "the number or the text of the items of a nested loop",
  "Ask only whether the list is empty.",
] as const;

/**
 * A list that the callback has made, and so may change. If the order or the count of a list in `from` is
 * unknown, so is its own.
 */
export function newList(run: Run, segments: readonly Segment[], from: readonly List[] = []): List {
  const lacks = from.find(list => list.lacks === "count")?.lacks ?? from.find(list => list.lacks)?.lacks;
  return { type: "list", kind: "Array", segments, lacks, createdAt: { steps: run.steps } };
}

/** What `for…of` and a spread go over. */
export function iterable(run: Run, value: Value): List {
  if (value.type === "list") return value;
  const lists: List[] = [];
  const segments: Segment[] = [];
  const { length } = run.steps;
  run.cases(value, leaf => {
    const list = leaf.type === "mutable" ? unknownItems(leaf.term, leaf.isFromCluster) : leaf;
    if (isText(leaf) || ["opaque", "captured"].includes(leaf.type))
      return run.giveUp("a loop over something that may not be a list", "Check it with Array.isArray first.");
    if (list.type !== "list") return run.throwIf();
    lists.push(list);
    const before = run.steps.slice(length);
    segments.push(
      ...segmentsOf(run, list).map(({ steps, item }) => ({ steps: [...before, ...steps], item })),
    );
    return NEVER;
  });
  return { ...newList(run, segments, lists), createdAt: undefined };
}

export function unknownItems(range: Expr, isFromCluster?: boolean): List {
  const segment = segmentOver(range, item => ({
    type: "mutable",
    term: about(range, "an item", item),
    isItem: true,
    isFromCluster,
  }));
  return { type: "list", kind: "Array", segments: [segment] };
}

export function isEmpty(run: Run, list: List): Expr {
  return not(or(...segmentsOf(run, list).map(({ steps }) => reaches(steps, TRUE))));
}

export function lengthOf(run: Run, list: List): Value {
  const segments = segmentsOf(run, list);
  if (list.lacks === "count")
    return count(
      run.unknown("the number of distinct items", "Ask only whether there are any."),
      isEmpty(run, list),
    );
  const sure = segments.filter(({ steps }) => steps.length === 0).length;
  const terms = segments.filter(({ steps }) => steps.length > 0).map(({ steps }) => sizeOf(run, steps));
  const sum = [...terms, ...(sure > 0 || terms.length === 0 ? [literal(sure)] : [])].reduce((a, b) =>
    call("+", a, b),
  );
  return count(sum, isEmpty(run, list));
}

/** The steps as tests before at most one loop, and the items of that loop which pass the tests after it. */
function flatten(steps: readonly Step[]): { before: Expr; item?: Expr; passing?: Expr } | undefined {
  const at = steps.findIndex(step => "item" in step);
  if (at === -1) return { before: reaches(steps, TRUE) };
  const [{ item, range }, ...after] = steps.slice(at) as [LoopStep, ...Step[]];
  if (after.some(step => "item" in step)) return undefined;
  const test = reaches(after, TRUE);
  return {
    before: reaches(steps.slice(0, at), TRUE),
    item,
    passing: test === TRUE ? range : loop("filter", item, range, test),
  };
}

function sizeOf(run: Run, steps: readonly Step[]): Expr {
  const flat = flatten(steps);
  if (!flat) return run.unknown(...NESTED);
  return ifElse(flat.before, flat.passing ? call("size", flat.passing) : literal(1), literal(0));
}

/** `list[index]`, where a negative index counts from the end. */
export function itemAt(run: Run, list: List, index: number): Value {
  const segments = segmentsOf(run, list);
  const known = index < 0 ? segments.slice(index) : segments.slice(0, index + 1);
  if (!list.lacks && known.every(({ steps }) => steps.length === 0))
    return segments.at(index)?.item ?? UNDEFINED;
  if (index === 0) {
    const { exits, value } = iterate(run, list, item => ({ exits: TRUE, value: item }));
    return choose(exits, value, UNDEFINED);
  }
  const flat = segments.length === 1 && !list.lacks ? flatten(segments[0]!.steps) : undefined;
  if (!flat?.passing) return anyItem(run, list);
  const size = call("size", flat.passing);
  const isThere = index < 0 ? call(">=", size, literal(-index)) : has(select(flat.passing, literal(index)));
  const position = index < 0 ? ifElse(isThere, call("-", size, literal(-index)), literal(0)) : literal(index);
  return choose(
    and(flat.before, isThere),
    substituteIn(segments[0]!.item, flat.item!, select(flat.passing, position)),
    UNDEFINED,
  );
}

export function anyItem(run: Run, list: List): Value {
  const isThis = (): Expr => run.unknown("an item that is taken by its position", "Use some, every or find.");
  return segmentsOf(run, list).reduce(
    (other: Value, segment) => choose(isThis(), firstOf(run, withFreshVariables(run, segment), true), other),
    UNDEFINED,
  );
}

export function includes(run: Run, list: List, value: Value): Expr {
  const segments = segmentsOf(run, list);
  const texts = segments.flatMap(({ steps, item }) => {
    const term =
      steps.length === 0 && item.type === "constant" && isText(item) ? termOf(run, item) : undefined;
    return term?.op === "literal" ? (term.value as string) : [];
  });
  const isAmong = (leaf: Leaf): Expr => {
    if (leaf.type === "text" && texts.length === segments.length) return isOneOf(leaf.term, texts);
    if (leaf.type === "constant" && Number.isNaN(leaf.value))
      return run.unknown("a search for NaN", "Use some, with Number.isNaN.");
    return iterate(run, list, item => ({ exits: strictlyEqual(run, leaf, item), value: NEVER })).exits;
  };
  return segments.length === 0 ? FALSE : when(value, isAmong);
}

export function join(run: Run, list: List, separator: Expr): Value {
  const parts: Expr[] = [];
  iterate(run, list, (item, _index, steps) => {
    const term = textOf(
      run,
      run.branch(
        nullish(item),
        () => constant(""),
        () => item,
      ),
    );
    const flat = flatten(steps);
    const items = flat?.passing ? loop("map", flat.item!, flat.passing, term) : listOf(term);
    parts.push(flat ? ifElse(flat.before, items, literal([])) : run.unknown(...NESTED));
    return { exits: FALSE, value: NEVER };
  });
  if (list.lacks) return text(run.unknown("the order of a list", "Ask only whether the list is empty."));
  if (parts.length === 0) return constant("");
  if (parts.every(({ op }) => op === "list"))
    return text(
      parts
        .map(({ args }) => args[0]!)
        .reduce((a, b) => call("concatText", call("concatText", a, separator), b)),
    );
  return text(
    call(
      "join",
      parts.reduce((a, b) => call("concatLists", a, b)),
      separator,
    ),
  );
}

/** A list with an item for each of another's. */
export function mapItems(run: Run, list: List, change: (item: Value, index: Value) => Segment[]): List {
  const segments: Segment[] = [];
  iterate(run, list, (item, index, steps) => {
    segments.push(
      ...change(item, index).map(made => ({ steps: [...steps, ...made.steps], item: made.item })),
    );
    return { exits: FALSE, value: NEVER };
  });
  return newList(run, segments, [list]);
}

/** The segments of a list that has `item` where `test` holds, and is otherwise empty. */
export function singleItem(item: Value, test = TRUE): Segment[] {
  return test === FALSE ? [] : [{ steps: test === TRUE ? [] : [{ test }], item }];
}

export function pair(first: Value, second: Value): List {
  return fixedList([first, second]);
}
