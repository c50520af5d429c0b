import table from "./builtin-kinds.json" with { type: "json" };

/**
 * A scalar such as `string` or `quantity`, `any`, the name of a struct, or one of those after `[]` for a list
 * or `{}` for a map.
 */
export type TypeName = string;

export interface Field {
  type: TypeName;
  /** Whether `""`, `0`, `false`, an empty list or an empty map counts as absent. */
  dropsZero: boolean;
  /** What the API server puts in when it is absent. */
  fallback?: unknown;
}

/** As `scripts/builtin-kinds.js` writes it. A type that ends in `?` drops its zero. */
interface Table {
  version: string;
  kinds: Record<string, TypeName>;
  types: Record<TypeName, Record<string, string | [type: string, fallback: unknown]>>;
}

const { version, kinds, types } = table as unknown as Table;
const structs = new Map<TypeName, Map<string, Field>>();
const groups = new Set(Object.keys(kinds).map(groupOf));

/** The release of Kubernetes that the table describes. */
export const KUBERNETES_VERSION: string = version;
export const METADATA: TypeName = "meta.v1.ObjectMeta";

export function builtinTypeOf({
  apiVersion,
  kind,
}: {
  apiVersion: string;
  kind: string;
}): TypeName | undefined {
  return kinds[`${apiVersion} ${kind}`];
}

/** A custom group needs a dot, so one with none was built in once, or is misspelt. */
export function isInBuiltinGroup({ apiVersion }: { apiVersion: string }): boolean {
  return groups.has(groupOf(apiVersion)) || !groupOf(apiVersion).includes(".");
}

export function structNames(): TypeName[] {
  return Object.keys(types);
}

/** The fields of a struct, or undefined for any other type. */
export function fieldsOf(type: TypeName): ReadonlyMap<string, Field> | undefined {
  if (!structs.has(type) && types[type]) {
    const fields = Object.entries(types[type]).map(([name, entry]): [string, Field] => {
      const [of, fallback] = typeof entry === "string" ? [entry] : entry;
      return [name, { type: of.replace(/\?$/, ""), dropsZero: of.endsWith("?"), fallback }];
    });
    structs.set(type, new Map(fields));
  }
  return structs.get(type);
}

function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/")));
}
