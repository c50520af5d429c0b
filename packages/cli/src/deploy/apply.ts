import { isModuleCrd, UUID_LABEL, type Manifest } from "@pepr/manifests";
import { isApiError, type ClusterClient } from "@pepr/runtime";
import { CliError } from "../cli-error.js";
import { applyWithoutConversion, hasConversion } from "./crds.js";
import { labelOf, resourceOf } from "./objects.js";
import { adoptedFields, FIELD_MANAGER } from "./takeover.js";

export interface ApplyOptions {
  uuid: string;
  force?: boolean;
  dryRun?: boolean;
}

/** With one manager for the shared objects, each module would remove the others' labels from the namespace. */
export function fieldManagerOf({ metadata }: Manifest, uuid: string): string {
  return metadata.labels?.[UUID_LABEL] ? FIELD_MANAGER : `${FIELD_MANAGER}-${uuid}`;
}

/** Every module, and Pepr, installs the same CRD. */
export function isAlwaysForced(object: Manifest): boolean {
  return object.kind === "CustomResourceDefinition" && !isModuleCrd(object);
}

/** Server-side applies one of a module's objects. `live` is the cluster's copy, if it has one. */
export async function applyObject(
  cluster: ClusterClient,
  object: Manifest,
  live: Manifest | undefined,
  { uuid, force, dryRun }: ApplyOptions,
): Promise<Manifest> {
  const resource = resourceOf(object);
  const adopted = live && adoptedFields(live, object);
  if (adopted && !dryRun) {
    const patch = [{ op: "replace", path: "/metadata/managedFields", value: adopted }];
    await cluster.jsonPatch(resource, object.metadata, patch, { fieldManager: FIELD_MANAGER });
  }
  try {
    if (live && isModuleCrd(object) && hasConversion(live) && !hasConversion(object))
      return await applyWithoutConversion(cluster, object, dryRun);
    return await cluster.apply(resource, object, {
      fieldManager: fieldManagerOf(object, uuid),
      force: force || isAlwaysForced(object) || Boolean(adopted && dryRun),
      dryRun,
    });
  } catch (cause) {
    const problem = `Cannot apply ${labelOf(object)}: ${isApiError(cause) && cause.status?.message}`;
    if (isApiError(cause, 409))
      throw new CliError(problem, "Pass --force to take those fields over.", { cause });
    if (isApiError(cause, 400, 422) && isModuleCrd(object))
      throw new CliError(problem, "Correct the types or the file that the CRD comes from.", { cause });
    if (isApiError(cause, 400, 422)) throw new CliError(problem, "Correct the setting behind it.", { cause });
    if (isApiError(cause, 404) && object.kind === "ServiceMonitor") {
      const fix = "Install the Prometheus Operator, or turn off pepr.serviceMonitors.";
      throw new CliError("The cluster does not serve ServiceMonitors.", fix, { cause });
    }
    throw cause;
  }
}

/** For what modules and other tools share: one that exists is left as it is. */
export async function createIfMissing(cluster: ClusterClient, objects: Manifest[]): Promise<void> {
  for (const object of objects) {
    await cluster.create(resourceOf(object), object).catch((error: unknown) => {
      if (!isApiError(error, 409)) throw error;
    });
  }
}
