import { defineCommand } from "../command.js";
import { contextFlag, outputFormatFlag } from "../flags.js";

export const uuid = defineCommand({
  usage: "uuid [uuid]",
  summary: "List the modules that are deployed",
  positionals: { uuid: { type: "string", describe: "Only this module" } },
  flags: { ...outputFormatFlag, ...contextFlag },
  examples: [
    ["pepr uuid", "Each module's uuid and description"],
    ["pepr uuid policies --output json", "One module, as JSON; fails if it is not deployed"],
  ],
  async run({ uuid, output, context }) {
    const { withCluster } = await import("../cluster.js");
    const { listModules } = await import("../uuid/list-modules.js");
    await withCluster({ context }, cluster => listModules(cluster, { uuid, output }));
  },
});
