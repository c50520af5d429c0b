import { a, sdk, type Capability } from "@pepr/sdk";
import { covers, imagePatterns } from "../images/patterns.js";
import { newImages } from "../images/pod-images.js";
import { defineRule, verdict, type RuleOptions } from "../rule.js";
import { fields } from "../schema.js";

export interface AllowedRegistriesOptions extends RuleOptions {
  /** Image patterns, such as `registry.example.com`, `*.example.com` or `ghcr.io/team`. */
  registries: string[];
}

/**
 * Each image of a Pod must come from one of the registries. `nginx` counts as `docker.io/library/nginx`.
 * @example allowedRegistries({ registries: ["registry.example.com", "ghcr.io/example"] });
 */
export function allowedRegistries(options: AllowedRegistriesOptions): Capability {
  const { capability, settings, writesOf } = defineRule(
    {
      alias: "allowed-registries",
      description: "Images come from known registries",
      schema: fields({ registries: imagePatterns() }),
    },
    options,
  );
  writesOf(a.Pod).Validate(request => {
    const { registries } = settings.get();
    const faults = newImages(request)
      .filter(({ image }) => {
        const parts = sdk.image(image);
        return !registries.some(pattern => covers(pattern, parts));
      })
      .map(
        ({ label, image }) => `${label} must replace ${image} with an image from ${registries.join(" or ")}`,
      );
    return verdict(request, faults);
  });
  return capability;
}
