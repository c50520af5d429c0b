import { orUnchecked, type Finding } from "../finding.js";
import type { InstalledModule } from "../installed-module.js";
import { bindings } from "./bindings.js";
import { calls } from "./calls.js";
import { certificate } from "./certificate.js";
import type { Check } from "./check.js";
import { crds } from "./crds.js";
import { finalizers } from "./finalizers.js";
import { health } from "./health.js";
import { leader } from "./leader.js";
import { pods } from "./pods.js";
import { store } from "./store.js";
import { watches } from "./watches.js";
import { webhooks } from "./webhooks.js";

/** In the order of the report. */
// prettier-ignore
export const CHECKS: Check[] = [
  pods,
  health,
  leader,
  webhooks,
  calls,
  certificate,
  crds,
  bindings,
  watches,
  store,
  finalizers,
];

export type CheckResult = { check: string } & Finding;

export async function runChecks(module: InstalledModule, checks = CHECKS): Promise<CheckResult[]> {
  const results = checks.map(async ({ name, subject, run }) => {
    const findings = await orUnchecked(subject, () => run(module));
    // Two parts of a check can lack the same right.
    const distinct = new Map(findings.map(finding => [finding.message, finding]));
    return [...distinct.values()].map(finding => ({ check: name, ...finding }));
  });
  return (await Promise.all(results)).flat();
}
