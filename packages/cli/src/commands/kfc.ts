import { defineCommand } from "../command.js";

export const kfc = defineCommand({
  usage: "kfc [args..]",
  summary: "Run kubernetes-fluent-client's own command",
  passesFlagsOn: true,
  positionals: { args: { type: "string", array: true, describe: "Its arguments and flags" } },
  flags: { yes: { alias: "y", type: "boolean", describe: "Accepted for old scripts; nothing is asked" } },
  examples: [
    ["pepr kfc crd webapp.yaml generated --language go", "Generate Go types from a CRD"],
    ["pepr kfc -- --help", "Show its help"],
  ],
  async run({ args = [], _: [, ...afterDashes] }) {
    const { findPackage, runPackage } = await import("../project/programs.js");
    const name = "kubernetes-fluent-client";
    const words = [...args, ...afterDashes].map(String);
    process.exitCode = await runPackage(findPackage(name, import.meta.url)!, name, words, process.cwd());
  },
});
