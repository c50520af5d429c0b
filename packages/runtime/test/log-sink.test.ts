import { Log } from "@pepr/sdk";
import { bindHost } from "@pepr/sdk/host";
import { expect, it, onTestFinished, vi } from "vitest";
import { LogSink } from "../src/host/log-sink.js";

function logging(delayMs) {
  onTestFinished(bindHost({ writeLog: Object.assign(new LogSink(), { delayMs }).write }));
  const write = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  return { write, log: Log.child({ alias: "rule" }, { level: "info" }) };
}

it("writes each line at once with no delay", () => {
  const { write, log } = logging(0);
  log.info("first");
  expect(write.mock.calls).toEqual([[expect.stringContaining('"first"')]]);
});

it("holds back a line of information, and writes a warning at once, after it", () => {
  const { write, log } = logging(100);
  log.info("first");
  expect(write).not.toHaveBeenCalled();
  log.warn("second");
  expect(write.mock.calls).toEqual([[expect.stringMatching(/"first".*\n.*"second"/)]]);
});
