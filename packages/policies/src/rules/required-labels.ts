import { a, type Capability } from "@pepr/sdk";
import { optional } from "valibot";
import {
  parseOptions,
  defineRule,
  TOLERATE_EXISTING,
  verdict,
  type Kind,
  type RuleOptions,
} from "../rule.js";
import { classes, fields, listOf, mapOf, text } from "../schema.js";

export interface RequiredLabelsOptions extends RuleOptions {
  /** The labels that an object must have, with a value that is not empty. */
  labels: string[];
  /** For any label, the only values that it may have. */
  values?: Record<string, string[]>;
  /** Default: `[a.Pod]`. It is never a parameter. */
  kinds?: Kind[];
}

/**
 * Objects must have certain labels.
 * @example requiredLabels({ labels: ["team", "tier"], values: { tier: ["front", "back"] } });
 */
export function requiredLabels(options: RequiredLabelsOptions): Capability {
  const alias = "required-labels";
  const { kinds = [a.Pod], ...others } = { ...options };
  parseOptions(alias, fields({ kinds: classes() }), { kinds });
  const { capability, settings, writesOf } = defineRule(
    {
      alias,
      description: "Objects have the labels that the cluster relies on",
      schema: fields({ labels: listOf(text()), values: optional(mapOf(listOf(text(), 1)), {}) }),
    },
    others,
  );
  for (const kind of kinds) {
    writesOf(kind).Validate(request => {
      const { labels, values } = settings.get();
      const given: Record<string, string> = request.Raw.metadata?.labels ?? {};
      const missing = labels.filter(key => !request.HasLabel(key) || given[key] === "");
      const wrong = Object.entries(values).filter(
        ([key, allowed]) => request.HasLabel(key) && !allowed.includes(given[key]!),
      );
      return verdict(request, [
        ...missing.map(key => `set the label ${key}`),
        ...wrong.map(
          ([key, allowed]) => `set the label ${key} to ${allowed.join(" or ")}, not "${given[key]}"`,
        ),
      ]);
    }, TOLERATE_EXISTING);
  }
  return capability;
}
