import { apiVersionOf, describeKind, isApiError, type Resource } from "@pepr/runtime";
import { asksForNamespaceLabels, NAMESPACE_KIND, SYSTEM_NAMESPACE } from "@pepr/sdk/host";
import type { KindRecord, Registry } from "@pepr/sdk/host";
import { resourceOf } from "../../deploy/objects.js";
import { ok, orUnchecked, problem, type Finding } from "../finding.js";
import type { InstalledModule } from "../installed-module.js";
import type { Check } from "./check.js";

/** What the pods must be able to do with a kind. */
interface Need {
  kind: KindRecord;
  verbs: string[];
  /** Set if they need no other. */
  namespace?: string;
  /** Set if they need only the objects of this name. */
  name?: string;
  /** The check of the bindings says if such a kind is not served. */
  isBound?: boolean;
}

const FOLLOW = ["list", "watch"];
const ACCESS_REVIEWS = resourceOf({ apiVersion: "authorization.k8s.io/v1", kind: "SubjectAccessReview" });

/** An open watch outlives the right to it, so the pods report a lost right only at their next reconnect. */
export const watches: Check = {
  name: "watches",
  subject: "the watched kinds",
  async run(module) {
    const registry = await module.registry();
    const account = (await module.anyDeployment())?.spec.template.spec.serviceAccountName;
    if (!registry || !account) return [];
    const needs = [...new Map(needsOf(registry).map(need => [JSON.stringify(need), need])).values()];
    const checks = needs.map(need => orUnchecked(watches.subject, () => checkNeed(module, account, need)));
    const findings = (await Promise.all(checks)).flat();
    const faults = findings.filter(({ level }) => level !== "ok");
    if (faults.length > 0 || findings.length === 0) return faults;
    return [ok(`The pods may watch ${[...new Set(findings.map(({ message }) => message))].join(", ")}.`)];
  },
};

function needsOf({ capabilities }: Registry): Need[] {
  return capabilities.flatMap(({ bindings, caches, namespaces: own }) => [
    ...caches.map(({ namespace, name, ...kind }) => ({ kind, verbs: FOLLOW, namespace, name })),
    ...bindings.flatMap((binding): Need[] => {
      const { action, kind, filters, owns = [], dependsOn = [], triggeredBy = [], generates = [] } = binding;
      const labels = asksForNamespaceLabels(binding) ? [{ kind: NAMESPACE_KIND, verbs: FOLLOW }] : [];
      if (action === "mutate" || action === "validate") return labels;
      const namespaces = filters.namespaces.length > 0 ? filters.namespaces : own;
      const namespace = namespaces.length === 1 ? namespaces[0] : undefined;
      const verbs = action === "finalize" ? [...FOLLOW, "patch"] : FOLLOW;
      const owned = owns.map(kind => ({ kind, verbs: FOLLOW, namespace }));
      const followed = [...dependsOn, ...triggeredBy].map(kind => ({ kind, verbs: FOLLOW }));
      const made = generates.map(kind => ({ kind, verbs: [...FOLLOW, "create", "patch", "delete"] }));
      return [{ kind, verbs, namespace, isBound: true }, ...owned, ...followed, ...made, ...labels];
    }),
  ]);
}

/** The message of an `ok` is only the kind's name. */
async function checkNeed(module: InstalledModule, account: string, need: Need): Promise<Finding[]> {
  const { cluster } = module;
  const label = describeKind(need.kind);
  const resource = await cluster.discover(need.kind).catch((error: unknown) => {
    if (!isApiError(error, 404)) throw error;
  });
  if (!resource) {
    const message = `The cluster does not serve ${label}, which the module caches, owns, follows or generates.`;
    return need.isBound ? [] : [problem(message, "Check the group and the spelling, or install its CRD.")];
  }
  const offered = await verbsOf(module, resource);
  if (!FOLLOW.every(verb => offered.includes(verb))) {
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
        verb,
        name: need.name,
        namespace: resource.namespaced ? need.namespace : "",
      },
    };
    // A review is only answered, and never stored.
    const review: { metadata: object; spec: object; status?: { allowed: boolean } } = { metadata: {}, spec };
    return (await cluster.create(ACCESS_REVIEWS, review)).status!.allowed;
  };
  const allowed = await Promise.all(need.verbs.map(isAllowed));
  const verbs = need.verbs.filter((_, index) => !allowed[index]);
  if (verbs.length === 0) return [ok(label)];
  const rule = JSON.stringify({ apiGroups: [group], resources: [plural], verbs });
  const fix = `Install the module again to restore its role, or add this rule to the ClusterRole ${module.name}: ${rule}`;
  return [problem(`The pods may not ${verbs.join(" or ")} ${label}.`, fix)];
}

async function verbsOf({ cluster }: InstalledModule, resource: Resource): Promise<string[]> {
  const path = `/${resource.group ? "apis" : "api"}/${apiVersionOf(resource)}`;
  const { resources } = await cluster.request<{ resources: { name: string; verbs: string[] }[] }>({ path });
  return resources.find(({ name }) => name === resource.plural)?.verbs ?? [];
}
