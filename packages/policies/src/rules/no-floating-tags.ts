import { a, sdk, type Capability } from "@pepr/sdk";
import { optional } from "valibot";
import { newImages } from "../images/pod-images.js";
import { defineRule, verdict, type RuleOptions } from "../rule.js";
import { fields, flag, listOf, text } from "../schema.js";

export interface NoFloatingTagsOptions extends RuleOptions {
  /** The tags that move. Default: `["latest"]`, which is also the tag of an image that names none. */
  tags?: string[];
  /** Treats every tag as one that moves. Default: false. */
  requireDigest?: boolean;
}

/**
 * No image of a Pod may have a tag that moves, unless it also has a digest.
 * @example noFloatingTags({ tags: ["latest", "main"] });
 */
export function noFloatingTags(options?: NoFloatingTagsOptions): Capability {
  const { capability, settings, writesOf } = defineRule(
    {
      alias: "no-floating-tags",
      description: "Images name a version",
      schema: fields({ tags: optional(listOf(text()), ["latest"]), requireDigest: flag(false) }),
    },
    options,
  );
  writesOf(a.Pod).Validate(request => {
    const { tags, requireDigest } = settings.get();
    const faults = newImages(request)
      .filter(({ image }) => {
        const { tag = "", digest } = sdk.image(image);
        return !digest && (requireDigest || tags.includes(tag));
      })
      .map(({ label, image }) => `${label} must pin ${image} to ${requireDigest ? "a digest" : "a version"}`);
    return verdict(request, faults);
  });
  return capability;
}
