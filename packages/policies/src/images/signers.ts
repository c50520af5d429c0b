// All cryptography is @sigstore/verify's, which makes no request. This file only tells it whom to trust.
import { createPublicKey, type KeyObject } from "node:crypto";
import { TrustedRoot } from "@sigstore/protobuf-specs";
import { toSignedEntity, toTrustMaterial, Verifier, type TrustMaterial } from "@sigstore/verify";
import type { Signature } from "./signatures.js";

/** Who signed with no key of their own, by logging in. */
export interface Identity {
  /** The OpenID provider, such as `https://token.actions.githubusercontent.com`. */
  issuer: string;
  /** The address or the workflow in the certificate. A `*` stands for any text. */
  subject: string;
}

/** Throws unless the signature is this signer's. */
export type Signer = (signature: Signature) => void;

export function readPublicKey(pem: string): KeyObject {
  // Node would also take a private key, and so let one be shipped in a module.
  if (pem.match(/-----BEGIN [A-Z ]+/g)?.join() !== "-----BEGIN PUBLIC KEY")
    throw new TypeError("No public key");
  return createPublicKey(pem.trim().replace(/\s*\n\s*/g, "\n"));
}

export function readTrustedRoot(root: string): TrustMaterial {
  const material = toTrustMaterial(TrustedRoot.fromJSON(JSON.parse(root.trim())));
  const hasClock = material.tlogs.length + material.timestampAuthorities.length > 0;
  if (material.certificateAuthorities.length === 0 || !hasClock) throw new TypeError("No trusted root");
  return material;
}

/** The key alone decides, so the log entries and certificates that came with a signature are left out. */
export function keySigner(pem: string): Signer {
  const publicKey = readPublicKey(pem);
  const material = toTrustMaterial(TrustedRoot.fromJSON({}), () => ({ publicKey, validFor: () => true }));
  const verifier = new Verifier(material, { tlogThreshold: 0, ctlogThreshold: 0, timestampThreshold: 0 });
  return ({ bundle, payload }) => {
    const { signature } = toSignedEntity(bundle, payload);
    try {
      verifier.verify({ signature, key: { $case: "public-key", hint: "" }, tlogEntries: [], timestamps: [] });
    } catch (cause) {
      throw new Error("one is by another key", { cause });
    }
  };
}

/** A signature must be in each kind of log that the root has. */
export function keylessSigner(identities: Identity[], root: string): Signer {
  const material = readTrustedRoot(root);
  const verifier = new Verifier(material, {
    tlogThreshold: Math.min(1, material.tlogs.length),
    ctlogThreshold: Math.min(1, material.ctlogs.length),
    timestampThreshold: 1,
  });
  const trusted = identities.map(({ issuer, subject }) => ({ issuer, subject: wildcardPattern(subject) }));
  return ({ bundle, payload }) => {
    if (bundle.verificationMaterial.content.$case === "publicKey") throw new Error("one is by another key");
    const { identity } = verifier.verify(toSignedEntity(bundle, payload));
    const { subjectAlternativeName: name = "", extensions } = identity!;
    if (!trusted.some(({ issuer, subject }) => issuer === extensions?.issuer && subject.test(name)))
      throw new Error(`one is by ${name} of ${extensions?.issuer}`);
  };
}

function wildcardPattern(text: string): RegExp {
  const literals = text.split("*").map(part => part.replace(/[\\^$.+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`^${literals.join(".*")}$`);
}
