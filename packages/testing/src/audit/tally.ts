import type { KubeObject } from "../object.js";
import type { BindingOutcome, BindingResult } from "../result.js";
import type { Counts, Finding, FindingStatus, RuleSummary } from "./report.js";

export type AuditedRule = Pick<RuleSummary, "rule" | "mode" | "source">;

const STATUSES: Partial<Record<BindingOutcome, FindingStatus>> = {
  denied: "violation",
  warned: "violation",
  audited: "violation",
  excepted: "excepted",
  failed: "error",
};

const noCounts = (): Counts => ({ violation: 0, excepted: 0, error: 0 });
const compare = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

/** Counts and findings: all that an audit keeps of the objects that it has seen. */
export class Tally {
  objects = 0;
  readonly #findings: Finding[] = [];
  /** By the binding's id. */
  readonly #rules: Map<string, AuditedRule & { checked: number; namespaces: Map<string, Counts> }>;

  constructor(rules: Map<string, AuditedRule>) {
    this.#rules = new Map(
      [...rules].map(([id, rule]) => [id, { ...rule, checked: 0, namespaces: new Map() }]),
    );
  }

  add({ kind, metadata }: KubeObject, results: BindingResult[]): void {
    this.objects++;
    const { name = "", namespace = "" } = metadata ?? {};
    for (const { id, rule, outcome, message = "", reason } of results) {
      const counts = this.#rules.get(id);
      if (!counts || outcome === "skipped") continue;
      counts.checked++;
      const status = STATUSES[outcome];
      if (!status) continue;
      if (!counts.namespaces.has(namespace)) counts.namespaces.set(namespace, noCounts());
      counts.namespaces.get(namespace)![status]++;
      this.#findings.push({ rule, status, kind, namespace, name, message, ...(reason && { reason }) });
    }
  }

  get findings(): Finding[] {
    return this.#findings.sort(
      (a, b) =>
        compare(a.rule, b.rule) ||
        compare(a.namespace, b.namespace) ||
        compare(a.kind, b.kind) ||
        compare(a.name, b.name),
    );
  }

  get rules(): RuleSummary[] {
    return [...this.#rules.values()].map(rule => {
      const namespaces = [...rule.namespaces]
        .map(([namespace, counts]) => ({ namespace, ...counts }))
        .sort((a, b) => compare(a.namespace, b.namespace));
      const sum = (status: FindingStatus): number => namespaces.reduce((all, one) => all + one[status], 0);
      return {
        ...rule,
        violation: sum("violation"),
        excepted: sum("excepted"),
        error: sum("error"),
        namespaces,
      };
    });
  }
}
