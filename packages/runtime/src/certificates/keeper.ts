import { randomBytes } from "node:crypto";
import { Log } from "@pepr/sdk";
import { SYSTEM_NAMESPACE } from "@pepr/sdk/host";
import { backoffMs, isApiError, pause } from "../cluster/index.js";
import type { ClusterClient, ClusterObject, Informer, Informers, Resource } from "../cluster/index.js";
import type { Host } from "../host/host.js";
import type { ServingCredentials } from "../serving/credentials.js";
import { decode, encode, hasExpired, issueChain, lifetimeMs, readChain, renewalTime } from "./chain.js";
import type { Chain, SecretData } from "./chain.js";
import { Registration, WRITER } from "./registration.js";

interface Secret extends ClusterObject {
  data?: SecretData;
}

type Use = (credentials: ServingCredentials) => void;

const SECRETS: Resource = { group: "", version: "v1", kind: "Secret", plural: "secrets" };
/** Every API server learns of a new `caBundle` through a watch. This is the time that they get. */
const SETTLE_MS = 3000;
/** An earlier authority stays trusted this long after a switch, for pods that have not followed. */
const OVERLAP_MS = 3_600_000;
const RECHECK_MS = 60_000;
const PATH_SEGMENT = /^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$/;

/**
 * Serves the certificate in the Secret `secretName`, and has the webhooks trust it first. The module's
 * own Secret is filled and renewed; any other is only read. Resolves once there is something to serve.
 */
export function keepCredentials(host: Host, secretName: string, use: Use): Promise<void> {
  const { cluster, informers } = host;
  if (!cluster || !informers) {
    throw new Error("PEPR_CERTIFICATE_SECRET is set, but there are no credentials to read a Secret with.");
  }
  return new Promise(resolve => {
    const serve: Use = credentials => {
      use(credentials);
      resolve();
    };
    void new Keeper({ ...host, cluster, informers }, secretName, serve).run();
  });
}

/** All pods do the same, and each write names the version that it read, so one wins and the others follow. */
class Keeper {
  readonly #host: Host & { cluster: ClusterClient };
  readonly #secretName: string;
  readonly #use: Use;
  readonly #secrets = new Map<string, Informer<Secret>>();
  /** A watcher has no webhooks, and its certificate only serves probes and scrapes. */
  readonly #registration: Registration | undefined;
  #served:
    { chain: Chain; apiPath: string | undefined; since: number; hasDroppedOthers: boolean } | undefined;
  #next: { cert: string; trustedSince: number } | undefined;
  #changed = new AbortController();
  #problem: string | undefined;

  constructor(host: Host & { cluster: ClusterClient; informers: Informers }, secretName: string, use: Use) {
    const { cluster, informers, name, role, readiness } = host;
    this.#host = host;
    this.#secretName = secretName;
    this.#use = use;
    this.#registration = role === "watcher" ? undefined : new Registration(cluster, informers, name);
    for (const secret of this.#registration ? [secretName, `${name}-api-path`] : [secretName]) {
      const scope = { namespace: SYSTEM_NAMESPACE, fieldSelector: `metadata.name=${secret}` };
      this.#secrets.set(secret, informers.get<Secret>(SECRETS, scope));
    }
    readiness.report("certificate", () => this.#problem);
  }

  /** It goes on during shutdown, since the pod serves until it exits. */
  async run(): Promise<never> {
    const informers = [...this.#secrets.values(), ...(this.#registration?.informers ?? [])];
    await Promise.all(informers.map(({ synced }) => synced));
    for (const informer of informers) informer.subscribe(() => this.#changed.abort());

    for (let failures = 0; ;) {
      this.#changed = new AbortController();
      let waitMs: number;
      try {
        waitMs = Math.min(await this.#converge(), RECHECK_MS);
        failures = 0;
        this.#problem = undefined;
      } catch (error) {
        waitMs = backoffMs(++failures, 200, 10_000);
        if (!isApiError(error, 409)) this.#report((error as Error).message);
      }
      await pause(Math.max(waitMs, 0), this.#changed.signal);
    }
  }

  #report(reason: string): void {
    if (reason !== this.#problem) Log.warn({ reason }, "Cannot bring the certificate up to date");
    this.#problem = reason;
  }

  /** Returns the time after which there is more to do. */
  async #converge(): Promise<number> {
    const apiPath = this.#registration && (await this.#apiPath(this.#registration));
    let chain: Chain;
    try {
      chain = await this.#chain();
    } catch (error) {
      // A broken Secret must not also leave a replaced webhook configuration without its fields.
      if (this.#served) await this.#registration?.update(apiPath!, this.#served.chain.authorities, false);
      throw error;
    }

    const served = this.#served;
    const isCurrent = served?.chain.cert === chain.cert;
    const overlapMs = Math.max(Math.min(OVERLAP_MS, lifetimeMs(chain.leaf) / 6), 2 * SETTLE_MS);
    const untilDrop =
      isCurrent && !served.hasDroppedOthers ? served.since + overlapMs - performance.now() : Infinity;
    const needed = [...chain.authorities, ...(served?.chain.authorities ?? [])];
    await this.#registration?.update(apiPath!, needed, untilDrop <= 0);
    // Only once, so that two sets of pods with different Secrets cannot undo each other without end.
    if (untilDrop <= 0) served!.hasDroppedOthers = true;

    const untilSwitch = isCurrent ? Infinity : this.#timeUntilTrusted(chain);
    if (untilSwitch <= 0) this.#serve(chain, apiPath);
    else if (served!.apiPath !== apiPath) this.#serve(served!.chain, apiPath);
    return Math.min(untilDrop, untilSwitch, this.#isIssuer ? renewalTime(chain.leaf) - Date.now() : Infinity);
  }

  /** A new pod need not wait: no call reaches it until it has passed a probe and joined the Service. */
  #timeUntilTrusted({ cert }: Chain): number {
    if (!this.#served || hasExpired(this.#served.chain.leaf)) return 0;
    if (this.#next?.cert !== cert) this.#next = { cert, trustedSince: performance.now() };
    return this.#next.trustedSince + SETTLE_MS - performance.now();
  }

  #serve(chain: Chain, apiPath: string | undefined): void {
    this.#use({ cert: chain.cert, key: chain.key, apiPath });
    this.#served = { chain, apiPath, since: performance.now(), hasDroppedOthers: false };
    this.#next = undefined;
    Log.info({ secret: this.#secretName, expires: chain.leaf.validTo }, "Serving certificate");
  }

  get #isIssuer(): boolean {
    return this.#secretName === `${this.#host.name}-certificates`;
  }

  async #chain(): Promise<Chain> {
    const { name, settings } = this.#host;
    const [admission, watcher] = [
      `${name}.${SYSTEM_NAMESPACE}.svc`,
      `${name}-watcher.${SYSTEM_NAMESPACE}.svc`,
    ];
    const secret = this.#read(this.#secretName);
    let chain = readChain(secret.data, this.#registration && admission);
    if (this.#isIssuer && (typeof chain === "string" || renewalTime(chain.leaf) <= Date.now())) {
      const data = await issueChain(name, [admission, watcher], settings.certificateLifetimeMs);
      await this.#write(secret, data);
      Log.info({ secret: this.#secretName }, "Certificate issued");
      chain = readChain(data);
    }
    if (typeof chain === "string") throw new Error(`In the Secret ${this.#secretName}, ${chain}.`);
    return chain;
  }

  async #apiPath(registration: Registration): Promise<string> {
    const { name, settings } = this.#host;
    if (settings.apiPath) return settings.apiPath;
    const secret = this.#read(`${name}-api-path`);
    const stored = decode(secret.data?.value).trim();
    if (PATH_SEGMENT.test(stored)) return stored;
    if (stored) throw new Error(`The value in the Secret ${name}-api-path must be a lower-case DNS name.`);
    // An emptied Secret gets the path in use back, so that no call in between is refused.
    const apiPath = this.#served?.apiPath ?? registration.apiPath ?? randomBytes(32).toString("hex");
    await this.#write(secret, { value: encode(apiPath) });
    return apiPath;
  }

  #read(name: string): Secret {
    const secret = this.#secrets.get(name)!.get({ name, namespace: SYSTEM_NAMESPACE });
    if (!secret) throw new Error(`The Secret ${name} does not exist in ${SYSTEM_NAMESPACE}.`);
    return secret;
  }

  async #write({ metadata }: Secret, data: SecretData): Promise<void> {
    const { name, namespace, resourceVersion } = metadata!;
    const patch = { metadata: { resourceVersion }, data };
    await this.#host.cluster.mergePatch(SECRETS, { name: name!, namespace }, patch, WRITER);
  }
}
