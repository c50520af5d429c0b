// Which rules a scan of stored objects runs, and which kinds it lists for them.
import { groupKind } from "../objects/kube-object.js";
import type { BindingRecord, KindRecord } from "./records.js";
import { judgesCreation, workloadsJudgedBy } from "./workloads.js";

/** Whether a scan runs a binding: it asks only whether each object could be created today. */
export function isScanned(record: BindingRecord): boolean {
  return judgesCreation(record) && record.validate?.scan !== false;
}

/** The kinds that a scan lists. One with no version needs no listing beside the same kind in a version. */
export function kindsToScan(records: readonly BindingRecord[]): KindRecord[] {
  const scanned = records.filter(isScanned);
  return distinctKinds([...scanned.map(({ kind }) => kind), ...workloadsJudgedBy(scanned)]);
}

export function distinctKinds(kinds: KindRecord[]): KindRecord[] {
  const versioned = new Set(kinds.filter(({ version }) => version).map(groupKind));
  const needed = kinds.filter(kind => kind.version || !versioned.has(groupKind(kind)));
  return [...new Map(needed.map(kind => [`${groupKind(kind)}/${kind.version}`, kind])).values()];
}
