import { reconcile } from "pepr/testing";
import { expect, it } from "vitest";
import { operator } from "../capabilities/operator";

const webApp = (spec: object) => ({
  apiVersion: "example.com/v1",
  kind: "WebApp",
  metadata: { name: "shop", namespace: "default" },
  spec: { image: "shop:1", replicas: 2, ...spec },
});

it("waits for its Secret", async () => {
  const { writes, conditions, events } = await reconcile(operator, webApp({ secretName: "db" }));
  expect(writes.map(({ kind }) => kind)).toEqual(["ConfigMap"]);
  expect(conditions).toMatchObject([{ type: "Ready", status: "False", reason: "SecretMissing" }]);
  expect(events).toMatchObject([{ type: "Warning", reason: "SecretMissing" }]);
});

it("hands the Secret to the Pods", async () => {
  const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "db" } };
  const { writes, conditions } = await reconcile(operator, webApp({ secretName: "db" }), {
    cached: [secret],
  });
  expect(writes[0].object).toHaveProperty("spec.template.spec.containers.0.envFrom", [
    { secretRef: { name: "db" } },
  ]);
  expect(conditions).toMatchObject([{ reason: "Progressing", message: "0 of 2 replicas are available" }]);
});

it("removes the Ingress of a host that is dropped", async () => {
  const { cached } = await reconcile(operator, webApp({ hosts: ["a.example.com", "b.example.com"] }));
  const { writes } = await reconcile(operator, webApp({ hosts: ["a.example.com"] }), { cached });
  expect(writes.filter(({ verb }) => verb === "delete")).toMatchObject([{ name: "shop.b.example.com" }]);
});
