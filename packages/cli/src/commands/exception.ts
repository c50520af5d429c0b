import { defineCommand, defineGroup } from "../command.js";
import { contextFlag, outputFormatFlag, stringFlag } from "../flags.js";

const namespace = { ...stringFlag, alias: "n" } as const;
const positionals = { name: { type: "string", demandOption: true, describe: "The PeprException" } } as const;
const flags = {
  namespace: { ...namespace, demandOption: true, describe: "Its namespace" },
  ...contextFlag,
} as const;

const list = defineCommand({
  usage: "list",
  summary: "List the PeprExceptions, with their states",
  flags: {
    namespace: { ...namespace, describe: "Only those in this namespace" },
    ...outputFormatFlag,
    ...contextFlag,
  },
  examples: [["pepr exception list", "See what waits for an approval"]],
  async run(args) {
    const { listExceptions } = await import("../exception/list.js");
    await listExceptions(args);
  },
});

const approve = defineCommand({
  usage: "approve <name>",
  summary: "Put a PeprException into force, as its spec now stands",
  positionals,
  flags: {
    ...flags,
    revision: {
      ...stringFlag,
      describe: "Refuse unless it is still at this revision, from pepr exception list",
    },
  },
  examples: [["pepr exception approve ledger -n billing", "Approve it, and print what it exempts"]],
  async run(args) {
    const { approveException } = await import("../exception/approval.js");
    await approveException(args);
  },
});

const revoke = defineCommand({
  usage: "revoke <name>",
  summary: "Take a PeprException's approval back",
  positionals,
  flags,
  examples: [["pepr exception revoke ledger -n billing", "Make it wait again"]],
  async run(args) {
    const { revokeException } = await import("../exception/approval.js");
    await revokeException(args);
  },
});

export const exception = defineGroup("exception", "List and approve exceptions that live in the cluster", [
  list,
  approve,
  revoke,
]);
