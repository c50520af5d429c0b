import { readFile } from "node:fs/promises";
import type { Agent, OutgoingHttpHeaders } from "node:http";
import type { RequestOptions } from "node:https";
import { KubeConfig } from "@kubernetes/client-node/dist/config.js";
import type { ClusterIdentity } from "./kubeconfig.js";

/** Projected tokens rotate with at least two minutes left, so one minute never serves an expired one. */
const REFRESH_MS = 60_000;

export interface Access {
  agent: Agent;
  headers: OutgoingHttpHeaders;
  auth?: string | null;
}

/** Keeps the token fresh, and one connection pool for as long as the certificates stay the same. */
export class Credentials {
  readonly #identity: ClusterIdentity;
  #config: KubeConfig;
  #access: Promise<Access> | undefined;
  #loadedAt = 0;
  #pool: { agent: Agent; certificates: string } | undefined;

  constructor(identity: ClusterIdentity) {
    this.#identity = identity;
    this.#config = identity.config;
  }

  current(): Promise<Access> {
    if (!this.#access || performance.now() - this.#loadedAt > REFRESH_MS) {
      this.#loadedAt = performance.now();
      this.#access = this.#load();
      this.#access.catch(() => (this.#access = undefined));
    }
    return this.#access;
  }

  /** Forgets the token after a 401. A new KubeConfig is the only way to empty client-node's own caches. */
  invalidate(refused: Promise<Access>): void {
    // Requests that are refused together share one renewal, and so one run of an exec plugin.
    if (refused !== this.#access) return;
    this.#config = new KubeConfig();
    this.#config.loadFromOptions(this.#identity.config);
    this.#access = undefined;
  }

  /** When one connection turns out to be dead, its idle neighbours usually are too. */
  dropIdleConnections(): void {
    for (const sockets of Object.values(this.#pool?.agent.freeSockets ?? {})) {
      for (const socket of [...(sockets ?? [])]) socket.destroy();
    }
  }

  close(): void {
    this.#pool?.agent.destroy();
  }

  async #load(): Promise<Access> {
    const options: RequestOptions = {};
    await this.#config.applyToHTTPSOptions(options).catch((error: unknown) => {
      // The parser's own message quotes the text, which may be a token.
      throw error instanceof SyntaxError ? new Error("the exec plugin did not print valid JSON") : error;
    });
    const { tokenFile, impersonation } = this.#identity;
    const headers = { ...options.headers, ...impersonation } as Record<string, string | string[]>;
    if (tokenFile) headers.Authorization = `Bearer ${await readFile(tokenFile, "utf8")}`;
    if (typeof headers.Authorization === "string") headers.Authorization = headers.Authorization.trim();

    const certificates = `${options.ca}${options.cert}`;
    if (this.#pool?.certificates !== certificates) {
      this.dropIdleConnections();
      // The old pool's requests in flight finish, and their connections then close.
      if (this.#pool) Object.assign(this.#pool.agent, { keepAlive: false });
      // client-node picks the agent that suits proxy-url, but has no way to ask for keep-alive.
      this.#pool = { agent: Object.assign(options.agent as Agent, { keepAlive: true }), certificates };
    }
    return { agent: this.#pool.agent, headers, auth: options.auth };
  }
}
