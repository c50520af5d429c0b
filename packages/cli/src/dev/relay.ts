import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { Agent, createServer, request, type Server } from "node:https";
import { isIPv6, type AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { createAuthority, issueCertificate, type KeyPair } from "@pepr/runtime";
import { CliError } from "../cli-error.js";

const LOOPBACK = "127.0.0.1";
/** Longer than the API server keeps an idle connection, so that we never close one that it is about to use. */
const KEEP_ALIVE_MS = 300_000;

/** A URL that approves whatever the API server sends to it, and notes that it did. */
export interface Probe {
  url: string;
  wasCalled: boolean;
}

/** The one address that the API server calls. It passes each request to the newest host, so a reload loses none. */
export class Relay {
  readonly apiPath = randomBytes(32).toString("hex");
  readonly caBundle: string;
  readonly #host: string;
  readonly #credentials: KeyPair;
  readonly #server: Server;
  readonly #agent: Agent;
  readonly #probes = new Map<string, Probe>();
  readonly #inFlight = new Set<Promise<unknown>>();
  #hostPort: number | undefined;

  /** `host` is this machine as the API server sees it. */
  static async listen(host: string, port: number): Promise<Relay> {
    const authority = await createAuthority("pepr-dev");
    const relay = new Relay(host, authority.cert, await issueCertificate(authority, [host, LOOPBACK]));
    const listening = relay.#server.listen(port, host === LOOPBACK ? host : undefined);
    await once(listening, "listening").catch((cause: NodeJS.ErrnoException) => {
      throw new CliError(`Cannot listen on port ${port} (${cause.code}).`, "Choose another with --port.", {
        cause,
      });
    });
    return relay;
  }

  private constructor(host: string, caBundle: string, credentials: KeyPair) {
    this.#host = isIPv6(host) ? `[${host}]` : host;
    this.caBundle = caBundle;
    this.#credentials = credentials;
    this.#agent = new Agent({ ca: caBundle, keepAlive: true });
    this.#server = createServer({ ...credentials, keepAliveTimeout: KEEP_ALIVE_MS }, (call, reply) => {
      const probe = this.#probes.get(call.url!.split("?")[0]!);
      if (probe) answerProbe(probe, call, reply).catch(() => reply.destroy());
      else this.#forward(call, reply);
    });
  }

  get url(): string {
    return `https://${this.#host}:${(this.#server.address() as AddressInfo).port}`;
  }

  /** Saves the certificate in `directory`, and returns the variables with which a host serves behind this relay. */
  async hostEnvironment(directory: string): Promise<Record<string, string>> {
    const files = { SSL_CERT_PATH: join(directory, "tls.crt"), SSL_KEY_PATH: join(directory, "tls.key") };
    await writeFile(files.SSL_CERT_PATH, this.#credentials.cert);
    await writeFile(files.SSL_KEY_PATH, this.#credentials.key, { mode: 0o600 });
    return { ...files, PEPR_API_PATH: this.apiPath, PORT: "0" };
  }

  /** Sends new requests to the host on `port`. Resolves when the previous host has answered all of its own. */
  async switchTo(port: number): Promise<void> {
    this.#hostPort = port;
    await Promise.allSettled(this.#inFlight);
  }

  createProbe(): Probe {
    const path = `/probe/${randomBytes(16).toString("hex")}`;
    const probe = { url: this.url + path, wasCalled: false };
    this.#probes.set(path, probe);
    return probe;
  }

  close(): void {
    this.#server.close().closeAllConnections();
    this.#agent.destroy();
  }

  #forward(call: IncomingMessage, reply: ServerResponse): void {
    if (!this.#hostPort) return void reply.writeHead(503).end("The module is starting");
    const { method, url: path, headers } = call;
    const target = { host: LOOPBACK, port: this.#hostPort, servername: "", agent: this.#agent };
    const forwarded = request({ ...target, method, path, headers }, answer => {
      answer.on("error", () => reply.destroy()).pipe(reply.writeHead(answer.statusCode!, answer.headers));
    });
    call.pipe(forwarded).on("error", () => reply.destroy());

    const done = new Promise(resolve => reply.once("close", resolve));
    this.#inFlight.add(done);
    void done.then(() => {
      this.#inFlight.delete(done);
      if (!reply.writableFinished) forwarded.destroy();
    });
  }
}

async function answerProbe(probe: Probe, call: IncomingMessage, reply: ServerResponse): Promise<void> {
  const { apiVersion, kind, request } = (await json(call)) as {
    apiVersion: string;
    kind: string;
    request: { uid: string };
  };
  probe.wasCalled = true;
  reply.setHeader("content-type", "application/json");
  reply.end(JSON.stringify({ apiVersion, kind, response: { uid: request.uid, allowed: true } }));
}
