import type { Manifest, Webhook } from "@pepr/manifests";
import { CRD_KIND } from "@pepr/runtime";
import { convertedCrdNames, type CrdRecord } from "@pepr/sdk/host";
import { ok, problem, type Finding } from "../finding.js";
import type { InstalledModule } from "../installed-module.js";
import type { Check } from "./check.js";
import { FILLED_BY_PODS, isTrusted } from "./webhooks.js";

interface LiveCrd extends Manifest {
  spec: CrdRecord["spec"] & { conversion?: { webhook?: Pick<Webhook, "clientConfig"> } };
  status?: { conditions?: { type: string; status: string; message?: string }[] };
}

const REINSTALL = "Install the module again, and see that no other tool applies the CRD.";

/** Whether the module's own CRDs are served as it expects, and their conversions reach its pods. */
export const crds: Check = {
  name: "crds",
  subject: "the module's CRDs",
  async run(module) {
    const registry = await module.registry();
    const converted = registry ? convertedCrdNames(registry) : [];
    return Promise.all(
      (registry?.crds ?? []).map(crd => checkCrd(module, crd, converted.includes(crd.metadata.name))),
    );
  },
};

async function checkCrd(module: InstalledModule, crd: CrdRecord, isConverted: boolean): Promise<Finding> {
  const { name } = crd.metadata;
  const live = await module.cluster.find<LiveCrd>(CRD_KIND, { name });
  if (!live) return problem(`The CRD ${name} is missing.`, REINSTALL);
  const refusal = live.status?.conditions?.find(
    one => one.type === "NamesAccepted" && one.status === "False",
  );
  if (refusal)
    return problem(
      `The CRD ${name} is not served: ${refusal.message}`,
      "Give it names that no other CRD has.",
    );
  const missing = crd.spec.versions.find(one => !live.spec.versions.some(({ name }) => name === one.name));
  if (missing) return problem(`The CRD ${name} lacks the version ${missing.name}.`, REINSTALL);
  if (!isConverted) return ok(`The CRD ${name} is installed.`);

  const { service, caBundle } = live.spec.conversion?.webhook?.clientConfig ?? {};
  if (service?.name !== module.nameOf("admission"))
    return problem(
      `The CRD ${name} does not send its conversions to the module, so objects can lose fields.`,
      REINSTALL,
    );
  const { chain } = (await module.certificate()) ?? {};
  if (!caBundle || !service.path || (typeof chain === "object" && !isTrusted(chain, atob(caBundle))))
    return problem(
      `The API server cannot convert ${name}: its caBundle or its path is not the pods'.`,
      FILLED_BY_PODS,
    );
  return ok(`The CRD ${name} sends its conversions to the pods.`);
}
