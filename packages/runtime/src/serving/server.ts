import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { createServer, type Server } from "node:https";
import type { AddressInfo } from "node:net";
import type { Readiness } from "../host/readiness.js";
import type { HostSettings } from "../host/settings.js";
import type { Shutdown } from "../host/shutdown.js";
import type { Metrics } from "../metrics/metrics.js";
import { Connections } from "./connections.js";

/** What a host presents to the API server, and the secret path that the API server must know. */
export interface ServingCredentials {
  cert: string;
  key: string;
  apiPath: string | undefined;
}

interface Parts {
  settings: HostSettings;
  metrics: Metrics;
  readiness: Readiness;
  shutdown: Shutdown;
}

/** No API server waits longer, and a body that has stalled holds room that other reviews need. */
const REQUEST_TIMEOUT_MS = 30_000;
/** At shutdown, the time for a scrape to end, or for a new connection of the API server to send its request. */
const UNKNOWN_CALLER_GRACE_MS = 1000;

/** A host's HTTPS port. It answers probes and scrapes itself, and hands each POST to the webhooks. */
export class HostServer {
  /** The secret last segment of the webhooks' URLs. */
  apiPath: string | undefined;
  readonly connections: Connections;
  readonly #parts: Parts;
  readonly #server: Server;
  #webhooks: RequestListener = (_request, response) => answer(response, 404, "Not found");
  #certificate: string | undefined;
  #isStopping = false;

  constructor(parts: Parts, requestTimeoutMs = REQUEST_TIMEOUT_MS) {
    const { settings, shutdown, metrics } = (this.#parts = parts);
    const timeouts = {
      keepAliveTimeout: settings.keepAliveTimeoutMs,
      handshakeTimeout: settings.headersTimeoutMs,
      headersTimeout: settings.headersTimeoutMs,
      requestTimeout: Math.max(settings.headersTimeoutMs, requestTimeoutMs),
      // Node looks at the last two only this often. Its default of 30 s would double them.
      connectionsCheckingInterval: 1000,
    };
    this.#server = createServer(timeouts, (request, response) => this.#route(request, response));
    this.connections = new Connections(this.#server, metrics);
    shutdown.signal.addEventListener("abort", () => (this.#isStopping = true));
    shutdown.add("drain", () => this.#drain());
    metrics.gauge("pepr_certificate_expiry_timestamp_seconds", "When the served certificate expires", () =>
      this.#certificate ? Date.parse(new X509Certificate(this.#certificate).validTo) / 1000 : 0,
    );
  }

  /** Known once the server listens. */
  get port(): number {
    return (this.#server.address() as AddressInfo).port;
  }

  /** Open connections keep the certificate that they began with. */
  useCredentials({ cert, key, apiPath }: ServingCredentials): void {
    this.#server.setSecureContext({ cert, key });
    this.#certificate = cert;
    this.apiPath = apiPath;
  }

  mountWebhooks(listener: RequestListener): void {
    this.#webhooks = listener;
  }

  onConnection(listener: () => void): void {
    this.#server.on("connection", listener);
  }

  async listen(port: number): Promise<number> {
    await once(this.#server.listen(port), "listening").catch((error: NodeJS.ErrnoException) => {
      throw new Error(`Cannot listen on port ${port} (${error.code}). Set PORT to a free one.`);
    });
    return this.port;
  }

  #route(request: IncomingMessage, response: ServerResponse): void {
    // The API server keeps using an open connection after the pod has left the Service.
    if (this.#isStopping) response.shouldKeepAlive = false;
    if (request.method === "POST") return this.#webhooks(request, response);

    const { readiness, metrics } = this.#parts;
    switch (request.url!.split("?")[0]) {
      case "/livez":
        return answer(response, 200, "OK");
      case "/healthz":
        return readiness.passesProbes
          ? answer(response, 200, "OK")
          : answer(response, 503, ...readiness.problems());
      case "/readyz":
        if (this.#isStopping) return answer(response, 503, "shutting down");
        if (!readiness.passesProbes) return answer(response, 503, ...readiness.problems());
        return answer(response, 200, "OK", ...readiness.problems());
      case "/metrics":
        return void metrics.render().then(
          text => answer(response, 200, text),
          (error: unknown) => answer(response, 500, String(error)),
        );
      default:
        return answer(response, 404, "Not found");
    }
  }

  async #drain(): Promise<void> {
    if (!this.#server.listening) return;
    // A request that began before the signal leaves its connection open when it ends.
    const sweep = setInterval(() => this.#server.closeIdleConnections(), 50);
    // Node does not count a connection as idle until it has carried a request.
    const grace = setTimeout(() => this.connections.closeUnknown(), UNKNOWN_CALLER_GRACE_MS);
    await once(this.#server.close(), "close");
    clearTimeout(grace);
    clearInterval(sweep);
  }
}

function answer(response: ServerResponse, status: number, ...lines: string[]): void {
  response.writeHead(status, { "content-type": "text/plain; version=0.0.4; charset=utf-8" });
  response.end(lines.join("\n"));
}
