import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isApiError, type ClusterClient } from "@pepr/runtime";

export interface ClusterGuard {
  /** How often each method and path was refused. */
  readonly refused: ReadonlyMap<string, number>;
  /** Puts `KUBECONFIG` back. */
  close(): Promise<void>;
}

// These act on a workload, even by GET.
const ACTING =
  /^\/api\/v1\/(proxy\b|(namespaces\/[^/]+\/(pods|services)|nodes)\/[^/]+\/(exec|attach|portforward|proxy)\b)/;
const MAX_REFUSED_PATHS = 20;

/**
 * Points `KUBECONFIG` at a loopback server that passes reads to `cluster` and refuses all else.
 * With no cluster it refuses reads too. With a function, that answers all. It is no sandbox: code can still find
 * other credentials.
 */
export async function guardCluster(cluster?: ClusterClient | RequestListener): Promise<ClusterGuard> {
  // Other users of this machine can reach the port, and must not read with the caller's rights.
  const token = randomUUID();
  const refused = new Map<string, number>();

  const server = createServer((request, response) => {
    // kubectl's rules send no token over plain HTTP, and the published fluent client drops a server's path.
    const hasPrefix = request.url!.startsWith(`/${token}/`);
    if (!hasPrefix && request.headers.authorization !== `Bearer ${token}`)
      return fail(response, 401, "Unauthorized");
    if (hasPrefix) request.url = request.url!.slice(token.length + 1);
    if (typeof cluster === "function") return cluster(request, response);
    const path = request.url!.split("?")[0]!;
    if (cluster && request.method === "GET" && !ACTING.test(path))
      return void forward(cluster, request, response);

    const call = `${request.method} ${path}`;
    const key = refused.has(call) || refused.size < MAX_REFUSED_PATHS ? call : "other calls";
    refused.set(key, (refused.get(key) ?? 0) + 1);
    fail(
      response,
      403,
      `${call} was refused: ${cluster ? "an audit only reads" : "this test has no cluster"}`,
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const folder = await mkdtemp(join(tmpdir(), "pepr-guard-"));
  const previous = process.env.KUBECONFIG;
  const kubeconfig = join(folder, "kubeconfig");
  await writeFile(kubeconfig, kubeconfigFor((server.address() as AddressInfo).port, token));
  process.env.KUBECONFIG = kubeconfig;

  return {
    refused,
    async close() {
      if (previous === undefined) delete process.env.KUBECONFIG;
      else process.env.KUBECONFIG = previous;
      server.close().closeAllConnections();
      await rm(folder, { recursive: true, force: true });
    },
  };
}

async function forward(
  cluster: ClusterClient,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const gone = new AbortController();
  response.once("close", () => gone.abort());
  response.setHeader("content-type", "application/json");
  const options = { path: request.url!, accept: request.headers.accept, signal: gone.signal };
  try {
    if (/[?&](watch|follow)=(true|1)\b/.test(request.url!)) {
      for await (const line of cluster.stream(options)) response.write(`${line}\n`);
      response.end();
    } else {
      const text = await cluster.requestText(options);
      if (!/^[{[]/.test(text)) response.setHeader("content-type", "text/plain");
      response.end(text);
    }
  } catch (error) {
    if (response.headersSent) response.destroy();
    else if (isApiError(error) && error.code) fail(response, error.code, error.message, error.status);
    else fail(response, 502, (error as Error).message);
  }
}

function fail(response: ServerResponse, code: number, message: string, status?: object): void {
  response.writeHead(code, { "content-type": "application/json" });
  response.end(
    JSON.stringify({ apiVersion: "v1", kind: "Status", status: "Failure", code, message, ...status }),
  );
}

function kubeconfigFor(port: number, token: string): string {
  // client-node speaks plain HTTP only with this flag.
  const cluster = { server: `http://127.0.0.1:${port}/${token}`, "insecure-skip-tls-verify": true };
  return JSON.stringify({
    apiVersion: "v1",
    kind: "Config",
    "current-context": "guard",
    clusters: [{ name: "guard", cluster }],
    users: [{ name: "guard", user: { token } }],
    contexts: [{ name: "guard", context: { cluster: "guard", user: "guard" } }],
  });
}
