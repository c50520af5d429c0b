import { defineCommand } from "../command.js";
import { entryPointFlag } from "../flags.js";

export const compile = defineCommand({
  usage: "compile",
  summary: "Print the module's validations as policies that the API server runs itself",
  flags: {
    ...entryPointFlag,
    all: { type: "boolean", describe: "Fail if a validation has to be left out" },
    explain: { type: "boolean", describe: "Say how each validation compiles, and what stops it" },
  },
  examples: [
    ["pepr compile | kubectl apply -f -", "Enforce the rules that compile exactly, with no pod"],
    ["pepr compile --explain", "Show each rule's CEL, or the line that keeps it from compiling"],
  ],
  async run({ entryPoint, all, explain }) {
    const { runCompile } = await import("../compile/run-compile.js");
    await runCompile({ entryPoint, all, explain });
  },
});
