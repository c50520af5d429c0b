import { a, Capability, defineKind, K8s, TerminalError } from "@pepr/sdk";
import { reconcile, review } from "@pepr/testing";
import { expect, it } from "vitest";

const map = (data: Record<string, string>, metadata = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "app", namespace: "shop", ...metadata },
  data,
});
const secret = (name: string, namespace = "shop", labels = {}) => ({
  apiVersion: "v1",
  kind: "Secret",
  metadata: { name, namespace, labels },
  stringData: { key: name },
});
const capability = () => new Capability({ name: "test", description: "" });

it("returns the writes, conditions, Events and requeue", async () => {
  const operator = capability();
  operator
    .When(a.ConfigMap)
    .IsCreatedOrUpdated()
    .Owns(a.Service)
    .Reconcile(async ({ data }, _phase, _log, { apply, event, setCondition }) => {
      if (data!.fail) {
        setCondition("Ready", false, "Broken");
        throw data!.fail === "for good" ? new TerminalError("stop") : new Error("again");
      }
      const found = await K8s(a.Secret).InNamespace("shop").Get(data!.secret);
      await apply({ metadata: { name: atob(found.data!.key) } });
      await K8s(a.Secret, { name: data!.secret, namespace: "shop" }).Patch([{ op: "remove", path: "/data" }]);
      await K8s(a.Secret).Delete(found);
      event("Normal", "Used", "It is used.");
      setCondition("Ready", "True", "Used");
      return { requeueAfter: 5 };
    });

  const first = await reconcile(operator, map({ secret: "db" }), { cached: [secret("db")] });
  expect(first).toMatchObject({
    writes: [
      {
        verb: "apply",
        kind: "Service",
        name: "db",
        object: { metadata: { ownerReferences: [{ name: "app" }] } },
      },
      { verb: "patch", kind: "Secret", name: "db", namespace: "shop" },
      { verb: "delete", kind: "Secret" },
    ],
    conditions: [{ type: "Ready", status: "True", observedGeneration: 1 }],
    events: [{ type: "Normal", reason: "Used", message: "It is used." }],
    requeueAfter: 5,
    willRetry: false,
    cached: [{ kind: "Service" }],
  });
  expect(await reconcile(operator, first.object, first)).toMatchObject({
    error: 'secrets "db" not found',
    willRetry: true,
  });
  expect(await reconcile(operator, map({ fail: "for good" }))).toMatchObject({
    error: "stop",
    willRetry: false,
    conditions: [{ status: "False" }],
  });
  await expect(reconcile(operator, secret("db"))).rejects.toThrow(/No Reconcile.*v1 Secret/);
});

it("generates, prunes, and keeps all after a throw", async () => {
  const operator = capability();
  operator
    .When(a.ConfigMap)
    .IsCreatedOrUpdated()
    .WithLabel("on")
    .Generate(a.Secret, ({ data }) => data!.names.split(",").map(name => ({ metadata: { name } })));
  const on = { labels: { on: "" } };
  const verbs = ({ writes }: { writes: { verb: string; name: string }[] }) =>
    writes.map(one => `${one.verb} ${one.name}`);
  const { cached, ...first } = await reconcile(operator, map({ names: "a,b,own" }, on), {
    cached: [secret("own")],
  });
  expect([verbs(first), first.error]).toEqual([["apply a", "apply b"], expect.stringMatching(/own exists/)]);
  expect(verbs(await reconcile(operator, map({ names: "a" }, on), { cached }))).toEqual([
    "apply a",
    "delete b",
  ]);
  expect(verbs(await reconcile(operator, map({}, on), { cached }))).toEqual([]);
  expect(verbs(await reconcile(operator, map({ names: "a" }), { cached }))).toEqual(["delete a", "delete b"]);
});

it("tells an object's kind from its class, whatever that is called", async () => {
  const Shop = defineKind<object>({ group: "example.com", version: "v1", kind: "Shop" });
  const operator = capability();
  operator
    .When(a.ConfigMap)
    .IsCreated()
    .Generate([Shop, a.CoreEvent, a.Secret], () =>
      [new Shop(), new a.CoreEvent(), new a.Secret()].map(one =>
        Object.assign(one, { metadata: { name: "a" } }),
      ),
    );
  const { writes, error } = await reconcile(operator, map({}));
  expect([error, ...writes.map(({ object }) => `${object.apiVersion} ${object.kind}`)]).toEqual([
    undefined,
    "example.com/v1 Shop",
    "v1 Event",
    "v1 Secret",
  ]);
});

it("says what is wrong with a call of the context", async () => {
  const errorOf = async (call: (context: import("@pepr/sdk").ObjectContext) => unknown) => {
    const operator = capability();
    operator
      .When(a.ConfigMap)
      .IsCreated()
      .Reconcile(async (_map, _phase, _log, context) => void (await call(context)));
    return (await reconcile(operator, map({}))).error;
  };
  expect(await errorOf(({ setCondition }) => setCondition("Ready", true, "two words"))).toMatch(/one word/);
  expect(await errorOf(({ event }) => event("Error" as never, "Bad", ""))).toMatch(/"Normal" or "Warning"/);
  expect(await errorOf(({ apply }) => apply({ metadata: { name: "a" } }))).toMatch(/name that kind in Owns/);
  expect(await errorOf(({ apply }) => apply(secret("a", "other")))).toMatch(/Use Generate/);
});

it("narrows and indexes a cache in a review as a pod would", async () => {
  const policy = capability();
  const secrets = policy.Cache(a.Secret, {
    namespace: "shop",
    labels: { team: "" },
    metadataOnly: true,
    indexes: { team: one => one.metadata?.labels?.team },
  });
  let seen: unknown;
  policy
    .When(a.ConfigMap)
    .IsCreated()
    .Validate(request => {
      seen = [
        secrets.list().length,
        secrets.byIndex("team", "red").length,
        secrets.get("a"),
        secrets.get("c"),
      ];
      return request.Approve();
    });
  const red = { team: "red" };
  const cached = [
    secret("a", "shop", red),
    secret("b", "shop", { team: "blue" }),
    secret("c"),
    secret("d", "other", red),
  ];
  await review(policy, map({}), { cached });
  expect(seen).toEqual([2, 1, { apiVersion: "v1", kind: "Secret", metadata: cached[0].metadata }, undefined]);
});

it.each([
  [{ namespace: undefined }, /namespace undefined/],
  [{ name: "a,b" }, /name "a,b"/],
  [{ labels: { "a b": "" } }, /label "a b"/],
  [{ namespaces: ["shop"] }, /no option "namespaces"/],
  [{ host: "scanner" }, /host "scanner"/],
])("refuses a cache with %j, which would be wider than was meant", (options, message) => {
  expect(() => capability().Cache(a.Secret, options as never)).toThrow(message);
});
