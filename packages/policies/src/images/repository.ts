import { createHash } from "node:crypto";
import type { ImageReference } from "@pepr/sdk";
import { DOCKER_HUB, DOCKER_HUB_API } from "./hosts.js";
import { sendRequest, type HttpResponse, type HttpRequest } from "./http.js";
import { ImageProblem, Unreachable } from "./problem.js";
import type { Logins } from "./pull-secrets.js";

/** How to reach one registry. */
export interface Connection {
  /** Uses HTTP with no TLS, which shows logins to the network. */
  plainHttp?: boolean;
  /** A certificate authority to trust too, as PEM. */
  ca?: string;
  /** The host that gives out the registry's tokens, if that is another. It gets the registry's logins. */
  tokenHost?: string;
  /** The only other hosts that it may redirect to, such as `*.example.com`. They get no login. */
  redirectHosts?: string[];
}

export interface RepositoryOptions extends Connection {
  mayRedirectTo: (host: string) => boolean;
  readLogins: () => Promise<Logins>;
  signal: AbortSignal;
}

const MANIFEST_TYPES = [
  "application/vnd.oci.image.index.v1+json",
  "application/vnd.oci.image.manifest.v1+json",
  "application/vnd.docker.distribution.manifest.list.v2+json",
  "application/vnd.docker.distribution.manifest.v2+json",
].join(", ");
const TOKEN_HOSTS = new Map([
  [DOCKER_HUB, "auth.docker.io"],
  ["registry.gitlab.com", "gitlab.com"],
]);
const SHA256 = /^sha256:[a-f0-9]{64}$/;
const OUTAGES = [429, 500, 502, 503, 504];
const MAX_REDIRECTS = 4;
const MAX_LOGINS = 8;

const isRefusal = ({ status }: HttpResponse): boolean => status === 401 || status === 403;
const digestOf = (bytes: Buffer): string => `sha256:${createHash("sha256").update(bytes).digest("hex")}`;

/** Reads one repository by the OCI distribution API, for as long as one check takes. */
export class Repository {
  readonly #image: ImageReference;
  readonly #options: RepositoryOptions;
  readonly #root: URL;
  #authorization?: string;
  #login?: Promise<void>;

  constructor(image: ImageReference, options: RepositoryOptions) {
    this.#image = image;
    this.#options = options;
    const host = image.registry === DOCKER_HUB ? DOCKER_HUB_API : image.registry;
    this.#root = new URL(`${options.plainHttp ? "http" : "https"}://${host}/v2/${image.repository}/`);
  }

  /** For an image with several platforms, it is the digest of their index. */
  async digestOfTag(tag: string): Promise<string> {
    // Registries that count pulls do not count a HEAD, but not all say the digest in it.
    const head = this.#found(await this.#request("HEAD", `manifests/${tag}`));
    const said = String(head?.headers["docker-content-digest"]);
    if (SHA256.test(said)) return said;
    const manifest = head && (await this.manifest(tag));
    if (!manifest)
      throw new ImageProblem(`${this.#image.registry} has no such image; check its name and tag`);
    return digestOf(manifest);
  }

  async manifest(tag: string): Promise<Buffer | undefined> {
    return this.#found(await this.#request("GET", `manifests/${tag}`))?.body;
  }

  /** Undefined unless the registry has the very bytes that the digest names. */
  async content(type: "manifests" | "blobs", digest: string): Promise<Buffer | undefined> {
    if (!SHA256.test(digest)) return undefined;
    const body = this.#found(await this.#request("GET", `${type}/${digest}`))?.body;
    return body && digestOf(body) === digest ? body : undefined;
  }

  /** The index of what refers to a digest. A registry with no such API keeps it under a tag. */
  async referrers(digest: string): Promise<Buffer | undefined> {
    const answer = await this.#request("GET", `referrers/${digest}`);
    return answer.status === 200 ? answer.body : this.manifest(digest.replace(":", "-"));
  }

  #found(answer: HttpResponse): HttpResponse | undefined {
    if (answer.status === 200) return answer;
    if (answer.status === 404) return undefined;
    throw new ImageProblem(`${this.#image.registry} answered HTTP ${answer.status}`);
  }

  async #request(method: HttpRequest["method"], path: string): Promise<HttpResponse> {
    const url = new URL(path, this.#root);
    const sent = this.#authorization;
    const answer = await this.#follow(url, method, sent);
    if (answer.status !== 401 || sent) return answer;
    await (this.#login ??= this.#logIn(answer, url));
    return this.#follow(url, method, this.#authorization);
  }

  /** Tries each login in turn, and then none, until the registry lets one have `url`. */
  async #logIn(refusal: HttpResponse, url: URL): Promise<void> {
    const challenge = refusal.headers["www-authenticate"] ?? "";
    const { logins, notes } = await this.#options.readLogins();
    for (const basic of [...logins.slice(0, MAX_LOGINS).map(login => `Basic ${login}`), undefined]) {
      const authorization = /^bearer /i.test(challenge) ? await this.#token(challenge, basic) : basic;
      if (!authorization || isRefusal(await this.#follow(url, "HEAD", authorization))) continue;
      this.#authorization = authorization;
      return;
    }
    const tried = logins.length > 0 ? "refuses the logins in the pull secrets" : "wants a login";
    const advice = `${this.#image.registry} ${tried}; check the image's name, and give the Pod a pull secret for it`;
    throw new ImageProblem(notes.length > 0 ? `${advice} (${notes.join(", ")})` : advice);
  }

  async #token(challenge: string, basic: string | undefined): Promise<string | undefined> {
    const { registry, repository } = this.#image;
    const field = (name: string): string =>
      new RegExp(`\\b${name}="([^"]*)"`, "i").exec(challenge)?.[1] ?? "";
    if (!URL.canParse(field("realm"))) throw new ImageProblem(`${registry} names no address for its tokens`);
    const url = new URL(field("realm"));
    const hosts = [this.#root.host, this.#options.tokenHost ?? TOKEN_HOSTS.get(registry)];
    if (!hosts.includes(url.host) || ![this.#root.protocol, "https:"].includes(url.protocol)) {
      throw new ImageProblem(
        `${registry} has its tokens at ${url.origin}, which the rule does not trust; ask for it to be set as the registry's tokenHost`,
      );
    }
    if (field("service")) url.searchParams.set("service", field("service"));
    url.searchParams.set("scope", `repository:${repository}:pull`);
    const { status, body } = await this.#send(url, "GET", basic, "application/json");
    const { token, access_token } = status === 200 ? jsonOf<Record<string, unknown>>(body) : {};
    const given = token ?? access_token;
    return typeof given === "string" && /^[!-~]+$/.test(given) ? `Bearer ${given}` : undefined;
  }

  /** Registries keep their blobs in other services. Those must prove their name by TLS, and get no credential. */
  async #follow(
    first: URL,
    method: HttpRequest["method"],
    authorization: string | undefined,
  ): Promise<HttpResponse> {
    const { registry } = this.#image;
    let url = first;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const isOwn = url.origin === this.#root.origin;
      if (!isOwn && url.protocol !== "https:")
        throw new ImageProblem(`${registry} redirects to ${url.origin}, which is not HTTPS`);
      if (!isOwn && !this.#options.mayRedirectTo(url.host)) {
        throw new ImageProblem(
          `${registry} redirects to ${url.origin}, which the rule does not trust; ask for it to be added to the registry's redirectHosts`,
        );
      }
      const answer = await this.#send(url, method, isOwn ? authorization : undefined, MANIFEST_TYPES);
      const { location } = answer.headers;
      if (answer.status < 300 || answer.status >= 400 || !location) return answer;
      url = new URL(location, url);
    }
    throw new ImageProblem(`${registry} redirects more than ${MAX_REDIRECTS} times`);
  }

  async #send(
    url: URL,
    method: HttpRequest["method"],
    authorization: string | undefined,
    accept: string,
  ): Promise<HttpResponse> {
    const { registry } = this.#image;
    const { ca, signal } = this.#options;
    const headers = { accept, "user-agent": "pepr-policies", ...(authorization && { authorization }) };
    const answer = await sendRequest(url, { method, headers, ca, signal }).catch(
      (error: NodeJS.ErrnoException) => {
        if (error instanceof ImageProblem) throw error;
        throw new Unreachable(
          registry,
          error.code === "EPROTO" ? "it does not speak TLS" : (error.code ?? error.name),
        );
      },
    );
    if (OUTAGES.includes(answer.status)) throw new Unreachable(registry, `HTTP ${answer.status}`);
    return answer;
  }
}

/** Anyone who can push can store anything, so what is no JSON object counts as an empty one. */
export function jsonOf<T>(bytes: Buffer | undefined): Partial<T> {
  try {
    return Object(JSON.parse(String(bytes))) as Partial<T>;
  } catch {
    return {};
  }
}
