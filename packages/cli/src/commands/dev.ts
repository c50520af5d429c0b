import { CliError } from "../cli-error.js";
import { defineCommand } from "../command.js";
import { contextFlag, entryPointFlag, stringFlag, yesFlag } from "../flags.js";

export const dev = defineCommand({
  usage: "dev",
  summary: "Run the module on this machine, and reload it on each edit",
  flags: {
    local: {
      alias: "l",
      type: "boolean",
      conflicts: ["context", "host"],
      describe: "Start a control plane, in place of using a cluster",
    },
    host: {
      ...stringFlag,
      alias: "H",
      defaultDescription: "host.k3d.internal",
      describe: "This machine's name or address, as the API server sees it",
    },
    port: {
      alias: "p",
      type: "number",
      requiresArg: true,
      defaultDescription: "3000; with --local, any",
      describe: "The port that the API server calls",
    },
    "no-type-check": { type: "boolean", describe: "Do not report type errors after each reload" },
    ...entryPointFlag,
    ...contextFlag,
    ...yesFlag,
  },
  examples: [
    ["pepr dev --local", "Try the module with no cluster at all"],
    ["pepr dev -H host.docker.internal", "Use the current cluster, which runs in Docker Desktop"],
  ],
  async run(args) {
    const { local, host = local ? "127.0.0.1" : "host.k3d.internal", port = local ? 0 : 3000 } = args;
    if (!(Number.isInteger(port) && port >= 0 && port <= 65_535)) {
      throw new CliError(`--port is ${port}.`, "Give a port from 1 to 65535, or 0 for any free one.");
    }
    if (!/^([\w.-]+|[\da-f]*:[\da-f]*:[\da-f:.]+)$/i.test(host)) {
      throw new CliError(
        `--host is ${JSON.stringify(host)}.`,
        "Give a bare name or address; the port goes in --port.",
      );
    }
    const { runDev } = await import("../dev/run-dev.js");
    await runDev({ ...args, host, port, typeCheck: !args.noTypeCheck });
  },
});
