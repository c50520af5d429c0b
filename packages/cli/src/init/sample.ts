export const sampleCapability = (sdk: string): string =>
  `import { a, Capability, Log, type PeprMutateRequest, type PeprValidateRequest } from "${sdk}";

export const HelloPepr = new Capability({
  name: "hello-pepr",
  description: "A first capability, to edit or to replace.",
  namespaces: ["pepr-demo"],
});

const { When } = HelloPepr;

// Mutate edits an object before it is stored.
When(a.ConfigMap).IsCreatedOrUpdated().Mutate(addGreeting);

// Validate approves or denies it.
When(a.ConfigMap).IsCreatedOrUpdated().Alias("no-passwords").Validate(refusePasswords);

// Watch runs after the change is stored.
When(a.ConfigMap)
  .IsCreated()
  .Watch(configMap => Log.info({ name: configMap.metadata?.name }, "Saw a ConfigMap"));

export function addGreeting(request: PeprMutateRequest<a.ConfigMap>) {
  request.SetLabel("hello", "pepr");
}

export function refusePasswords(request: PeprValidateRequest<a.ConfigMap>) {
  const key = Object.keys(request.Raw.data ?? {}).find(key => /password/i.test(key));
  return key ? request.Deny(\`\${key} belongs in a Secret\`) : request.Approve();
}
`;

export const sampleTest = (sdk: string): string =>
  `import { type a, Operation, PeprMutateRequest, PeprValidateRequest } from "${sdk}";
import { expect, test } from "vitest";
import { addGreeting, refusePasswords } from "./hello-pepr";

const creationOf = (object: a.ConfigMap) => ({
  uid: "1",
  kind: { group: "", version: "v1", kind: "ConfigMap" },
  resource: { group: "", version: "v1", resource: "configmaps" },
  name: "settings",
  operation: Operation.CREATE,
  userInfo: {},
  object,
});

test("adds the greeting label", () => {
  const request = new PeprMutateRequest(creationOf({}));
  addGreeting(request);
  expect(request.Raw.metadata?.labels).toEqual({ hello: "pepr" });
});

test("approves plain settings", () => {
  const request = new PeprValidateRequest(creationOf({ data: { color: "red" } }));
  expect(refusePasswords(request).allowed).toBe(true);
});

test("denies a password", () => {
  const request = new PeprValidateRequest(creationOf({ data: { password: "example" } }));
  expect(refusePasswords(request)).toEqual({
    allowed: false,
    statusMessage: "password belongs in a Secret",
  });
});
`;

export const moduleTest = (testing: string): string =>
  `import { runModule } from "${testing}";
import { expect, test } from "vitest";

// The first run downloads etcd and kube-apiserver.
test("works on a real API server, with its own rights", { timeout: 600_000 }, async context => {
  const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name: "pepr-demo" } };
  const running = await runModule({ rights: "module", objects: [namespace] });
  context.onTestFinished(running.stop, 60_000);

  const metadata = { name: "settings", namespace: "pepr-demo" };
  const stored = await running.apply({ apiVersion: "v1", kind: "ConfigMap", metadata });
  expect(stored).toHaveProperty("metadata.labels.hello", "pepr");

  const log = () => JSON.stringify(running.logs);
  await expect.poll(log, { timeout: 30_000 }).toContain("Saw a ConfigMap");
  expect(log()).not.toContain("is forbidden");
});
`;

export const sampleObjects = `apiVersion: v1
kind: Namespace
metadata:
  name: pepr-demo
---
# Stored, with the label hello=pepr added.
apiVersion: v1
kind: ConfigMap
metadata:
  name: greeted
  namespace: pepr-demo
data:
  color: red
---
# Denied.
apiVersion: v1
kind: ConfigMap
metadata:
  name: denied
  namespace: pepr-demo
data:
  password: example
`;
