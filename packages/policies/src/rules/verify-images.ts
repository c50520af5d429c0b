import type { Capability } from "@pepr/sdk";
import * as v from "valibot";
import { defineDigestRule } from "../images/digest-rule.js";
import { REGISTRY_FIELDS, seconds, type RegistryOptions } from "../images/options.js";
import { requireSignature } from "../images/signature-check.js";
import {
  keylessSigner,
  keySigner,
  readPublicKey,
  readTrustedRoot,
  type Identity,
} from "../images/signers.js";
import { fields, listOf, readableBy, text } from "../schema.js";

export interface VerifyImagesOptions extends RegistryOptions {
  /** Public keys as PEM, such as the text of `cosign.pub`. */
  keys?: string[];
  /** Keyless signers, each with an exact `issuer`, and a `subject` in which `*` stands for any text. */
  identities?: Identity[];
  /** What `identities` are checked against: a Sigstore `trusted_root.json`, as text or parsed. */
  trustedRoot?: string | object;
  /** How long a good signature is remembered. Default: 300. */
  cacheSeconds?: number;
}

/**
 * Pins each matching image to its digest, and requires a cosign signature of that digest by any one of the keys or
 * identities.
 * @example verifyImages({ match: ["registry.example.com/shop"], keys: [cosignPublicKey] });
 */
export function verifyImages(options: VerifyImagesOptions): Capability {
  const schema = v.pipe(
    fields({
      ...REGISTRY_FIELDS,
      keys: v.optional(
        listOf(readableBy(readPublicKey, "one public key as PEM, such as cosign.pub holds")),
        [],
      ),
      identities: v.optional(listOf(fields({ issuer: text(), subject: text() })), []),
      trustedRoot: v.optional(
        readableBy(
          readTrustedRoot,
          "a trusted_root.json with a certificate authority, and a log or a timestamp authority",
        ),
      ),
      cacheSeconds: v.optional(seconds(0, 86_400), 300),
    }),
    v.check(({ keys, identities }) => keys.length + identities.length > 0, "needs keys or identities"),
    v.check(
      ({ identities, trustedRoot }) => !identities.length || !!trustedRoot,
      "needs a trustedRoot for its identities",
    ),
  );
  // Parameters merge a map with its default, and a root must be replaced whole.
  const { trustedRoot } = { ...options };
  const asText =
    typeof trustedRoot === "object" ? { ...options, trustedRoot: JSON.stringify(trustedRoot) } : options;
  return defineDigestRule(
    {
      alias: "verify-images",
      description: "Images are signed",
      schema,
      checkFor: ({ keys, identities, trustedRoot, cacheSeconds }) => {
        const keyless = identities.length > 0 ? [keylessSigner(identities, trustedRoot!)] : [];
        const signers = [...keys.map(keySigner), ...keyless];
        return { run: (repository, digest) => requireSignature(repository, digest, signers), cacheSeconds };
      },
    },
    asText,
  );
}
