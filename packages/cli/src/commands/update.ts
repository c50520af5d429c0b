import { defineCommand } from "../command.js";
import { yesFlag } from "../flags.js";

export const update = defineCommand({
  usage: "update",
  summary: "Update Pepr from where the module got it, and the tooling files that you have not edited",
  flags: {
    "skip-template-update": { alias: "s", type: "boolean", describe: "Leave the tooling files as they are" },
    "templates-only": {
      type: "boolean",
      conflicts: "skip-template-update",
      describe: "Update the tooling files, and install nothing",
    },
    ...yesFlag,
  },
  examples: [
    ["pepr update", "Update Pepr and the tooling files"],
    ["pepr update --skip-template-update --yes", "Update only Pepr, with no question"],
  ],
  async run(options) {
    const { updateModule, updateTooling } = await import("../update/update-module.js");
    if (options.templatesOnly) updateTooling(process.cwd());
    else await updateModule(process.cwd(), options);
  },
});
