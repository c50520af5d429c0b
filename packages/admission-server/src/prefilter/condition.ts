// The build's conditions, put together for one webhook, as far as they hold in this pod.
import { holdsHere, isAdmissionAction, type LiveBinding, type PrefilterRecord } from "@pepr/sdk/host";

/** The API server's limit on the length of an expression. */
const MAX_LENGTH = 100_000;

export class Conditions {
  /**
   * The bindings whose filters or captured values in this pod differ from the build's, as when the module reads
   * its environment. Every request for their kinds comes to the pods.
   */
  readonly mismatched: LiveBinding[];
  readonly #records: PrefilterRecord[];

  constructor(records: PrefilterRecord[], bindings: LiveBinding[]) {
    this.#records = records;
    this.mismatched = bindings.filter(live => {
      const premises = records.find(({ premises }) => Object.hasOwn(premises, live.record.id))?.premises[
        live.record.id
      ];
      return isAdmissionAction(live.record.action) && !(premises && holdsHere(live, premises));
    });
  }

  /** For a webhook with these resources in its rules. Undefined if it must get every request. */
  expressionFor(action: string, resources: string[]): string | undefined {
    const plurals = resources.map(resource => resource.split("/")[0]);
    const isSent = (plural: string): boolean =>
      plural === "*" || plurals.includes("*") || plurals.includes(plural);
    const mismatched = new Set(
      this.mismatched
        .filter(({ record }) => record.action === action)
        .map(({ record }) => record.kind.plural)
        .filter(isSent),
    );
    const records = this.#records.filter(
      record => record.action === action && isSent(record.resource) && !mismatched.has(record.resource),
    );
    if (mismatched.has("*") || records.every(({ condition }) => condition === "true")) return undefined;

    const always =
      mismatched.size > 0 ? [`request.resource.resource in ${JSON.stringify([...mismatched])}`] : [];
    const whole = (): string => {
      const needed = records.map(({ target, condition }) => `(${target}) && (${condition})`);
      // A request that is for none of the targets goes to the pods too.
      const isUnexpected = `!(${records.map(({ target }) => `(${target})`).join(" || ")})`;
      return [
        ...always,
        ...(records.length > 1 ? needed : [`(${records[0]!.condition})`]),
        isUnexpected,
      ].join(" || ");
    };
    // While the expression is too long, the longest condition is replaced by `true`, which always calls the
    // webhook.
    for (const longest of records.toSorted((a, b) => b.condition.length - a.condition.length))
      if (whole().length > MAX_LENGTH) records[records.indexOf(longest)] = { ...longest, condition: "true" };
    return whole().length > MAX_LENGTH ? undefined : whole();
  }
}
