// A loop over a list in the request is evaluated once, for an item that stands for them all. What its body does
// to variables and lists from outside is held back until it ends, and then takes effect for all rounds at once.
import { and, FALSE, literal, loop, not, or, select, TRUE, variable } from "../expression/build.js";
import type { Expr } from "../expression/nodes.js";
import { simplify } from "../expression/simplify.js";
import { reaches, type Run } from "./run.js";
import { substituteIn, substituteInSegment } from "./substitute.js";
import { choose, constant, isSame, NEVER, UNDEFINED } from "./values.js";
import type { CreationPoint, Cell, List, LoopStep, Segment, Step, Value } from "./values.js";

/** How one round of a loop ends. */
export interface Iteration {
  /** When it ends the loop. */
  exits: Expr;
  value: Value;
}

type Visit = (item: Value, index: Value, steps: readonly Step[]) => Iteration;

type Change = Segment & { target: Cell | List };

interface Loop {
  /** The number of steps that lead to it. */
  depth: number;
  reads: Set<Cell | List>;
  changes: Change[];
}

/** The loops that are being evaluated, each under the first of its steps. */
const loops = new WeakMap<Step, Loop>();

const CARRIED = [
  "a value that one round of a loop hands to the next",
  "Use some, every or filter, or push to a list that the loop does not read.",
] as const;
const ORDER = [
  "the order of a list",
  "Let the verdict depend on which items there are, and not on which comes first.",
] as const;

/** The steps since something was made. Undefined if it was made in a loop that has ended. */
function stepsSince(run: Run, { steps }: CreationPoint): readonly Step[] | undefined {
  const parting = steps.findIndex((step, at) => step !== run.steps[at]);
  if (parting === -1) return run.steps.slice(steps.length);
  return steps.slice(parting).some(step => "item" in step) ? undefined : run.steps.slice(parting);
}

function loopsSince(run: Run, createdAt: CreationPoint): Loop[] {
  return (stepsSince(run, createdAt) ?? []).flatMap(step => loops.get(step) ?? []);
}

function noteRead(run: Run, target: Cell | List): void {
  for (const { reads, changes } of target.createdAt ? loopsSince(run, target.createdAt) : []) {
    reads.add(target);
    if (changes.some(change => change.target === target)) run.giveUp(...CARRIED);
  }
}

export function readCell(run: Run, cell: Cell): Value {
  noteRead(run, cell);
  return cell.value;
}

export function segmentsOf(run: Run, list: List): readonly Segment[] {
  noteRead(run, list);
  return list.segments;
}

export function assign(run: Run, cell: Cell, value: Value): void {
  change(run, cell, { steps: [], item: value });
}

export function append(run: Run, list: List, segment: Segment): void {
  change(run, list, withFreshVariables(run, segment));
}

function change(run: Run, target: Cell | List, { steps, item }: Segment): void {
  const since = target.createdAt && stepsSince(run, target.createdAt);
  if (!since)
    return void run.giveUp(
      "a change to something that the callback did not make here",
      "Make a new list with filter, map or a spread.",
    );
  const around = loopsSince(run, target.createdAt!);
  const innermost = around.at(-1);
  if (around.some(({ reads }) => reads.has(target))) run.giveUp(...CARRIED);
  if (innermost)
    innermost.changes.push({ target, steps: [...run.steps.slice(innermost.depth), ...steps], item });
  else if ("segments" in target)
    target.segments = [...target.segments, { steps: [...since, ...steps], item }];
  else target.value = choose(reaches(since, TRUE), item, target.value);
}

/**
 * The segment, with a new variable in place of each that a surrounding loop uses, as when a list is looped over
 * within a loop over itself.
 */
export function withFreshVariables(run: Run, segment: Segment): Segment {
  const taken = run.variables;
  const at = segment.steps.findIndex(step => "item" in step && taken.includes(step.item));
  if (at === -1) return segment;
  const { item, range } = segment.steps[at] as LoopStep;
  const fresh = variable();
  const rest = substituteInSegment({ steps: segment.steps.slice(at + 1), item: segment.item }, item, fresh);
  return withFreshVariables(run, {
    steps: [...segment.steps.slice(0, at), { item: fresh, range }, ...rest.steps],
    item: rest.item,
  });
}

/** Evaluates a loop's body for each segment of a list. `visit` is given the steps that lead to its item. */
export function iterate(run: Run, list: List, visit: Visit): Iteration {
  const segments = segmentsOf(run, list);
  const round = list.lacks ? inAnyOrder(run, list, visit) : inOrder(run, segments, visit);
  if (list.segments !== segments)
    run.giveUp("a list that changes while a loop goes over it", "Push to another list.");
  return round;
}

function inOrder(run: Run, segments: readonly Segment[], visit: Visit): Iteration {
  const ends: Iteration[] = [];
  let ended = FALSE;
  let isCounted = true;
  for (const [position, segment] of segments.entries()) {
    if (ended === TRUE) break;
    isCounted &&= segment.steps.length === 0;
    const { steps, item } = withFreshVariables(run, segment);
    const body = (): Iteration => visit(item, isCounted ? constant(position) : unknownIndex(run), steps);
    ends.push(run.assuming(not(ended), () => runSegment(run, steps, body, false)));
    ended = or(ended, ends.at(-1)!.exits);
  }
  return {
    exits: ended,
    value: ends.reduceRight((later: Value, { exits, value }) => choose(exits, value, later), NEVER),
  };
}

/** Any segment may come first, so even one without a loop of its own cannot hand a value to the next. */
function inAnyOrder(run: Run, { segments, lacks }: List, visit: Visit): Iteration {
  const whole: Step = { test: TRUE };
  const state: Loop = { depth: run.steps.length, reads: new Set(), changes: [] };
  loops.set(whole, state);
  const exitsOf = (ends: Iteration[]): Expr => or(...ends.map(({ exits }) => exits));
  const wasReached = (ends: Iteration[]): Expr =>
    segments.length > 1 ? unlessCutShort(run, exitsOf(ends)) : TRUE;
  const runEach = (): Iteration[] =>
    segments.map(segment => {
      const { steps, item } = withFreshVariables(run, segment);
      return runSegment(run, steps, () => visit(item, unknownIndex(run), steps), true);
    });
  const ends = run.within([whole], runEach, wasReached);
  for (const { target } of state.changes)
    if ("segments" in target && target.lacks !== "count") target.lacks = lacks;
  applyChanges(run, state.changes, () => wasReached(ends));

  const value = ends.reduceRight((later: Value, { exits, value: own }, at) => {
    const isFirst = isSame(own, later) ? TRUE : unlessCutShort(run, exitsOf(ends.slice(at + 1)));
    return choose(and(exits, isFirst), own, later);
  }, NEVER);
  return { exits: exitsOf(ends), value };
}

/**
 * Whether a given round runs at all. It does if no round ends the loop. Otherwise that depends on the order of
 * the items, which is unknown.
 */
function unlessCutShort(run: Run, ends: Expr): Expr {
  return or(not(ends), run.unknown(...ORDER));
}

function unknownIndex(run: Run): Value {
  const term = run.unknown("the position of an item", "Use the item itself.");
  return { type: "number", term, isInteger: true, magnitude: 1e9 };
}

function runSegment(
  run: Run,
  given: readonly Step[],
  body: () => Iteration,
  isUnordered: boolean,
): Iteration {
  // Copies, since a step tells one run of a loop from another.
  const steps = given.map(step => ({ ...step }));
  const first = steps.find(step => "item" in step);
  if (!first) {
    const { exits, value } = run.within(steps, body);
    return { exits: reaches(steps, exits), value };
  }

  const state: Loop = { depth: run.steps.length, reads: new Set(), changes: [] };
  loops.set(first, state);
  const wasReached = ({ exits }: Iteration): Expr => unlessCutShort(run, reaches(steps, exits));
  const round = run.within(steps, body, wasReached);
  applyChanges(run, state.changes, change => {
    // If every round that ends the loop also makes this assignment, it is made whichever comes first.
    const isMade = reaches(change.steps.slice(steps.length), TRUE);
    return !("segments" in change.target) && simplify(and(round.exits, not(isMade))) === FALSE
      ? TRUE
      : wasReached(round);
  });
  const value =
    round.exits === FALSE
      ? NEVER
      : firstOf(run, { steps: [...steps, { test: round.exits }], item: round.value }, isUnordered);
  return { exits: reaches(steps, round.exits), value };
}

/**
 * Makes the changes that a loop has held back. `wasReached` gives the test that the loop had not ended before a
 * change.
 */
function applyChanges(run: Run, changes: Change[], wasReached: (change: Change) => Expr): void {
  for (const [at, change] of changes.entries()) {
    const { target, steps, item } = change;
    const earlier = changes.slice(0, at).filter(other => other.target === target);
    if ("segments" in target) {
      // The items of two pushes take turns.
      if (earlier.length > 0) target.lacks ??= "order";
      append(run, target, { steps: [{ test: wasReached(change) }, ...steps], item });
      continue;
    }
    // Of two assignments that are both made, in different rounds, either may be the last.
    const rivals = earlier
      .filter(other => !isSame(other.item, item))
      .map(other => reaches(other.steps, TRUE));
    const isLast = or(not(or(...rivals)), run.unknown(...ORDER));
    const value = firstOf(run, { steps, item }, true);
    run.assuming(and(reaches(steps, TRUE), wasReached(change), isLast), () => assign(run, target, value));
  }
}

/** A segment's first item, or with `isUnordered` any one of them, given that it has one. */
export function firstOf(run: Run, { steps, item }: Segment, isUnordered: boolean): Value {
  const at = steps.findIndex(step => "item" in step);
  if (at === -1 || item === UNDEFINED) return item;
  const own = steps[at] as LoopStep;
  const rest = steps.slice(at + 1);
  const passing = loop("filter", own.item, own.range, reaches(rest, TRUE));
  const chosen = isUnordered ? run.unknown(...ORDER) : select(passing, literal(0));
  return substituteIn(firstOf(run, { steps: rest, item }, isUnordered), own.item, chosen);
}
