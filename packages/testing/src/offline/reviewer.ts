import { Engine, forValidation, ModuleEnforcement, Rehearsal, reviewTemplate } from "@pepr/engine";
import type { AdmissionAction, Clock, Decision, Step } from "@pepr/engine";
import type { AdmissionRequest, CapabilityExport, PeprModuleOptions } from "@pepr/sdk";
import {
  bindingLabel,
  cloneJson,
  describeCapabilities,
  enforcementWarnings,
  EXCEPTION_KIND,
  failureFields,
  findConflicts,
  isAdmissionAction,
  SettingsError,
  standingOf,
  subjectOf,
  whyNotSent,
  type BindingRecord,
  type ExceptionObject,
  type ExceptionStanding,
  type CacheRecord,
  type LiveBinding,
  type ModuleSettings,
} from "@pepr/sdk/host";
import type { KubeObject } from "../object.js";
import type { BindingOutcome, BindingResult, ReviewResult } from "../result.js";

export interface ReviewedModule {
  settings: ModuleSettings;
  capabilities: readonly CapabilityExport[];
  options: PeprModuleOptions;
}

interface ReviewerOptions {
  detectEdits?: boolean;
  /** Give each binding that ran its `milliseconds`. */
  timings?: boolean;
  clock?: Clock;
}

const EXCEPTIONS_OFF =
  "PeprExceptions name this module, and were not honoured, since clusterExceptions is off in package.json. " +
  `If the Helm values turn it on, set PEPR_FEATURES='{"clusterExceptions":true}'.`;

type LabelsOf = (namespace: string) => Record<string, string>;

/** Plays the API server's part for the webhooks' own engine: what it is sent, and in which order. */
export class OfflineReviewer {
  readonly bindings: LiveBinding[];
  readonly caches: CacheRecord[];
  /** About modes and exceptions that do more or less than they seem to. */
  readonly warnings: string[];
  readonly engine: Engine;
  readonly #enforcement: ModuleEnforcement;
  readonly #clock: Clock;
  readonly #timings: boolean;
  readonly #settings: ModuleSettings;
  readonly #labelsOf: LabelsOf;

  /** Throws for a module that `pepr build` would refuse. */
  constructor(
    { settings, capabilities, options }: ReviewedModule,
    labelsOf: LabelsOf,
    { detectEdits = true, timings = false, clock = Date }: ReviewerOptions = {},
  ) {
    const live = describeCapabilities(capabilities);
    const conflicts = findConflicts(settings, live.capabilities);
    if (conflicts.length > 0) throw new SettingsError(conflicts);

    this.bindings = live.bindings.filter(({ record }) => isAdmissionAction(record.action));
    this.caches = live.capabilities.flatMap(({ caches }) => caches).filter(({ host }) => host !== "watcher");
    this.warnings = enforcementWarnings(settings, live.capabilities);
    this.#enforcement = new ModuleEnforcement(settings, this.bindings);
    this.#clock = clock;
    this.#timings = timings;
    this.#settings = settings;
    this.#labelsOf = labelsOf;
    this.engine = new Engine({
      bindings: this.bindings,
      settings,
      enforcement: this.#enforcement,
      clock,
      hooks: options,
      namespaces: { labelsOf },
      detectEdits,
    });
  }

  /** Puts a PeprException into force if the pods would. Undefined for any other object, and for another module's. */
  honour(object: ExceptionObject): ExceptionStanding | undefined {
    const { uuid, clusterExceptions } = this.#settings;
    const isException =
      object.kind === EXCEPTION_KIND.kind && object.apiVersion?.startsWith(`${EXCEPTION_KIND.group}/`);
    if (!isException || object.spec?.module !== uuid) return undefined;
    if (!clusterExceptions) {
      if (!this.warnings.includes(EXCEPTIONS_OFF)) this.warnings.push(EXCEPTIONS_OFF);
      return undefined;
    }
    const standing = standingOf(object, this.#clock.now(), one => this.#enforcement.rulesOf(one).length > 0);
    if (standing.granted) this.#enforcement.grant(standing.granted);
    return standing;
  }

  /** Adds what the webhook of `podTemplates` says of a workload that the rules for its own kind have allowed. */
  async addTemplateReview(request: AdmissionRequest, result: ReviewResult): Promise<ReviewResult> {
    const { podTemplates: mode = "off" } = this.#settings;
    if (mode === "off" || !result.allowed || !request.object) return result;
    const rehearsal = new Rehearsal(this.engine, { settings: this.#settings, labelsOf: this.#labelsOf });
    const {
      allowed,
      status,
      warnings = [],
    } = await reviewTemplate(rehearsal, forValidation(request, result.object), mode);
    return {
      ...result,
      allowed,
      messages: allowed ? [] : [status!.message],
      warnings: [...result.warnings, ...warnings],
    };
  }

  /** Why a cluster would send a request to none of the module's webhooks. */
  whyNotSent(request: AdmissionRequest): string | undefined {
    return whyNotSent(request, this.#settings, this.#labelsOf);
  }

  async review(
    request: AdmissionRequest,
    actions: readonly AdmissionAction[] = ["mutate", "validate"],
  ): Promise<ReviewResult> {
    const object = subjectOf(request) as KubeObject;
    const result: ReviewResult = {
      allowed: true,
      messages: [],
      warnings: [],
      patch: [],
      object,
      bindings: [],
    };
    for (const action of actions) {
      const current =
        action === "validate" && request.object ? forValidation(request, result.object) : request;
      const stop = result.allowed
        ? whyNotSent(current, this.#settings, this.#labelsOf)
        : "the request was already denied";
      const matches = this.engine.explain(action, current);
      const deadline = performance.now() + this.#settings.webhookTimeout * 1000;
      // A copy, as over the wire, so that what a hook or a mutation does to it shows nowhere else.
      const decision = stop ? undefined : await this.engine.decide(action, cloneJson(current), { deadline });
      if (decision) absorb(result, decision);

      const steps = new Map(decision?.steps.map(step => [step.binding, step]));
      for (const { binding, mismatch } of matches) {
        const step = steps.get(binding);
        const message = mismatch ?? stop ?? decision?.problem ?? "the request was already denied";
        result.bindings.push({
          ...identify(binding, action),
          ...(step ? endingOf(step) : { outcome: "skipped", message }),
          ...(step && this.#timings && { milliseconds: step.milliseconds }),
        });
      }
    }
    return result;
  }
}

function absorb(result: ReviewResult, { action, response, steps, patch, object }: Decision): void {
  if (patch) Object.assign(result, JSON.parse(JSON.stringify({ patch, object })));
  result.warnings.push(...(response.warnings ?? []));
  for (const { binding } of steps.filter(({ edited }) => edited && action === "validate")) {
    result.warnings.push(
      `${bindingLabel(binding)} changed the object, which has no effect in a validation. Use Mutate.`,
    );
  }
  if (response.allowed) return;
  const denials = steps.filter(step => step.response?.allowed === false);
  result.allowed = false;
  result.messages = denials.map(step => step.response!.status?.message ?? step.message!);
  if (denials.length === 0) result.messages.push(response.status!.message);
}

export function identify(binding: BindingRecord, action: AdmissionAction): Omit<BindingResult, "outcome"> {
  return {
    id: binding.id,
    key: binding.key,
    rule: binding.alias ?? binding.id,
    action,
    ...(binding.source && { source: binding.source }),
  };
}

function endingOf(step: Step): Omit<BindingResult, "id" | "key" | "rule" | "action"> {
  const { binding, outcome, message, exception, failure, edited } = step;
  const changed = binding.action === "mutate" && edited;
  const passed: BindingOutcome =
    binding.action === "validate" ? "approved" : changed ? "mutated" : "unchanged";
  const stack = failure && failureFields(failure.thrown).stack;
  return {
    outcome: outcome === "allowed" ? passed : outcome === "timeout" ? "failed" : outcome,
    ...(message && { message }),
    ...(exception && { reason: exception.reason }),
    ...(changed && { changed }),
    ...(stack && { stack }),
  };
}
