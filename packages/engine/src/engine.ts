import type { AdmissionRequest } from "@pepr/sdk";
import {
  asDryRun,
  asksForNamespaceLabels,
  isNamespaceKind,
  subjectOf,
  type BindingRecord,
  type LiveBinding,
  type Mismatch,
} from "@pepr/sdk/host";
import { parseExactly } from "./mutation/large-integers.js";
import { applyOnError, forbid } from "./answer.js";
import { withoutReadingManagedFields } from "./objects/managed-fields.js";
import { runMutations } from "./mutation/mutations.js";
import { Rules, type Rule } from "./rules/rules.js";
import { HAS_LARGE_INTEGER, MAX_DEPTH, findHazards, TOO_DEEP } from "./objects/depth-and-large-integers.js";
import type { AdmissionAction, Decision, Verdict } from "./decision.js";
import type { EngineOptions, RequestOptions } from "./options.js";
import { runValidations } from "./validation/validations.js";

/** Decides admission requests. The server, `pepr test`, `pepr audit` and unit tests all go through it. */
export class Engine {
  readonly bindings: readonly LiveBinding[];
  readonly #options: EngineOptions;
  readonly #rules: Record<AdmissionAction, Rules>;

  constructor(options: EngineOptions) {
    this.bindings = options.bindings;
    this.#options = options;
    this.#rules = { mutate: new Rules("mutate", options), validate: new Rules("validate", options) };
  }

  /** Rejects only if a hook or an observer throws. */
  decide(
    action: AdmissionAction,
    request: AdmissionRequest,
    options: RequestOptions = {},
  ): Promise<Decision> {
    if (request.dryRun) return asDryRun(() => this.#decide(action, request, options));
    return this.#decide(action, request, options);
  }

  /** For each of an action's bindings, why it does not match; undefined where it does. */
  explain(
    action: AdmissionAction,
    request: AdmissionRequest,
  ): { binding: BindingRecord; mismatch: Mismatch }[] {
    return this.#rules[action].all.map(rule => ({ binding: rule.record, mismatch: rule.mismatch(request) }));
  }

  async #decide(
    action: AdmissionAction,
    request: AdmissionRequest,
    options: RequestOptions,
  ): Promise<Decision> {
    const { hooks, namespaces, settings, clock, observers } = this.#options;
    const { arrivedAt = performance.now(), deadline, only } = options;
    hooks?.beforeHook?.(request);
    const lacksLabels = namespaces?.seen && !(await this.#awaitNamespace(action, request, deadline));
    const matching = this.#rules[action].matching(request);
    const rules = only ? matching.filter(({ record }) => only(record)) : matching;
    const verdict = await this.#run(action, rules, request, options);
    if (lacksLabels && verdict.response.allowed) {
      verdict.problem = `the labels of namespace ${request.namespace} are not known`;
      applyOnError(verdict.response, settings.onError, verdict.problem, clock);
    }
    if (action === "mutate") hooks?.afterHook?.(verdict.response);

    const { response, steps, problem, patch, object } = verdict;
    const milliseconds = performance.now() - arrivedAt;
    const decision: Decision = { action, request, response, steps, problem, patch, object, milliseconds };
    if (observers) for (const observe of observers) observe(decision);
    return decision;
  }

  #run(
    action: AdmissionAction,
    rules: Rule[],
    request: AdmissionRequest,
    { deadline, body }: RequestOptions,
  ): Verdict | Promise<Verdict> {
    const { uid } = request;
    if (rules.length === 0) {
      const rest = action === "mutate" ? { warnings: [] } : { status: { code: 200, message: "" } };
      return { response: { uid, allowed: true, ...rest }, steps: [] };
    }
    const subject = subjectOf(request)!;
    const flags = hazardsOf(subject);
    if (flags & TOO_DEEP) {
      const problem = `The object is nested more than ${MAX_DEPTH} levels deep, so it cannot be checked.`;
      return { response: forbid({ uid, allowed: false }, problem), steps: [], problem };
    }
    if (action === "validate") return runValidations(rules, request, this.#options, deadline);
    // A callback can copy such an integer from the old object too.
    const needsDigits = flags === HAS_LARGE_INTEGER || hazardsOf(request.oldObject) === HAS_LARGE_INTEGER;
    const exact = needsDigits && body ? parseExactly<{ request: AdmissionRequest }>(body) : undefined;
    return runMutations(rules, exact?.value.request ?? request, this.#options, deadline, exact?.integers);
  }

  /** An object can arrive before our watch has shown its new namespace, so this waits. False if in vain. */
  async #awaitNamespace(
    action: AdmissionAction,
    request: AdmissionRequest,
    deadline?: number,
  ): Promise<boolean> {
    const { labelsOf, seen } = this.#options.namespaces!;
    const { namespace, kind } = request;
    if (!namespace || !deadline || isNamespaceKind(kind) || labelsOf(namespace)) return true;
    if (!this.#rules[action].candidates(request).some(({ record }) => asksForNamespaceLabels(record)))
      return true;

    // Half of the time, to leave the rest for the callbacks.
    await seen!(namespace, AbortSignal.timeout(Math.max(1, Math.floor((deadline - performance.now()) / 2))));
    return labelsOf(namespace) !== undefined;
  }
}

function hazardsOf(subject: AdmissionRequest["oldObject"]): number {
  return subject ? withoutReadingManagedFields(subject, findHazards) : 0;
}
