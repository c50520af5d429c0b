import { defineCommand } from "../command.js";
import { contextFlag, outputFormatFlag, stringFlag } from "../flags.js";

const UNIT_SECONDS = { s: 1, m: 60, h: 3600 };

function parseDuration(text: string): number {
  const [, amount, unit] = /^(\d{1,6})([smh])$/.exec(text) ?? [];
  if (!unit) throw new Error(`--since takes one duration such as 30s, 10m or 2h, not "${text}"`);
  return Number(amount) * UNIT_SECONDS[unit as keyof typeof UNIT_SECONDS];
}

export const monitor = defineCommand({
  usage: "monitor [uuid]",
  summary: "Show admission decisions as they are made",
  positionals: { uuid: { type: "string", describe: "Only this module's" } },
  flags: {
    denials: { type: "boolean", describe: "Show only requests that were refused" },
    since: {
      ...stringFlag,
      coerce: parseDuration,
      describe: "Start this far in the past, such as 10m",
    },
    ...outputFormatFlag,
    ...contextFlag,
  },
  examples: [
    ["pepr monitor", "Follow every module"],
    ["pepr monitor policies --denials --since 1h", "What one module refused, from an hour ago on"],
  ],
  async run({ uuid, denials, since = 0, output, context }) {
    const { withCluster } = await import("../cluster.js");
    const { monitor } = await import("../monitor/monitor.js");
    await withCluster({ context }, cluster => monitor(cluster, { uuid, denials, since, output }));
  },
});
