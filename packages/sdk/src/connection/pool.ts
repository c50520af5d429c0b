import { setMaxListeners } from "node:events";
import http, { type Agent, type ClientRequest, type OutgoingHttpHeaders } from "node:http";
import https from "node:https";
import { connect, createSecureContext, type SecureContext } from "node:tls";
import { currentSpan } from "../handles/tracer.js";
import type { Access } from "./credentials.js";
import { hostOf } from "./proxy-choice.js";
import { traceRequest } from "./request-span.js";
import type { Endpoint } from "./target.js";
import { isSocks, openTunnel, proxyHeaders, verifying } from "./tunnel.js";

export interface PoolRequest {
  method: string | undefined;
  /** From the server's origin, with the query. */
  path: string;
  headers: OutgoingHttpHeaders;
  /** After this much silence the request emits `timeout`. */
  timeoutMs: number;
  signal?: AbortSignal;
}

/** Connections to one API server, direct or through its proxy, kept for as long as the certificates stay the same. */
export class ConnectionPool {
  readonly #endpoint: Endpoint;
  readonly #server: URL;
  readonly #proxy: URL | undefined;
  /** An HTTP proxy is sent plain requests whole, with no tunnel. */
  readonly #forwarder: URL | undefined;
  readonly #idleLimitMs: number | undefined;
  readonly #closing = new AbortController();
  #current: { agent: Agent; certificates: Access["certificates"] } | undefined;

  constructor(endpoint: Endpoint, idleLimitMs?: number) {
    this.#endpoint = endpoint;
    this.#server = new URL(endpoint.server);
    const proxy = endpoint.proxy ? new URL(endpoint.proxy) : undefined;
    if (proxy && !isSocks(proxy) && this.#server.protocol === "http:") this.#forwarder = proxy;
    else this.#proxy = proxy;
    this.#idleLimitMs = idleLimitMs;
    setMaxListeners(0, this.#closing.signal);
  }

  /** Starts a request, which the caller ends. */
  request(access: Access, options: PoolRequest): ClientRequest {
    const span = currentSpan();
    if (!span) return this.#open(access, options);
    return traceRequest(span, options, trace =>
      this.#open(access, { ...options, headers: { ...options.headers, ...trace } }),
    );
  }

  #open(access: Access, { method, path, headers, timeoutMs, signal }: PoolRequest): ClientRequest {
    const forwarder = this.#forwarder;
    const peer = forwarder ?? this.#server;
    const request = (peer.protocol === "https:" ? https : http).request({
      host: hostOf(peer),
      port: peer.port,
      method,
      path: forwarder ? this.#server.origin + path : path,
      headers: {
        ...access.headers,
        ...headers,
        Host: this.#server.host,
        ...(forwarder && proxyHeaders(forwarder)),
      },
      agent: this.#agentFor(access.certificates, peer),
      timeout: timeoutMs,
      signal,
    });
    if (this.#proxy) limitWaitForTunnel(request, timeoutMs, signal);
    return request;
  }

  /** When one connection turns out to be dead, its idle neighbours usually are too. */
  dropIdleConnections(): void {
    for (const sockets of Object.values(this.#current?.agent.freeSockets ?? {})) {
      for (const socket of [...(sockets ?? [])]) socket.destroy();
    }
  }

  close(): void {
    this.#closing.abort();
    this.#current?.agent.destroy();
  }

  #agentFor(certificates: Access["certificates"], peer: URL): Agent {
    const { agent, certificates: held } = this.#current ?? {};
    if (agent && (["ca", "cert", "key"] as const).every(part => held?.[part] === certificates[part]))
      return agent;
    this.dropIdleConnections();
    // The old agent's requests in flight finish, and their connections then close.
    if (agent) Object.assign(agent, { keepAlive: false });
    this.#current = { agent: this.#newAgent(certificates, peer), certificates };
    return this.#current.agent;
  }

  #newAgent(certificates: Access["certificates"], peer: URL): Agent {
    const { serverName, isInsecure } = this.#endpoint;
    const isSecure = peer.protocol === "https:";
    const tls = { secureContext: secureContextOf(certificates), rejectUnauthorized: !isInsecure };
    const peerTls = { ...tls, ...verifying((!this.#forwarder && serverName) || hostOf(peer)) };
    const pooling = { keepAlive: true, timeout: this.#idleLimitMs };
    const agent = isSecure ? new https.Agent({ ...pooling, ...peerTls }) : new http.Agent(pooling);
    const proxy = this.#proxy;
    if (!proxy) return agent;

    const createConnection = (_options: unknown, done: (error: unknown, socket?: unknown) => void): void => {
      openTunnel(proxy, peer, tls, this.#closing.signal)
        .then(socket => (isSecure ? connect({ ...peerTls, socket }) : socket))
        .then(socket => done(null, socket), done);
    };
    return Object.assign(agent, { createConnection });
  }
}

function secureContextOf(certificates: Access["certificates"]): SecureContext {
  try {
    // As in Go, a trusted certificate need not be a root.
    return createSecureContext({ ...certificates, allowPartialTrustChain: Boolean(certificates.ca) });
  } catch (cause) {
    throw new Error(`the client certificate or its key cannot be used: ${(cause as Error).message}`, {
      cause,
    });
  }
}

/** Until a request has a socket, Node neither times it out nor reports that it was destroyed. */
function limitWaitForTunnel(request: ClientRequest, timeoutMs: number, signal?: AbortSignal): void {
  const fail = (error: unknown): void => void request.destroy(error as Error).emit("error", error);
  const abort = (): void => fail(signal?.reason);
  const silence = (): void => fail(new Error(`the proxy was silent for ${timeoutMs} ms`));
  const timer = timeoutMs > 0 ? setTimeout(silence, timeoutMs) : undefined;
  const stop = (): void => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  };
  signal?.addEventListener("abort", abort);
  request.once("socket", stop).on("error", stop);
}
