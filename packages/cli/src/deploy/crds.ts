import { isModuleCrd, UUID_LABEL, type Manifest } from "@pepr/manifests";
import { CRD_KIND, isApiError, type ClusterClient } from "@pepr/runtime";
import { CliError } from "../cli-error.js";
import { warn } from "../terminal/progress.js";
import { printableLine } from "../terminal/text.js";
import { listAll } from "./objects.js";
import { FIELD_MANAGER } from "./takeover.js";

interface CrdSpec {
  versions: { name: string }[];
  conversion?: { strategy?: string };
}

export function hasConversion({ spec }: Manifest): boolean {
  return (spec as CrdSpec).conversion?.strategy === "Webhook";
}

/** Refuses, before anything is changed, a CRD that another module holds or that would strand stored objects. */
export async function checkCrds(cluster: ClusterClient, objects: Manifest[], force?: boolean): Promise<void> {
  for (const crd of objects.filter(isModuleCrd)) {
    const { name, labels } = crd.metadata;
    const live = await cluster.find<Manifest>(CRD_KIND, { name });
    const owner = live?.metadata.labels?.[UUID_LABEL];
    if (owner && owner !== labels![UUID_LABEL] && !force) {
      throw new CliError(
        `The module ${owner} has installed the CRD ${name}.`,
        "Ship it in one module only, or pass --force to take it over.",
      );
    }
    const { storedVersions = [] } = (live?.status ?? {}) as { storedVersions?: string[] };
    const dropped = storedVersions.find(
      stored => !(crd.spec as CrdSpec).versions.some(one => one.name === stored),
    );
    if (dropped) {
      throw new CliError(
        `Objects of ${name} may still be stored as ${dropped}, and the module no longer has that version.`,
        `Keep ${dropped} until each has been written again, and then take it out of the CRD's status.storedVersions.`,
      );
    }
  }
}

/** A plain apply would leave the fields that the pods have set, which the API server refuses without a conversion. */
export async function applyWithoutConversion(
  cluster: ClusterClient,
  crd: Manifest,
  dryRun?: boolean,
): Promise<Manifest> {
  // In one write, so that no version is served for a moment without its conversion.
  const spec = { versions: (crd.spec as CrdSpec).versions, conversion: null };
  const patched = await cluster.mergePatch<Manifest>(
    CRD_KIND,
    crd.metadata,
    { spec },
    { fieldManager: FIELD_MANAGER, dryRun },
  );
  if (dryRun) return patched;
  // The patch has made a second owner of the versions, with which the next change would conflict.
  const { managedFields } = patched.metadata as { managedFields?: { manager: string; operation: string }[] };
  const value = managedFields?.filter(one => one.manager !== FIELD_MANAGER || one.operation === "Apply");
  await cluster.jsonPatch(CRD_KIND, crd.metadata, [
    { op: "replace", path: "/metadata/managedFields", value },
  ]);
  return cluster.apply(CRD_KIND, crd, { fieldManager: FIELD_MANAGER, force: true });
}

/** Says what a module that has been removed leaves behind. */
export async function describeKeptCrds(cluster: ClusterClient, uuid: string): Promise<void> {
  const type = { apiVersion: "apiextensions.k8s.io/v1", kind: CRD_KIND.kind };
  const scope = { namespace: undefined, labelSelector: `${UUID_LABEL}=${uuid}` };
  const crds = await listAll(cluster, type, scope).catch((error: unknown) => {
    // A role that was written for a module without CRDs need not cover them.
    if (isApiError(error, 403)) return [];
    throw error;
  });
  if (crds.length === 0) return;
  const names = crds.map(({ metadata }) => metadata.name).join(" ");
  console.log(
    printableLine(`Its CRDs remain, with their objects. To delete both: kubectl delete crd ${names}`),
  );
  for (const crd of crds.filter(hasConversion)) warnOfLostConversion(crd);
}

export function warnOfLostConversion({ metadata }: Manifest): void {
  warn(
    `Until the module runs again, ${metadata.name} cannot be converted. An object can be used only in the ` +
      "version that it is stored in, and that can hold up garbage collection and the deletion of namespaces.",
  );
}
