import { readFileSync } from "node:fs";
import { join } from "node:path";
import { certificatesSecretName, imageNames, moduleObjects } from "@pepr/manifests";
import { pluralOf } from "@pepr/sdk/host";
import { expect, it } from "vitest";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { buildTestModule, startHost } from "../../../test/support/module.js";

// It guards every kind that its own pods need in order to start.
const SOURCE = `const lease = { group: "coordination.k8s.io", version: "v1", kind: "Lease" };
const store = { group: "pepr.dev", version: "v1", kind: "PeprStore" };
for (const when of [When(a.Pod), When(a.Secret), When(a.GenericKind, lease), When(a.GenericKind, store)])
  when.IsCreatedOrUpdated().Validate(request => request.Deny());
When(a.Pod).IsCreated().Watch(pod => Log.info("saw a pod in " + pod.metadata.namespace));`;

describeWithCluster("a cold cluster, whose fail-closed webhooks have no pod to call", cluster => {
  const createPod = (namespace: string, dryRun = false) =>
    cluster.request("POST", `/api/v1/namespaces/${namespace}/pods${dryRun ? "?dryRun=All" : ""}`, {
      metadata: { name: "first" },
      spec: { containers: [{ name: "app", image: "app" }] },
    });

  it("starts unaided: the system, the mesh and both hosts come up, and the watcher sees the mesh", async () => {
    const config = {
      onError: "reject",
      rbacMode: "scoped",
      admission: { alwaysIgnore: { namespaces: ["mesh"] } },
    };
    const module = await buildTestModule(SOURCE, { config });
    const { registry, dist } = module;
    const release = {
      registry,
      bundle: readFileSync(join(dist, registry.bundle.file)),
      images: imageNames("test"),
    };
    await cluster.createNamespace("mesh");
    // With no Service a call fails at once, as it does with no pod, and dials nothing.
    for (const object of moduleObjects(release).filter(({ kind }) => kind !== "Service")) {
      const { apiVersion, kind, metadata } = object;
      const group = apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`;
      const scope = metadata.namespace ? `/namespaces/${metadata.namespace}` : "";
      await cluster.apply(`${group}${scope}/${pluralOf(kind)}/${metadata.name}`, object);
    }
    await expect
      .poll(async () => (await createPod("default", true)).body.message)
      .toContain("failed calling webhook");

    for (const namespace of ["kube-system", "mesh", "pepr-system"]) {
      expect(await createPod(namespace), namespace).toMatchObject({ status: 201 });
    }
    const { kubeconfig } = await cluster.serviceAccount({ name: "pepr-test", namespace: "pepr-system" });
    const env = { PEPR_CERTIFICATE_SECRET: certificatesSecretName("test"), PEPR_API_PATH: undefined };
    const [watcher] = await Promise.all([
      startHost("watcher", module, { kubeconfig, env }),
      startHost("admission-server", module, { kubeconfig, env }),
    ]);
    await watcher.waitFor(/saw a pod in mesh/);
    await expect
      .poll(() =>
        cluster.must(
          "GET",
          "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/pepr-test",
        ),
      )
      .toHaveProperty("webhooks.0.clientConfig.caBundle");
  });
});
