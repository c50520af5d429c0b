/** Where every module's namespaced objects live. */
export const SYSTEM_NAMESPACE = "pepr-system";

/** The finalizer that holds an object until its `Finalize` callbacks have succeeded. */
export const FINALIZER = "pepr.dev/finalizer";

/** The API server sets this label of a namespace to its name. */
export const NAMESPACE_NAME_LABEL = "kubernetes.io/metadata.name";

/** The field manager with which the pods fill in their Secrets, and the `caBundle` and path of their webhooks. */
export const CREDENTIALS_FIELD_MANAGER = "pepr-credentials";

/** The name, or the prefix of the name, of each object that belongs to a module. */
export function resourceName(uuid: string): string {
  return `pepr-${uuid}`;
}

/** The names of one module's objects. A name that a release has installed must never change. */
export interface ObjectNames {
  /** The ServiceAccount, the ClusterRole, its binding and the webhook configurations. */
  base: string;
  /** The admission pods' Deployment and Service, and what else selects those pods. */
  admission: string;
  /** The same for the watcher. */
  watcher: string;
  /** The same for the scanner. */
  scanner: string;
  lease: string;
  /** The ConfigMap behind `Params`. */
  params: string;
  /** The PeprStore behind `Store`. */
  store: string;
  /** The PeprStore behind `ScheduleStore`. */
  schedule: string;
  /** The Role in `pepr-system`, and its binding. */
  role: string;
  /** The Role for the caches of one namespace, and its binding. The namespace follows it. */
  cacheRolePrefix: string;
  apiPathSecret: string;
  certificatesSecret: string;
  /** A digest of the contents follows it. */
  moduleSecretPrefix: string;
}

/** Takes a module's settings, or a host, whose `name` under `pepr dev` is not `pepr-<uuid>`. */
export function namesOf(owner: { uuid: string } | { name: string }): ObjectNames {
  const base = "name" in owner ? owner.name : resourceName(owner.uuid);
  return {
    base,
    admission: base,
    watcher: `${base}-watcher`,
    scanner: `${base}-scanner`,
    params: `${base}-params`,
    lease: `${base}-watcher`,
    store: `${base}-store`,
    schedule: `${base}-schedule`,
    role: `${base}-store`,
    cacheRolePrefix: `${base}-cache-`,
    apiPathSecret: `${base}-api-path`,
    certificatesSecret: `${base}-certificates`,
    moduleSecretPrefix: `${base}-module-`,
  };
}

/**
 * Turns any text into a valid Kubernetes name.
 * @example sdk.sanitizeResourceName("My App!"); // "my-app"
 */
export function sanitizeResourceName(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^a-z0-9-]+/g, "-")
    .slice(0, 63)
    .replace(/^-+|-+$/g, "");
}

/** The resource name that API tools derive from a kind. A CRD with another must state its `plural`. */
export function pluralOf(kind: string): string {
  const singular = kind.toLowerCase();
  if (/(ss|us|is|as|dns|x|z|ch|sh)$/.test(singular)) return `${singular}es`;
  if (/[^aeiou]y$/.test(singular)) return `${singular.slice(0, -1)}ies`;
  return singular.endsWith("s") ? singular : `${singular}s`;
}
