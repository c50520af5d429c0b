import { a, Capability, type CapabilityCfg } from "@pepr/sdk";
import { TOLERATE_EXISTING } from "../rule.js";
import { baseline } from "./baseline.js";
import { restricted } from "./restricted.js";

const LEVELS = { baseline, restricted };

export interface PodSecurityOptions extends Pick<CapabilityCfg, "mode" | "namespaces"> {
  /** `restricted` has all the controls of `baseline`, three of them stricter, and three more. */
  level: "baseline" | "restricted";
  /** When given, only namespaces whose label of this name has the level as its value. */
  namespaceLabel?: string;
}

/**
 * One level of the Pod Security Standards, as of Kubernetes 1.34. The capability is named
 * `pod-security-<level>`, and each control is a rule with the alias `<level>-<control>`. Of the common options,
 * it takes `mode` and `namespaces`.
 * @example podSecurity({ level: "baseline" });
 */
export function podSecurity({ level, namespaceLabel, ...config }: PodSecurityOptions): Capability {
  if (!Object.hasOwn(LEVELS, level)) {
    throw new RangeError(`The Pod Security level is "baseline" or "restricted", not "${level}".`);
  }
  const capability = new Capability({
    name: `pod-security-${level}`,
    description: `The ${level} level of the Pod Security Standards`,
    ...config,
  });
  for (const [name, control] of Object.entries(LEVELS[level])) {
    const alias = `${level}-${name}`;
    const pods = capability.When(a.Pod).IsCreatedOrUpdated();
    if (namespaceLabel) pods.WithNamespaceLabel(namespaceLabel, level);
    pods.Alias(alias).Validate(
      request => {
        const faults = control(request.Raw);
        return faults.length > 0 ? request.Deny(`${alias}: ${faults.join(", ")}`, 403) : request.Approve();
      },
      // A running Pod cannot change its security settings, but must still be able to lose a finalizer.
      TOLERATE_EXISTING,
    );
  }
  return capability;
}
