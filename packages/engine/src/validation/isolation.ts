// No validation may see another's edit, but a copy for each would cost as much as the rest of the review.
// So a callback that returns at once gets the previous one's copy, if that is still as it was made: no other
// code can run before it returns. A callback that waits could see a late edit, and gets a copy of its own.
import { PeprValidateRequest, type AdmissionRequest } from "@pepr/sdk";
import { cloneJson, subjectOf } from "@pepr/sdk/host";
import type { Ending } from "../ending.js";
import { invoke } from "../invoke.js";
import { fingerprintOf } from "../objects/fingerprint.js";
import { copyDeferring, withoutReadingManagedFields } from "../objects/managed-fields.js";
import type { Rule } from "../rules/rules.js";
import { prepareObject } from "../objects/secrets.js";
import { Snapshot } from "./snapshot.js";

type Subject = AdmissionRequest["object"];
type Copy = ReturnType<typeof prepareObject<Subject>>;

/** What one callback gets. The parts other than `Raw` are copied if it reads them. */
class IsolatedRequest extends PeprValidateRequest<Subject> {
  #own: AdmissionRequest | undefined;

  override get Request(): AdmissionRequest {
    return (this.#own ??= copyRequest(super.Request));
  }

  override get OldResource(): Subject | undefined {
    return this.Request.oldObject;
  }
}

/** Calls the validations of one request, so that none can change the request or what another sees. */
export class Isolation {
  /** With `detectEdits`: whether the last callback changed its object. */
  wasEdited = false;
  readonly #request: AdmissionRequest;
  readonly #logFields: { uid: string };
  readonly #detectEdits: boolean;
  #shared: { copy: Copy; snapshot: Snapshot } | undefined;

  constructor(request: AdmissionRequest, detectEdits = false) {
    this.#request = request;
    this.#logFields = { uid: request.uid };
    this.#detectEdits = detectEdits;
  }

  /** `isLast` says that no other validation follows. */
  call(rule: Rule, deadline: number | undefined, isLast: boolean): Ending | Promise<Ending> {
    if (this.#detectEdits) return this.#callComparing(rule, deadline);
    if (!rule.returnsAtOnce) return this.#callOn(this.#copy(), rule, deadline);

    const used = this.#shared && isIntact(this.#shared) ? this.#shared : undefined;
    const copy = used?.copy ?? this.#copy();
    if (!used && !isLast) this.#shared = { copy, snapshot: snapshotOf(copy) };
    const ending = this.#callOn(copy, rule, deadline);
    if (!(ending instanceof Promise)) return ending;

    // It waits for the first time, so this happens once in a rule's life. If the copy changes meanwhile,
    // an earlier callback may have done it, and the verdict does not count.
    this.#shared = undefined;
    if (!used) return ending;
    return ending.then(first =>
      first.type === "overran" || isIntact(used) ? first : this.#callOn(this.#copy(), rule, deadline),
    );
  }

  #copy(): Copy {
    return prepareObject(this.#request, copyDeferring(subjectOf(this.#request)!));
  }

  #callOn(copy: Copy, rule: Rule, deadline: number | undefined): Ending | Promise<Ending> {
    const wrapper = new IsolatedRequest(this.#request, copy);
    return invoke(rule, this.#logFields, log => rule.binding.validateCallback!(wrapper, log), deadline);
  }

  async #callComparing(rule: Rule, deadline: number | undefined): Promise<Ending> {
    const copy = this.#copy();
    const before = fingerprintOf(copy.raw);
    const ending = await this.#callOn(copy, rule, deadline);
    this.wasEdited = fingerprintOf(copy.raw) !== before;
    return ending;
  }
}

function snapshotOf({ raw }: Copy): Snapshot {
  return withoutReadingManagedFields(raw, () => new Snapshot(raw));
}

function isIntact({ copy: { raw }, snapshot }: { copy: Copy; snapshot: Snapshot }): boolean {
  return withoutReadingManagedFields(raw, () => snapshot.isUnchanged);
}

function copyRequest(request: AdmissionRequest): AdmissionRequest {
  const copy: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(request)) {
    if (value && (key === "object" || key === "oldObject"))
      defineLazily(copy, key, () => copyDeferring(value as Subject));
    else copy[key] = cloneJson(value);
  }
  return copy as unknown as AdmissionRequest;
}

/** Adds a field that acts as any other, but whose first value is made only if it is read. */
function defineLazily(target: object, key: string, make: () => unknown): void {
  let held: { value: unknown } | undefined;
  Object.defineProperty(target, key, {
    enumerable: true,
    configurable: true,
    get: () => (held ??= { value: make() }).value,
    set: (value: unknown) => void (held = { value }),
  });
}
