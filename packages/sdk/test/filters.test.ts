import { a } from "@pepr/sdk";
import { compileObjectMatcher, compileRequestMatcher, describeCapabilities } from "@pepr/sdk/host";
import { describe, expect, test } from "vitest";
import { capabilityWith, createdPods, nothing, requestFor } from "./requests.js";

/** Through JSON, as a host gets a binding. */
function recordOf(select) {
  const { bindings } = describeCapabilities([
    capabilityWith(capability => select(capability).Mutate(nothing)),
  ]);
  return JSON.parse(JSON.stringify(bindings[0].record));
}

const scopeOf = scope => ({ capabilityNamespaces: [], ignoredNamespaces: [], ...scope });
const matcher = (select, scope = {}) => compileRequestMatcher(recordOf(select), scopeOf(scope));
const matches = (select, request, scope = {}) => matcher(select, scope)(request) === undefined;

const pod = metadata => requestFor({ metadata });
const ofKind = (kind, metadata, more = {}) =>
  requestFor({ metadata }, { kind: { group: "", version: "v1", kind }, ...more });
// The API server gives a Namespace's own name as the request's namespace.
const namespace = (name, labels = {}) => ofKind("Namespace", { name, labels }, { namespace: name });
const node = ofKind("Node", { name: "shop" });
const namespaces = ({ When }) => When(a.Namespace).IsCreated();
const nodes = ({ When }) => When(a.Node).IsCreated();

describe("a filter", () => {
  test.each([
    ["InNamespace", ["a", "b"], [{ namespace: "a" }, { namespace: "b" }], [{ namespace: "ab" }, {}]],
    [
      "InNamespaceRegex",
      [/^x/, /am/],
      [{ namespace: "xy" }, { namespace: "teams" }],
      [{ namespace: "yx" }, {}],
    ],
    ["InNamespaceRegex", [/^$/], [{}], [{ namespace: "a" }]],
    ["InNamespaceRegex", [/A/, /B/i], [{ namespace: "b" }], [{ namespace: "a" }]],
    ["WithName", ["web"], [{ name: "web" }], [{ name: "web-1" }, { generateName: "web" }]],
    ["WithNameRegex", [/EB/gi], [{ name: "web" }, { name: "web" }, { name: "ebb" }], [{ name: "db" }, {}]],
    ["WithLabel", ["k"], [{ labels: { k: "v" } }, { labels: { k: "" } }], [{ annotations: { k: "v" } }, {}]],
    ["WithLabel", ["k", ""], [{ labels: { k: "v" } }], [{ labels: {} }]],
    ["WithLabel", ["k", "v"], [{ labels: { k: "v" } }], [{ labels: { k: "w" } }, { labels: { k: "" } }]],
    ["WithLabel", ["constructor"], [{ labels: { constructor: "v" } }], [{ labels: {} }]],
    [
      "WithAnnotation",
      ["k", "v"],
      [{ annotations: { k: "v" } }],
      [{ annotations: { k: "w" } }, { labels: { k: "v" } }],
    ],
    ["WithDeletionTimestamp", [], [{ deletionTimestamp: "2030-01-01T00:00:00Z" }], [{}]],
  ])("%s(%s) picks its objects, and is named when it does not", (method, args, picked, passedOver) => {
    const mismatch = matcher(capability => createdPods(capability)[method](...args));
    for (const metadata of picked) expect(mismatch(pod(metadata))).toBeUndefined();
    for (const metadata of passedOver) expect(mismatch(pod(metadata))).toContain(`${method}(`);
  });

  test("must hold together with every other", () => {
    const select = capability => createdPods(capability).InNamespace("shop").WithLabel("a").WithLabel("b");
    const requests = [
      { namespace: "shop", labels: { a: "", b: "" } },
      { namespace: "shop", labels: { b: "" } },
      { namespace: "bank", labels: { a: "", b: "" } },
    ];
    expect(requests.map(metadata => matches(select, pod(metadata)))).toEqual([true, false, false]);
  });

  test("tests the incoming object on an update, and the old one on a delete", () => {
    const labelled = { metadata: { labels: { k: "v" } } };
    const on = event => capability => capability.When(a.Pod)[event]().WithLabel("k");
    expect(matches(on("IsUpdated"), requestFor({}, { operation: "UPDATE", oldObject: labelled }))).toBe(
      false,
    );
    expect(matches(on("IsDeleted"), requestFor(null, { operation: "DELETE", oldObject: labelled }))).toBe(
      true,
    );
  });

  test("for a deletion timestamp never matches a DELETE in admission, but does in a watch", () => {
    const select = ({ When }) => When(a.Pod).IsDeleted().WithDeletionTimestamp();
    const oldObject = { metadata: { deletionTimestamp: "2030-01-01T00:00:00Z" } };
    expect(matches(select, requestFor(null, { operation: "DELETE", oldObject }))).toBe(false);
    expect(compileObjectMatcher(recordOf(select), scopeOf({}))(oldObject)).toBeUndefined();
  });

  test("for a namespace's label asks the host, except about a Namespace", () => {
    const scope = { labelsOfNamespace: name => (name === "shop" ? { stage: "prod" } : undefined) };
    const inProd = select => capability => select(capability).WithNamespaceLabel("stage", "prod");
    expect(matches(inProd(createdPods), pod({ namespace: "shop" }), scope)).toBe(true);
    expect(matches(inProd(createdPods), pod({ namespace: "bank" }), scope)).toBe(false);
    expect(matches(inProd(namespaces), namespace("bank", { stage: "prod" }), scope)).toBe(true);
    expect(matches(inProd(namespaces), namespace("shop"), scope)).toBe(false);
  });
});

test.each([
  ["IsCreated", ["CREATE"]],
  ["IsUpdated", ["UPDATE"]],
  ["IsCreatedOrUpdated", ["CREATE", "UPDATE"]],
  ["IsDeleted", ["DELETE"]],
])("%s matches %j", (event, operations) => {
  const select = ({ When }) => When(a.Pod)[event]();
  const all = ["CREATE", "UPDATE", "DELETE", "CONNECT"];
  expect(all.filter(operation => matches(select, requestFor({}, { operation, oldObject: {} })))).toEqual(
    operations,
  );
});

describe("a kind", () => {
  const app = requestFor({}, { kind: { group: "example.com", version: "v2", kind: "App" } });

  test.each([
    [{ group: "example.com", version: "v2", kind: "App" }, true],
    [{ group: "example.com", kind: "App" }, true],
    [{ group: "", version: "", kind: "App" }, true],
    [{ group: "example.com", version: "v1", kind: "App" }, false],
    [{ group: "example.org", version: "v2", kind: "App" }, false],
    [{ group: "example.com", version: "v2", kind: "Pod" }, false],
  ])("given as %j wins over the class, and matches: %s", (kind, expected) => {
    expect(matches(({ When }) => When(a.Pod, kind).IsCreated(), app)).toBe(expected);
  });

  test("gets a debug container as an update, and other subresources only on request", () => {
    const updates = ({ When }) => When(a.Pod).IsUpdated();
    const to = subResource => requestFor({}, { operation: "UPDATE", subResource });
    expect([matches(updates, to("ephemeralcontainers")), matches(updates, to("status"))]).toEqual([
      true,
      false,
    ]);

    const exec = ({ When }) => When(a.Pod).OnSubresource("exec").InNamespace("shop").WithName("web");
    const connect = {
      operation: "CONNECT",
      name: "web",
      namespace: "shop",
      kind: { kind: "PodExecOptions" },
    };
    expect(matches(exec, requestFor({}, { ...connect, subResource: "exec" }))).toBe(true);
    expect(matches(exec, requestFor({}, { ...connect, subResource: "attach" }))).toBe(false);
  });
});

describe("of a pod in shop, the Namespace shop and a node called shop,", () => {
  const outcomes = (narrow, scope) =>
    [
      [createdPods, pod({ namespace: "shop" })],
      [namespaces, namespace("shop")],
      [nodes, node],
    ].map(([select, request]) => matches(capability => narrow(select(capability)), request, scope));

  test("InNamespace matches only the pod", () => {
    expect(outcomes(chain => chain.InNamespace("shop"), {})).toEqual([true, false, false]);
  });

  test.each([
    [{ capabilityNamespaces: ["shop"] }, [true, true, false]],
    [{ capabilityNamespaces: ["bank"] }, [false, false, false]],
    [{ ignoredNamespaces: ["shop"] }, [false, false, true]],
    [{ ignoredNamespaces: ["bank"] }, [true, true, true]],
  ])("%j matches %j", (scope, expected) => {
    expect(outcomes(chain => chain, scope)).toEqual(expected);
  });
});
