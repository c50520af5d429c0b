import { defineCommand } from "../command.js";
import { entryPointFlag, stringFlag } from "../flags.js";

export const image = defineCommand({
  usage: "image",
  summary: "Build the admission server's and the watcher's images",
  flags: {
    base: {
      ...stringFlag,
      defaultDescription: "node:22-alpine",
      describe: "An image or an archive that has Node.js",
    },
    platform: {
      ...stringFlag,
      defaultDescription: "this machine's",
      describe: "The nodes' platforms, as linux/amd64,linux/arm64",
    },
    push: { ...stringFlag, describe: "Push under this prefix, and write no archive" },
    "with-module": { type: "boolean", describe: "Bake in the module and its includedFiles" },
    combined: { type: "boolean", describe: "One image with both hosts, for --image and --registry-info" },
    output: { ...stringFlag, alias: "o", default: "dist", describe: "The folder in which to make images/" },
    ...entryPointFlag,
    "no-type-check": { type: "boolean", describe: "Skip the type check of --with-module" },
  },
  examples: [
    ["pepr image", "Write two archives, to load into kind or k3d"],
    ["pepr image --push registry.example.com/team", "Push both, for pepr deploy --image-prefix"],
    ["pepr image --with-module", "Bake in the module, for pepr deploy --module-in-image"],
  ],
  async run(args) {
    const { makeImages } = await import("../image/make-images.js");
    await makeImages({ ...args, typeCheck: !args.noTypeCheck });
  },
});
