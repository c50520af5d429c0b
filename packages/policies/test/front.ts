// Stands before the real registry, to want a token, hang, redirect and so on. It records what it is asked.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { join } from "node:path";
import { afterAll } from "vitest";
import { servingCredentials } from "../../../test/support/module.js";

/** Returns false to let the registry answer. */
export type Interception = (request: IncomingMessage, response: ServerResponse) => unknown;

const servers = [];
afterAll(() => servers.forEach(server => server.close().closeAllConnections()));

export async function startFront(
  registry: string,
  intercept: Interception = () => false,
  { tls = false } = {},
) {
  const seen: { url: string; authorization?: string }[] = [];
  const handle = async (incoming: IncomingMessage, response: ServerResponse) => {
    seen.push({ url: incoming.url, authorization: incoming.headers.authorization });
    if ((await intercept(incoming, response)) !== false) return;
    const { method, headers } = incoming;
    request(`http://${registry}${incoming.url}`, { method, headers }, answer =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    ).end();
  };
  const { ca, folder } = tls ? servingCredentials() : {};
  const pem = (name: string) => readFileSync(join(folder, name));
  const server = tls
    ? createSecureServer({ cert: pem("tls.crt"), key: pem("tls.key") }, handle)
    : createServer(handle);
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  return {
    host,
    seen,
    options: { match: [host], connections: { [host]: tls ? { ca } : { plainHttp: true } } },
  };
}

/** Gives a token for the one login, at `realm` or else at its own `/token`. */
export function wantingToken(login: string, realm?: string): Interception {
  return ({ url, headers, socket }, response) => {
    if (url.startsWith("/token")) {
      const isKnown = headers.authorization === `Basic ${btoa(login)}` && url.includes("scope=repository%3A");
      return response.writeHead(isKnown ? 200 : 401).end(JSON.stringify({ token: "the-token" }));
    }
    if (headers.authorization === "Bearer the-token") return false;
    const own = `${socket.encrypted ? "https" : "http"}://${headers.host}/token`;
    return response
      .writeHead(401, { "www-authenticate": `Bearer realm="${realm ?? own}",service="test"` })
      .end();
  };
}
