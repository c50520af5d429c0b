const ALTERNATIVES: Record<string, string> = {
  pop: "Use at(-1).",
  shift: "Use at(0).",
  substring: "Use slice.",
  substr: "Use slice.",
  charAt: "Use startsWith, endsWith or a regular expression.",
  search: "Use the pattern's test.",
  exec: "Use test, or split.",
  reduce: "Use some, every, or the length of a filter.",
  findIndex: "Use some or find.",
  findLast: "Use find.",
  entries: "Loop over the items themselves.",
  add: "To find two equal items, nest one some in another.",
  reverse: "Leave the order as it is.",
};

/** What to write in place of a method that the compiler does not know. */
export function alternativeTo(method: string): string {
  return Object.hasOwn(ALTERNATIVES, method)
    ? ALTERNATIVES[method]!
    : "Use one of the methods that the docs list.";
}
