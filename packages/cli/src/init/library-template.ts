import type { Files } from "../project/files.js";
import type { Origin } from "../project/origin.js";
import { version } from "../version.js";
import { authoredFiles, type ModuleAnswers } from "./templates.js";

/** A module that is made of the policy library, with the settings of any new module. */
export function libraryFiles(answers: ModuleAnswers, origin: Origin): Files {
  const { sdk } = origin;
  const [library, testing] =
    sdk === "pepr" ? ["pepr/policies", "pepr/testing"] : ["@pepr/policies", "@pepr/testing"];
  const more = sdk === "pepr" ? {} : { [library]: `^${version}`, [testing]: `^${version}` };
  const dependencies = { ...more, ...origin.dependencies };
  return {
    "package.json": authoredFiles(answers, { ...origin, dependencies })["package.json"]!,
    "README.md": readme(answers.name),
    "pepr.ts": entryPoint(sdk),
    "policies.ts": policies(library),
    "policies.test.ts": policiesTest(testing),
    "samples.yaml": SAMPLES,
  };
}

const entryPoint = (sdk: string): string => `import { PeprModule } from "${sdk}";
import packageJson from "./package.json";
import { policies } from "./policies";

// The module's settings, and exceptions to its rules, are under "pepr" in package.json.
new PeprModule(packageJson, policies);
`;

const policies = (library: string): string => `import {
  noExternalIPs,
  noFloatingTags,
  noWildcardRbac,
  podSecurity,
  requiredProbes,
  requiredResources,
} from "${library}";

// Each rule is a capability, so your own can join this list. The library has more, such as
// allowedRegistries and verifyImages.
export const policies = [
  podSecurity({ level: "baseline" }),
  noFloatingTags(),
  noExternalIPs(),
  requiredResources({ mode: "warn" }),
  requiredProbes({ mode: "warn" }),
  noWildcardRbac({ mode: "warn" }),
];
`;

const policiesTest = (testing: string): string => `import { review } from "${testing}";
import { expect, test } from "vitest";
import { policies } from "./policies";

const podWith = (image: string) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "web" },
  spec: { containers: [{ name: "web", image }] },
});

test("admits an image with a version", async () => {
  expect((await review(policies, podWith("nginx:1.27"))).allowed).toBe(true);
});

test("denies the tag latest", async () => {
  const { messages } = await review(policies, podWith("nginx:latest"));
  expect(messages).toEqual(['container "web" must pin nginx:latest to a version']);
});
`;

const SAMPLES = `# Stored, with warnings about its resources and probes.
apiVersion: v1
kind: Pod
metadata:
  name: warned
spec:
  containers:
    - name: web
      image: nginx:1.27
---
# Denied.
apiVersion: v1
kind: Pod
metadata:
  name: denied
spec:
  containers:
    - name: web
      image: nginx:latest
      securityContext:
        privileged: true
`;

const readme = (name: string): string => `# ${name}

A Pepr module that is made of the policy library. \`policies.ts\` lists its rules.

- \`npm test\` runs the unit tests.
- \`npx pepr test samples.yaml\` shows one Pod warned about and one denied, with no cluster.
- \`npx pepr audit\` shows what the rules would say of the objects in your cluster. Run it before you deploy.
- \`npx pepr dev --local\` runs the module on a control plane of its own, and reloads it on each edit.
- \`npx pepr build\` writes the manifests, a Helm chart and a Zarf package to \`dist/\`.
`;
