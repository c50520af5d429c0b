// The CEL functions that the compiler writes. All of them are in Kubernetes 1.29.
import type { Literal } from "./nodes.js";

interface CelFunction {
  form: "infix" | "method" | "global";
  isNumeric?: true;
  /** Its result for literals, where JavaScript gives the same. */
  fold?: (...args: never[]) => Literal;
  /** What the API server charges for each character of its first operand, given the length of the second. */
  costPerCharacter?: (secondLength: number) => number;
}

const scan = (): number => 0.1;
const search = (length: number): number => 0.1 * Math.ceil(length / 4 + 1);

export const FUNCTIONS = {
  "==": { form: "infix", fold: (a: Literal, b: Literal) => JSON.stringify(a) === JSON.stringify(b) },
  "<": { form: "infix", fold: (a: number, b: number) => a < b },
  "<=": { form: "infix", fold: (a: number, b: number) => a <= b },
  ">": { form: "infix", fold: (a: number, b: number) => a > b },
  ">=": { form: "infix", fold: (a: number, b: number) => a >= b },
  "+": { form: "infix", isNumeric: true },
  "-": { form: "infix", isNumeric: true },
  "*": { form: "infix", isNumeric: true },
  "/": { form: "infix", isNumeric: true },
  in: { form: "infix", fold: (item: Literal, list: Literal[]) => list.includes(item) },
  /** Written as `+`, like the next. */
  concatText: { form: "infix", fold: (a: string, b: string) => a + b, costPerCharacter: () => 0.2 },
  concatLists: { form: "infix", fold: (a: Literal[], b: Literal[]) => [...a, ...b] },
  size: {
    form: "global",
    isNumeric: true,
    fold: (of: Literal) => (typeof of === "string" || Array.isArray(of) ? [...of].length : 0),
  },
  dyn: { form: "global", fold: (value: Literal) => value },
  double: { form: "global", isNumeric: true },
  string: { form: "global" },
  startsWith: { form: "method", fold: (a: string, b: string) => a.startsWith(b), costPerCharacter: scan },
  endsWith: { form: "method", fold: (a: string, b: string) => a.endsWith(b), costPerCharacter: scan },
  contains: { form: "method", fold: (a: string, b: string) => a.includes(b), costPerCharacter: search },
  matches: { form: "method", costPerCharacter: search },
  find: { form: "method", costPerCharacter: search },
  findAll: { form: "method", costPerCharacter: search },
  indexOf: { form: "method", isNumeric: true, costPerCharacter: () => 1 },
  lastIndexOf: { form: "method", isNumeric: true, costPerCharacter: () => 1 },
  lowerAscii: { form: "method", costPerCharacter: scan },
  upperAscii: { form: "method", costPerCharacter: scan },
  trim: { form: "method", costPerCharacter: scan },
  substring: { form: "method", costPerCharacter: scan },
  split: { form: "method", costPerCharacter: () => 0.2 },
  join: { form: "method" },
  quantity: { form: "global", costPerCharacter: scan },
  compareTo: { form: "method", isNumeric: true },
  isLessThan: { form: "method" },
  isGreaterThan: { form: "method" },
  add: { form: "method" },
  sub: { form: "method" },
} satisfies Record<string, CelFunction>;

export type FunctionName = keyof typeof FUNCTIONS;

export function functionNamed(name: string): CelFunction {
  return FUNCTIONS[name as FunctionName];
}
