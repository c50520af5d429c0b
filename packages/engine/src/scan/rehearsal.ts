import type { AdmissionRequest } from "@pepr/sdk";
import { groupKind, groupKindOf, judgesCreation, lineageOf, pluralOf, whyNotSent } from "@pepr/sdk/host";
import type { KubeObject, WebhookSettings } from "@pepr/sdk/host";
import type { AdmissionAction, Decision } from "../decision.js";
import type { Engine } from "../engine.js";
import type { RequestOptions } from "../options.js";
import { childrenOf } from "./controllers.js";
import { completePod } from "./pod-defaults.js";
import { admissionRequest, forValidation, type User } from "./request.js";

export interface RehearsalOptions {
  settings: WebhookSettings & { webhookTimeout: number };
  labelsOf: (namespace: string) => Record<string, string> | undefined;
  /** Adds what the API server would to an object that comes of a template. Default: what every Pod gets. */
  complete?: (object: KubeObject) => KubeObject;
  /** Leaves out the rules for which it is false. */
  only?: RequestOptions["only"];
}

/** Asks an engine, in dry runs, about writes that nobody has sent. The engine should have no observers. */
export class Rehearsal {
  readonly #engine: Engine;
  readonly #options: RehearsalOptions;
  readonly #judged: Set<string>;

  constructor(engine: Engine, options: RehearsalOptions) {
    this.#engine = engine;
    this.#options = options;
    const records = engine.bindings.map(({ record }) => record).filter(options.only ?? Boolean);
    this.#judged = new Set(records.filter(judgesCreation).map(({ kind }) => groupKind(kind)));
  }

  /** A stored object has been through the mutations. Undefined if the webhooks would not be sent it. */
  ofStored(object: KubeObject, plural: string, user: User): Promise<Decision | undefined> {
    return this.#decide("validate", creationOf(object, plural, user));
  }

  /** For each thing that controllers would create from a template: the validations, or the mutations if those deny. */
  async ofTemplate(owner: KubeObject, deadline?: number): Promise<Decision[]> {
    const { complete = completePod } = this.#options;
    const decisions: Decision[] = [];
    for (const { object, user } of childrenOf(owner)) {
      if (!lineageOf(groupKindOf(object)).some(kind => this.#judged.has(kind))) continue;
      const request = creationOf(complete(object), pluralOf(object.kind), user);
      const mutation = await this.#decide("mutate", request, deadline);
      const mutated = (
        mutation?.object ? complete(mutation.object as KubeObject) : request.object
      ) as KubeObject;
      const isStopped = mutation?.response.allowed === false;
      const decision = isStopped
        ? mutation
        : await this.#decide("validate", forValidation(request, mutated), deadline);
      if (decision) decisions.push(decision);
      if (!isStopped) decisions.push(...(await this.ofTemplate(mutated, deadline)));
    }
    return decisions;
  }

  async #decide(
    action: AdmissionAction,
    request: AdmissionRequest,
    limit?: number,
  ): Promise<Decision | undefined> {
    const { settings, labelsOf, only } = this.#options;
    if (whyNotSent(request, settings, labelsOf)) return undefined;
    const deadline = limit ?? performance.now() + settings.webhookTimeout * 1000;
    return this.#engine.decide(action, request, { deadline, only });
  }
}

function creationOf(object: KubeObject, plural: string, user: User): AdmissionRequest {
  return admissionRequest({ operation: "CREATE", object, plural, user, dryRun: true });
}
