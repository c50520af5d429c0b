import { randomInt } from "node:crypto";
import { createServer } from "node:net";

// Below the ephemeral range, or an outgoing connection could take a stopped API server's port.
const FIRST_PORT = 15_000;
const LAST_PORT = 32_000;
const ATTEMPTS = 200;

export interface Ports {
  etcd: number;
  etcdPeer: number;
  apiServer: number;
}

/** Three loopback ports that are free now. */
export async function choosePorts(): Promise<Ports> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const first = randomInt(FIRST_PORT, LAST_PORT);
    const ports = { etcd: first, etcdPeer: first + 1, apiServer: first + 2 };
    if ((await Promise.all(Object.values(ports).map(isFree))).every(Boolean)) return ports;
  }
  throw new Error(`Cannot listen on 127.0.0.1 at any port from ${FIRST_PORT} to ${LAST_PORT}.`);
}

function isFree(port: number): Promise<boolean> {
  return new Promise(resolve => {
    const server = createServer().once("error", () => resolve(false));
    server.listen(port, "127.0.0.1", () => server.close(() => resolve(true)));
  });
}
