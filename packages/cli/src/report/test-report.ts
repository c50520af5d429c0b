import type { BindingResult, InputProblem, KubeObject, ManifestResult, TestRun } from "@pepr/testing";
import jsonPatch from "fast-json-patch";
import { diffLines } from "./diff.js";
import { maskSecret } from "./secret-mask.js";

export interface ObjectReport {
  file: string;
  line: number;
  apiVersion: string;
  kind: string;
  namespace?: string;
  name: string;
  /** Whether this is about the Pods that the object would make, and not about the object itself. */
  podTemplate: boolean;
  allowed: boolean;
  messages: string[];
  warnings: string[];
  patch: object[];
  diff: string[];
  bindings: BindingResult[];
}

/** What `pepr test` found, with no Secret's values. */
export interface TestReport {
  summary: { objects: number; allowed: number; denied: number; changed: number; problems: number };
  problems: InputProblem[];
  notes: string[];
  results: ObjectReport[];
}

export function testReport({ results, refusedCalls }: TestRun, problems: InputProblem[]): TestReport {
  // A workload and its pod template are one object to the person who wrote them.
  const count = (holds: (result: ManifestResult) => boolean): number =>
    new Set(results.filter(holds).map(({ manifest }) => manifest)).size;
  const [objects, denied] = [count(() => true), count(({ allowed }) => !allowed)];
  const changed = count(({ patch }) => patch.length > 0);
  return {
    summary: { objects, allowed: objects - denied, denied, changed, problems: problems.length },
    problems,
    notes: [...refusedCalls].map(
      ([call, times]) => `K8s reaches no cluster here, so ${call} was refused (${times}×).`,
    ),
    results: results.map(objectReport),
  };
}

export function titleOf({ kind, namespace, name, podTemplate }: ObjectReport): string {
  return `${kind} ${namespace ? `${namespace}/` : ""}${name}${podTemplate ? " (pod template)" : ""}`;
}

function objectReport(result: ManifestResult): ObjectReport {
  const { manifest, sent, templateOf, allowed, messages, warnings, bindings } = result;
  const { apiVersion, kind, metadata } = templateOf ?? sent;
  const isSecret = sent.kind === "Secret";
  const [before, after]: [KubeObject, KubeObject] = isSecret
    ? maskSecret(sent, result.object)
    : [sent, result.object];
  return {
    file: manifest.file,
    line: manifest.line,
    apiVersion,
    kind,
    namespace: metadata?.namespace,
    name: metadata?.name ?? metadata?.generateName ?? "",
    podTemplate: Boolean(templateOf),
    allowed,
    messages,
    warnings,
    patch: isSecret ? jsonPatch.compare(before, after) : result.patch,
    diff: result.patch.length > 0 ? diffLines(before, after) : [],
    bindings,
  };
}
