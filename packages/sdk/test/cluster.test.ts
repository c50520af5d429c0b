import { a, K8s, sdk } from "@pepr/sdk";
import { bindHost, describeCapabilities, pluralOf } from "@pepr/sdk/host";
import { beforeAll, expect, test, vi } from "vitest";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { capabilityWith, nothing } from "./requests.js";

describeWithCluster("against a real API server", cluster => {
  let served;

  beforeAll(async () => {
    vi.stubEnv("KUBECONFIG", cluster.kubeconfig);
    const { groups } = await cluster.must("GET", "/apis");
    const paths = [
      "/api/v1",
      ...groups.flatMap(({ versions }) => versions.map(v => `/apis/${v.groupVersion}`)),
    ];
    const lists = await Promise.all(paths.map(path => cluster.must("GET", path)));
    served = lists.flatMap(({ groupVersion, resources }) =>
      resources
        .filter(({ name }) => !name.includes("/"))
        .map(({ name, kind }) => ({ groupVersion, kind, plural: name })),
    );
  });

  test("the default plural is right for every kind that it serves", () => {
    expect(served.length).toBeGreaterThan(50);
    expect(served.filter(({ kind, plural }) => pluralOf(kind) !== plural)).toEqual([]);
  });

  test("every class in `a` binds to a resource that it serves", () => {
    const models = Object.entries(a).filter(
      ([name, model]) => typeof model === "function" && name !== "GenericKind",
    );
    expect(models.length).toBeGreaterThan(40);
    const unserved = models.flatMap(([name, model]) => {
      const capability = capabilityWith(({ When }) => When(model).IsCreated().Watch(nothing));
      const { group, version, kind, plural } = describeCapabilities([capability]).bindings[0].record.kind;
      const bound = { groupVersion: group ? `${group}/${version}` : version, kind, plural };
      return served.some(resource => JSON.stringify(resource) === JSON.stringify(bound))
        ? []
        : { name, ...bound };
    });
    expect(unserved).toEqual([]);
  });

  test("writeEvent records an Event about any object, except on a dry run", async () => {
    await cluster.createNamespace("shop");
    const settings = await K8s(a.ConfigMap).Apply({
      metadata: { name: "settings", namespace: "shop" },
      data: { a: "b" },
    });
    expect(settings.metadata.managedFields).toMatchObject([{ manager: "pepr" }]);
    const options = {
      eventType: "Normal",
      eventReason: "Seen",
      reportingComponent: "test",
      reportingInstance: "one",
    };

    await sdk.writeEvent(settings, { message: "namespaced", reason: "Overridden" }, options);
    await sdk.writeEvent(await K8s(a.Namespace).Get("shop"), { message: "cluster-scoped" }, options);
    const unbind = bindHost({ isDryRun: () => true });
    await sdk.writeEvent(settings, { message: "dry run" }, options).finally(unbind);

    const { items } = await cluster.must("GET", "/api/v1/events?fieldSelector=reportingComponent=test");
    expect(items).toMatchObject([
      { message: "cluster-scoped", reason: "Seen", metadata: { namespace: "default" } },
      {
        message: "namespaced",
        reason: "Overridden",
        type: "Normal",
        metadata: { namespace: "shop", generateName: "settings" },
        involvedObject: { kind: "ConfigMap", uid: settings.metadata.uid },
      },
    ]);
  });
});
