// The calls that the hosts make on behalf of bindings and caches. The scoped role grants them.
import { EVENT_KIND, NAMESPACE_KIND } from "./kind-record.js";
import { asksForNamespaceLabels } from "./reach.js";
import type { BindingRecord, KindRecord, Registry } from "./records.js";

export interface Right {
  kind: KindRecord;
  verbs: string[];
  subresource?: string;
  /** Set if it is needed only there. */
  namespace?: string;
  /** Set if it is needed only for objects of this name. */
  name?: string;
  /** Set if the role grants it everywhere, but a binding uses it only in this namespace. */
  usedIn?: string;
}

const FOLLOW = ["list", "watch"];
/** An apply needs both. */
const APPLY = ["create", "patch"];

export function derivedRights({ module, capabilities }: Registry): Right[] {
  return capabilities.flatMap(({ bindings, caches, namespaces }) => [
    ...caches.map(({ namespace, name, ...kind }) => ({ kind, verbs: FOLLOW, namespace, name })),
    ...bindings.flatMap(binding => rightsOf(binding, namespaces)),
    ...(bindings.some(one => asksForNamespaceLabels(one) || (module.ignoreLabel && one.mutate?.existing))
      ? [{ kind: NAMESPACE_KIND, verbs: FOLLOW }]
      : []),
  ]);
}

function rightsOf(binding: BindingRecord, capabilityNamespaces: string[]): Right[] {
  const { action, kind, owns = [], dependsOn = [], triggeredBy = [], generates = [], uses = [] } = binding;
  const [namespace, ...others] =
    binding.filters.namespaces.length > 0 ? binding.filters.namespaces : capabilityNamespaces;
  const anywhere = (kinds: KindRecord[], verbs: string[]): Right[] => kinds.map(kind => ({ kind, verbs }));
  const inReach = (kinds: KindRecord[], verbs: string[], subresource?: string): Right[] =>
    kinds.map(kind => ({ kind, verbs, subresource, usedIn: others.length === 0 ? namespace : undefined }));

  if (action === "validate") return [];
  if (action === "mutate") return binding.mutate?.existing ? inReach([kind], ["list", "patch"]) : [];
  const ownVerbs = action === "finalize" ? ["patch"] : action === "generate" ? ["get"] : [];
  return [
    ...inReach([kind], [...FOLLOW, ...ownVerbs]),
    ...inReach(owns, uses.includes("apply") ? [...FOLLOW, ...APPLY] : FOLLOW),
    // The callback will read what it depends on, and `list` shows as much as `get` does.
    ...anywhere(dependsOn, ["get", ...FOLLOW]),
    ...anywhere(triggeredBy, FOLLOW),
    ...anywhere(generates, ["get", ...FOLLOW, ...APPLY, "delete"]),
    ...(uses.includes("setCondition")
      ? [...inReach([kind], ["get"]), ...inReach([kind], ["patch"], "status")]
      : []),
    ...(uses.includes("event") ? inReach([EVENT_KIND], ["get", ...APPLY]) : []),
  ];
}
