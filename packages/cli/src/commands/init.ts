import { defineCommand } from "../command.js";
import { stringFlag, yesFlag } from "../flags.js";

export const init = defineCommand({
  usage: "init",
  summary: "Create a module in a new folder",
  flags: {
    name: {
      ...stringFlag,
      alias: "n",
      describe: "The name of the module and its folder",
    },
    description: { alias: "d", type: "string", describe: "What the module is for" },
    "error-behavior": {
      alias: "e",
      choices: ["reject", "audit", "ignore"],
      requiresArg: true,
      describe: "What happens to a request when a callback fails",
      defaultDescription: "reject",
    },
    uuid: {
      ...stringFlag,
      alias: "u",
      describe: "Names the module's objects in a cluster",
      defaultDescription: "random",
    },
    template: {
      choices: ["hello", "policies"],
      requiresArg: true,
      describe: "Start from a sample capability, or from the policy library's rules",
      defaultDescription: "hello",
    },
    "skip-post-init": { alias: "s", type: "boolean", describe: "Do not run git init, and install nothing" },
    ...yesFlag,
  },
  examples: [
    ["pepr init", "Answer four questions"],
    ["pepr init --name policies --uuid policies --yes", "Take the defaults for the rest"],
    ["pepr init --template policies", "Start from ready-made rules"],
  ],
  async run({ name, description, errorBehavior, uuid, template, yes, skipPostInit }) {
    const { createModule } = await import("../init/create-module.js");
    await createModule({
      given: { name, description, onError: errorBehavior, uuid },
      template,
      yes,
      skipPostInit,
    });
  },
});
