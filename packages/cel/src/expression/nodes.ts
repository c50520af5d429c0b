// The tree that becomes CEL. Equal trees are one object, so `===` compares them.
import { spendStep, TooLarge } from "./step-budget.js";

/** What kept the compiler from knowing something, and what to write instead. */
export interface Obstacle {
  /** Its place in the bundle, if it has one. */
  offset?: number;
  construct: string;
  advice: string;
}

export type Literal = string | number | boolean | null | readonly Literal[] | typeof EMPTY_MAP;
export const EMPTY_MAP = Object.freeze({ isEmptyMap: true });

export type JsonType = "null" | "boolean" | "number" | "string" | "list" | "map";

type Head =
  | { op: "literal"; value: Literal; isDouble?: boolean }
  /** Such as `object`. */
  | { op: "root"; name: string }
  | { op: "variable"; name: string }
  /** [holder, key]: a place in an object, which may be empty. It is no value until it is read. */
  | { op: "select" }
  /** [place] */
  | { op: "has" }
  /** [place, what an empty place gives] */
  | { op: "read" }
  /** [term] */
  | { op: "isType"; type: JsonType }
  /** An entry of `functions.ts`. */
  | { op: "call"; name: string }
  | { op: "and" | "or" | "not" | "list" }
  /** [test, then, otherwise] */
  | { op: "if" }
  /** [variable, range, body] */
  | { op: "exists" | "filter" | "map" }
  /** A test or a term that CEL cannot compute. It is a function of its arguments, and of nothing else that varies. */
  | { op: "unknown"; name: string; obstacle: Obstacle };

export type Expr = Head & {
  readonly id: number;
  readonly args: readonly Expr[];
  /** The number of nodes, were it written out. */
  readonly size: number;
  readonly hasUnknown: boolean;
  /** The variables in it that it does not bind itself. */
  readonly free: ReadonlySet<Expr>;
};

/** Far more than the API server would take. */
const MAX_SIZE = 200_000;
const NONE: ReadonlySet<Expr> = new Set();
const nodes = new Map<string, Expr>();

export function node(head: Head, args: readonly Expr[] = []): Expr {
  spendStep();
  const key = `${head.op} ${detailOf(head)} ${args.map(({ id }) => id).join()}`;
  const known = nodes.get(key);
  if (known) return known;

  const size = args.reduce((sum, arg) => sum + arg.size, 1);
  if (size > MAX_SIZE) throw new TooLarge();
  const free = new Set(args.flatMap(arg => [...arg.free]));
  if (isLoop(head) && !args[1]!.free.has(args[0]!)) free.delete(args[0]!);
  const hasUnknown = head.op === "unknown" || args.some(arg => arg.hasUnknown);
  const made = { ...head, id: nodes.size, args, size, hasUnknown, free } as Expr;
  if (head.op === "variable") free.add(made);
  else if (free.size === 0) Object.assign(made, { free: NONE });
  nodes.set(key, made);
  return made;
}

export function isLoop({ op }: Head): boolean {
  return op === "exists" || op === "filter" || op === "map";
}

function detailOf(head: Head): string {
  if (head.op === "literal") return JSON.stringify(head.value) + (head.isDouble ? "." : "");
  if (head.op === "isType") return head.type;
  return "name" in head ? head.name : "";
}

/** The obstacles behind what is unknown in an expression, the earliest first. */
export function obstaclesIn(expr: Expr): Obstacle[] {
  const found = new Set<Expr>();
  const visit = (one: Expr): void => {
    if (!one.hasUnknown || found.has(one)) return;
    found.add(one);
    one.args.forEach(visit);
  };
  visit(expr);
  const obstacles = [...found]
    .sort((a, b) => a.id - b.id)
    .flatMap(one => (one.op === "unknown" ? one.obstacle : []));
  return [...new Map(obstacles.map(one => [`${one.offset} ${one.construct}`, one])).values()];
}
