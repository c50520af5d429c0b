import { CliError } from "../cli-error.js";
import { defineCommand } from "../command.js";
import { entryPointFlag, imageFlags, stringFlag, valuesFlag } from "../flags.js";

/** Flags that shape a deployment, which a library does not have. */
const deploymentFlags = {
  "rbac-mode": {
    alias: "M",
    choices: ["admin", "scoped"],
    requiresArg: true,
    describe: "In place of pepr.rbacMode",
  },
  timeout: {
    alias: "t",
    type: "number",
    requiresArg: true,
    describe: "The webhooks' timeout, from 1 to 30 seconds",
  },
  zarf: {
    alias: "z",
    choices: ["manifest", "chart"],
    requiresArg: true,
    defaultDescription: "manifest",
    describe: "What the Zarf package deploys",
  },
  "custom-name": {
    ...stringFlag,
    alias: "c",
    describe: "A name for the Zarf component and the ServiceMonitors",
  },
  "with-pull-secret": { ...stringFlag, alias: "P", describe: "The Secret with which pods pull the image" },
  "custom-image": {
    ...stringFlag,
    alias: "i",
    conflicts: ["registry", "registry-info"],
    describe: "The image that pods run",
  },
  registry: {
    alias: "r",
    choices: ["GitHub", "Iron Bank"],
    requiresArg: true,
    conflicts: "registry-info",
    describe: "Refused: these registries hold no image of this implementation",
  },
  "registry-info": { ...stringFlag, alias: "I", describe: "Run <value>/custom-pepr-controller:<version>" },
  "image-prefix": { ...imageFlags["image-prefix"], conflicts: ["custom-image", "registry", "registry-info"] },
  "module-in-image": imageFlags["module-in-image"],
  ...valuesFlag,
  "no-shared": { type: "boolean", describe: "Leave out the namespace and the CRD, which all modules share" },
} as const;

export const build = defineCommand({
  usage: "build",
  summary: "Type-check and bundle the module, and write what deploys it",
  flags: {
    ...entryPointFlag,
    output: { ...stringFlag, alias: "o", default: "dist", describe: "The folder to write to" },
    "no-embed": {
      alias: "n",
      type: "boolean",
      describe: "Write only a library, for other modules to import",
    },
    "no-type-check": { type: "boolean", describe: "Skip the type check" },
    ...deploymentFlags,
  },
  examples: [
    ["pepr build", "Build the module in this folder into dist"],
    ["pepr build -i registry.example.com/pepr:1 -M scoped", "Choose the image, and grant least privilege"],
    ["pepr build --values gke.yaml", "Set Helm values in the YAML, the chart and the Zarf package"],
    ["pepr build --no-embed -e index.ts", "Build a library of capabilities"],
  ],
  async run(args) {
    const { timeout, noEmbed, noTypeCheck } = args;
    if (timeout !== undefined && !(Number.isInteger(timeout) && timeout >= 1 && timeout <= 30)) {
      throw new CliError(`--timeout is ${timeout}.`, "Give a whole number of seconds from 1 to 30.");
    }
    const unusable = [...Object.keys(deploymentFlags), "no-type-check"].find(
      flag => args[flag] !== undefined,
    );
    if (noEmbed && unusable)
      throw new CliError(`--${unusable} has no effect with --no-embed.`, "Drop one of the two.");

    if (args.registry) {
      throw new CliError(
        `The image in the ${args.registry} registry is Pepr's own, and cannot run this build.`,
        "Make images with pepr image --push PREFIX, and build with --image-prefix PREFIX.",
      );
    }

    const { runBuild } = await import("../build/run-build.js");
    await runBuild({ ...args, embed: !noEmbed, typeCheck: !noTypeCheck });
  },
});
