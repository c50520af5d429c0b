// What the manifests expect of an image. Its entry point is `node`, and a pod's `args` name the host.

export type Role = "admission" | "watcher";

export const ROLES: readonly Role[] = ["admission", "watcher"];

/** The package that holds each role's host. */
export const HOST_NAMES: Record<Role, string> = { admission: "admission-server", watcher: "watcher" };

export const IMAGE_USER = 65532;
export const IMAGE_WORKDIR = "/app";
/** Where an image that has the module baked in keeps it. */
export const BAKED_MODULE_DIR = `${IMAGE_WORKDIR}/module`;
/** No registry answers to this prefix, so an image of this name can only be one that the user loaded. */
export const LOCAL_PREFIX = "localhost";

export function hostPath(role: Role): string {
  return `${IMAGE_WORKDIR}/${HOST_NAMES[role]}/main.cjs`;
}

export function imageNames(tag: string, prefix = LOCAL_PREFIX): Record<Role, string> {
  const name = (role: Role): string => `${prefix}/pepr-${HOST_NAMES[role]}:${tag}`;
  return { admission: name("admission"), watcher: name("watcher") };
}
