import { OWNED_KINDS, UUID_LABEL, type Manifest } from "@pepr/manifests";
import { isApiError, type ClusterClient, type ListScope, type Resource } from "@pepr/runtime";
import { namesOf, pluralOf, resourceName, SYSTEM_NAMESPACE } from "@pepr/sdk/host";
import { warn } from "../terminal/progress.js";

/** What follows `pepr-<uuid>` in the names of Pepr's own objects, most of which have no label. */
const UNLABELLED_SUFFIXES: Record<string, string[]> = {
  ValidatingWebhookConfiguration: [""],
  MutatingWebhookConfiguration: [""],
  Service: ["", "-watcher"],
  Lease: ["-watcher"],
  Secret: ["-tls", "-module", "-api-path", "-api-token"],
  RoleBinding: ["-store"],
  Role: ["-store"],
  ServiceAccount: [""],
  ClusterRoleBinding: [""],
  ClusterRole: [""],
};

export function resourceOf({ apiVersion, kind }: Pick<Manifest, "apiVersion" | "kind">): Resource {
  const [version, group = ""] = apiVersion.split("/").reverse();
  return { group, version: version!, kind, plural: pluralOf(kind) };
}

export function labelOf({ kind, metadata }: Manifest): string {
  return `${kind}/${metadata.name}`;
}

export function isWebhookConfiguration({ kind }: Pick<Manifest, "kind">): boolean {
  return kind.endsWith("WebhookConfiguration");
}

/** Objects in `pepr-system`, unless the scope says otherwise. A kind that is not served has none. */
export async function listAll<T extends Manifest = Manifest>(
  cluster: ClusterClient,
  type: Pick<Manifest, "apiVersion" | "kind">,
  scope: ListScope = {},
): Promise<T[]> {
  const objects: T[] = [];
  try {
    for await (const object of cluster.list<T>(resourceOf(type), { namespace: SYSTEM_NAMESPACE, ...scope })) {
      objects.push(object);
    }
  } catch (error) {
    if (!isApiError(error, 404)) throw error;
  }
  return objects;
}

/** A module's objects in the cluster, whoever installed them, in the order to delete them. Not its data. */
export async function installedObjects(cluster: ClusterClient, uuid: string): Promise<Manifest[]> {
  const name = resourceName(uuid);
  const byKind = OWNED_KINDS.map(async type => {
    const namespace = type.isClusterScoped ? undefined : SYSTEM_NAMESPACE;
    const scope = { namespace, labelSelector: `${UUID_LABEL}=${uuid}` };
    const labelled = await listAll(cluster, type, scope).catch((error: unknown) => {
      if (isToleratedForbidden(type, error)) return [];
      throw error;
    });
    const named = await Promise.all(
      (UNLABELLED_SUFFIXES[type.kind] ?? []).map(suffix =>
        cluster.find<Manifest>(resourceOf(type), { name: name + suffix, namespace }),
      ),
    );
    return [
      // The webhooks of `pepr dev` have the label too, under another name.
      ...labelled.filter(({ metadata }) => !type.isClusterScoped || metadata.name === name),
      ...named.filter(object => object !== undefined).filter(isUnclaimed),
      ...(["Role", "RoleBinding"].includes(type.kind) ? await cacheRoles(cluster, type, uuid) : []),
    ];
  });
  const objects = (await Promise.all(byKind)).flat();
  // A user's own certificate can have the name of Pepr's, which never comes without Pepr's module Secret.
  const isPeprs =
    objects.some(object => labelOf(object) === `Secret/${name}-module`) &&
    !objects.map(certificateSecretOf).includes(`${name}-tls`);
  return objects.filter(object => isPeprs || labelOf(object) !== `Secret/${name}-tls`);
}

/**
 * The Roles or RoleBindings for caches in namespaces other than `pepr-system`. A user who may not list them has
 * installed none.
 */
async function cacheRoles(
  cluster: ClusterClient,
  type: Pick<Manifest, "apiVersion" | "kind">,
  uuid: string,
): Promise<Manifest[]> {
  const scope = { namespace: undefined, labelSelector: `${UUID_LABEL}=${uuid}` };
  const labelled = await listAll(cluster, type, scope).catch((error: unknown) => {
    if (isApiError(error, 403)) return [];
    throw error;
  });
  const { cacheRolePrefix } = namesOf({ uuid });
  return labelled.filter(
    ({ metadata: { name, namespace } }) =>
      namespace !== SYSTEM_NAMESPACE && name === cacheRolePrefix + namespace,
  );
}

/** Whether `error` is a 403 on a kind that the user's role need not cover. */
function isToleratedForbidden({ kind }: Pick<Manifest, "kind">, error: unknown): boolean {
  return isApiError(error, 403) && OWNED_KINDS.some(one => one.kind === kind && one.mayBeForbidden);
}

export async function removeObject(cluster: ClusterClient, object: Manifest): Promise<void> {
  try {
    await cluster.delete(resourceOf(object), object.metadata, { propagationPolicy: "Background" });
  } catch (error) {
    if (!isToleratedForbidden(object, error)) throw error;
    warn(`You may not delete ${labelOf(object)}, so it remains. Ask an administrator to delete it.`);
  }
}

function certificateSecretOf({ spec }: Manifest): string | undefined {
  type Spec = { template?: { spec: { containers: { env?: { name: string; value?: string }[] }[] } } };
  const env = (spec as Spec | undefined)?.template?.spec.containers[0]?.env;
  return env?.find(({ name }) => name === "PEPR_CERTIFICATE_SECRET")?.value;
}

/**
 * Whether an object that was found by its name alone can be the module's. It cannot if it has a module's label,
 * or if cert-manager made it for the user.
 */
function isUnclaimed({ metadata }: Manifest): boolean {
  return !metadata.labels?.[UUID_LABEL] && !metadata.annotations?.["cert-manager.io/certificate-name"];
}

export function helmReleaseOf(objects: Manifest[]): string | undefined {
  return objects.map(({ metadata }) => metadata.annotations?.["meta.helm.sh/release-name"]).find(Boolean);
}

export function describeCluster({ contextName, server }: ClusterClient): string {
  return `${contextName} (${server})`;
}
