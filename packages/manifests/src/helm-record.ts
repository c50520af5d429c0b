import { choose, concat, equals, Expression, optional } from "./helm-expression.js";
import type { FailurePolicy, Webhook } from "./webhooks.js";

/** A template that tells whether Helm has marked `object` as belonging to the release at hand. */
export function isOwnedByRelease(object: string): string {
  const mark = (field: string): string =>
    `(dig "metadata" "annotations" "meta.helm.sh/${field}" "" ${object})`;
  return `(and (eq ${mark("release-name")} $.Release.Name) (eq ${mark("release-namespace")} $.Release.Namespace))`;
}

/** In CEL. The two `%s` are the release's namespace and name, which are DNS names and need no escape. */
const IS_OWN_RECORD = [
  "request.resource.group == ''",
  "request.resource.resource == 'secrets'",
  "request.namespace == '%s'",
  "has(request.name)",
  "request.name.matches('[.]v[0-9]+$')",
  "request.name.substring(0, request.name.lastIndexOf('.')) == 'sh.helm.release.v1.%s'",
  "[object, oldObject].all(one, one == null || one.type == 'helm.sh/release.v1')",
].join(" && ");

/** `lookup` finds nothing in `helm template`, which keeps no record. */
const KEEPS_RECORD = new Expression(false, '(lookup "v1" "Namespace" "" "kube-system")');

/**
 * Helm records a release in a Secret, and writes to it before and after each install, rollback and uninstall.
 * A webhook that fails closed would refuse those writes whenever it has no pod, so it is not sent them.
 */
export function conditionsUnderHelm(
  { rules, matchConditions = [] }: Webhook,
  failurePolicy: FailurePolicy | Expression,
): { matchConditions?: Expression } {
  const reviewsSecrets = rules.some(
    ({ apiGroups, resources }) =>
      apiGroups.some(group => ["", "*"].includes(group)) &&
      resources.some(resource => ["secrets", "*"].includes(resource)),
  );
  if (!reviewsSecrets || failurePolicy === "Ignore") return {};
  const expression = new Expression("", `(printf "!(${IS_OWN_RECORD})" $.Release.Namespace $.Release.Name)`);
  const exempt = choose(KEEPS_RECORD, [{ name: "not-own-helm-record", expression }], []);
  const added = failurePolicy === "Fail" ? exempt : choose(equals(failurePolicy, "Ignore"), [], exempt);
  return { matchConditions: optional(concat(matchConditions, added)) };
}
