import type { ImageReference } from "@pepr/sdk";
import type { GenericSchema } from "valibot";
import { listOf, matching } from "../schema.js";

// A host is told from the start of a repository as in an image's name: by a dot, a port, or being localhost.
const HOST = "(\\*\\.)?[a-z0-9-]+(\\.[a-z0-9-]+)+(:[0-9]+)?|localhost|([a-z0-9-]+|\\[[a-f0-9:]+\\]):[0-9]+";
const PATTERN = new RegExp(`^(${HOST})(/[a-z0-9._-]+)*(/[a-z0-9._-]*\\*)?$`);

export function imagePatterns(): GenericSchema<unknown, string[]> {
  const examples = "registry.example.com, *.example.com, ghcr.io/team or docker.io/library/ng*, with no tag";
  return listOf(matching(PATTERN, examples), 1);
}

export function hostPatterns(): GenericSchema<unknown, string[]> {
  return listOf(matching(new RegExp(`^(${HOST})$`), "blobs.example.com or *.example.com"));
}

export function hostOf(pattern: string): string {
  return pattern.split("/")[0]!;
}

export function coversHost(pattern: string, host: string): boolean {
  return pattern.startsWith("*.") ? host.endsWith(pattern.slice(1)) : host === pattern;
}

/** A pattern covers its repository and those below it. `*.` stands for any subdomain, and a final `*` for any ending. */
export function covers(pattern: string, { registry, repository }: ImageReference): boolean {
  const host = hostOf(pattern);
  const path = pattern.slice(host.length + 1);
  const isHost = coversHost(host, registry);
  if (path === "") return isHost;
  if (path.endsWith("*")) return isHost && repository.startsWith(path.slice(0, -1));
  return isHost && (repository === path || repository.startsWith(`${path}/`));
}
