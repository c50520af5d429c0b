import type { Manifest } from "@pepr/manifests";
import { isApiError, type ClusterClient } from "@pepr/runtime";
import { warn } from "../terminal/progress.js";
import { fieldManagerOf } from "./apply.js";
import { labelOf, resourceOf } from "./objects.js";

/** Only some clusters need a module's quotas, and even the built-in role `admin` may not write one. */
export async function withoutForbiddenQuotas(
  cluster: ClusterClient,
  objects: Manifest[],
  uuid: string,
): Promise<Manifest[]> {
  const kept: Manifest[] = [];
  for (const object of objects) {
    if (object.kind === "ResourceQuota" && (await isForbidden(cluster, object, uuid))) {
      warn(
        `You may not apply ${labelOf(object)}, so it is left out. On GKE the pods cannot start without it. ` +
          "Get the right on resourcequotas, or set the value resourceQuota to false.",
      );
    } else kept.push(object);
  }
  return kept;
}

async function isForbidden(cluster: ClusterClient, object: Manifest, uuid: string): Promise<boolean> {
  const resource = resourceOf(object);
  try {
    await cluster.find(resource, object.metadata);
    await cluster.apply(resource, object, { fieldManager: fieldManagerOf(object, uuid), dryRun: true });
    return false;
  } catch (error) {
    // Any other failure shows when the quota is applied, or goes once the namespace exists.
    return isApiError(error, 403);
  }
}
