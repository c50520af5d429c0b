import { bindHost } from "@pepr/sdk/host";
import { expect, it, onTestFinished, vi } from "vitest";
import { Calls } from "../src/work/calls.js";

it("names a callback that has run for a minute, and again as its age doubles", () => {
  const lines = [];
  onTestFinished(bindHost({ writeLog: line => lines.push(JSON.parse(line)) }));
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const calls = new Calls({}, () => {});
  const object = { kind: "Pod", metadata: { name: "web" } };
  const callee = { id: "a/0", label: "a/0 (slow)", invoke: () => new Promise(() => {}) };
  void calls.run({ callee, object, attempt: 1 });
  for (let seconds = 0; seconds < 300; seconds += 5) {
    vi.advanceTimersByTime(5000);
    calls.warnOfSlowCalls();
  }
  const warning = { msg: "Callback is still running", binding: "a/0 (slow)", name: "web" };
  expect(lines).toMatchObject([60, 120, 240].map(seconds => ({ ...warning, seconds })));
});
