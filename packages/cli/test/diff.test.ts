import { expect, it } from "vitest";
import { diffLines } from "../src/report/diff.js";

it("shows each change under the path to it", () => {
  const app = { name: "app", image: "app:1", args: ["a", "b", "a"] };
  const before = { kind: "Pod", spec: { hostPID: true, containers: [app, { name: "old" }] } };
  const containers = [{ name: "proxy" }, { ...app, image: "app:2", args: ["a", "a", "c"] }];
  expect(diffLines(before, { kind: "Pod", spec: { containers, note: "x\ny" } })).toEqual([
    "  spec:",
    "-   hostPID: true",
    "    containers:",
    "+     - name: proxy",
    "      - name: app",
    "-       image: app:1",
    "+       image: app:2",
    "        args:",
    "-         - b",
    "+         - c",
    "-     - name: old",
    "+   note: |-",
    "+     x",
    "+     y",
  ]);
});

it("shows a change of order", () => {
  expect(diffLines({ list: [1, 2] }, { list: [2, 1] })).toEqual(["  list:", "+   - 2", "-   - 2"]);
});
