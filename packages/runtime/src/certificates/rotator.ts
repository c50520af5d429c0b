import { randomBytes } from "node:crypto";
import { Log } from "@pepr/sdk";
import { convertedCrdNames, namesOf, SYSTEM_NAMESPACE } from "@pepr/sdk/host";
import type { ClusterObject, Informer, Resource } from "../cluster/index.js";
import { ControlLoop } from "../control-loop.js";
import type { ConnectedHost, Host } from "../host/host.js";
import { servesWebhooks } from "../host/settings.js";
import type { ServingCredentials } from "../serving/server.js";
import { dateProblem, decode, encode, issueChain, lifetimeMs, readChain, renewalTime } from "./chain.js";
import type { Chain, SecretData } from "./chain.js";
import { WRITER } from "./client-config.js";
import { ConversionRegistration } from "./conversion-registration.js";
import { WebhookRegistration } from "./webhook-registration.js";

interface Secret extends ClusterObject {
  data?: SecretData;
}

interface Served {
  chain: Chain;
  apiPath: string | undefined;
  since: number;
  hasDroppedOthers: boolean;
}

type UseCredentials = (credentials: ServingCredentials) => void;

const SECRETS: Resource = { group: "", version: "v1", kind: "Secret", plural: "secrets" };
/** Every API server learns of a new `caBundle` through a watch. This is the time that they get. */
const SETTLE_MS = 3000;
/** An earlier authority stays trusted this long after a switch, for pods that have not followed. */
const OVERLAP_MS = 3_600_000;
/** Two pods that disagree about the date would otherwise replace each other's certificates without pause. */
const REPLACE_AGAIN_MS = 60_000;
const PATH_SEGMENT = /^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$/;

/**
 * Serves the certificate in the Secret `secretName`, and has the webhooks trust it first. The module's
 * own Secret is filled and renewed; any other is only read. Resolves once there is something to serve.
 */
export function keepCredentials(host: Host, secretName: string, use: UseCredentials): Promise<void> {
  const { cluster, informers } = host;
  if (!cluster || !informers) {
    throw new Error("PEPR_CERTIFICATE_SECRET is set, but there are no credentials to read a Secret with.");
  }
  return new Promise(resolve => {
    const serve: UseCredentials = credentials => {
      use(credentials);
      resolve();
    };
    void new CertificateRotator({ ...host, cluster, informers }, secretName, serve).run();
  });
}

/**
 * All pods do the same, and each write names the version that it read, so one wins and the others follow.
 * Dates go by the API server's clock, since it is the API server that must accept the certificate.
 */
class CertificateRotator {
  readonly #host: ConnectedHost;
  readonly #secretName: string;
  readonly #use: UseCredentials;
  readonly #secrets = new Map<string, Informer<Secret>>();
  /** A watcher or a scanner has no webhooks, and its certificate only serves probes and scrapes. */
  readonly #registration: WebhookRegistration | undefined;
  readonly #conversions: ConversionRegistration | undefined;
  #served: Served | undefined;
  #next: { cert: string; trustedSince: number } | undefined;
  /** The last version of the Secret that this pod replaced for not being valid yet. */
  #replaced: { version: string | undefined; at: number } | undefined;
  readonly #loop = new ControlLoop("Cannot bring the certificate up to date");

  constructor(host: ConnectedHost, secretName: string, use: UseCredentials) {
    const { cluster, informers, name, role, readiness } = host;
    this.#host = host;
    this.#secretName = secretName;
    this.#use = use;
    this.#registration = servesWebhooks(role) ? new WebhookRegistration(cluster, informers, name) : undefined;
    this.#conversions =
      this.#registration &&
      new ConversionRegistration(cluster, informers, name, convertedCrdNames(host.registry));
    for (const secret of this.#registration ? [secretName, namesOf(host).apiPathSecret] : [secretName]) {
      const scope = { namespace: SYSTEM_NAMESPACE, fieldSelector: `metadata.name=${secret}` };
      this.#secrets.set(secret, informers.get<Secret>(SECRETS, scope));
    }
    readiness.report("certificate", () => this.#loop.problem);
  }

  /** It goes on during shutdown, since the pod serves until it exits. */
  async run(): Promise<void> {
    const informers = [...this.#secrets.values(), ...(this.#registration?.informers ?? [])];
    await Promise.all(informers.map(({ synced }) => synced));
    // A CRD that cannot be read must not keep the webhooks from being served.
    for (const informer of [...informers, ...(this.#conversions?.informers ?? [])])
      informer.subscribe(this.#loop.wake);
    await this.#loop.run(() => this.#sync());
  }

  /**
   * Takes a rotation as far as it can go now, and returns the milliseconds until its next step. The steps:
   * issue a certificate, have the webhooks trust its authority, serve it, and drop the earlier authorities.
   */
  async #sync(): Promise<number> {
    const apiPath = this.#registration && (await this.#apiPath(this.#registration));
    const chain = await this.#usableChain().catch(async (error: unknown) => {
      // A broken Secret must not also leave a replaced webhook configuration without its fields.
      for (const callers of this.#served ? [this.#registration, this.#conversions] : [])
        await callers?.update(apiPath!, this.#served!.chain.authorities, false);
      throw error;
    });
    const served = this.#served;
    const needed = [...chain.authorities, ...(served?.chain.authorities ?? [])];
    const untilDrop = this.#timeUntilDrop(chain);
    await this.#registration?.update(apiPath!, needed, untilDrop <= 0);
    const untilSwitch = this.#serveOnceTrusted(chain, apiPath);
    // After serving, so that a CRD which cannot be written does not take the webhooks down too.
    await this.#conversions?.update(apiPath!, needed, untilDrop <= 0);
    if (served && untilDrop <= 0) served.hasDroppedOthers = true;
    const untilRenewal = this.#isIssuer ? renewalTime(chain.leaf) - this.#now : Infinity;
    return Math.min(untilDrop, untilSwitch, untilRenewal);
  }

  #timeUntilDrop({ cert, leaf }: Chain): number {
    const served = this.#served;
    // Only once, so that two sets of pods with different Secrets cannot undo each other without end.
    if (served?.chain.cert !== cert || served.hasDroppedOthers) return Infinity;
    const overlapMs = Math.max(Math.min(OVERLAP_MS, lifetimeMs(leaf) / 6), 2 * SETTLE_MS);
    return served.since + overlapMs - performance.now();
  }

  /** Returns the time until `chain` can be served. A new path is served at once. */
  #serveOnceTrusted(chain: Chain, apiPath: string | undefined): number {
    const served = this.#served;
    const untilSwitch = served?.chain.cert === chain.cert ? Infinity : this.#timeUntilTrusted(chain);
    if (untilSwitch <= 0) this.#serve(chain, apiPath);
    else if (served && served.apiPath !== apiPath) this.#serve(served.chain, apiPath);
    return untilSwitch;
  }

  /**
   * The time until every API server trusts `chain`. A pod that serves nothing yet need not wait, since no call
   * reaches it until it has passed a probe and joined the Service.
   */
  #timeUntilTrusted({ cert, authorities }: Chain): number {
    if (!this.#served || this.#dateProblem(this.#served.chain)) return 0;
    if (this.#conversions && !this.#conversions.trusts(authorities)) return Infinity;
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
    return this.#secretName === namesOf(this.#host).certificatesSecret;
  }

  get #now(): number {
    return this.#host.cluster.clock.now();
  }

  /** No webhook depends on the authority of a watcher's certificate. */
  #dateProblem(chain: Chain): string | undefined {
    return dateProblem(this.#registration ? chain : { ...chain, authorities: [] }, this.#now);
  }

  /** The chain in the Secret, issued first if that is needed and ours to do. Throws if it cannot be served. */
  async #usableChain(): Promise<Chain> {
    const secret = this.#read(this.#secretName);
    const stored = readChain(secret.data, this.#registration && serviceName(this.#host.name));
    const chain = this.#isIssuer ? await this.#renewed(secret, stored) : stored;
    const problem = typeof chain === "string" ? chain : this.#dateProblem(chain);
    if (problem) throw new Error(`In the Secret ${this.#secretName}, ${problem}.`);
    return chain as Chain;
  }

  async #renewed(secret: Secret, stored: Chain | string): Promise<Chain | string> {
    if (typeof stored === "string" || renewalTime(stored.leaf) <= this.#now) return this.#issue(secret);
    const reason = this.#dateProblem(stored);
    if (!reason) return stored;

    const version = secret.metadata?.resourceVersion;
    const last = this.#replaced;
    if (last && last.version !== version && performance.now() - last.at < REPLACE_AGAIN_MS) return stored;
    const chain = await this.#issue(secret);
    this.#replaced = { version, at: performance.now() };
    Log.warn(
      { secret: this.#secretName, reason },
      "Replaced a certificate that was issued under a wrong clock",
    );
    return chain;
  }

  async #issue(secret: Secret): Promise<Chain | string> {
    const { name, settings } = this.#host;
    const validity = { now: this.#now, lifetimeMs: settings.certificateLifetimeMs };
    const { admission, watcher } = namesOf(this.#host);
    const data = await issueChain(name, [serviceName(admission), serviceName(watcher)], validity);
    await this.#write(secret, data);
    Log.info({ secret: this.#secretName }, "Certificate issued");
    return readChain(data);
  }

  async #apiPath(registration: WebhookRegistration): Promise<string> {
    const { settings } = this.#host;
    const { apiPathSecret } = namesOf(this.#host);
    if (settings.apiPath) return settings.apiPath;
    const secret = this.#read(apiPathSecret);
    const stored = decode(secret.data?.value).trim();
    if (PATH_SEGMENT.test(stored)) return stored;
    if (stored) throw new Error(`The value in the Secret ${apiPathSecret} must be a lower-case DNS name.`);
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

function serviceName(service: string): string {
  return `${service}.${SYSTEM_NAMESPACE}.svc`;
}
