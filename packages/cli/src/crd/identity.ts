import { CliError } from "../cli-error.js";

/** What names one version of a custom resource. */
export interface CrdIdentity {
  kind: string;
  group: string;
  domain: string;
  version: string;
  plural: string;
  shortName?: string;
  scope: string;
}

type Rule = [pattern: RegExp, expected: string];

const LABEL: Rule = [
  /^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$/,
  "lower-case letters, digits and inner hyphens, starting with a letter",
];
const DNS_NAME: Rule = [
  /^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$/,
  "a lower-case DNS name",
];

const RULES: Record<keyof CrdIdentity, Rule> = {
  kind: [/^[A-Z][A-Za-z0-9]{0,58}$/, "letters and digits, starting with a capital, as in WebApp"],
  group: DNS_NAME,
  domain: DNS_NAME,
  version: LABEL,
  plural: LABEL,
  shortName: LABEL,
  scope: [/^(Namespaced|Cluster)$/, "Namespaced or Cluster"],
};

/** Refuses what an API server would. `placeOf` says where the user wrote a field. */
export function checkIdentity(identity: CrdIdentity, placeOf: (field: keyof CrdIdentity) => string): void {
  for (const field of Object.keys(RULES) as (keyof CrdIdentity)[]) {
    const [pattern, expected] = RULES[field];
    const value = identity[field];
    if (value === undefined || pattern.test(value)) continue;
    throw new CliError(
      `${placeOf(field)} is ${value ? JSON.stringify(value) : "missing"}.`,
      `Give ${expected}.`,
    );
  }
}
