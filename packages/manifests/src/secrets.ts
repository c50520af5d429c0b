import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { namesOf } from "@pepr/sdk/host";
import { EARLIER } from "./earlier-version.js";
import { choose, withDefault, not, optional, valuesAt } from "./helm-expression.js";
import { namespacedMetadata, type Blueprint, type OwnedObject } from "./object.js";
import { ownedType } from "./owned-kinds.js";
import type { Release } from "./release.js";
import type { Values } from "./values.js";

const KIB = 1024;
/** The most data that the API server accepts in a Secret. */
const SECRET_LIMIT = 1024 * KIB;
/** Client-side `kubectl apply` copies an object, base64 and all, into an annotation of at most 256 KiB. */
const CLIENT_SIDE_APPLY_LIMIT = 190 * KIB;
/** Helm keeps the chart and what it rendered in one Secret, which takes 24 KiB and 3.04 times the module. */
const HELM_LIMIT = 320 * KIB;
/** During an upgrade, the earlier version is a third copy. */
const HELM_UPGRADE_LIMIT = (HELM_LIMIT * 2) / 3;
const LIMITS = [CLIENT_SIDE_APPLY_LIMIT, HELM_UPGRADE_LIMIT, HELM_LIMIT, SECRET_LIMIT];

/** The module as its Secret holds it. */
export interface PackedModule {
  /** Follows from the contents, so that old pods still find theirs during a rollout. */
  secretName: string;
  files: Record<string, Buffer>;
  bytes: number;
}

export function certificatesSecretName(uuid: string): string {
  return namesOf({ uuid }).certificatesSecret;
}

/** Identifies everything that a host loads. */
export function moduleDigest({ registry, sourceMap = "" }: Pick<Release, "registry" | "sourceMap">): string {
  return createHash("sha256").update(JSON.stringify(registry)).update(sourceMap).digest("hex");
}

/** Throws if the module does not fit in a Secret. */
export function packModule(release: Release): PackedModule {
  const { registry, bundle, sourceMap } = release;
  const { file } = registry.bundle;
  const files = { "registry.json.gz": gzip(JSON.stringify(registry)), [`${file}.gz`]: gzip(bundle) };
  let bytes = Object.values(files).reduce((sum, { length }) => sum + length, 0);
  if (bytes > SECRET_LIMIT) {
    throw new Error(
      `The module is ${inKib(bytes)} compressed, and a Secret holds at most ${inKib(SECRET_LIMIT)}. ` +
        "Drop large dependencies, or ship it in the images: run `pepr image --with-module`, " +
        "and build or deploy with --module-in-image.",
    );
  }

  // The source map only improves stack traces, so it never costs a way of installing.
  const room = LIMITS.find(limit => bytes <= limit)! - bytes;
  const map = sourceMap && gzip(JSON.stringify({ ...JSON.parse(sourceMap), sourcesContent: undefined }));
  if (map && map.length <= room) {
    files[`${file}.map.gz`] = map;
    bytes += map.length;
  }
  const secretName = namesOf(registry.module).moduleSecretPrefix + moduleDigest(release).slice(0, 16);
  return { secretName, files, bytes };
}

/** The bytes of other Secrets that still fit in Helm's record of a release. */
export function roomInHelmRecord(packed: PackedModule | undefined): number {
  return 2 * (HELM_LIMIT - (packed?.bytes ?? 0));
}

/** The ways of installing that a module of this size rules out. */
export function sizeWarnings({ bytes }: PackedModule): string[] {
  const size = `The module is ${inKib(bytes)} compressed`;
  if (bytes > HELM_LIMIT) {
    return [
      `${size}, too large for Helm's record of a release and for client-side apply. ` +
        "Use `pepr deploy` or `kubectl apply --server-side`, or build with --module-in-image.",
    ];
  }
  if (bytes <= CLIENT_SIDE_APPLY_LIMIT) return [];
  const inHelm = ", and Helm may have no room to keep the earlier version's Secret during an upgrade";
  return [`${size}, so \`kubectl apply\` needs --server-side${bytes > HELM_UPGRADE_LIMIT ? inHelm : ""}.`];
}

/** The two credential Secrets have no data, so that applying them again leaves what the pods put there. */
export function secrets(uuid: string, values: Values, packed: PackedModule | undefined): Blueprint[] {
  const secret = (name: string): OwnedObject => ({
    ...ownedType("Secret"),
    metadata: namespacedMetadata(uuid, name),
    type: "Opaque",
  });
  const apiPath = withDefault(valuesAt(".Values.secrets", values.secrets).apiPath, EARLIER.encodedApiPath);
  const blueprints: Blueprint[] = [
    {
      file: "api-path-secret",
      when: valuesAt(".Values.admission", values.admission).enabled,
      object: {
        ...secret(namesOf({ uuid }).apiPathSecret),
        data: optional(choose(apiPath, { value: apiPath }, {})),
      },
    },
    {
      file: "certificates-secret",
      when: not(valuesAt(".Values", values).certificateSecret),
      object: secret(certificatesSecretName(uuid)),
    },
  ];
  if (!packed) return blueprints;
  const data = Object.entries(packed.files).map(([name, bytes]) => [name, bytes.toString("base64")]);
  const object = { ...secret(packed.secretName), data: Object.fromEntries(data) as object };
  return [...blueprints, { file: "module-secret", object }];
}

function gzip(contents: string | Uint8Array): Buffer {
  const compressed = gzipSync(contents, { level: 9 });
  // This byte of the header names the operating system. Say "unknown", so that all build the same bytes.
  compressed[9] = 255;
  return compressed;
}

function inKib(bytes: number): string {
  return `${Math.ceil(bytes / KIB)} KiB`;
}
