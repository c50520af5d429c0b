import type { AdmissionRequest } from "@pepr/sdk";
import { modeSettingsOf, addressOf, modesIn, rulesByName, rulesExceptedBy } from "@pepr/sdk/host";
import type { BindingRecord, LiveBinding, ModuleSettings, NamedRule } from "@pepr/sdk/host";
import type { PolicyException, ValidationMode } from "@pepr/sdk/host";
import { ExceptionIndex } from "./rules/exception-index.js";
import { PatternMap } from "./rules/pattern-map.js";

/** Says what becomes of a violation. The engine asks at each one, so the answers may change while it runs. */
export interface Enforcement {
  modeOf(rule: LiveBinding, request: AdmissionRequest): ValidationMode;
  /** Asked once. Only then is the mode also asked before each call. */
  mayBeOff?(rule: LiveBinding): boolean;
  /** The exception that covers the request's object for this rule, at the time `now`. */
  exceptionFor(rule: LiveBinding, request: AdmissionRequest, now: number): PolicyException | undefined;
}

type Modes = Pick<ModuleSettings, "modes">;

/** The modes and exceptions of a module's settings, and the exceptions that come and go with a cluster's objects. */
export class ModuleEnforcement implements Enforcement {
  readonly #settings: Modes;
  readonly #byName: Map<string, NamedRule[]>;
  readonly #modes = new Map<BindingRecord, (namespace: string) => ValidationMode>();
  readonly #exceptions = new Map<BindingRecord, ExceptionIndex>();

  constructor(settings: Pick<ModuleSettings, "modes" | "exceptions">, bindings: readonly LiveBinding[]) {
    this.#settings = settings;
    this.#byName = rulesByName([...new Set(bindings.map(({ capability }) => capability))]);
    for (const exception of settings.exceptions) this.grant(exception);
  }

  rulesOf(exception: PolicyException): NamedRule[] {
    return rulesExceptedBy(exception, this.#byName);
  }

  grant(exception: PolicyException): void {
    for (const { record } of this.rulesOf(exception)) {
      if (!this.#exceptions.has(record)) this.#exceptions.set(record, new ExceptionIndex(record));
      this.#exceptions.get(record)!.add(exception);
    }
  }

  /** Takes the very object that was granted. */
  revoke(exception: PolicyException): void {
    for (const { record } of this.rulesOf(exception)) this.#exceptions.get(record)?.delete(exception);
  }

  exceptionFor({ record }: LiveBinding, request: AdmissionRequest, now: number): PolicyException | undefined {
    return this.#exceptions.get(record)?.find(request, now);
  }

  mayBeOff(rule: LiveBinding): boolean {
    return !rule.binding.isFinalize && modeSettingsOf(rule, this.#settings).flatMap(modesIn).includes("off");
  }

  modeOf(rule: LiveBinding, request: AdmissionRequest): ValidationMode {
    if (!this.#modes.has(rule.record)) this.#modes.set(rule.record, compileModes(rule, this.#settings));
    return this.#modes.get(rule.record)!(addressOf(request).namespace);
  }
}

/** A rule's mode in a namespace. With none, it is the mode wherever no namespace is named. */
export function modeOf(rule: LiveBinding, settings: Modes, namespace = ""): ValidationMode {
  return compileModes(rule, settings)(namespace);
}

function compileModes(rule: LiveBinding, settings: Modes): (namespace: string) => ValidationMode {
  const layers = modeSettingsOf(rule, settings).map(setting => {
    const byNamespace = new PatternMap<ValidationMode>();
    const entries = Object.entries(typeof setting === "string" ? { "*": setting } : setting);
    for (const [pattern, mode] of entries) byNamespace.set(pattern, mode);
    return byNamespace;
  });
  return namespace => {
    for (const layer of layers) {
      const mode = layer.find(namespace, found => found);
      if (mode) return mode;
    }
    return "enforce";
  };
}
