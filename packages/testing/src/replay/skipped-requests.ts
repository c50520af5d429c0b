import type { MissingDetail } from "./event-requests.js";
import type { NoVerdict } from "./recorded-verdict.js";

export type SkipReason = MissingDetail | NoVerdict | "noRule" | "noOldObject" | "noResponse";

const WHY: Record<SkipReason, string> = {
  noBody: "logged without a body. Log these at the level RequestResponse",
  noPatchResult:
    "patches whose result the log does not have. It has that for allowed ones, at the level RequestResponse",
  noDeletedObject: "deletes of an object that the log does not show. Give it with --old",
  noOldObject: "denied updates of an object that the log does not show. Give it with --old",
  refusedByOther:
    "refused by another webhook or policy, or by a failed call, which hides this module's verdict",
  neverAdmitted: "refused before they reached admission, as by RBAC or the schema",
  noResponse: "logged without their answer",
  noRule: "no rule is for their resource and operation",
};
const MAX_RESOURCES = 5;

/** Counts the logged requests that are not replayed. */
export class SkippedRequests {
  readonly #byReason = new Map<SkipReason, { count: number; first: string; resources: Set<string> }>();

  add(reason: SkipReason, place: string, resource: string): void {
    const entry = this.#byReason.get(reason) ?? { count: 0, first: place, resources: new Set() };
    entry.count++;
    if (entry.resources.size <= MAX_RESOURCES) entry.resources.add(resource);
    this.#byReason.set(reason, entry);
  }

  has(reason: SkipReason): boolean {
    return this.#byReason.has(reason);
  }

  get notes(): string[] {
    return [...this.#byReason].map(([reason, { count, first, resources }]) => {
      const names = [...resources].map((name, at) => (at < MAX_RESOURCES ? name : "others")).join(", ");
      const what = `${count.toLocaleString("en-US")} ${count === 1 ? "request was" : "requests were"}`;
      return `${what} not replayed (${names}; the first is at ${first}): ${WHY[reason]}.`;
    });
  }
}
