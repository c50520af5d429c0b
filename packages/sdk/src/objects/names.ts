/** Where every module's namespaced objects live. */
export const SYSTEM_NAMESPACE = "pepr-system";

/** The finalizer that holds an object until its `Finalize` callbacks have succeeded. */
export const FINALIZER = "pepr.dev/finalizer";

/** The name, or the prefix of the name, of each object that belongs to a module. */
export function resourceName(uuid: string): string {
  return `pepr-${uuid}`;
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
