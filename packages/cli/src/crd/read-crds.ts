import { existsSync, statSync } from "node:fs";
import { CRD_KIND } from "@pepr/runtime";
import { parseManifests } from "@pepr/testing";
import { CliError } from "../cli-error.js";
import { readText } from "../project/files.js";
import type { Crd } from "./schema.js";

const DOWNLOAD_TIMEOUT_MS = 60_000;
// These become the names of files and classes.
const NAME = /^[A-Za-z][A-Za-z0-9-]*$/;
const GROUP = /^[a-z0-9]+([.-]+[a-z0-9]+)*$/;

/** The CRDs in a file, at a URL, or of that name in the cluster. Other objects are passed over. */
export async function readCrds(source: string, context: string | undefined): Promise<Crd[]> {
  const crds = (await readObjects(source, context)).filter(isCrd);
  if (crds.length === 0) {
    throw new CliError(
      `${source} holds no CustomResourceDefinition.`,
      "Give the definition, not one of its objects.",
    );
  }
  crds.forEach(crd => checkCrd(crd, source));
  return [...new Map(crds.map(crd => [`${crd.spec.names.kind}.${crd.spec.group}`, crd])).values()];
}

async function readObjects(source: string, context: string | undefined): Promise<unknown[]> {
  const isUrl = /^https?:\/\//.test(source);
  const isFile = existsSync(source) && !statSync(source).isDirectory();
  if (isUrl || isFile) {
    if (context)
      throw new CliError(`--context has no effect, since ${source} is not in a cluster.`, "Leave it out.");
    return objectsIn(isUrl ? await download(source) : readText(source), source);
  }
  if (!GROUP.test(source) || !source.includes(".") || /\.(ya?ml|json)$/.test(source)) {
    throw new CliError(
      `There is no file ${source}.`,
      "Give a file, a URL, or a CRD's name such as webapps.example.com.",
    );
  }
  const { withCluster } = await import("../cluster.js");
  const crd = await withCluster({ context }, cluster => cluster.find(CRD_KIND, { name: source }));
  if (crd) return [crd];
  throw new CliError(
    `${source} is neither a file nor a CRD in the cluster.`,
    "kubectl get crds lists their names.",
  );
}

async function download(url: string): Promise<string> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
    if (!response.ok) throw new Error(`status ${response.status}`);
    return await response.text();
  } catch (cause) {
    const { message } = ((cause as Error).cause ?? cause) as Error;
    throw new CliError(`${url} could not be read: ${message}.`, "Check the address, or give a local file.", {
      cause,
    });
  }
}

function objectsIn(text: string, source: string): unknown[] {
  const { manifests, problems } = parseManifests(text, source, true);
  const [problem] = problems;
  if (problem) throw new CliError(`${source}:${problem.line}: ${problem.message}`, "Correct it.");
  return manifests.map(({ object }) => object);
}

function isCrd(object: unknown): object is Crd {
  return (object as { kind?: unknown }).kind === CRD_KIND.kind;
}

function checkCrd({ apiVersion, metadata, spec }: Crd, source: string): void {
  const subject = `${source}: the CRD ${metadata?.name ?? "with no name"}`;
  if (apiVersion?.endsWith?.("v1beta1")) {
    throw new CliError(
      `${subject} is ${apiVersion}, which Kubernetes 1.22 removed.`,
      "Use its apiextensions.k8s.io/v1 form.",
    );
  }
  const versions = Array.isArray(spec?.versions) && spec.versions.length > 0 ? spec.versions : [undefined];
  const fields: [string, unknown, RegExp][] = [
    ["spec.group", spec?.group, GROUP],
    ["spec.names.kind", spec?.names?.kind, NAME],
    ["spec.names.plural", spec?.names?.plural, NAME],
    ...versions.map((version, i): [string, unknown, RegExp] => [
      `spec.versions[${i}].name`,
      version?.name,
      NAME,
    ]),
  ];
  const [field] =
    fields.find(([, value, pattern]) => typeof value !== "string" || !pattern.test(value)) ?? [];
  if (field)
    throw new CliError(`${subject} has no valid ${field}.`, "Set it as an API server would accept it.");
}
