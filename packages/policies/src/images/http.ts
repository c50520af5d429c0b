import * as http from "node:http";
import * as https from "node:https";
import { createSecureContext, rootCertificates } from "node:tls";
import { ImageProblem } from "./problem.js";

export interface HttpResponse {
  status: number;
  headers: http.IncomingHttpHeaders;
  body: Buffer;
}

export interface HttpRequest {
  method: "GET" | "HEAD";
  headers: Record<string, string>;
  /** Trusted beside the usual authorities. */
  ca?: string;
  signal: AbortSignal;
}

/** Lists of signatures, and signatures with their certificates and proofs, take a few KiB. */
const MAX_BODY_BYTES = 1024 * 1024;
const POOL = { keepAlive: true, maxSockets: 64, maxFreeSockets: 8, timeout: 30_000 };
const plainAgent = new http.Agent(POOL);
/** By the extra authority, since reading all the usual ones again takes tens of milliseconds. */
const secureAgents = new Map<string | undefined, https.Agent>();

/** One request. It follows no redirect. */
export async function sendRequest(url: URL, settings: HttpRequest): Promise<HttpResponse> {
  const response = await responseTo(url, settings);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw new ImageProblem(`${url.host} sent a document of more than 1 MiB`);
    chunks.push(chunk);
  }
  return { status: response.statusCode!, headers: response.headers, body: Buffer.concat(chunks) };
}

function responseTo(url: URL, settings: HttpRequest): Promise<http.IncomingMessage> {
  const { ca, ...options } = settings;
  const [send, agent] =
    url.protocol === "http:" ? [http.request, plainAgent] : [https.request, secureAgent(ca)];
  return new Promise((resolve, reject) => {
    let isAnswered = false;
    const request = send(url, { ...options, agent }, response => {
      isAnswered = true;
      resolve(response);
    });
    request.on("error", (error: NodeJS.ErrnoException) => {
      // The server can close an idle connection just as it is used again.
      if (!isAnswered && request.reusedSocket && error.code === "ECONNRESET")
        resolve(responseTo(url, settings));
      else reject(error);
    });
    request.end();
  });
}

function secureAgent(ca: string | undefined): https.Agent {
  if (!secureAgents.has(ca)) {
    const secureContext = ca ? createSecureContext({ ca: [ca, ...rootCertificates] }) : undefined;
    secureAgents.set(ca, new https.Agent({ ...POOL, secureContext }));
  }
  return secureAgents.get(ca)!;
}
