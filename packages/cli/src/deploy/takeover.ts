import { UUID_LABEL, type Manifest } from "@pepr/manifests";
import { isJsonObject, type JsonObject } from "@pepr/sdk/host";

interface ManagedFields {
  manager: string;
  subresource?: string;
  fieldsV1: JsonObject;
}

export const FIELD_MANAGER = "pepr-deploy";
/** The other ways in which a module gets installed. */
const INSTALLERS = ["pepr", "kubectl", "kubectl-client-side-apply", "kubectl-create", "helm", "zarf"];

/** Makes an earlier installer's fields ours, so that applying `object` removes those that it does not set. */
export function adoptedFields(live: Manifest, object: Manifest): object[] | undefined {
  // A Secret keeps its data, so that pods of the earlier installation keep their path.
  if (!object.metadata.labels?.[UUID_LABEL] || object.kind === "Secret") return undefined;
  const entries = entriesOf(live);
  const inherited = entries.filter(isInherited);
  if (inherited.length === 0 || entries.some(({ manager }) => manager === FIELD_MANAGER)) return undefined;
  return [
    ...entries.filter(entry => !isInherited(entry)),
    { ...inherited[0], manager: FIELD_MANAGER, operation: "Apply", fieldsV1: fieldsOf(inherited) },
  ];
}

/** The paths that a takeover unsets. A dry run cannot adopt them first, so its result, `applied`, still has them. */
export function abandonedFields(live: Manifest, applied: Manifest): string[] {
  if (!adoptedFields(live, applied)) return [];
  const entries = entriesOf(applied);
  const kept = entries.filter(entry => !isInherited(entry));
  return pathsOnlyIn(fieldsOf(entries.filter(isInherited)), fieldsOf(kept), "");
}

function entriesOf({ metadata }: Manifest): ManagedFields[] {
  return (metadata as { managedFields?: ManagedFields[] }).managedFields ?? [];
}

export function isInherited({ manager, subresource }: Omit<ManagedFields, "fieldsV1">): boolean {
  return INSTALLERS.includes(manager) && !subresource;
}

function fieldsOf(entries: ManagedFields[]): JsonObject {
  return entries.map(entry => entry.fieldsV1).reduce(union, {});
}

function union(a: JsonObject, b: JsonObject): JsonObject {
  const merged = Object.entries(b).map(([key, fields]) => {
    const other = a[key];
    return [key, isJsonObject(other) && isJsonObject(fields) ? union(other, fields) : fields];
  });
  return { ...a, ...(Object.fromEntries(merged) as JsonObject) };
}

/** A key is `f:` and a field's name, `k:` or `v:` and what picks a list's item, or `.` for the parent itself. */
function pathsOnlyIn(fields: JsonObject, others: JsonObject, parent: string): string[] {
  return Object.entries(fields).flatMap(([key, inner]) => {
    if (key === ".") return [];
    const path = `${parent}/${key.slice(2)}`;
    const other = others[key];
    return isJsonObject(other) ? pathsOnlyIn(inner as JsonObject, other, path) : [path];
  });
}
