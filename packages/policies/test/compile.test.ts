import { expect, test } from "vitest";
import { readRules } from "../../../scripts/rule-reference.js";
import { pepr } from "../../../test/support/cli.js";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { freePort } from "../../../test/support/ports.js";
import { buildLibraryModule, libraryModule, podWith } from "./modules.js";

const examples = new Map(readRules().rules.map(({ name, example }) => [name, example.replace(/;$/, "")]));
/** They read a cache or a registry, or have no validation. */
const NOT_OF_THE_REQUEST = [
  "uniqueIngressHosts",
  "pinDigests",
  "verifyImages",
  "clonePullSecret",
  "namespaceDefaults",
];
/** A module's kinds share the length of one expression, which is too little for all of these beside the others. */
const ON_PODS = /^(podSecurity|allowedRegistries|noFloatingTags|readOnly|required|max)/;

/** The keys of the rules, by how well they compile. */
async function gradesOf(rules: string[]) {
  const { stdout } = await pepr(["compile", "--explain"], { cwd: libraryModule(rules) });
  const grades: Record<string, string[]> = {};
  for (const [, key, grade] of stdout.matchAll(/^(\S+): (exact|partial|not compiled)$/gm))
    (grades[grade] ??= []).push(key);
  return grades;
}

test("each rule that reads only the request compiles exactly", async () => {
  const all = [...examples.keys()].filter(name => !NOT_OF_THE_REQUEST.includes(name));
  for (const isOnPods of [true, false]) {
    const names = all.filter(name => ON_PODS.test(name) === isOnPods);
    const { exact, ...worse } = await gradesOf(names.map(name => examples.get(name)));
    expect(worse).toEqual({});
    expect(new Set(exact.map(key => key.split("/")[0])).size).toBe(names.length);
  }
});

test("a rule with parameters or a registry does not, and takes no other rule with it", async () => {
  const grades = await gradesOf([
    "allowedServiceTypes({ params: true })",
    examples.get("pinDigests"),
    "noExternalIPs()",
  ]);
  expect(grades.exact).toEqual(["no-external-ips/no-external-ips"]);
});

describeWithCluster("the README's policy, with no pod", cluster => {
  test("lets a compliant Pod be stored, and no other", async () => {
    const rules = [
      'podSecurity({ level: "restricted" })',
      'allowedRegistries({ registries: ["registry.example.com"] })',
      "noFloatingTags()",
      'requiredResources({ mode: "warn" })',
    ];
    const { registry } = await buildLibraryModule(rules, { config: { prefilter: true } });
    await cluster.must("POST", "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations", {
      metadata: { name: "down" },
      webhooks: [
        {
          name: "down.example.com",
          clientConfig: { url: `https://127.0.0.1:${await freePort()}` },
          rules: [{ apiGroups: [""], apiVersions: ["v1"], resources: ["pods"], operations: ["CREATE"] }],
          matchConditions: [{ name: "prefilter", expression: registry.prefilter[0].condition }],
          admissionReviewVersions: ["v1"],
          sideEffects: "None",
        },
      ],
    });
    const statusWith = async (change: object) => {
      const pod = podWith(
        [],
        { securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } } },
        "default",
      );
      pod.spec.containers = ["web", "proxy", "logs"].map(name => ({
        name,
        image: `registry.example.com/shop/${name}:1`,
        resources: { limits: { cpu: "1", memory: "1Gi" } },
        securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } },
        ...(name === "logs" && change),
      }));
      return (await cluster.request("POST", "/api/v1/namespaces/default/pods?dryRun=All", pod)).status;
    };
    await expect.poll(() => statusWith({ securityContext: {} })).toBe(500);
    expect(await statusWith({})).toBe(201);
    for (const image of ["nginx:1", "registry.example.com/logs", "registry.example.com/Not a name:1"])
      expect(await statusWith({ image }), image).toBe(500);
    expect(await statusWith({ resources: {} })).toBe(500);
  });
});
