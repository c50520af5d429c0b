import { CliError } from "../cli-error.js";
import { defineCommand } from "../command.js";
import { contextFlag, entryPointFlag, imageFlags, stringFlag, valuesFlag, yesFlag } from "../flags.js";

const login = {
  ...stringFlag,
  conflicts: ["image", "image-prefix", "module-in-image", "values", "dry-run", "wait", "no-type-check"],
};
const loginFlags = {
  "docker-server": { ...login, alias: "S", describe: "For a new pull secret: the registry" },
  "docker-username": { ...login, alias: "U", describe: "For a new pull secret: the user" },
  "docker-email": { ...login, alias: "E", describe: "For a new pull secret: the user's email" },
  "docker-password": { ...login, alias: "P", describe: "For a new pull secret: the password" },
} as const;

export const deploy = defineCommand({
  usage: "deploy",
  summary: "Build the module, and install or upgrade it in a cluster",
  flags: {
    image: {
      ...stringFlag,
      alias: "i",
      conflicts: "image-prefix",
      describe: "One image that holds both hosts",
    },
    ...imageFlags,
    ...valuesFlag,
    force: { alias: "f", type: "boolean", describe: "Take over fields that another tool has set" },
    "dry-run": { type: "boolean", describe: "Print the difference, and change nothing" },
    wait: {
      type: "number",
      requiresArg: true,
      defaultDescription: "180",
      describe: "Seconds to wait for the pods",
    },
    "pull-secret": {
      ...stringFlag,
      alias: "p",
      describe: "The Secret to pull images with. With the four --docker flags, only create it",
    },
    ...loginFlags,
    ...entryPointFlag,
    "no-type-check": { type: "boolean", describe: "Skip the type check" },
    ...contextFlag,
    ...yesFlag,
  },
  examples: [
    ["pepr deploy --image-prefix registry.example.com/team", "Deploy with the images that pepr image pushed"],
    ["pepr deploy --dry-run", "See what would change"],
    ["pepr deploy -p pull -S registry.example.com -U me -E me@example.com -P secret", "Create a pull secret"],
  ],
  async run(args) {
    const names = Object.keys(loginFlags);
    if (names.some(name => args[name] !== undefined)) {
      const missing = ["pull-secret", ...names].filter(name => !args[name]).map(name => `--${name}`);
      if (missing.length > 0) {
        throw new CliError(`A new pull secret also needs ${missing.join(", ")}.`, "Give all five flags.");
      }
      const { createPullSecret } = await import("../deploy/pull-secret.js");
      return createPullSecret(args as Parameters<typeof createPullSecret>[0]);
    }
    const { wait = 180 } = args;
    if (!(wait > 0)) throw new CliError(`--wait is ${wait}.`, "Give a number of seconds above 0.");
    const { deployModule } = await import("../deploy/deploy.js");
    const release = {
      customImage: args.image,
      withPullSecret: args.pullSecret,
      typeCheck: !args.noTypeCheck,
    };
    await deployModule({ ...args, ...release, wait });
  },
});
