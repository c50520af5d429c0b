import { readFileSync } from "node:fs";
import { defaultValues } from "@pepr/manifests";
import { expect, it } from "vitest";
import { releaseOf } from "./releases.js";

it("has every Helm value in the reference", () => {
  const reference = readFileSync(new URL("../../../docs/helm-values.md", import.meta.url), "utf8");
  const values = defaultValues(releaseOf());
  const names = [...Object.keys(values), ...Object.keys(values.admission)];
  expect(names.filter(name => !new RegExp(`\`${name}[.\`]`).test(reference))).toEqual([]);
});
