// A mutation pins each tag to its digest, and a validation judges only digests. The validation sees the Pod as it
// will be stored, so what it has checked is what runs, whatever a tag or another webhook does in between.
import { a, type Capability, type CapabilityCfg } from "@pepr/sdk";
import type { GenericSchema } from "valibot";
import { defineRule, MODULE_NAMESPACE, parseOptions } from "../rule.js";
import { fields, flag, listOf, text } from "../schema.js";
import { Inspector, type DigestCheck } from "./inspector.js";
import type { RegistryOptions, RegistrySettings } from "./options.js";
import { Unreachable } from "./problem.js";
import { PodImageCheck, type Finding } from "./pod-image-check.js";
import { imagesToPull, replaceImages, type PodWrite } from "./pod-images.js";

export interface DigestRuleDefinition<Settings> {
  alias: string;
  description: string;
  schema: GenericSchema<unknown, Settings>;
  checkFor?: (settings: Settings) => DigestCheck;
}

export function defineDigestRule<Settings extends RegistrySettings>(
  { checkFor, ...definition }: DigestRuleDefinition<Settings>,
  options: RegistryOptions,
): Capability {
  const { pullSecrets = [], podPullSecrets = true, ...others } = { ...options };
  const access = fields({ pullSecrets: listOf(text()), podPullSecrets: flag(true) });
  parseOptions(definition.alias, access, { pullSecrets, podPullSecrets });
  const rbac = rightsToRead(podPullSecrets ? undefined : pullSecrets);
  const { capability, settings, writesOf } = defineRule({ ...definition, rbac }, others);

  // New parameters are a new object, so nothing that was accepted under an old key is remembered.
  const inspectors = new WeakMap<Settings, Inspector>();
  const currentInspector = (): Inspector => {
    const values = settings.get();
    if (!inspectors.has(values)) inspectors.set(values, new Inspector(values, checkFor?.(values)));
    return inspectors.get(values)!;
  };

  const checkOf = (request: PodWrite & { Request: { namespace?: string } }): PodImageCheck => {
    const { namespace = "default" } = request.Request;
    const ofPod = (podPullSecrets && request.Raw.spec?.imagePullSecrets) || [];
    const secrets = [
      ...ofPod.map(({ name = "" }) => ({ namespace, name })),
      ...pullSecrets.map(name => ({ namespace: MODULE_NAMESPACE, name })),
    ];
    return new PodImageCheck(currentInspector(), imagesToPull(request), secrets);
  };

  writesOf(a.Pod)
    .Mutate(async function pin(request) {
      replaceImages(request.Raw, await checkOf(request).pinnedImages());
    })
    .Validate(async function check(request, logger) {
      const findings = await checkOf(request).findings();
      const outages = findings.filter(({ problem }) => problem instanceof Unreachable);
      if (outages.length > 0)
        logger.warn({ problems: outages.map(describeFinding) }, "Registry is unreachable");
      const excused = new Set(settings.get().onUnreachable === "allow" ? outages : []);
      const warnings = [...excused].map(
        finding => `${describeFinding(finding)}, so it was admitted unchecked`,
      );
      const faults = findings.filter(finding => !excused.has(finding)).map(describeFinding);
      if (faults.length > 0) return request.Deny(faults.join("; "));
      return request.Approve(warnings.length > 0 ? warnings : undefined);
    });
  return capability;
}

function describeFinding({ label, image, problem }: Finding): string {
  return `${label} has the image ${image}, but ${problem.message}`;
}

/** With no list of names, any Secret. */
function rightsToRead(resourceNames: string[] | undefined): CapabilityCfg["rbac"] {
  if (resourceNames?.length === 0) return [];
  return [
    { apiGroups: [""], resources: ["secrets"], verbs: ["get"], ...(resourceNames && { resourceNames }) },
  ];
}
