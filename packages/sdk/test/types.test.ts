import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readApi, REFERENCE_FILE, renderApi } from "../../../scripts/api-reference.js";
import { typeProblems } from "../../../test/support/type-check.js";

test("a chain infers its object's type, and refuses an invalid order", () => {
  const source = readFileSync(join(import.meta.dirname, "chain.types.ts"), "utf8");
  expect(typeProblems({ "chain.types.ts": source })).toEqual([]);
});

// test/docs.test.ts compiles the examples, as part of docs/api.md.
describe("the public API", () => {
  const api = readApi();

  test("has a tooltip with an example on every export and every method", () => {
    const symbols = api.flatMap(entry => [entry, ...entry.members.filter(({ isMethod }) => isMethod)]);
    expect(symbols.map(({ name }) => name)).toEqual(
      expect.arrayContaining(["K8s", "SetLabel", "Finalize", "writeEvent"]),
    );
    expect(symbols.filter(({ summary, example }) => !summary || !example).map(({ name }) => name)).toEqual(
      [],
    );
  });

  test("is what docs/api.md says; if not, run `npm run docs:api`", () => {
    expect(readFileSync(REFERENCE_FILE, "utf8")).toBe(renderApi(api));
  });
});
