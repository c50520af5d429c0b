import { isJsonObject, setField, type JsonObject } from "@pepr/sdk/host";
import { load, YAMLException, type State } from "js-yaml";
import type { KubeObject } from "../object.js";
import { splitDocuments, type DocumentText } from "./documents.js";
import { KUBECTL_SCHEMA } from "./yaml-schema.js";

export interface Manifest {
  file: string;
  line: number;
  object: KubeObject;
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
  /** The input said that there are no objects, which is not the same as saying nothing. */
  hasEmptyList?: boolean;
}

const MAX_DEPTH = 100;
/** Anchors may make a file this many times larger, beyond the 3 MiB that one object may have. */
const MAX_GROWTH = 20;
const MAX_OBJECT_BYTES = 3 * 2 ** 20;

/** Only a custom resource, whose group has a dot, can have a kind in lower case. */
const TYPE =
  /^(([a-z]+\/)?[a-z][a-z\d]* [A-Z]|[a-z\d-]+(\.[a-z\d-]+)+\/[a-z][a-z\d-]* [A-Za-z])[A-Za-z\d-]*$/;

const HINTS = [
  ["{{", " If this is a Helm template, pipe in `helm template` instead."],
  ["\u00a0", " It has a no-break space, as text from a web page can; retype that."],
  ["```", " Remove the Markdown fence."],
] as const;

class Refusal extends Error {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

/**
 * The objects in a file's text. A document that cannot be read becomes a problem, and the others are kept.
 * With `skipForeign`, a document with no `apiVersion`, `kind` or `metadata` is passed over.
 */
export function parseManifests(text: string, file: string, skipForeign = false): Manifests {
  const result: Manifests = { manifests: [], problems: [] };
  const budget = { bytes: MAX_OBJECT_BYTES + MAX_GROWTH * text.length };
  const attempt = (step: () => void): void => {
    try {
      step();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      result.problems.push({ file, line: error.line, message: error.message });
    }
  };

  for (const document of splitDocuments(text)) {
    if (budget.bytes < 0) break;
    attempt(() => {
      const { root, rootLine, lines } = loadDocument(document);
      if (root === undefined || root === null || (skipForeign && isForeign(root))) return;
      const visit = (value: unknown, outerLine: number, type: JsonObject): void => {
        const line = lines.get(value) ?? outerLine;
        const items = Array.isArray(value) && value === whole ? value : itemsOf(value);
        if (items?.length === 0) result.hasEmptyList = true;
        for (const item of items ?? []) attempt(() => visit(item, line, typeOfItems(value)));
        if (!items) result.manifests.push({ file, line, object: checked(value, type, line) });
      };
      const whole = expand(root, { budget, lines, line: rootLine }, 0);
      visit(whole, rootLine, {});
    });
  }
  return result;
}

/** The line on which each map starts. */
type Lines = Map<unknown, number>;

function loadDocument({ text, offset }: DocumentText): { root: unknown; rootLine: number; lines: Lines } {
  const lines: Lines = new Map();
  const opened: number[] = [];
  let rootLine: number | undefined;
  const listener = (event: string, state: State): void => {
    const line = offset + state.line + 1;
    rootLine ??= line;
    if (event === "open") return void opened.push(line);
    const start = opened.pop()!;
    if ((state.result?.kind || state.result?.metadata) && !lines.has(state.result))
      lines.set(state.result, start);
  };
  try {
    return {
      root: load(text, { schema: KUBECTL_SCHEMA, listener }),
      rootLine: rootLine ?? offset + 1,
      lines,
    };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const line = offset + Math.min(error.mark?.line ?? 0, text.trimEnd().split("\n").length - 1) + 1;
    const hint = HINTS.find(([sign]) => text.includes(sign))?.[1] ?? "";
    throw new Refusal(`This is not valid YAML: ${reasonOf(error)}${hint}`, line);
  }
}

/** The file may be a Secret. The full message quotes it, and so does a reason that names a tag or an alias. */
function reasonOf({ reason }: YAMLException): string {
  if (/^[a-z ]*\balias\b/.test(reason))
    return "an alias cannot be read. Put a value that starts with * in quotes.";
  if (/\btag\b/.test(reason)) return "a tag cannot be read. Put a value that starts with ! in quotes.";
  return `${reason}.`;
}

function isForeign(value: unknown): boolean {
  if (Array.isArray(value)) return value.filter(isJsonObject).every(isForeign);
  return !isJsonObject(value) || !(value.apiVersion || value.kind || value.metadata);
}

function itemsOf(value: unknown): unknown[] | undefined {
  if (!isJsonObject(value) || typeof value.kind !== "string" || !value.kind.endsWith("List"))
    return undefined;
  if (Array.isArray(value.items)) return value.items;
  return value.kind === "List" && value.items === undefined ? [] : undefined;
}

/** The items of a `PodList` need not say that they are Pods. */
function typeOfItems(list: unknown): JsonObject {
  if (!isJsonObject(list) || list.kind === "List") return {};
  return { apiVersion: list.apiVersion, kind: String(list.kind).slice(0, -"List".length) };
}

/** Gives each use of an anchor its own copy, and drops empty fields as the API server does. */
function expand(
  value: unknown,
  within: { budget: { bytes: number }; lines: Lines; line: number },
  depth: number,
): unknown {
  const { budget, lines, line } = within;
  if (depth > MAX_DEPTH) {
    throw new Refusal(
      `This object is nested more than ${MAX_DEPTH} deep, or an anchor contains itself.`,
      line,
    );
  }
  if ((budget.bytes -= typeof value === "string" ? value.length + 2 : 2) < 0) {
    const limit = `more than ${MAX_GROWTH} times its size`;
    throw new Refusal(`Anchors expand this file to ${limit}, so the rest of it was not read.`, line);
  }
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(item => expand(item, within, depth + 1));
  const copy: JsonObject = {};
  for (const [key, field] of Object.entries(value)) {
    budget.bytes -= key.length;
    if (field !== null) setField(copy, key, expand(field, within, depth + 1));
  }
  if (lines.has(value)) lines.set(copy, lines.get(value)!);
  return copy;
}

function checked(item: unknown, type: JsonObject, line: number): KubeObject {
  const value = isJsonObject(item) ? { ...type, ...item } : item;
  const refuse = (message: string): never => {
    throw new Refusal(message, line);
  };
  if (!isJsonObject(value)) return refuse("This is not a Kubernetes object: it has no apiVersion and kind.");
  const missing = ["apiVersion", "kind"].filter(field => typeof value[field] !== "string" || !value[field]);
  if (missing.length > 0) refuse(`This is not a Kubernetes object: it has no ${missing.join(" and ")}.`);
  // A misspelt type matches no rule, and so would pass.
  const written = `${value.apiVersion} ${value.kind}`;
  if (!TYPE.test(written))
    refuse(`"${written}" is no apiVersion and kind. They are spelt like "apps/v1 Deployment".`);
  const { metadata = {} } = value;
  if (!isJsonObject(metadata)) return refuse("metadata must be a map.");

  const requireText = (path: string, field: unknown): void => {
    if (field === undefined || typeof field === "string") return;
    refuse(`metadata.${path} must be text, or the API server refuses it. Put it in quotes.`);
  };
  for (const name of ["name", "generateName", "namespace"]) requireText(name, metadata[name]);
  for (const name of ["labels", "annotations"]) {
    const { [name]: entries = {} } = metadata;
    if (!isJsonObject(entries)) return refuse(`metadata.${name} must be a map.`);
    for (const [key, entry] of Object.entries(entries)) requireText(`${name}.${key}`, entry);
  }
  return value as KubeObject;
}
