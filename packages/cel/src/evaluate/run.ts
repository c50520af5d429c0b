// One evaluation of a callback. Every branch is taken, under the steps that lead to it, and what happens there
// besides the result is kept: when the callback throws, and when it does something that cannot be followed.
import type { PremiseReader } from "@pepr/sdk/host";
import type * as Js from "estree";
import { and, FALSE, loop, not, or, partsOf, TRUE, unknown } from "../expression/build.js";
import { spendStep } from "../expression/step-budget.js";
import type { Expr, Obstacle } from "../expression/nodes.js";
import type { Bundle } from "../parse/bundle.js";
import { choose, NEVER, type Leaf, type Scope, type Step, type Value } from "./values.js";

/** The parts that call each other. They are handed in, so that their files need not import each other. */
export interface Interpreter {
  evaluate(run: Run, node: Js.Node, scope: Scope): Value;
  call(run: Run, callee: Value, args: Value[]): Value;
  member(run: Run, holder: Value, key: Value): Value;
  callMethod(run: Run, receiver: Leaf, name: string, args: Value[]): Value;
}

/** When some way of taking the steps ends where the test holds. */
export function reaches(steps: readonly Step[], test: Expr): Expr {
  return steps.reduceRight(
    (inner, step) => ("test" in step ? and(step.test, inner) : loop("exists", step.item, step.range, inner)),
    test,
  );
}

export class Run {
  readonly bundle: Bundle;
  readonly reader: PremiseReader;
  /** What leads to the code that is being evaluated. */
  steps: readonly Step[] = [];
  /** Where that code is in the bundle. */
  offset = 0;
  /** The functions that it is called from. */
  readonly callers: Js.Node[] = [];
  /**
   * When the code so far throws, and when it does something that cannot be followed. Both tests take `steps` for
   * granted; `within` adds the steps to them on its way out.
   */
  throws = FALSE;
  givesUp = FALSE;
  /**
   * The unknown that stands for each mutable variable or object. An `await` clears it, since they can change
   * then.
   */
  readonly mutableTerms = new Map<object, Expr>();
  readonly #interpreter: Interpreter;

  constructor(bundle: Bundle, reader: PremiseReader, interpreter: Interpreter) {
    this.bundle = bundle;
    this.reader = reader;
    this.#interpreter = interpreter;
  }

  /** The variables of the loops around the code. */
  get variables(): Expr[] {
    return this.steps.flatMap(step => ("item" in step ? step.item : []));
  }

  evaluate(node: Js.Node, scope: Scope): Value {
    spendStep();
    const outer = this.offset;
    this.at(node);
    const value = this.#interpreter.evaluate(this, node, scope);
    this.offset = outer;
    return value;
  }

  at(node: Js.Node): void {
    this.offset = node.range![0];
  }

  call(callee: Value, args: Value[]): Value {
    return this.#interpreter.call(this, callee, args);
  }

  member(holder: Value, key: Value): Value {
    return this.#interpreter.member(this, holder, key);
  }

  callMethod(receiver: Leaf, name: string): Value {
    return this.#interpreter.callMethod(this, receiver, name, []);
  }

  throwIf(test = TRUE): Value {
    this.throws = or(this.throws, test);
    return NEVER;
  }

  /** Notes that where `test` holds the callback cannot be followed, so that such a request goes to the webhook. */
  giveUp(construct: string, advice: string, test = TRUE): Value {
    this.givesUp = or(this.givesUp, and(test, this.unknown(construct, advice)));
    return NEVER;
  }

  /** A test or a term that cannot be known, of code that neither throws nor has an effect. */
  unknown(construct: string, advice: string): Expr {
    return unknown(this.obstacle(construct, advice), this.variables);
  }

  obstacle(construct: string, advice: string): Obstacle {
    return { offset: this.offset, construct, advice };
  }

  /** Evaluates code under more steps. `alsoThrowsIf` can narrow when what it throws counts. */
  within<T>(steps: readonly Step[], evaluate: () => T, alsoThrowsIf?: (result: T) => Expr): T {
    const outer = { steps: this.steps, throws: this.throws, givesUp: this.givesUp };
    Object.assign(this, { steps: [...outer.steps, ...steps], throws: FALSE, givesUp: FALSE });
    const result = evaluate();
    const [throws, givesUp] = [this.throws, this.givesUp];
    Object.assign(this, outer);
    this.givesUp = or(outer.givesUp, reaches(steps, givesUp));
    // What throws with fewer steps need not be noted again, as in each round of a loop over constants.
    const isNoted = (test: Expr): boolean =>
      partsOf("or", outer.throws).includes(test) &&
      !steps.some(step => "item" in step && test.free.has(step.item));
    const fresh = or(...partsOf("or", throws).filter(test => !isNoted(test)));
    if (fresh !== FALSE) this.throwIf(and(reaches(steps, fresh), alsoThrowsIf?.(result) ?? TRUE));
    return result;
  }

  assuming<T>(test: Expr, evaluate: () => T): T {
    return test === TRUE ? evaluate() : this.within([{ test }], evaluate);
  }

  branch(test: Expr, then: () => Value, otherwise: () => Value): Value {
    if (test.op === "literal") return test === TRUE ? then() : otherwise();
    return choose(test, this.assuming(test, then), this.assuming(not(test), otherwise));
  }

  /** Does something with each leaf of a value, where the value is that leaf. */
  cases(value: Value, use: (leaf: Leaf) => Value): Value {
    spendStep();
    if (value.type === "never") return value;
    if (value.type !== "choice") return use(value);
    return this.branch(
      value.test,
      () => this.cases(value.then, use),
      () => this.cases(value.otherwise, use),
    );
  }
}

/** A new unknown with the same cause as another. */
export function unknownLike(run: Run, subject: Expr): Expr {
  return unknown((subject as Expr & { op: "unknown" }).obstacle, run.variables);
}
