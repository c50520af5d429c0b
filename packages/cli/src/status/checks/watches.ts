import { apiVersionOf, describeKind, isApiError, type Resource } from "@pepr/runtime";
import { derivedRights, SYSTEM_NAMESPACE, type Registry, type Right } from "@pepr/sdk/host";
import { resourceOf } from "../../deploy/objects.js";
import { ok, orUnchecked, problem, type Finding } from "../finding.js";
import type { InstalledModule } from "../installed-module.js";
import type { Check } from "./check.js";

const ACCESS_REVIEWS = resourceOf({ apiVersion: "authorization.k8s.io/v1", kind: "SubjectAccessReview" });

/** An open watch outlives the right to it, so the pods report a lost right only at their next reconnect. */
export const watches: Check = {
  name: "watches",
  subject: "the watched kinds",
  async run(module) {
    const registry = await module.registry();
    const account = (await module.anyDeployment())?.spec.template.spec.serviceAccountName;
    if (!registry || !account) return [];
    const rights = new Map(derivedRights(registry).map(right => [JSON.stringify(right), right]));
    const checks = [...rights.values()].map(right =>
      orUnchecked(watches.subject, () => checkRight(module, registry, account, right)),
    );
    const findings = (await Promise.all(checks)).flat();
    const faults = findings.filter(({ level }) => level !== "ok");
    if (faults.length > 0 || findings.length === 0) return faults;
    return [ok(`The pods may watch ${[...new Set(findings.map(({ message }) => message))].join(", ")}.`)];
  },
};

/** Only a right to watch gives an `ok`, whose message is the kind's name. */
async function checkRight(
  module: InstalledModule,
  registry: Registry,
  account: string,
  right: Right,
): Promise<Finding[]> {
  const { kind, subresource } = right;
  const isWatched = right.verbs.includes("watch");
  const { cluster } = module;
  const label = describeKind(kind);
  const resource = await cluster.discover(kind).catch((error: unknown) => {
    if (!isApiError(error, 404)) throw error;
  });
  if (!resource) {
    const message = `The cluster does not serve ${label}, which the module caches, owns, follows or generates.`;
    // The check of the bindings reports a bound kind.
    return isBound(registry, right)
      ? []
      : [problem(message, "Check the group and the spelling, or install its CRD.")];
  }
  const offered = isWatched ? await verbsOf(module, resource) : undefined;
  if (offered && !["list", "watch"].every(verb => offered.includes(verb))) {
    const message = `${label} cannot be watched: the cluster offers only ${offered.join(", ")} on it.`;
    return [problem(message, "Read it with K8s(), for example on a schedule.")];
  }

  const { group, plural } = resource;
  const isAllowed = async (verb: string): Promise<boolean> => {
    const spec = {
      user: `system:serviceaccount:${SYSTEM_NAMESPACE}:${account}`,
      groups: [
        "system:serviceaccounts",
        `system:serviceaccounts:${SYSTEM_NAMESPACE}`,
        "system:authenticated",
      ],
      resourceAttributes: {
        group,
        resource: plural,
        subresource,
        verb,
        name: right.name,
        namespace: resource.namespaced ? (right.namespace ?? right.usedIn) : "",
      },
    };
    // A review is only answered, and never stored.
    const review: { metadata: object; spec: object; status?: { allowed: boolean } } = { metadata: {}, spec };
    return (await cluster.create(ACCESS_REVIEWS, review)).status!.allowed;
  };
  const allowed = await Promise.all(right.verbs.map(isAllowed));
  const verbs = right.verbs.filter((_, index) => !allowed[index]);
  if (verbs.length === 0) return isWatched ? [ok(label)] : [];
  const rule = JSON.stringify({
    apiGroups: [group],
    resources: [subresource ? `${plural}/${subresource}` : plural],
    verbs,
  });
  const fix = `Install the module again to restore its role, or add this rule to the ClusterRole ${module.name}: ${rule}`;
  const part = subresource ? `the ${subresource} of ${label}` : label;
  return [problem(`The pods may not ${verbs.join(" or ")} ${part}.`, fix)];
}

function isBound({ capabilities }: Registry, { kind }: Right): boolean {
  return capabilities.some(({ bindings }) => bindings.some(binding => binding.kind === kind));
}

async function verbsOf({ cluster }: InstalledModule, resource: Resource): Promise<string[]> {
  const path = `/${resource.group ? "apis" : "api"}/${apiVersionOf(resource)}`;
  const { resources } = await cluster.request<{ resources: { name: string; verbs: string[] }[] }>({ path });
  return resources.find(({ name }) => name === resource.plural)?.verbs ?? [];
}
