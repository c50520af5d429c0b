import { K8s, TerminalError, type a, type Capability } from "@pepr/sdk";
import {
  badOptions,
  defineRule,
  parseOptions,
  TOLERATE_EXISTING,
  type Kind,
  type RuleOptions,
} from "../rule.js";
import { classes, fields, text } from "../schema.js";

export interface ExpireByTtlOptions extends Omit<RuleOptions, "params"> {
  /** The kinds whose objects can expire. The module gets the right to delete them. */
  kinds: Kind[];
  /** Default: `pepr.dev/ttl`. */
  label?: string;
}

const TTL = /^[0-9]{1,6}[smhd]$/;
/** The kinds whose plural is not made by adding an s. */
const IRREGULAR = /([sxz]|[cs]h|[^aeiou]y)$/i;
const MILLISECONDS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/**
 * Deletes an object once it is older than its label says, such as `90s`, `30m`, `12h` or `7d`. What it owns goes too.
 * Whoever can label such an object can have it deleted. It has no parameters, and a mode does not stop the deletion.
 * @example expireByTtl({ kinds: [a.Job, a.ConfigMap] });
 */
export function expireByTtl(options: ExpireByTtlOptions): Capability {
  const alias = "expire-by-ttl";
  const { kinds, label = "pepr.dev/ttl", ...common } = { ...options };
  parseOptions(alias, fields({ kinds: classes(), label: text() }), { kinds, label });
  const { capability, writesOf } = defineRule(
    { alias, description: "Objects go when their time is up", schema: fields({}) },
    common,
  );
  const adviceOn = (ttl: string): string =>
    `set the label ${label} to a time such as 30m or 7d, not "${ttl}"`;

  for (const kind of kinds) {
    const labelled = writesOf(kind as typeof a.GenericKind).WithLabel(label);
    labelled.Validate(request => {
      const ttl = request.Raw.metadata?.labels?.[label] ?? "";
      return TTL.test(ttl) ? request.Approve() : request.Deny(adviceOn(ttl));
    }, TOLERATE_EXISTING);

    const { group = "", version, ...names } = capability.bindings.at(-1)!.kind;
    if (!names.plural && IRREGULAR.test(names.kind)) {
      throw badOptions(alias, `the kind ${names.kind} needs a plural in its RegisterKind`);
    }
    const plural = names.plural || `${names.kind.toLowerCase()}s`;
    capability.rbac.push({ apiGroups: [group], resources: [plural], verbs: ["delete"] });

    labelled.Reconcile(async ({ metadata = {} }, _phase, logger) => {
      const { name, namespace, uid, resourceVersion, creationTimestamp, deletionTimestamp } = metadata;
      if (deletionTimestamp) return undefined;
      const ttl = metadata.labels?.[label] ?? "";
      if (!TTL.test(ttl)) throw new TerminalError(adviceOn(ttl));
      const expiry = new Date(creationTimestamp!).getTime() + parseInt(ttl) * MILLISECONDS[ttl.at(-1)!]!;
      if (expiry > Date.now()) return { requeueAfter: Math.max(0, expiry - Date.now()) };

      const api = group ? `/apis/${group}/${version}` : `/api/${version}`;
      const path = `${api}${namespace ? `/namespaces/${namespace}` : ""}/${plural}/${encodeURIComponent(name!)}`;
      // `Delete` has no preconditions, so it could take an object that was just given more time, or made anew.
      const query = `uid=${uid}&resourceVersion=${resourceVersion}&propagationPolicy=Background`;
      await K8s(kind)
        .Raw(`${path}?${query}`, "DELETE" as Parameters<ReturnType<typeof K8s>["Raw"]>[1])
        .then(() => logger.info({ ttl }, "Deleted an expired object"), ignoreIfChanged);
      return undefined;
    });
  }
  return capability;
}

/**
 * An object that has changed or gone is no failure, since the watch reports that. A 404 that names no object
 * means that the path is wrong.
 */
function ignoreIfChanged(error: { status?: number; data?: { details?: { name?: string } } }): void {
  if (error.status !== 409 && !(error.status === 404 && error.data?.details?.name)) throw error;
}
