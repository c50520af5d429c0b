import { existsSync } from "node:fs";
import { pluralOf } from "@pepr/sdk/host";
import { CliError } from "../cli-error.js";
import { writeFiles } from "../project/files.js";
import { checkIdentity, type CrdIdentity } from "./identity.js";

export function createCrdTypes(given: Omit<CrdIdentity, "plural"> & { plural?: string }): void {
  const identity = { ...given, plural: given.plural ?? pluralOf(given.kind) };
  checkIdentity(identity, field => `--${field === "shortName" ? "short-name" : field}`);
  const path = `api/${identity.version}/${identity.kind.toLowerCase()}_types.ts`;
  if (existsSync(path))
    throw new CliError(`${path} already exists.`, "Edit it, or delete it to start again.");
  writeFiles(".", { [path]: typesFile(identity) });
  console.log(`Created ${path}. Edit its types, then run pepr crd generate.`);
}

function typesFile({ kind, group, version, domain, plural, scope, shortName }: CrdIdentity): string {
  return `// Run \`npx pepr crd generate\` after each change to this file.
// Kind: ${kind}
// Group: ${group}
// Version: ${version}
// Domain: ${domain}

export const details = {
  plural: "${plural}",
  scope: "${scope}",
  shortName: "${shortName}",
};

/** The state that is asked for. */
export interface ${kind}Spec {
  /**
   * How many instances to run.
   * @integer
   * @minimum 0
   * @default 1
   */
  replicas?: number;
}

/** The state that was last observed. */
export interface ${kind}Status {
  conditions?: ${kind}StatusCondition[];
}

export type ${kind}StatusCondition = {
  /** What the condition is about, such as Ready. */
  type: string;
  status: "True" | "False" | "Unknown";
  /** Why it last changed, as one CamelCase word. */
  reason: string;
  message: string;
  lastTransitionTime: Date;
  /**
   * The metadata.generation that it was set for.
   * @integer
   */
  observedGeneration?: number;
};
`;
}
