import { a, sdk, type Capability } from "@pepr/sdk";
import { defineRule, TOLERATE_EXISTING, verdict, type RuleOptions } from "../rule.js";
import { fields } from "../schema.js";

/**
 * Each container and init container must have a read-only root file system. Windows has no such setting.
 * @example readOnlyRootFilesystem();
 */
export function readOnlyRootFilesystem(options?: RuleOptions): Capability {
  const { capability, writesOf } = defineRule(
    {
      alias: "read-only-root-filesystem",
      description: "Containers write only to volumes",
      schema: fields({}),
    },
    options,
  );
  writesOf(a.Pod).Validate(request => {
    if (request.Raw.spec?.os?.name === "windows") return request.Approve();
    const faults = [...sdk.containers(request, "containers"), ...sdk.containers(request, "initContainers")]
      .filter(({ securityContext }) => securityContext?.readOnlyRootFilesystem !== true)
      .map(
        ({ name }) => `container "${name}" must set readOnlyRootFilesystem to true, and write to a volume`,
      );
    return verdict(request, faults);
  }, TOLERATE_EXISTING);
  return capability;
}
