import { X509Certificate } from "node:crypto";
import * as v from "valibot";
import type { RuleOptions } from "../rule.js";
import { fields, flag, mapOf, matching, oneOf, readableBy } from "../schema.js";
import { hostPatterns, imagePatterns } from "./patterns.js";
import type { Connection } from "./repository.js";

export interface RegistryOptions extends RuleOptions {
  /** Patterns for the images that the rule is about. No other registry is called, and other images pass. */
  match: string[];
  /** Names of the module's own pull secrets, in `pepr-system`. They are tried after the Pod's. It is never a parameter. */
  pullSecrets?: string[];
  /** Uses each Pod's `imagePullSecrets`, for which the module gets the right to read any Secret by name. Default: true. It is never a parameter. */
  podPullSecrets?: boolean;
  /** By host, for registries that need them: `plainHttp`, a `ca` as PEM, the `tokenHost` that gives out its tokens, and the `redirectHosts` to which it may redirect. */
  connections?: Record<string, Connection>;
  /** How long to wait for the registries. Default: 4. */
  timeoutSeconds?: number;
  /** What becomes of a Pod whose registry does not answer. `allow` adds a warning. Default: `deny`. */
  onUnreachable?: "deny" | "allow";
}

export type RegistrySettings = Required<
  Pick<RegistryOptions, "match" | "connections" | "timeoutSeconds" | "onUnreachable">
>;

export function seconds(least: number, most: number): v.GenericSchema<unknown, number> {
  const message = `must be a number from ${least} to ${most}`;
  return v.pipe(
    v.number(message),
    v.check(value => value >= least && value <= most, message),
  );
}

export const REGISTRY_FIELDS = {
  match: imagePatterns(),
  connections: v.optional(
    mapOf(
      fields({
        plainHttp: flag(false),
        ca: v.optional(readableBy(pem => new X509Certificate(pem), "a certificate as PEM")),
        tokenHost: v.optional(matching(/^[a-z0-9.-]+(:[0-9]+)?$/, "auth.example.com")),
        redirectHosts: v.optional(hostPatterns()),
      }),
    ),
    {},
  ),
  // The API server waits for a webhook for 30 s at most.
  timeoutSeconds: v.optional(seconds(0.1, 28), 4),
  onUnreachable: v.optional(oneOf(["deny", "allow"]), "deny"),
};
