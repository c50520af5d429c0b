import { defineCommand } from "../command.js";
import { contextFlag, yesFlag } from "../flags.js";

export const destroy = defineCommand({
  usage: "destroy [uuid]",
  summary: "Remove a module from a cluster, and keep its stored data",
  positionals: { uuid: { type: "string", describe: "The module, if not the one in this folder" } },
  flags: {
    "delete-data": {
      type: "boolean",
      describe: "Delete its stored data too, and with the last module the namespace and the CRD",
    },
    ...contextFlag,
    ...yesFlag,
  },
  examples: [
    ["pepr destroy", "Remove the module in this folder"],
    ["pepr destroy policies --delete-data", "Remove a module by its uuid, with its data"],
  ],
  async run(args) {
    const { destroyModule } = await import("../deploy/destroy.js");
    await destroyModule(args);
  },
});
