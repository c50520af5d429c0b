// A private Sigstore with no server: the authorities of @sigstore/mock, called in process. cosign makes the signature,
// with a key that they certify and log.
import { createPublicKey, generateKeyPairSync, hash, X509Certificate } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { initializeCA, initializeCTLog, initializeTLog } from "@sigstore/mock";
import type { Layout, TestRegistry } from "./registry.js";

const LOG = "https://log.example.com";
const newPair = () => generateKeyPairSync("ec", { namedCurve: "P-256" });
const base64 = (bytes, encoding?) => Buffer.from(bytes, encoding).toString("base64");

export async function privateSigstore(registry: TestRegistry) {
  const [caKeys, ctKeys, logKeys] = [newPair(), newPair(), newPair()];
  const ca = await initializeCA(caKeys, await initializeCTLog(ctKeys));
  const validFor = { start: "2020-01-01T00:00:00Z" };
  const logOf = ({ publicKey }) => {
    const der = publicKey.export({ type: "spki", format: "der" });
    return {
      baseUrl: LOG,
      hashAlgorithm: "SHA2_256",
      publicKey: { rawBytes: base64(der), keyDetails: "PKIX_ECDSA_P256_SHA_256", validFor },
      logId: { keyId: hash("sha256", der, "base64") },
    };
  };
  const trustedRoot = {
    mediaType: "application/vnd.dev.sigstore.trustedroot+json;version=0.1",
    certificateAuthorities: [
      { certChain: { certificates: [{ rawBytes: base64(ca.rootCertificate) }] }, validFor },
    ],
    tlogs: [logOf(logKeys)],
    ctlogs: [logOf(ctKeys)],
  };

  const write = (name: string, text: string) => (writeFileSync(join(registry.folder, name), text), name);
  const read = (name: string) => readFileSync(join(registry.folder, name), "utf8");

  /** Signs `repository@digest` with the cosign key `key`. A certificate lasts for ten minutes. */
  async function sign(
    name: string,
    key: string,
    layout: Layout,
    { issuer, subject },
    { minutesLate = 0, isLogged = true } = {},
  ) {
    const der = await ca.issueCertificate({
      publicKey: createPublicKey(read(`${key}.pub`)).export({ type: "spki", format: "der" }),
      subjectAltName: subject,
      extensions: [
        { oid: "1.3.6.1.4.1.57264.1.1", value: issuer, legacy: true },
        { oid: "1.3.6.1.4.1.57264.1.8", value: issuer },
      ],
    });
    const pem = new X509Certificate(Buffer.from(der)).toString();
    const log = await initializeTLog(LOG, logKeys, new Date(Date.now() + minutesLate * 60_000));
    const record = async entry => Object.values(await log.log(entry))[0];

    if (layout === "tag") {
      await registry.sign(
        name,
        key,
        layout,
        "--upload=false",
        "--output-payload=payload",
        "--output-signature=sig",
      );
      const { verification, ...Payload } = await record({
        apiVersion: "0.0.1",
        kind: "hashedrekord",
        spec: {
          data: { hash: { algorithm: "sha256", value: hash("sha256", read("payload")) } },
          signature: { content: read("sig"), publicKey: { content: base64(pem) } },
        },
      });
      const receipt = { rekorBundle: { SignedEntryTimestamp: verification.signedEntryTimestamp, Payload } };
      const logged = isLogged ? ["--rekor-response", write("receipt", JSON.stringify(receipt))] : [];
      const parts = [
        "--payload=payload",
        "--signature=sig",
        "--certificate",
        write("cert.pem", pem),
        ...logged,
      ];
      await registry.run("cosign", "attach", "signature", ...parts, registry.at(name));
      return;
    }

    await registry.sign(name, key, layout, "--upload=false", "--bundle=bundle.json");
    const bundle = JSON.parse(read("bundle.json"));
    const { dsseEnvelope } = bundle;
    const { body, integratedTime, logID, logIndex, verification } = await record({
      apiVersion: "0.0.1",
      kind: "dsse",
      spec: {
        envelopeHash: { algorithm: "sha256", value: hash("sha256", JSON.stringify(dsseEnvelope)) },
        payloadHash: {
          algorithm: "sha256",
          value: hash("sha256", Buffer.from(dsseEnvelope.payload, "base64")),
        },
        signatures: [{ signature: dsseEnvelope.signatures[0].sig, verifier: base64(pem) }],
      },
    });
    const { checkpoint, rootHash, ...proof } = verification.inclusionProof;
    const entry = {
      logIndex,
      logId: { keyId: base64(logID, "hex") },
      kindVersion: { kind: "dsse", version: "0.0.1" },
      integratedTime,
      inclusionPromise: { signedEntryTimestamp: verification.signedEntryTimestamp },
      inclusionProof: { ...proof, rootHash: base64(rootHash, "hex"), checkpoint: { envelope: checkpoint } },
      canonicalizedBody: body,
    };
    const tlogEntries = isLogged ? [entry] : [];
    bundle.verificationMaterial = { certificate: { rawBytes: base64(der) }, tlogEntries };
    await attachBundle(registry, name, bundle);
  }

  return {
    trustedRoot,
    rootFile: write(`root-${hash("sha256", ca.rootCertificate)}.json`, JSON.stringify(trustedRoot)),
    sign,
  };
}

/** Stores a bundle where cosign does in a registry with no referrers API, in place of any others. */
export async function attachBundle({ host }: TestRegistry, name: string, bundle: { mediaType: string }) {
  const [repository, digest] = name.split("@");
  const store = async (mediaType: string, content: object, tag?: string) => {
    const body = JSON.stringify(content);
    const own = `sha256:${hash("sha256", body)}`;
    const isBlob = !/manifest|index/.test(mediaType);
    const path = isBlob ? `blobs/uploads/?digest=${own}` : `manifests/${tag ?? own}`;
    const options = { method: isBlob ? "POST" : "PUT", headers: { "content-type": mediaType }, body };
    const { status } = await fetch(`http://${host}/v2/${repository}/${path}`, options);
    if (status !== 201) throw new Error(`The registry answered ${status}.`);
    return { mediaType, digest: own, size: Buffer.byteLength(body) };
  };
  const [manifestType, indexType] = ["manifest", "index"].map(
    type => `application/vnd.oci.image.${type}.v1+json`,
  );
  const manifest = await store(manifestType, {
    schemaVersion: 2,
    mediaType: manifestType,
    config: await store("application/vnd.oci.empty.v1+json", {}),
    layers: [await store(bundle.mediaType, bundle)],
  });
  const manifests = [{ ...manifest, artifactType: bundle.mediaType }];
  await store(indexType, { schemaVersion: 2, mediaType: indexType, manifests }, digest.replace(":", "-"));
}
