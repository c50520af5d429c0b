import { readFile } from "node:fs/promises";

const NEW_POOL = "return new Agent(";

/** Runs inside kubernetes-fluent-client, with its `Agent`. */
const SHARED_POOL = `
let pool;
function sharedPool(options) {
  const { ca, cert } = options.connect;
  const certificates = ca + " " + cert;
  // A connection that idles for long can die unnoticed, and would then hold up a call for minutes.
  const idle = { keepAliveTimeout: 4000, keepAliveMaxTimeout: 4000 };
  if (pool?.certificates !== certificates) pool = { certificates, agent: new Agent({ ...options, ...idle }) };
  return pool.agent;
}`;

/**
 * An esbuild plugin that makes `K8s(...)` calls share their connections. As published, kubernetes-fluent-client
 * gives each call a pool of its own, which costs a TLS handshake and leaves a socket open for minutes.
 */
export const pooledConnections = {
  name: "pooled-connections",
  setup({ onLoad }) {
    onLoad({ filter: /kubernetes-fluent-client.dist.fluent.utils\.js$/ }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      if (!source.includes(NEW_POOL)) throw new Error(`${path} no longer has "${NEW_POOL}".`);
      return { contents: source.replace(NEW_POOL, "return sharedPool(") + SHARED_POOL };
    });
  },
};
