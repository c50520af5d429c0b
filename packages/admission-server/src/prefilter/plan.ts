// Which prefilter a webhook should have, as one pod sees it. No pod may find a condition in force that it has
// not made itself, since its own callbacks could then deny what the condition lets through. All pods decide alike,
// and none undoes a step towards safety, so they never take turns.

export interface MatchCondition {
  name: string;
  expression: string;
}

export const CONDITION_PREFIX = "prefilter-";

export interface Situation {
  /** The prefilter that the webhook has. */
  present: MatchCondition | undefined;
  /** This pod's. Its name stands for the pod's version. It has no expression if every request must come. */
  own: { name: string; expression: string | undefined } | undefined;
  /** Whose prefilter the manifests ask for. */
  wanted: "none" | "this build's" | "another build's";
  pods: "of one version" | "of several versions" | "not known yet";
}

/**
 * | The manifests ask for | The webhook has           | It gets                              |
 * | --------------------- | ------------------------- | ------------------------------------ |
 * | none, or in a rollout | anything                  | none                                 |
 * | this build's          | none or another version's | this pod's, once the pods are known  |
 * | this build's          | this pod's                | the same                             |
 * | another build's       | none or this pod's        | none                                 |
 * | either                | what a live pod disputes  | `true`, under the name that it had   |
 */
export function planCondition({ present, own, wanted, pods }: Situation): MatchCondition | undefined {
  // In a rollout the other pods may be of a release that knows no prefilter, and would never take it off.
  if (wanted === "none" || pods === "of several versions") return undefined;
  const isOwn = present !== undefined && present.expression === own?.expression;
  if (wanted === "this build's" && own && present?.name !== own.name) {
    if (pods === "of one version" && own.expression) return { name: own.name, expression: own.expression };
    return isOwn ? present : undefined;
  }
  if (isOwn) return wanted === "this build's" ? present : undefined;
  // The condition is another pod's, and is wrong for this one. If it were removed, that pod would put it back. So
  // its name stays, and its expression lets every request through to the webhook.
  return present && { name: present.name, expression: "true" };
}
