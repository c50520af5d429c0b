import { defineCommand } from "../command.js";
import { entryPointFlag, outputFormatFlag, STDIN_FLAGS, stringFlag } from "../flags.js";

/** A flag that can be repeated, and takes one value each time. */
const repeatableFlag = { ...stringFlag, array: true, nargs: 1 } as const;

export const test = defineCommand({
  usage: "test [paths..]",
  summary: "Run manifests or recorded requests through the module's rules, with no cluster",
  positionals: {
    paths: { type: "string", array: true, describe: "Files, folders, or - for standard input" },
  },
  flags: {
    ...entryPointFlag,
    output: { ...outputFormatFlag.output, choices: ["text", "json", "junit", "sarif"] },
    module: { ...stringFlag, describe: "A folder that pepr build wrote, to run in place of the source" },
    server: { type: "boolean", describe: "Send the objects through a real API server, on this machine" },
    old: {
      ...repeatableFlag,
      describe: "Manifests as they are stored, so that their new versions are updates",
    },
    exclude: { ...repeatableFlag, describe: "A glob of files and folders not to test" },
    explain: {
      type: "boolean",
      describe: "Say for each binding why it matched or not, and how long it took",
    },
    namespace: { ...stringFlag, alias: "n", default: "default", describe: "For the objects that name none" },
    cached: {
      ...repeatableFlag,
      describe: "Manifests that Cache and WithNamespaceLabel see, but that are not tested",
    },
    params: {
      ...stringFlag,
      describe: "Values for Params: a Helm values file, the module's ConfigMap, or a map by capability",
    },
    as: { ...stringFlag, describe: "The user who sends the objects" },
    "as-group": { ...repeatableFlag, implies: "as", describe: "A group of that user" },
  },
  examples: [
    ["pepr test manifests/", "Test every manifest in a folder"],
    ["helm template ./chart | pepr test - -o junit", "Test a chart in CI"],
    ["pepr test --module policy/dist --server app/", "Use a built module and a real API server"],
    ["pepr test audit.log", "Show which verdicts in an API server's audit log would change"],
  ],
  failureCode: 2,
  async run(args) {
    const { runTest } = await import("../policy/run-test.js");
    // The parser drops a lone `-` from a list of positionals.
    const isPath = (word: string, at: number): boolean =>
      word === "-" && !STDIN_FLAGS.includes(process.argv[at - 1]!);
    const stdin = process.argv.some(isPath) ? ["-"] : [];
    await runTest({ ...args, paths: [...stdin, ...(args.paths ?? [])] });
  },
});
