// CEL counts the characters of a text, and JavaScript its UTF-16 units, of which an emoji has two.
import { call, equals, literal } from "../expression/build.js";
import type { Expr } from "../expression/nodes.js";
import { count, type Value } from "./values.js";

const WIDE_CHARACTER = literal("[\\x{10000}-\\x{10ffff}]");

export function textLength(term: Expr): Value {
  const wide = call("size", call("findAll", term, WIDE_CHARACTER));
  return count(call("+", call("size", term), wide), equals(term, literal("")));
}

export function hasWideCharacter(term: Expr): Expr {
  return call("matches", term, WIDE_CHARACTER);
}

/** Whether CEL compares it as JavaScript does. The webhook gets U+FFFD for bytes that are no UTF-8, and CEL does not. */
export function isPlainText(value: unknown): value is string {
  return typeof value === "string" && !/[\p{Surrogate}\ufffd]/u.test(value);
}
