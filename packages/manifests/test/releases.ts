import { createHash } from "node:crypto";
import { a, Capability } from "@pepr/sdk";
import { describeCapabilities, parseSettings } from "@pepr/sdk/host";
import { imageNames, type Release } from "@pepr/manifests";

export const everyAction = (capability: Capability) => {
  capability
    .When(a.Pod)
    .IsCreatedOrUpdated()
    .WithLabel("team")
    .Alias("r")
    .Mutate(() => {})
    .Validate(request => request.Approve());
  capability
    .When(a.ConfigMap)
    .IsCreatedOrUpdated()
    .Reconcile(() => {})
    .Finalize(() => {});
};

/** A release of a module with one capability, whose bindings `define` adds. */
export function releaseOf(define = everyAction, pepr = {}, rest: Partial<Release> = {}, description = "") {
  const capability = new Capability({ name: "sample", description: "" });
  define(capability);
  const bundle = rest.bundle ?? Buffer.from("// the bundle");
  return {
    registry: {
      version: 1,
      module: parseSettings({
        description,
        pepr: { uuid: "demo", onError: "reject", rbacMode: "scoped", ...pepr },
      }),
      bundle: { file: "pepr-demo.js", sha256: createHash("sha256").update(bundle).digest("hex") },
      capabilities: describeCapabilities([capability]).capabilities,
    },
    bundle,
    images: imageNames("test"),
    ...rest,
  } satisfies Release;
}
