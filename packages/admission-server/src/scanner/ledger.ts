import type { KubeObject, OwnerReference } from "@pepr/sdk/host";
import type { Verdict } from "./verdict.js";

export type Reference = Omit<OwnerReference, "controller">;

export interface Entry {
  /** Shared by all entries of one listed kind. */
  type: { apiVersion: string; kind: string };
  name: string;
  uid: string;
  controller: Reference | undefined;
  /** Undefined once the object is gone. */
  verdict: Verdict | undefined;
  /** When its review began, in the ledger's own count. */
  stamp: number;
}

/**
 * The verdict on each stored object, by namespace. A list and a watch feed it at the same time, and reviews end in
 * any order, so each entry is stamped and none replaces a later one.
 */
export class Ledger {
  /** The namespaces whose entries have changed. The empty name stands for cluster-scoped objects. */
  readonly changed = new Set<string>();
  readonly #namespaces = new Map<string, Map<string, Entry>>();
  /**
   * A deleted object keeps an entry with no verdict while an earlier list or review is under way, which could
   * otherwise bring it back.
   */
  #deleted: { namespace: string; key: string; stamp: number }[] = [];
  readonly #open = new Set<number>();
  #lastStamp = 0;

  /** Runs `work`, which reads from the cluster and puts what it finds under the stamp that it is given. */
  async stamped(work: (stamp: number) => Promise<void>): Promise<void> {
    const stamp = ++this.#lastStamp;
    this.#open.add(stamp);
    try {
      await work(stamp);
    } finally {
      this.#open.delete(stamp);
      this.#forgetDeleted();
    }
  }

  /** With no verdict, the object is gone. */
  put(type: Entry["type"], { metadata = {} }: KubeObject, verdict: Verdict | undefined, stamp: number): void {
    const { namespace = "", name = "", uid = "", ownerReferences } = metadata;
    const key = keyOf(type, uid || `${type.kind}/${name}`);
    const entries = this.#namespaces.get(namespace) ?? new Map<string, Entry>();
    this.#namespaces.set(namespace, entries);
    const earlier = entries.get(key);
    if (earlier && earlier.stamp > stamp) return;
    const owner = ownerReferences?.find(({ controller }) => controller);
    const controller = owner && {
      apiVersion: owner.apiVersion,
      kind: owner.kind,
      name: owner.name,
      uid: owner.uid,
    };
    entries.set(key, { type, name, uid, controller, verdict, stamp });
    if (!verdict) this.#deleted.push({ namespace, key, stamp });
    if (earlier?.verdict !== verdict || earlier?.controller?.uid !== controller?.uid)
      this.changed.add(namespace);
  }

  /** After a complete list: removes the entries of its kind that it did not hold. */
  sweep(type: Entry["type"], stamp: number, only?: string): void {
    for (const namespace of only === undefined ? this.#namespaces.keys() : [only]) {
      for (const [key, entry] of this.#namespaces.get(namespace) ?? []) {
        if (entry.type !== type || entry.stamp >= stamp || !entry.verdict) continue;
        this.#remove(namespace, key);
        this.changed.add(namespace);
      }
    }
  }

  countOf(type: Entry["type"] | undefined): number {
    let count = 0;
    for (const entries of this.#namespaces.values())
      for (const entry of entries.values()) if (entry.type === type) count++;
    return count;
  }

  entriesIn(namespace: string): Entry[] {
    return [...(this.#namespaces.get(namespace)?.values() ?? [])].filter(({ verdict }) => verdict);
  }

  #forgetDeleted(): void {
    const oldest = Math.min(...this.#open);
    if (this.#deleted.length === 0 || this.#deleted[0]!.stamp > oldest) return;
    for (const { namespace, key, stamp } of this.#deleted)
      if (stamp < oldest && this.#namespaces.get(namespace)?.get(key)?.stamp === stamp)
        this.#remove(namespace, key);
    this.#deleted = this.#deleted.filter(({ stamp }) => stamp >= oldest);
  }

  #remove(namespace: string, key: string): void {
    const entries = this.#namespaces.get(namespace)!;
    entries.delete(key);
    if (entries.size === 0) this.#namespaces.delete(namespace);
  }
}

/** One object has an entry for each version in which rules ask for it. */
function keyOf({ apiVersion }: Entry["type"], identity: string): string {
  return apiVersion === "v1" ? identity : `${apiVersion} ${identity}`;
}
