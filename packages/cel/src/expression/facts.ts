import { FALSE, has, not, partsOf, TRUE } from "./build.js";
import type { Expr } from "./nodes.js";

/** What is known to hold at one point of an expression. */
export class Facts {
  readonly #outer: Facts | undefined;
  /** Outer facts about this variable are about another loop's. */
  readonly #shadowed: Expr | undefined;
  readonly #holding = new Set<Expr>();
  /** For a term or its type, the test that says which value it has. */
  readonly #pinned = new Map<string, Expr>();

  constructor(outer?: Facts, shadowed?: Expr) {
    this.#outer = outer;
    this.#shadowed = shadowed;
  }

  with(test: Expr): Facts {
    return new Facts(this).add(test);
  }

  inLoopOver(item: Expr): Facts {
    return new Facts(this, item);
  }

  add(test: Expr): this {
    this.#holding.add(test);
    for (const part of partsOf("and", test)) {
      this.#holding.add(part);
      const subject = subjectOf(part);
      if (subject) this.#pinned.set(subject, part);
      if (part.op !== "has") continue;
      for (let place = part.args[0]!; place.op === "select"; place = place.args[0]!)
        this.#holding.add(has(place));
    }
    return this;
  }

  /** `TRUE` or `FALSE`, if the facts decide the test. */
  decide(test: Expr): Expr | undefined {
    if (this.#holds(test)) return TRUE;
    if (this.#holds(not(test))) return FALSE;
    if (test.op === "has") return this.isEmpty(test.args[0]!) ? FALSE : undefined;
    const subject = subjectOf(test);
    return subject && this.#find(test, facts => facts.#pinned.has(subject)) ? FALSE : undefined;
  }

  /** Whether there is surely nothing at a place. */
  isEmpty(place: Expr): boolean {
    return place.op === "select" && (this.#holds(not(has(place))) || this.isEmpty(place.args[0]!));
  }

  #holds(test: Expr): boolean {
    return this.#find(test, facts => facts.#holding.has(test));
  }

  #find(test: Expr, isHere: (facts: Facts) => boolean): boolean {
    if (isHere(this)) return true;
    if (!this.#outer || (this.#shadowed && test.free.has(this.#shadowed))) return false;
    return this.#outer.#find(test, isHere);
  }
}

/** Of two different tests with one subject, at most one holds. */
function subjectOf(test: Expr): string | undefined {
  const [term, value] = test.args;
  if (test.op === "isType") return `type of ${term!.id}`;
  const isWithText = value?.op === "literal" && typeof value.value === "string";
  return test.op === "call" && test.name === "==" && isWithText ? `value of ${term!.id}` : undefined;
}
