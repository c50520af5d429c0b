import type { KubeObject } from "../object.js";
import type { Recording } from "../replay/recording.js";

/** An object that was read from a file, with its place. The `Manifest` of `@pepr/manifests` is the object alone. */
export interface Manifest {
  file: string;
  line: number;
  object: KubeObject;
  /** What its author should know of how it was read. */
  notes?: string[];
  /** The template that Helm rendered it from, by its `# Source:` comment. */
  template?: string;
  /** The file of a kustomization that changes it before a cluster sees it. */
  kustomization?: string;
}

/** Input that could not be read. */
export interface InputProblem {
  file: string;
  line?: number;
  message: string;
}

export interface Manifests {
  manifests: Manifest[];
  problems: InputProblem[];
  /** What was passed over, and why. */
  notes?: string[];
  /** The input said that there are no objects, which is not the same as saying nothing. */
  hasEmptyList?: boolean;
}

/** One thing that reading came upon. A `foreign` document is not meant for Kubernetes. */
export type Found =
  | { type: "manifest"; manifest: Manifest }
  // With no `recording`, it was an event that a replay has no use for.
  | { type: "recording"; recording: Recording | undefined }
  | { type: "problem"; problem: InputProblem }
  | { type: "note"; note: string }
  | { type: "emptyList" | "foreign" };

/** Why a document, or one object in it, cannot be read. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}
