// For a module's own tests.
export { review, type Reviewable, type ReviewOptions } from "./review.js";
export { reconcile, type Reconciled, type ReconcileTestOptions } from "./reconcile/reconcile.js";
export type { Write } from "./reconcile/memory-api.js";
export type { BindingOutcome, BindingResult, ReviewResult } from "./result.js";
export type { KubeObject } from "./object.js";
export { checkRoundTrip, type RoundTripOptions } from "./round-trip.js";
export { runModule, type RunningModule, type RunOptions } from "./run/run-module.js";
export type { LogEntry } from "./run/host-process.js";
export { startControlPlane, type ControlPlane } from "@pepr/control-plane";
export { readManifests } from "./manifests/read.js";
export { parseManifests } from "./manifests/parse.js";
export type { InputProblem, Manifest, Manifests } from "./manifests/manifest.js";

// What `pepr test` and `pepr audit` run. Each takes over the process that calls it.
export {
  testManifests,
  type ManifestResult,
  type TestOptions,
  type TestRun,
} from "./offline/test-manifests.js";
export { streamManifests } from "./manifests/read.js";
export { ruleName } from "./result.js";
export { Spool } from "./spool.js";
export { auditCluster, type AuditOptions } from "./audit/audit.js";
export { compareWithBaseline } from "./audit/baseline.js";
export type { Recording } from "./replay/recording.js";
export type { AuditReport, Baseline, BaselineFinding, Finding, RuleSummary } from "./audit/report.js";
export type { BundledModule } from "./offline/load.js";

// What reads `--values`, since Helm has kubectl's YAML library.
export { DocumentSplitter } from "./manifests/documents.js";
export { Refusal } from "./manifests/manifest.js";
export { YamlDocument } from "./manifests/yaml-values.js";
