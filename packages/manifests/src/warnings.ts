import { conversionsOf, enforcementWarnings } from "@pepr/sdk/host";
import { rbacWarnings } from "./rbac.js";
import type { Release } from "./release.js";
import { packModule, sizeWarnings } from "./secrets.js";
import { releaseValues } from "./values.js";

/** What the user should know before installing. */
export function releaseWarnings(release: Release): string[] {
  const aboutSize = release.bakedDigest ? [] : sizeWarnings(packModule(release));
  const { module, capabilities } = release.registry;
  const cannotConvert =
    conversionsOf(release.registry).length > 0 && !releaseValues(release).admission.enabled;
  return [
    ...enforcementWarnings(module, capabilities),
    ...rbacWarnings(release.registry),
    ...aboutSize,
    ...(cannotConvert
      ? ["The admission pods serve Convert, and admission.enabled is false. Set it to true."]
      : []),
  ];
}
