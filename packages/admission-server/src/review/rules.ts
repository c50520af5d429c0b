import type { AdmissionRequest } from "@pepr/sdk";
import { bindingLabel, bindingLogger, compileRequestMatcher } from "@pepr/sdk/host";
import type { LiveBinding, Logger, Mismatch } from "@pepr/sdk/host";
import { RuleIndex } from "./rule-index.js";
import type { AdmissionAction, ReviewerOptions } from "./types.js";

/** A binding, made ready for requests. */
export interface Rule extends LiveBinding {
  label: string;
  log: Logger;
  mismatch: (request: AdmissionRequest) => Mismatch;
}

/** One action's bindings, in the order in which they run, indexed by what they are about. */
export class Rules {
  readonly all: Rule[];
  readonly #byTarget = new Map<string, RuleIndex<Rule>>();

  constructor(action: AdmissionAction, { bindings, settings, namespaces }: ReviewerOptions) {
    const loggers = new Map<string | undefined, Logger>();
    this.all = bindings
      .filter(({ record }) => record.action === action)
      .map(live => {
        const { record, capability } = live;
        if (!loggers.has(record.alias)) loggers.set(record.alias, bindingLogger(record.alias));
        const mismatch = compileRequestMatcher(record, {
          capabilityNamespaces: capability.namespaces,
          ignoredNamespaces: settings.ignoredNamespaces.admission,
          labelsOfNamespace: namespaces?.labelsOf,
        });
        return { ...live, label: bindingLabel(record), log: loggers.get(record.alias)!, mismatch };
      });
    for (const rule of this.all) {
      const { kind, subresource } = rule.record;
      const target = subresource ? `${kind.plural}/${subresource}` : kind.kind;
      if (!this.#byTarget.has(target)) this.#byTarget.set(target, new RuleIndex());
      this.#byTarget.get(target)!.add(rule);
    }
  }

  /** The rules that the request could match. */
  candidates(request: AdmissionRequest): Rule[] {
    const { kind, resource, subResource } = request;
    const isOwnTarget = subResource && subResource !== "ephemeralcontainers";
    const target = isOwnTarget ? `${resource.resource}/${subResource}` : kind.kind;
    return this.#byTarget.get(target)?.candidates(request) ?? [];
  }

  matching(request: AdmissionRequest): Rule[] {
    return this.candidates(request).filter(rule => rule.mismatch(request) === undefined);
  }
}
