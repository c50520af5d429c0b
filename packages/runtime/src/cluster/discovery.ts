import { ApiError, isApiError } from "./api-error.js";
import { groupVersionPath, type KindReference, type Resource } from "./resource.js";

export interface DiscoveredResource extends Resource {
  namespaced: boolean;
}

interface ApiGroup {
  versions: { version: string }[];
}

interface ApiResourceList {
  resources: { name: string; kind: string; namespaced: boolean }[];
}

/** Asks the server for a kind's plural and scope, and for its preferred version if none is given. */
export async function discover(
  get: <T>(path: string) => Promise<T>,
  reference: KindReference,
): Promise<DiscoveredResource> {
  const { group = "", kind, plural } = reference;
  const getIfServed = <T>(path: string): Promise<T | undefined> =>
    get<T>(path).catch((error: unknown) => {
      if (isApiError(error, 404)) return undefined;
      throw error;
    });

  let versions = [reference.version || "v1"];
  if (group && !reference.version) {
    // The server lists a group's versions in order of preference.
    const served = await getIfServed<ApiGroup>(`/apis/${encodeURIComponent(group)}`);
    versions = served?.versions.map(({ version }) => version) ?? [];
  }
  for (const version of versions) {
    const list = await getIfServed<ApiResourceList>(groupVersionPath({ group, version }));
    const candidates =
      list?.resources.filter(entry => entry.kind === kind && !entry.name.includes("/")) ?? [];
    const found = candidates.find(({ name }) => name === plural) ?? candidates[0];
    if (found) return { group, version, kind, plural: found.name, namespaced: found.namespaced };
  }
  throw new ApiError(`The cluster does not serve ${describeKind(reference)}. Is its CRD installed?`, {
    outcome: "not-applied",
    code: 404,
    status: { code: 404, reason: "NotFound" },
  });
}

/** A kind as kubectl spells it: `Pod`, `Deployment.v1.apps`. */
export function describeKind({ group, version, kind }: KindReference): string {
  return group ? [kind, version, group].filter(Boolean).join(".") : kind;
}
