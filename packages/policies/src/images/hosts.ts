export const DOCKER_HUB = "docker.io";
export const DOCKER_HUB_API = "registry-1.docker.io";

/** One spelling for each registry, so that another spelling is no way past a pattern. */
export function canonicalHost(host: string): string {
  const plain = host
    .toLowerCase()
    .replace(/:0+(?=[0-9]+$)/, ":")
    .replace(/:443$/, "");
  return [DOCKER_HUB_API, "index.docker.io", "registry.hub.docker.com"].includes(plain) ? DOCKER_HUB : plain;
}
