import type { X509Certificate } from "node:crypto";
import { CREDENTIALS_FIELD_MANAGER } from "@pepr/sdk/host";
import type { ClusterObject } from "../cluster/index.js";
import { certificatesIn, decode, encode, hasExpired } from "./chain.js";

/** How the API server calls a webhook. */
export interface ClientConfig {
  service?: { name: string; path?: string };
  caBundle?: string;
}

/** The `caBundle` that callers should have. */
export interface Trust {
  caBundle: string;
  /** Whether the bundle that one has now can stay. */
  isEnough(current?: string): boolean;
}

/** A field manager of their own keeps these fields from being removed by whoever applies the manifests. */
export const WRITER = { fieldManager: CREDENTIALS_FIELD_MANAGER };

export function trustsAll(authorities: X509Certificate[], caBundle?: string): boolean {
  return authorities.every(one => decode(caBundle).includes(String(one)));
}

/**
 * Trust in `needed`. Other authorities stay until they expire or `dropOthers` is set, because other pods may
 * still serve their certificates.
 */
export function trustIn(
  needed: X509Certificate[],
  current: ClientConfig[],
  { dropOthers, now }: { dropOthers: boolean; now: number },
): Trust {
  const others = current.flatMap(({ caBundle }) => certificatesIn(decode(caBundle)));
  const kept = dropOthers ? [] : others.filter(other => !hasExpired(other, now));
  const caBundle = encode([...new Set([...needed, ...kept].map(String))].sort().join(""));
  return { caBundle, isEnough: bundle => (dropOthers ? bundle === caBundle : trustsAll(needed, bundle)) };
}

/** The JSON Patch that makes `config`, which is at `pointer`, call `path` with that trust. */
export function changesTo(config: ClientConfig, pointer: string, path: string, trust: Trust): object[] {
  const set = (field: string, value: string): object[] => [{ op: "add", path: `${pointer}/${field}`, value }];
  return [
    ...(trust.isEnough(config.caBundle) ? [] : set("caBundle", trust.caBundle)),
    ...(config.service?.path === path ? [] : set("service/path", path)),
  ];
}

/** Makes a JSON Patch fail if the object has changed since it was read. */
export function unlessChanged({ metadata }: ClusterObject): object {
  return { op: "replace", path: "/metadata/resourceVersion", value: metadata!.resourceVersion };
}
