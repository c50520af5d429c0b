import { existsSync } from "node:fs";
import { basename } from "node:path";
import { pluralOf } from "@pepr/sdk/host";
import { CliError } from "../cli-error.js";
import { readText, writeFiles } from "../project/files.js";
import { typesFilesIn } from "./api-folder.js";
import { checkIdentity, type CrdIdentity } from "./identity.js";
import { sdkName } from "./sdk-name.js";

export function createCrdTypes(given: Omit<CrdIdentity, "plural"> & { plural?: string }): void {
  const identity = { ...given, plural: given.plural ?? pluralOf(given.kind) };
  checkIdentity(identity, field => `--${field === "shortName" ? "short-name" : field}`);
  const path = `api/${identity.version}/${identity.kind.toLowerCase()}_types.ts`;
  if (existsSync(path))
    throw new CliError(`${path} already exists.`, "Edit it, or delete it to start again.");
  const otherVersion = typesFilesIn(".").find(other => basename(other) === basename(path));
  // All versions of a kind are declared in one way.
  if (otherVersion && !readText(otherVersion).includes("defineKind")) {
    writeFiles(".", { [path]: commentedTypesFile(identity) });
    return console.log(`Created ${path}. Edit its types, then run pepr crd generate.`);
  }
  writeFiles(".", { [path]: typesFile(identity) });
  console.log(
    `Created ${path}. Edit its types, and import ${identity.kind} from it. The build makes the CRD.`,
  );
  if (otherVersion)
    console.log("Set storage: true in the version to store, and join the versions with Convert.");
}

function typesFile({ kind, group, version, domain, plural, scope, shortName }: CrdIdentity): string {
  return `import { defineKind, type StatusCondition } from "${sdkName()}";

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
  /** @printColumn Ready */
  conditions?: StatusCondition[];
}

export const ${kind} = defineKind<${kind}Spec, ${kind}Status>({
  group: "${group}.${domain}",
  version: "${version}",
  kind: "${kind}",
  plural: "${plural}",
  scope: "${scope}",
  shortNames: ["${shortName}"],
});
export type ${kind} = InstanceType<typeof ${kind}>;
`;
}

function commentedTypesFile({ kind, group, version, domain, plural, scope, shortName }: CrdIdentity): string {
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
