// The manifests only ask for the prefilter, by an annotation. The pods put it on the webhooks, since only they
// can tell that the build's conditions are right for them, and they take it off before they serve other rules.
import { createHash } from "node:crypto";
import { ControlLoop, isApiError, pause, unlessChanged, WEBHOOK_CONFIGURATIONS } from "@pepr/runtime";
import type { ClusterObject, ConnectedHost, Host, Informer, LoadedModule, Resource } from "@pepr/runtime";
import { Log } from "@pepr/sdk";
import {
  bindingLabel,
  namesOf,
  POD_KIND,
  PREFILTER_ANNOTATION,
  routeOf,
  SYSTEM_NAMESPACE,
  type ModuleSettings,
} from "@pepr/sdk/host";
import { Conditions } from "./condition.js";
import { CONDITION_PREFIX, planCondition, type MatchCondition, type Situation } from "./plan.js";

interface Webhook {
  name: string;
  rules?: { resources?: string[] }[];
  matchConditions?: MatchCondition[];
}

interface Configuration extends ClusterObject {
  webhooks?: Webhook[];
}

interface Pod extends ClusterObject {
  status?: { phase?: string };
}

const WRITER = { fieldManager: "pepr-prefilter" };
/** A pod that cannot list its peers must still become ready. */
const PODS_SYNC_TIMEOUT_MS = 5000;

/**
 * Keeps the prefilter on the module's webhooks. With the prefilter off, a pod that watches its webhooks anyway,
 * for its certificate, still removes one that an earlier pod left.
 */
export function startPrefilter(host: Host, module: LoadedModule, { prefilter }: ModuleSettings): void {
  const { cluster, informers, role, settings } = host;
  if (role !== "admission" || !cluster || !informers || !(prefilter || settings.certificateSecret)) return;
  // A hook must see every request.
  const { beforeHook, afterHook } = module.definition.options;
  const isOn = prefilter && !beforeHook && !afterHook;
  const conditions = isOn ? new Conditions(host.registry.prefilter ?? [], module.bindings) : undefined;
  void new PrefilterController({ ...host, cluster, informers }, conditions).run();
}

class PrefilterController {
  readonly #host: ConnectedHost;
  readonly #conditions: Conditions | undefined;
  readonly #configurations: Informer<Configuration>[];
  readonly #pods: Informer<Pod> | undefined;
  /** The expressions that the API server has refused. */
  readonly #refused = new Set<string>();
  readonly #loop = new ControlLoop("Cannot bring the prefilter up to date");
  /** Why it refused the last of those. That webhook goes without a prefilter, so it stays a problem. */
  #refusal: string | undefined;
  /** Lets the pod become ready, once no webhook has a condition that is wrong for it. */
  #markSafe!: () => void;

  constructor(host: ConnectedHost, conditions: Conditions | undefined) {
    const { informers, name, readiness } = host;
    this.#host = host;
    this.#conditions = conditions;
    this.#configurations = WEBHOOK_CONFIGURATIONS.map(kind =>
      informers.get<Configuration>(kind, { fieldSelector: `metadata.name=${name}` }),
    );
    this.#pods =
      conditions &&
      informers.get<Pod>(POD_KIND, {
        namespace: SYSTEM_NAMESPACE,
        labelSelector: `app=${namesOf(host).admission}`,
      });
    readiness.waitFor(
      "prefilter",
      new Promise<void>(resolve => (this.#markSafe = resolve)),
      () => this.#problem ?? this.#configurations.find(one => one.lastError)?.lastError?.message,
    );
    readiness.report("prefilter", () => this.#problem ?? this.#pods?.lastError?.message);
    const mismatched = host.registry.prefilter ? (conditions?.mismatched ?? []) : [];
    if (mismatched.length > 0)
      Log.warn(
        { bindings: mismatched.map(({ record }) => bindingLabel(record)) },
        "These bindings differ from the build's, so the prefilter sends all requests for their kinds",
      );
  }

  async run(): Promise<void> {
    const { signal } = this.#host.shutdown;
    await Promise.all(this.#configurations.map(({ synced }) => synced));
    // Until then this pod does not know its own version, and would remove a peer's condition, which the peer puts back.
    if (this.#pods) await Promise.race([this.#pods.synced, pause(PODS_SYNC_TIMEOUT_MS, signal)]);
    for (const informer of [...this.#configurations, this.#pods]) informer?.subscribe(this.#loop.wake);
    void this.#pods?.synced.then(this.#loop.wake);
    await this.#loop.run(() => this.#sync(), signal);
  }

  get #problem(): string | undefined {
    return this.#loop.problem ?? this.#refusal;
  }

  async #sync(): Promise<void> {
    let hasChanged = false;
    for (const [index, resource] of WEBHOOK_CONFIGURATIONS.entries())
      if (await this.#update(resource, this.#configurations[index]!.get({ name: this.#host.name })))
        hasChanged = true;
    if (!hasChanged) this.#markSafe();
  }

  /** Whether it changed something. The watch then starts another round. */
  async #update(resource: Resource, live: Configuration | undefined): Promise<boolean> {
    const { cluster, name } = this.#host;
    const wanted = (live?.webhooks ?? []).flatMap((webhook, position) => {
      const { matchConditions = [] } = webhook;
      const present = matchConditions.find(one => one.name.startsWith(CONDITION_PREFIX));
      const planned = planCondition({ present, ...this.#situationOf(resource, live!, webhook) });
      if (planned?.name === present?.name && planned?.expression === present?.expression) return [];
      const value = [...matchConditions.filter(one => one !== present), ...(planned ? [planned] : [])];
      return {
        webhook: webhook.name,
        planned,
        patch: { op: "add", path: `/webhooks/${position}/matchConditions`, value },
      };
    });
    // One new condition at a time, so that a refusal shows which one it is.
    const isNew = ({ planned }: (typeof wanted)[0]): boolean =>
      planned !== undefined && planned.expression !== "true";
    const withdrawals = wanted.filter(change => !isNew(change));
    const changes = withdrawals.length > 0 ? withdrawals : wanted.slice(0, 1);
    if (changes.length === 0) return false;

    try {
      await cluster.jsonPatch(
        resource,
        { name },
        [unlessChanged(live!), ...changes.map(({ patch }) => patch)],
        WRITER,
      );
    } catch (error) {
      if (isApiError(error, 422) && isNew(changes[0]!)) {
        this.#refused.add(changes[0]!.planned!.expression);
        this.#refusal = error.message;
      }
      throw error;
    }
    for (const { webhook, planned } of changes) {
      if (planned?.expression === "true")
        Log.warn(
          { webhook },
          "Another pod's prefilter is not right for this one, so all requests come until the next rollout",
        );
      else Log.info({ webhook }, planned ? "Prefilter in force" : "Prefilter taken off");
    }
    return true;
  }

  #situationOf(
    resource: Resource,
    { metadata }: Configuration,
    webhook: Webhook,
  ): Omit<Situation, "present"> {
    const { sha256 } = this.#host.registry.bundle;
    const asked = metadata?.annotations?.[PREFILTER_ANNOTATION];
    const running = (this.#pods?.list() ?? []).filter(
      ({ status }) => !["Succeeded", "Failed"].includes(status?.phase ?? ""),
    );
    const versions = [...new Set(running.map(pod => pod.metadata?.labels?.["pod-template-hash"]))];
    const version = createHash("sha256").update(`${sha256} ${versions.join()}`).digest("hex").slice(0, 12);
    const resources = (webhook.rules ?? []).flatMap(rule => rule.resources ?? []);
    const expression = this.#conditions?.expressionFor(routeOf(resource.kind, webhook.name), resources);
    return {
      own: this.#conditions && {
        name: CONDITION_PREFIX + version,
        expression: this.#refused.has(expression ?? "") ? undefined : expression,
      },
      wanted: !asked ? "none" : asked === sha256 ? "this build's" : "another build's",
      pods:
        versions.length > 1
          ? "of several versions"
          : this.#pods?.hasSynced && !this.#pods.lastError
            ? "of one version"
            : "not known yet",
    };
  }
}
