// A load generator on bare TLS sockets. Node's HTTP client costs more per request than the server under test.
import { setTimeout } from "node:timers/promises";
import { connect, type SecureContext, type TLSSocket } from "node:tls";

export interface Endpoint {
  port: number;
  trust: SecureContext;
}

export interface Answer {
  status: number;
  body: Buffer;
}

export function httpRequest(path: string, document?: unknown): Buffer {
  const body = document === undefined ? "" : JSON.stringify(document);
  const headers = `Host: localhost\r\nContent-Type: application/json\r\nContent-Length: ${Buffer.byteLength(body)}`;
  return Buffer.from(`${body ? "POST" : "GET"} ${path} HTTP/1.1\r\n${headers}\r\n\r\n${body}`);
}

/** One keep-alive connection, with one request at a time. */
export class Connection {
  readonly #socket: TLSSocket;
  #received: Buffer = Buffer.alloc(0);
  #waiting: { resolve: (answer: Answer) => void; reject: (error: Error) => void } | undefined;

  constructor({ port, trust }: Endpoint) {
    this.#socket = connect({ host: "127.0.0.1", port, secureContext: trust }).setNoDelay();
    this.#socket.setTimeout(60_000, () => this.close());
    this.#socket.on("data", (chunk: Buffer) => this.#read(chunk));
    this.#socket.on("error", (error: Error) => this.#waiting?.reject(error));
    this.#socket.on("close", () => this.#waiting?.reject(new Error("The server closed the connection.")));
  }

  send(request: Buffer): Promise<Answer> {
    if (this.#socket.destroyed) return Promise.reject(new Error("The connection is closed."));
    this.#socket.write(request);
    return new Promise((resolve, reject) => (this.#waiting = { resolve, reject }));
  }

  close(): void {
    this.#socket.destroy();
  }

  #read(chunk: Buffer): void {
    const bytes = (this.#received =
      this.#received.length > 0 ? Buffer.concat([this.#received, chunk]) : chunk);
    const bodyStart = bytes.indexOf("\r\n\r\n") + 4;
    if (bodyStart < 4) return;
    const head = bytes.toString("latin1", 0, bodyStart);
    if (bytes.length < bodyStart + Number(/content-length: (\d+)/i.exec(head)?.[1] ?? 0)) return;
    this.#received = bytes.subarray(0, 0);
    this.#waiting?.resolve({ status: Number(head.slice(9, 12)), body: bytes.subarray(bodyStart) });
  }
}

export async function sendOnce(endpoint: Endpoint, request: Buffer): Promise<Answer> {
  const connection = new Connection(endpoint);
  return connection.send(request).finally(() => connection.close());
}

const CONNECTIONS = 16;

/** Keeps 16 connections busy for a time, and resolves to the number of answers. */
export async function saturate(endpoint: Endpoint, request: Buffer, seconds: number): Promise<number> {
  const end = performance.now() + seconds * 1000;
  let answers = 0;
  const work = async (): Promise<void> => {
    const connection = new Connection(endpoint);
    for (; performance.now() < end; answers++) mustAllow(await connection.send(request));
    connection.close();
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, work));
  return answers;
}

export function mustAllow({ status, body }: Answer): void {
  if (status !== 200 || !body.includes('"allowed":true')) throw new Error(`Answered ${status}: ${body}`);
}

/** How many requests an API server works on at once, by default. */
const MAX_CONNECTIONS = 600;

/**
 * Sends at a fixed rate whatever the server does, opening more connections when all are busy, as the API
 * server would. Latency counts from when a request is released, so it includes any wait for a connection.
 */
export async function sendAtRate(
  endpoint: Endpoint,
  request: Buffer,
  { perSecond, seconds }: { perSecond: number; seconds: number },
  onAnswer: (answer: Answer, milliseconds: number) => void,
): Promise<void> {
  const idle = Array.from({ length: CONNECTIONS }, () => new Connection(endpoint));
  await Promise.all(idle.map(connection => connection.send(request)));
  const waiting: ((connection: Connection) => void)[] = [];
  let opened = idle.length;
  const sendOne = async (releasedAt: number): Promise<void> => {
    const connection =
      idle.pop() ??
      (opened++ < MAX_CONNECTIONS
        ? new Connection(endpoint)
        : await new Promise<Connection>(resolve => waiting.push(resolve)));
    const answer = await connection.send(request).catch(() => ({ status: 0, body: Buffer.alloc(0) }));
    onAnswer(answer, performance.now() - releasedAt);
    const free = answer.status === 0 ? new Connection(endpoint) : connection;
    if (waiting.length > 0) waiting.shift()!(free);
    else idle.push(free);
  };
  const sent: Promise<void>[] = [];
  const start = performance.now();
  for (let now = start; now < start + seconds * 1000; now = performance.now()) {
    while (sent.length < ((now - start) / 1000) * perSecond) sent.push(sendOne(now));
    await setTimeout(1);
  }
  await Promise.all(sent);
  for (const connection of idle) connection.close();
}
