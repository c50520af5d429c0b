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
}

const FOLLOW = ["list", "watch"];
/** An apply needs both. */
const APPLY = ["create", "patch"];

export function derivedRights({ module, capabilities }: Registry): Right[] {
  return capabilities.flatMap(({ bindings, caches }) => [
    ...caches.map(({ namespace, name, ...kind }) => ({ kind, verbs: FOLLOW, namespace, name })),
    ...bindings.flatMap(rightsOf),
    ...(bindings.some(one => asksForNamespaceLabels(one) || (module.ignoreLabel && one.mutate?.existing))
      ? [{ kind: NAMESPACE_KIND, verbs: FOLLOW }]
      : []),
  ]);
}

function rightsOf(binding: BindingRecord): Right[] {
  const { action, kind, owns = [], dependsOn = [], triggeredBy = [], generates = [], uses = [] } = binding;
  if (action === "validate") return [];
  if (action === "mutate") return binding.mutate?.existing ? [{ kind, verbs: ["list", "patch"] }] : [];
  const each = (kinds: KindRecord[], verbs: string[]): Right[] => kinds.map(kind => ({ kind, verbs }));
  return [
    {
      kind,
      verbs: [...FOLLOW, ...(action === "finalize" ? ["patch"] : action === "generate" ? ["get"] : [])],
    },
    ...each(owns, uses.includes("apply") ? [...FOLLOW, ...APPLY] : FOLLOW),
    // The callback will read what it depends on, and `list` shows as much as `get` does.
    ...each(dependsOn, ["get", ...FOLLOW]),
    ...each(triggeredBy, FOLLOW),
    ...each(generates, ["get", ...FOLLOW, ...APPLY, "delete"]),
    ...(uses.includes("setCondition")
      ? [
          { kind, verbs: ["get"] },
          { kind, subresource: "status", verbs: ["patch"] },
        ]
      : []),
    ...(uses.includes("event") ? [{ kind: EVENT_KIND, verbs: ["get", ...APPLY] }] : []),
  ];
}
