import { defineCommand } from "../command.js";
import { contextFlag, entryPointFlag, outputFormatFlag, stringFlag } from "../flags.js";

export const audit = defineCommand({
  usage: "audit",
  summary: "Run the module's validations over what is already in the cluster",
  flags: {
    ...entryPointFlag,
    ...contextFlag,
    output: { ...outputFormatFlag.output, choices: ["text", "json", "html"] },
    baseline: {
      ...stringFlag,
      describe: "An earlier report in JSON: show what is new and what is fixed, and fail only for the new",
    },
    namespace: {
      ...stringFlag,
      alias: "n",
      describe: "Only the objects in this namespace",
    },
  },
  examples: [
    ["pepr audit", "Count violations by rule and namespace"],
    ["pepr audit -o html > audit.html", "Write a page with a chart and filters"],
    ["pepr audit --baseline old.json", "Fail only for findings that old.json does not have"],
  ],
  failureCode: 2,
  async run(args) {
    const { runAudit } = await import("../policy/run-audit.js");
    await runAudit(args);
  },
});
