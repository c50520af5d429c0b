import type { Manifest } from "@pepr/manifests";
import { isApiError, type ClusterClient } from "@pepr/runtime";
import { CliError } from "../cli-error.js";
import { fieldManagerOf } from "./apply.js";
import { labelOf, resourceOf } from "./objects.js";
import { adoptedFields, isInherited } from "./takeover.js";

/** A field that an apply would change, and that another field manager owns. */
export interface Conflict {
  object: string;
  field: string;
  manager: string;
}

const OWNER = /^conflict with "(?<manager>.*?)"(?: with subresource "(?<subresource>.*?)")?/;
/** The field manager with which AKS edits the namespace selectors of webhooks. */
const AKS_ENFORCER = "admissionsenforcer";

/** Asks the API server, by a dry run, what applying `object` over `live` would conflict with. */
export async function conflictsOf(
  cluster: ClusterClient,
  object: Manifest,
  live: Manifest,
  uuid: string,
): Promise<Conflict[]> {
  try {
    await cluster.apply(resourceOf(object), object, {
      fieldManager: fieldManagerOf(object, uuid),
      dryRun: true,
    });
    return [];
  } catch (error) {
    // An object can be invalid, or lack its role, only because the steps before it have not been taken.
    if (isApiError(error, 404, 422)) return [];
    if (!isApiError(error, 409)) throw error;
    const isTakeover = adoptedFields(live, object) !== undefined;
    return (error.status?.details?.causes ?? []).flatMap(({ message = "", field = "" }) => {
      const { manager = message, subresource } = OWNER.exec(message)?.groups ?? {};
      const isAdopted = isTakeover && isInherited({ manager, subresource });
      return isAdopted ? [] : { object: labelOf(object), field, manager };
    });
  }
}

export function conflictError(conflicts: Conflict[]): CliError {
  const lines = conflicts.map(({ object, field, manager }) => `  ${object} ${field}, set by "${manager}"`);
  const advice = conflicts.every(({ manager }) => manager === AKS_ENFORCER)
    ? 'AKS edits the selectors of a webhook that lacks the annotation admissions.enforcer/disabled: "true".'
    : "If another tool should keep a field, give the module the same value.";
  return new CliError(
    `Other tools have set fields that this deploy would change, so nothing was changed:\n${lines.join("\n")}`,
    `${advice} Pass --force to take those fields over.`,
  );
}
