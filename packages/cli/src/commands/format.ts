import { defineCommand } from "../command.js";

export const format = defineCommand({
  usage: "format",
  summary: "Lint and format the module with its ESLint and Prettier",
  flags: {
    "validate-only": {
      alias: "v",
      type: "boolean",
      describe: "Change nothing, and fail if a change is needed",
    },
  },
  examples: [
    ["pepr format", "Mend what can be mended"],
    ["pepr format --validate-only", "Check, as in CI"],
  ],
  async run({ validateOnly }) {
    const { formatModule } = await import("../format/format-module.js");
    await formatModule(process.cwd(), validateOnly);
  },
});
