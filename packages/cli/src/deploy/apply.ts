import { UUID_LABEL, type Manifest } from "@pepr/manifests";
import { isApiError, type ClusterClient } from "@pepr/runtime";
import { isJsonObject, type JsonObject } from "@pepr/sdk/host";
import { CliError } from "../cli-error.js";
import { labelOf, resourceOf } from "./objects.js";

interface ManagedFields {
  manager: string;
  subresource?: string;
  fieldsV1: JsonObject;
}

export interface ApplyOptions {
  uuid: string;
  force?: boolean;
  dryRun?: boolean;
}

const MANAGER = "pepr-deploy";
/** The other ways in which a module gets installed. */
const INSTALLERS = ["pepr", "kubectl", "kubectl-client-side-apply", "kubectl-create", "helm", "zarf"];

/** Server-side applies one of a module's objects. `live` is the cluster's copy, if it has one. */
export async function applyObject(
  cluster: ClusterClient,
  object: Manifest,
  live: Manifest | undefined,
  { uuid, force, dryRun }: ApplyOptions,
): Promise<Manifest> {
  const resource = resourceOf(object);
  const isShared = !object.metadata.labels?.[UUID_LABEL];
  // A Secret keeps its data, so that pods of the earlier installation keep their path.
  const adopted = live && !isShared && object.kind !== "Secret" ? adoptedFields(live) : undefined;
  if (adopted && !dryRun) {
    const patch = [{ op: "replace", path: "/metadata/managedFields", value: adopted }];
    await cluster.jsonPatch(resource, object.metadata, patch, { fieldManager: MANAGER });
  }
  try {
    return await cluster.apply(resource, object, {
      // With one manager for all, each module would remove the others' labels from the namespace.
      fieldManager: isShared ? `${MANAGER}-${uuid}` : MANAGER,
      force: force || object.kind === "CustomResourceDefinition" || Boolean(adopted && dryRun),
      dryRun,
    });
  } catch (cause) {
    const problem = `Cannot apply ${labelOf(object)}: ${isApiError(cause) && cause.status?.message}`;
    if (isApiError(cause, 409))
      throw new CliError(problem, "Pass --force to take those fields over.", { cause });
    if (isApiError(cause, 400, 422)) throw new CliError(problem, "Correct the setting behind it.", { cause });
    if (isApiError(cause, 404) && object.kind === "ServiceMonitor") {
      const fix = "Install the Prometheus Operator, or turn off pepr.serviceMonitors.";
      throw new CliError("The cluster does not serve ServiceMonitors.", fix, { cause });
    }
    throw cause;
  }
}

/** Makes an earlier installer's fields ours, so that the apply removes those that we do not set. */
function adoptedFields(live: Manifest): object[] | undefined {
  const entries = (live.metadata as { managedFields?: ManagedFields[] }).managedFields ?? [];
  const inherited = entries.filter(
    ({ manager, subresource }) => INSTALLERS.includes(manager) && !subresource,
  );
  if (inherited.length === 0 || entries.some(({ manager }) => manager === MANAGER)) return undefined;
  const fieldsV1 = inherited.map(entry => entry.fieldsV1).reduce(union);
  return [
    ...entries.filter(entry => !inherited.includes(entry)),
    { ...inherited[0], manager: MANAGER, operation: "Apply", fieldsV1 },
  ];
}

function union(a: JsonObject, b: JsonObject): JsonObject {
  const merged = Object.entries(b).map(([key, fields]) => {
    const other = a[key];
    return [key, isJsonObject(other) && isJsonObject(fields) ? union(other, fields) : fields];
  });
  return { ...a, ...(Object.fromEntries(merged) as JsonObject) };
}
