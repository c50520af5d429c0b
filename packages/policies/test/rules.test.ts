import { generateKeyPairSync } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as library from "@pepr/policies";
import { a, RegisterKind } from "@pepr/sdk";
import { pluralOf } from "@pepr/sdk/host";
import { reconcile, review } from "@pepr/testing";
import { load } from "js-yaml";
import { beforeAll, describe, expect, test } from "vitest";
import { readRules, renderRules, RULES_FILE } from "../../../scripts/rule-reference.js";
import { pepr } from "../../../test/support/cli.js";
import { buildLibraryModule, libraryModule, podWith } from "./modules.js";

const { allowedRegistries, noFloatingTags, requiredLabels, safeRoleBindings, noWildcardRbac } = library;
const reference = readRules();
const sampled = reference.rules.filter(({ samples }) => samples.some(({ denial }) => denial));
const messagesOf = async (...args: Parameters<typeof review>) => (await review(...args)).messages;

test("the page of rules is current, and explains each rule and option", () => {
  expect(readFileSync(RULES_FILE, "utf8"), "run npm run docs:rules").toBe(renderRules(reference));
  expect(reference.rules.map(({ name }) => name).sort()).toEqual(Object.keys(library).sort());
  const described = [
    ...reference.rules,
    ...reference.common,
    ...reference.rules.flatMap(rule => rule.options),
  ];
  expect(described.filter(({ summary }) => !summary)).toEqual([]);
});

describe("pepr test, with each rule as the page shows it,", () => {
  let results;
  beforeAll(async () => {
    const folder = libraryModule(sampled.map(({ example }) => example.replace(/;$/, "")));
    const samples = join(import.meta.dirname, "../samples");
    const { stdout, stderr } = await pepr(["test", samples, "--explain", "-o", "json"], { cwd: folder });
    expect(stdout, stderr).not.toBe("");
    ({ results } = JSON.parse(stdout));
  });

  test.each(sampled)("gives the samples of $name their verdicts", ({ alias, samples }) => {
    const denials = results
      .filter(({ file }) => file.endsWith(`/${alias}.yaml`))
      .map(({ bindings }) => {
        const own = bindings.filter(({ key, outcome }) => key.startsWith(alias) && outcome !== "skipped");
        expect(own).not.toEqual([]);
        return own.find(({ outcome }) => outcome !== "approved")?.message;
      });
    expect(denials).toEqual(samples.map(({ denial }) => denial));
    expect(new Set(denials.map(Boolean)).size).toBe(2);
  });
});

test.each(["namespaceDefaults", "clonePullSecret"])("the samples of %s get what they say", async name => {
  const { alias, example, samples } = reference.rules.find(rule => rule.name === name);
  const rule = new Function(name, `return ${example}`)(library[name]);
  const objects = samples.map(({ yaml }) => load(yaml));
  const gains = [];
  for (const namespace of objects.filter(({ kind }) => kind === "Namespace")) {
    const { writes, error } = await reconcile(rule, namespace, {
      cached: objects.filter(one => one !== namespace),
    });
    expect(error, alias).toBeUndefined();
    gains.push(writes.map(write => `${write.kind} ${write.namespace}/${write.name}`).join(", ") || "nothing");
  }
  expect(gains).toEqual(samples.flatMap(({ yaml }) => /^# Gets: (.*)/.exec(yaml)?.[1] ?? []));
  expect(new Set(gains).size).toBe(2);
});

test("a module that imports one rule bundles one rule", async () => {
  const sourcesOf = async (rule: string): Promise<string[]> => {
    const { dist } = await buildLibraryModule([rule]);
    const map = readdirSync(dist).find(file => file.endsWith(".js.map"));
    const { sources } = JSON.parse(readFileSync(join(dist, map), "utf8"));
    return [
      ...new Set(sources.flatMap(path => /rules\/[\w-]+|pod-security|@sigstore/.exec(path) ?? [])),
    ].sort();
  };
  expect(await sourcesOf("noFloatingTags()")).toEqual(["rules/no-floating-tags"]);
  expect(await sourcesOf('pinDigests({ match: ["example.com"] })')).toEqual(["rules/pin-digests"]);
});

test.each(["admission-server", "watcher"])("the %s carries none of the library", host => {
  const folder = join(import.meta.dirname, "../..", host, "standalone");
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(file =>
    /\.c?js$/.test(file),
  );
  expect(files).not.toEqual([]);
  expect(
    files.filter(file => /sigstore|allowed-registries/.test(readFileSync(join(folder, file), "utf8"))),
  ).toEqual([]);
});

describe("options", () => {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const secret = privateKey.export({ type: "pkcs8", format: "pem" });
  const match = ["example.com"];

  test.each([
    ["allowedRegistries", undefined, "registries is required"],
    ["allowedRegistries", { registries: [] }, "registries must not be empty"],
    ["allowedRegistries", { registries: "example.com" }, "registries must be a list"],
    ...[
      "nginx",
      "*",
      "*.com",
      "example.com*",
      "https://example.com",
      "example.com/app:1",
      "example.com/",
    ].map(pattern => [
      "allowedRegistries",
      { registries: [pattern] },
      "registries.0 must be like registry.example.com",
    ]),
    ["noFloatingTags", { tag: ["main"] }, "tag is not known; the options are tags, requireDigest"],
    ["noFloatingTags", { mode: "loud" }, "mode must be one of"],
    ["maxResources", { max: { memory: "4GB" } }, "max.memory must be a quantity"],
    ["requiredLabels", { labels: ["team"], kinds: ["Pod"] }, "kinds.0 must be a class"],
    ["expireByTtl", {}, "kinds must be a list"],
    ["noDeprecatedApis", { target: 1.3 }, "target must be text"],
    ["namespaceDefaults", {}, "needs namespaces or namespaceLabels"],
    [
      "clonePullSecret",
      { namespaces: ["shop"], secret: { name: "registry" } },
      "secret.namespace is required",
    ],
    ["pinDigests", undefined, "match is required"],
    ["verifyImages", { match }, "needs keys or identities"],
    ["verifyImages", { match, identities: [{ issuer: "i", subject: "s" }] }, "needs a trustedRoot"],
    [
      "verifyImages",
      { match, identities: [{ issuer: "i", subject: "s" }], trustedRoot: {} },
      "trustedRoot must be",
    ],
    [
      "verifyImages",
      { match, keys: [secret] },
      /keys.0 must be one public key as PEM, such as cosign.pub holds\.$/,
    ],
    ["verifyImages", { match, keys: secret }, /keys must be a list\.$/],
  ])("a mistake is named (%s, %#)", (name, options, message) => {
    expect(() => library[name](options)).toThrow(message);
  });

  test("become parameters on request, with the same checks", async () => {
    const rule = allowedRegistries({ registries: ["example.com"], params: true });
    const given = registries => ({ params: { "allowed-registries": { registries } } });
    expect((await review(rule, podWith("nginx"))).allowed).toBe(false);
    expect((await review(rule, podWith("nginx"), given(["docker.io"]))).allowed).toBe(true);
    await expect(review(rule, podWith("nginx"), given(["nginx"]))).rejects.toThrow(
      "registries.0: must be like",
    );
    expect(allowedRegistries({ registries: ["example.com"] }).params).toBeUndefined();
  });

  test("can narrow a rule, soften it, and let it be used twice", async () => {
    const rules = [
      noFloatingTags({ mode: "warn" }),
      noFloatingTags({ name: "strict", requireDigest: true, namespaceLabels: { stage: "live" } }),
    ];
    const cached = [
      { apiVersion: "v1", kind: "Namespace", metadata: { name: "live", labels: { stage: "live" } } },
    ];
    expect(await review(rules, podWith("nginx"), { cached })).toMatchObject({
      allowed: true,
      warnings: ['no-floating-tags: container "c0" must pin nginx to a version'],
    });
    expect(await messagesOf(rules, podWith("nginx:1", {}, "live"), { cached })).toEqual([
      'container "c0" must pin nginx:1 to a digest',
    ]);
  });
});

test.each([
  ["example.com", "example.com/a/b:1", true],
  ["example.com", "example.com:5000/a", false],
  ["example.com", "example.com", false],
  ["*.example.com", "eu.mirror.example.com/a", true],
  ["*.example.com", "badexample.com/a", false],
  ["*.example.com", "example.org/x.example.com/a", false],
  ["docker.io/library/nginx", "nginx", true],
  ["docker.io/library/nginx", "nginx-fan", false],
  ["docker.io/library/ng*", "nginx-fan", true],
  ["example.com/team/*", "example.com/team-b/a", false],
  ["example.com/*", "example.com/a", true],
  ["example.com", "example.com/Not a name", false],
  ["docker.io/library", `sha256:${"a".repeat(64)}`, false],
])("the pattern %s and the image %s: %s", async (pattern, image, allowed) => {
  expect((await review(allowedRegistries({ registries: [pattern] }), podWith(image))).allowed).toBe(allowed);
});

describe("an object that predates a rule", () => {
  test("keeps its images, even one that is no name, and gets no new bad one", async () => {
    const rules = [allowedRegistries({ registries: ["example.com"] }), noFloatingTags()];
    const oldObject = podWith(["nginx", "Not a name"]);
    expect(await messagesOf(rules, oldObject, { oldObject })).toEqual([]);
    const debugged = podWith(["nginx", "Not a name"], {
      ephemeralContainers: [{ name: "sh", image: "busybox" }],
    });
    expect(await messagesOf(rules, debugged, { oldObject, subresource: "ephemeralcontainers" })).toHaveLength(
      2,
    );
  });

  test("can be updated with its labels still missing", async () => {
    const oldObject = { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } };
    const rule = requiredLabels({ labels: ["constructor"], kinds: [a.Namespace] });
    expect(await messagesOf(rule, oldObject)).toEqual(["set the label constructor"]);
    expect(await messagesOf(rule, oldObject, { oldObject })).toEqual([]);
  });

  const rbac = (kind, fields) => ({
    apiVersion: "rbac.authorization.k8s.io/v1",
    kind,
    metadata: { name: "x" },
    ...fields,
  });

  test("keeps its wildcard, unless that comes to grant more", async () => {
    const role = resources => rbac("ClusterRole", { rules: [{ apiGroups: [""], resources, verbs: ["*"] }] });
    const oldObject = role(["pods"]);
    expect(await messagesOf(noWildcardRbac(), oldObject, { oldObject })).toEqual([]);
    expect(await messagesOf(noWildcardRbac(), role(["pods", "secrets"]), { oldObject })).toHaveLength(1);
    expect(await messagesOf(noWildcardRbac(), oldObject, { user: { username: "system:apiserver" } })).toEqual(
      [],
    );
  });

  test("gains a wildcard by aggregation, but not by claiming to be aggregated", async () => {
    const aggregationRule = { clusterRoleSelectors: [{ matchLabels: { part: "none" } }] };
    const oldObject = rbac("ClusterRole", { aggregationRule });
    const role = { ...oldObject, rules: [{ apiGroups: [""], resources: ["secrets"], verbs: ["*"] }] };
    const user = { username: "system:serviceaccount:kube-system:clusterrole-aggregation-controller" };
    expect(await messagesOf(noWildcardRbac(), role, { oldObject, user })).toEqual([]);
    expect(await messagesOf(noWildcardRbac(), role, { oldObject: role })).toEqual([]);
    expect(await messagesOf(noWildcardRbac(), role, { oldObject })).toHaveLength(1);
    expect(await messagesOf(noWildcardRbac(), role)).toHaveLength(1);
  });

  test("keeps its administrators, can lose one, and gains none", async () => {
    const roleRef = { kind: "ClusterRole", name: "cluster-admin" };
    const binding = (...names) =>
      rbac("ClusterRoleBinding", { roleRef, subjects: names.map(name => ({ kind: "User", name })) });
    const oldObject = binding("one", "two");
    expect(await messagesOf(safeRoleBindings(), binding("one"), { oldObject })).toEqual([]);
    expect(await messagesOf(safeRoleBindings(), binding("one", "three"), { oldObject })).toEqual([
      "give the User three a narrower role than cluster-admin",
    ]);
  });
});

test("expireByTtl may delete just what it watches, and guesses no plural", () => {
  for (const kind of [a.Pod, a.Endpoints, a.Ingress, a.NetworkPolicy, a.StorageClass]) {
    const { rbac, bindings } = library.expireByTtl({ kinds: [kind] });
    expect(rbac[0].resources).toEqual([pluralOf(bindings[0].kind.kind)]);
  }
  class Policy extends a.GenericKind {}
  RegisterKind(Policy, { group: "example.com", version: "v1", kind: "Policy" });
  expect(() => library.expireByTtl({ kinds: [Policy] })).toThrow("the kind Policy needs a plural");
});

test("noDeprecatedApis goes by its target, and takes more versions", async () => {
  const flow = {
    apiVersion: "flowcontrol.apiserver.k8s.io/v1beta3",
    kind: "FlowSchema",
    metadata: { name: "x" },
  };
  const widget = { apiVersion: "example.com/v1alpha1", kind: "Widget", metadata: { name: "x" } };
  const also = [{ apiVersion: widget.apiVersion, kinds: ["Widget"], use: "example.com/v1" }];
  const rule = library.noDeprecatedApis({ target: "1.31", also });
  expect(await messagesOf(rule, flow)).toEqual([]);
  expect(await messagesOf(library.noDeprecatedApis(), flow)).toHaveLength(1);
  expect(await messagesOf(rule, widget)).toEqual([
    "use example.com/v1, since example.com/v1alpha1 Widget is deprecated",
  ]);
});
