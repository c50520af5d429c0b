import { join } from "node:path";
import { expect, test } from "vitest";
import { Running, temporaryFolder } from "../../../test/support/cli.js";

const SDK = join(import.meta.dirname, "../dist/index.js");

// Records each server, socket, timer and child process that is made, even one that would not keep the process alive.
const program = `
const started = [];
require("node:async_hooks")
  .createHook({ init: (_, type) => /TCP|UDP|PIPESERVER|Timeout|PROCESS|WORKER|GETADDRINFO/.test(type) && started.push(type) })
  .enable();
const signals = () => process.eventNames().filter(name => /^SIG|^un/.test(String(name)));
const { a, Capability, PeprModule } = require(${JSON.stringify(SDK)});
const capability = new Capability({ name: "test", description: "" });
capability.When(a.Pod).IsCreated().Mutate(() => {}).Reconcile(() => {});
capability.OnSchedule({ name: "job", every: 10, unit: "seconds", run() {} });
capability.Store.setItem("k", "v");
new PeprModule({ pepr: { uuid: "test", onError: "reject" } }, [capability]);
process.on("exit", () => {
  const heavy = Object.keys(require.cache).filter(path => /node_modules.(fastify|yargs|esbuild|typescript)\\b/.test(path));
  console.log(JSON.stringify({ started, listeners: signals(), heavy }));
});`;

test("requiring the SDK and defining a module starts nothing, and prints nothing", async () => {
  const cwd = temporaryFolder({ "module.cjs": program });
  const env = { PEPR_WATCH_MODE: "true", LOG_LEVEL: "not-a-level" };
  const { code, stdout } = await new Running(process.execPath, ["module.cjs"], { cwd, env }).finished;
  expect([code, JSON.parse(stdout)]).toEqual([0, { started: [], listeners: [], heavy: [] }]);
});
