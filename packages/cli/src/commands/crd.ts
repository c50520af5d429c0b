import { defineCommand, defineGroup } from "../command.js";
import { contextFlag, stringFlag } from "../flags.js";

const required = { ...stringFlag, demandOption: true } as const;

const create = defineCommand({
  usage: "create",
  summary: "Start the TypeScript types of a custom resource",
  flags: {
    group: { ...required, alias: "g", describe: "The API group, without the domain" },
    version: { ...required, alias: "v", describe: "The API version, such as v1alpha1" },
    kind: { ...required, alias: "k", describe: "The kind, such as WebApp" },
    "short-name": { ...required, alias: "s", describe: "A short name for kubectl" },
    plural: { ...stringFlag, alias: "p", describe: "The plural", defaultDescription: "from the kind" },
    domain: { ...stringFlag, alias: "d", default: "pepr.dev", describe: "The end of the API group" },
    scope: {
      ...stringFlag,
      alias: "S",
      choices: ["Namespaced", "Cluster"],
      default: "Namespaced",
      describe: "Where its objects live",
    },
  },
  examples: [
    ["pepr crd create -g apps -d example.com -v v1 -k WebApp -s wa", "Write api/v1/webapp_types.ts"],
  ],
  async run(identity) {
    const { createCrdTypes } = await import("../crd/create.js");
    createCrdTypes(identity);
  },
});

const generate = defineCommand({
  usage: "generate",
  summary: "Write CRDs from the types under api/",
  flags: { output: { ...stringFlag, alias: "o", default: "./crds", describe: "The folder to write to" } },
  examples: [["pepr crd generate", "Write crds/<kind>.yaml for each kind"]],
  async run({ output }) {
    const { generateCrds } = await import("../crd/generate.js");
    await generateCrds(output);
  },
});

const importCommand = defineCommand({
  usage: "import <source>",
  summary: "Write TypeScript classes from CRDs",
  positionals: {
    source: {
      type: "string",
      demandOption: true,
      describe: "A file, a URL, or the name of a CRD in the cluster",
    },
  },
  flags: {
    output: { ...stringFlag, alias: "o", default: "./generated", describe: "The folder to write to" },
    "class-name": { ...stringFlag, describe: "The class's name, where two groups have the same kind" },
    ...contextFlag,
  },
  examples: [
    ["pepr crd import crds/webapp.yaml", "Write generated/webapp-<version>.ts"],
    ["pepr crd import certificates.cert-manager.io", "Read the CRD from the cluster"],
  ],
  async run(options) {
    const { importCrds } = await import("../crd/import.js");
    await importCrds(options);
  },
});

const reports = defineCommand({
  usage: "reports",
  summary: "Print the CRDs that a module's reports need",
  flags: {
    api: {
      ...stringFlag,
      choices: ["wgpolicyk8s.io", "openreports.io"],
      default: "wgpolicyk8s.io",
      describe: "As in pepr.reports",
    },
  },
  examples: [["pepr crd reports | kubectl create -f -", "Install them, and change none that exists"]],
  async run({ api }) {
    const { printReportCrds } = await import("../crd/print.js");
    printReportCrds(api);
  },
});

const exceptions = defineCommand({
  usage: "exceptions",
  summary: "Print the CRD and the roles of PeprException",
  examples: [["pepr crd exceptions | kubectl apply -f -", "Install them for modules built with --no-shared"]],
  async run() {
    const { printExceptionCrd } = await import("../crd/print.js");
    printExceptionCrd();
  },
});

export const crd = defineGroup("crd", "Convert between TypeScript types and CRDs", [
  create,
  generate,
  importCommand,
  reports,
  exceptions,
]);
