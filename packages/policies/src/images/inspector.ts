import { hash } from "node:crypto";
import { setMaxListeners } from "node:events";
import { sdk, type ImageReference } from "@pepr/sdk";
import { ExpiringCache } from "./expiring-cache.js";
import { canonicalHost, DOCKER_HUB } from "./hosts.js";
import type { RegistrySettings } from "./options.js";
import { covers, coversHost, hostOf } from "./patterns.js";
import { Unreachable } from "./problem.js";
import { loginsFor, type SecretName } from "./pull-secrets.js";
import { Repository } from "./repository.js";

/** What a rule asks of a digest, beyond its being there. */
export interface DigestCheck {
  /** Rejects with an `ImageProblem` if the digest will not do. */
  run: (repository: Repository, digest: string) => Promise<void>;
  cacheSeconds: number;
}

const CACHE_SIZE = 5000;
/** Enough for a Pod's two webhooks and for a rollout's burst, while a new push or signature still counts soon. */
const BRIEFLY_MS = 5000;

/** Asks registries about images, for one rule with one set of options. */
export class Inspector {
  readonly #settings: RegistrySettings;
  readonly #patterns: string[];
  readonly #check: DigestCheck | undefined;
  readonly #tags = new ExpiringCache<string>(CACHE_SIZE, { value: BRIEFLY_MS, failure: BRIEFLY_MS });
  readonly #checked: ExpiringCache<void>;

  constructor(settings: RegistrySettings, check?: DigestCheck) {
    this.#settings = settings;
    this.#patterns = settings.match.map(pattern => pattern.replace(/^[^/]+/, canonicalHost));
    this.#check = check;
    const value = (check?.cacheSeconds ?? 0) * 1000;
    this.#checked = new ExpiringCache(CACHE_SIZE, { value, failure: Math.min(value, BRIEFLY_MS) });
  }

  /** The image's parts, if it matches one of the rule's patterns. Throws for a malformed name. */
  matching(name: string | undefined): ImageReference | undefined {
    const written = sdk.image(name);
    const registry = canonicalHost(written.registry);
    const isOfficial = registry === DOCKER_HUB && !written.repository.includes("/");
    const image = {
      ...written,
      registry,
      repository: `${isOfficial ? "library/" : ""}${written.repository}`,
    };
    return this.#patterns.some(pattern => covers(pattern, image)) ? image : undefined;
  }

  resolve(image: ImageReference, secrets: SecretName[]): Promise<string> {
    return this.#tags.get(keyOf(image, image.tag!, secrets), () =>
      this.#withTimeout(image, secrets, repository => repository.digestOfTag(image.tag!)),
    );
  }

  async check(image: ImageReference, digest: string, secrets: SecretName[]): Promise<void> {
    const check = this.#check;
    if (!check) return;
    await this.#checked.get(keyOf(image, digest, secrets), () =>
      this.#withTimeout(image, secrets, repository => check.run(repository, digest)),
    );
  }

  async #withTimeout<T>(
    image: ImageReference,
    secrets: SecretName[],
    work: (repository: Repository) => Promise<T>,
  ): Promise<T> {
    const { connections, timeoutSeconds } = this.#settings;
    const ending = new AbortController();
    setMaxListeners(0, ending.signal);
    const connection = Object.entries(connections).find(
      ([host]) => canonicalHost(host) === image.registry,
    )?.[1];
    const repository = new Repository(image, {
      ...connection,
      mayRedirectTo: host => this.#mayRedirect(image.registry, host, connection?.redirectHosts),
      readLogins: () => loginsFor(image, secrets),
      signal: ending.signal,
    });
    let timer: NodeJS.Timeout | undefined;
    const lateness = new Promise<never>((_, reject) => {
      const late = (): void => reject(new Unreachable(image.registry, `no answer in ${timeoutSeconds} s`));
      timer = setTimeout(late, timeoutSeconds * 1000);
    });
    try {
      return await Promise.race([work(repository), lateness]);
    } finally {
      clearTimeout(timer);
      ending.abort();
    }
  }

  /** A Pod's author may run a registry that only a wildcard covers, and would then choose where it redirects. */
  #mayRedirect(registry: string, target: string, listed: string[] | undefined): boolean {
    const matched = this.#patterns.map(hostOf);
    if (!listed && matched.includes(registry)) return true;
    return (listed ?? matched).some(pattern => coversHost(canonicalHost(pattern), canonicalHost(target)));
  }
}

/** The key has the pull secrets, so that a result which one team's login got is never used for another team. */
function keyOf({ registry, repository }: ImageReference, version: string, secrets: SecretName[]): string {
  return hash("sha256", JSON.stringify([registry, repository, version, secrets]));
}
