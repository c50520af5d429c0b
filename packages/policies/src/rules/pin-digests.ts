import type { Capability } from "@pepr/sdk";
import { defineDigestRule } from "../images/digest-rule.js";
import { REGISTRY_FIELDS, type RegistryOptions } from "../images/options.js";
import { fields } from "../schema.js";

/**
 * Adds to each matching image the digest that its tag has now, so that a Pod keeps its image when the tag moves.
 * A Pod with an image that cannot be pinned is denied.
 * @example pinDigests({ match: ["registry.example.com", "docker.io/library"] });
 */
export function pinDigests(options: RegistryOptions): Capability {
  return defineDigestRule(
    { alias: "pin-digests", description: "Pods run images by digest", schema: fields(REGISTRY_FIELDS) },
    options,
  );
}
