import { defineCommand } from "../command.js";
import { outputFormatFlag, stringFlag } from "../flags.js";

export const migrate = defineCommand({
  usage: "migrate",
  summary: "Point a module for the npm package pepr at this implementation, and list what will differ",
  flags: {
    source: {
      ...stringFlag,
      describe: "The git URL or archive to depend on",
      defaultDescription: "where this CLI came from",
    },
    "dry-run": { type: "boolean", describe: "List the differences, and change nothing" },
    ...outputFormatFlag,
  },
  examples: [
    ["pepr migrate --dry-run", "See what would differ"],
    ["pepr migrate", "Change the dependency in package.json"],
  ],
  async run(options) {
    const { migrateModule } = await import("../migrate/migrate-module.js");
    migrateModule(process.cwd(), options);
  },
});
