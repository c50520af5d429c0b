// Finds the signatures that cosign has stored for a digest, in either layout, and puts each in the form of a Sigstore
// bundle. Nothing here is trusted: signers.ts says who has signed.
import { hash, X509Certificate } from "node:crypto";
import { BUNDLE_V01_MEDIA_TYPE, bundleFromJSON, type Bundle } from "@sigstore/bundle";
import { jsonOf, type Repository } from "./repository.js";

export interface Signature {
  bundle: Bundle;
  /** What was signed, unless the bundle holds it. */
  payload?: Buffer;
  /** The digests that the signed text vouches for. */
  digests: unknown[];
}

/** Fetches one signature. Resolves to undefined if what is stored there is not a signature. */
export type StoredSignature = () => Promise<Signature | undefined>;

interface Descriptor {
  mediaType?: string;
  artifactType?: string;
  digest: string;
  annotations?: Record<string, string>;
}

const SIMPLE_SIGNING = "application/vnd.dev.cosign.simplesigning.v1+json";
const BUNDLE = "application/vnd.dev.sigstore.bundle";
const IN_TOTO = "application/vnd.in-toto+json";
/** An attestation has another type. It can say anything of an image, such as that it failed a scan. */
const SIGNED_IMAGE = "https://sigstore.dev/cosign/sign/v1";
/** Registries that do not know `artifactType` give the type of the empty configuration. */
const REFERRER_TYPES = /sigstore|cosign|^application\/vnd\.oci\.empty|^$/;

/** In both layouts, newest first. If one cannot be listed, the other may still have a good signature. */
export async function findSignatures(repository: Repository, digest: string): Promise<StoredSignature[]> {
  const lists = await Promise.allSettled([referringTo(repository, digest), taggedAfter(repository, digest)]);
  return lists.flatMap(list =>
    list.status === "fulfilled" ? list.value.reverse() : () => Promise.reject(list.reason as Error),
  );
}

/** cosign 3 stores each signature as an artifact that refers to the image. */
async function referringTo(repository: Repository, digest: string): Promise<StoredSignature[]> {
  return descriptorsIn(await repository.referrers(digest), "manifests")
    .filter(referrer => REFERRER_TYPES.test(referrer.artifactType ?? "") && !isAttestation(referrer))
    .map(referrer => async () => {
      const manifest = await repository.content("manifests", referrer.digest);
      const [layer] = isAttestation(jsonOf(manifest)) ? [] : descriptorsIn(manifest, "layers");
      return layer && readLayer(repository, layer);
    });
}

/** This only spares a download, which can be large. What counts is the type in the signed text. */
function isAttestation({ annotations }: Partial<Descriptor>): boolean {
  return (annotations?.["dev.sigstore.bundle.predicateType"] ?? SIGNED_IMAGE) !== SIGNED_IMAGE;
}

/** cosign 2 stores them as the layers of the tag `sha256-….sig`. */
async function taggedAfter(repository: Repository, digest: string): Promise<StoredSignature[]> {
  const manifest = await repository.manifest(`${digest.replace(":", "-")}.sig`);
  return descriptorsIn(manifest, "layers").map(layer => () => readLayer(repository, layer));
}

function descriptorsIn(manifest: Buffer | undefined, field: "manifests" | "layers"): Descriptor[] {
  const list = jsonOf<Record<string, unknown>>(manifest)[field];
  return Array.isArray(list) ? (list as Descriptor[]).filter(item => typeof item?.digest === "string") : [];
}

async function readLayer(repository: Repository, layer: Descriptor): Promise<Signature | undefined> {
  const isBundle = String(layer.mediaType).startsWith(BUNDLE);
  if (!isBundle && layer.mediaType !== SIMPLE_SIGNING) return undefined;
  const blob = await repository.content("blobs", layer.digest);
  try {
    return blob && (isBundle ? fromBundle(blob) : fromSimpleSigning(blob, layer.annotations ?? {}));
  } catch {
    // A damaged signature must not hide a good one beside it.
    return undefined;
  }
}

function fromBundle(blob: Buffer): Signature | undefined {
  const bundle = bundleFromJSON(jsonOf(blob));
  if (bundle.content.$case !== "dsseEnvelope") return undefined;
  const { payload, payloadType } = bundle.content.dsseEnvelope;
  type Statement = { predicateType: string; subject: { digest: Record<string, string> }[] };
  const { predicateType, subject = [] } = jsonOf<Statement>(payload);
  if (payloadType !== IN_TOTO || predicateType !== SIGNED_IMAGE) return undefined;
  return { bundle, digests: subject.map(({ digest }) => `sha256:${digest.sha256}`) };
}

function fromSimpleSigning(payload: Buffer, annotations: Record<string, string>): Signature | undefined {
  const { critical } = jsonOf<{ critical: { type: string; image: Record<string, string> } }>(payload);
  if (critical?.type !== "cosign container image signature") return undefined;
  const {
    "dev.cosignproject.cosign/signature": signature,
    "dev.sigstore.cosign/certificate": pem,
    "dev.sigstore.cosign/bundle": receipt,
    "dev.sigstore.cosign/rfc3161timestamp": timestamp,
  } = annotations;
  const certificates = pem && [{ rawBytes: new X509Certificate(pem).raw.toString("base64") }];
  const stamps = timestamp ? [JSON.parse(timestamp) as { SignedRFC3161Timestamp: string }] : [];
  const bundle = bundleFromJSON({
    mediaType: BUNDLE_V01_MEDIA_TYPE,
    messageSignature: {
      messageDigest: { algorithm: "SHA2_256", digest: hash("sha256", payload, "base64") },
      signature,
    },
    verificationMaterial: {
      ...(certificates ? { x509CertificateChain: { certificates } } : { publicKey: { hint: "" } }),
      tlogEntries: receipt ? [logEntryOf(receipt)] : [],
      timestampVerificationData: {
        rfc3161Timestamps: stamps.map(stamp => ({ signedTimestamp: stamp.SignedRFC3161Timestamp })),
      },
    },
  });
  return { bundle, payload, digests: [critical.image["docker-manifest-digest"]] };
}

function logEntryOf(receipt: string): object {
  const { SignedEntryTimestamp, Payload } = JSON.parse(receipt) as {
    SignedEntryTimestamp: string;
    Payload: { body: string; integratedTime: number; logIndex: number; logID: string };
  };
  const { kind, apiVersion } = jsonOf<Record<string, string>>(Buffer.from(Payload.body, "base64"));
  return {
    logIndex: String(Payload.logIndex),
    logId: { keyId: Buffer.from(Payload.logID, "hex").toString("base64") },
    kindVersion: { kind, version: apiVersion },
    integratedTime: String(Payload.integratedTime),
    inclusionPromise: { signedEntryTimestamp: SignedEntryTimestamp },
    canonicalizedBody: Payload.body,
  };
}
