import type { Files } from "../project/files.js";
import type { Origin } from "../project/origin.js";
import { moduleTest, sampleCapability, sampleObjects, sampleTest } from "./sample.js";

export interface ModuleAnswers {
  name: string;
  description: string;
  onError: string;
  uuid: string;
}

/** What `pepr format` runs. Each module has its own copy, so that an editor uses the same one. */
export const FORMAT_TOOLS = { eslint: "^9.39.0", prettier: "^3.6.0" };

/** Files that are the author's from the start. */
export function authoredFiles(answers: ModuleAnswers, { sdk, dependencies }: Origin): Files {
  const { name, description, onError, uuid } = answers;
  const testing = sdk === "pepr" ? "pepr/testing" : "@pepr/testing";
  const lacksTesting = sdk !== "pepr" && !dependencies[testing];
  const packageJson = {
    name,
    version: "0.0.1",
    description,
    private: true,
    engines: { node: ">=20.19" },
    scripts: {
      build: "pepr build",
      dev: "pepr dev --local",
      format: "pepr format",
      test: "pepr build && vitest run",
    },
    pepr: {
      uuid,
      onError,
      webhookTimeout: 10,
      rbacMode: "scoped",
      webhookSelectors: true,
      nameRules: true,
      podTemplates: "warn",
      alwaysIgnore: { namespaces: [] },
      env: {},
    },
    dependencies,
    devDependencies: {
      ...(lacksTesting && { [testing]: dependencies["@pepr/cli"] }),
      "@types/node": "^20.19.0",
      ...FORMAT_TOOLS,
      typescript: "~5.9.3",
      "typescript-eslint": "^8.46.0",
      vite: "^7.1.0",
      vitest: "^4.0.0",
    },
  };
  return {
    "package.json": json(packageJson),
    "README.md": readme(name),
    "pepr.ts": entryPoint(sdk),
    "pepr.test.ts": moduleTest(testing),
    "capabilities/hello-pepr.ts": sampleCapability(sdk),
    "capabilities/hello-pepr.test.ts": sampleTest(sdk),
    "capabilities/hello-pepr.samples.yaml": sampleObjects,
  };
}

/** Files that `pepr update` keeps current until the author edits them. */
export const toolingFiles: Files = {
  ".gitignore": "node_modules/\ndist/\n",
  ".prettierrc": json({ arrowParens: "avoid", printWidth: 100 }),
  "tsconfig.json": `{
  "compilerOptions": {
    "target": "ES2022",
    "module": "ESNext",
    "moduleResolution": "bundler",
    "types": ["node"],
    "strict": true,
    "esModuleInterop": true,
    "resolveJsonModule": true,
    "skipLibCheck": true,
    "noEmit": true
  },
  "include": ["**/*.ts"],
  "exclude": ["dist", "node_modules"]
}
`,
  "eslint.config.mjs": `import { defineConfig, globalIgnores } from "eslint/config";
import tseslint from "typescript-eslint";

export default defineConfig(globalIgnores(["dist/"]), tseslint.configs.recommended, {
  files: ["**/*.ts"],
  languageOptions: { parserOptions: { projectService: true } },
  rules: { "@typescript-eslint/no-floating-promises": "error" },
});
`,
  "vitest.config.mjs": `// Without this file, vitest would take its settings from a parent folder.
export default { test: { include: ["**/*.test.ts"] } };
`,
  ".vscode/settings.json": json({
    "debug.javascript.terminalOptions": { enableTurboSourcemaps: true },
    "typescript.tsdk": "node_modules/typescript/lib",
  }),
  ".vscode/pepr.code-snippets": json({
    "Pepr capability": {
      prefix: "create pepr capability",
      scope: "typescript",
      body: [
        "export const ${1:policies} = new Capability({",
        '\tname: "$TM_FILENAME_BASE",',
        '\tdescription: "${2:What it does}",',
        "});",
        "",
        "const { When } = $1;",
        "",
        "When(a.${3:Pod}).IsCreatedOrUpdated().Validate(request => request.Approve());",
      ],
    },
  }),
};

function json(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}

function entryPoint(sdk: string): string {
  return `import { PeprModule } from "${sdk}";
import { HelloPepr } from "./capabilities/hello-pepr";
import packageJson from "./package.json";

// Capabilities run in this order. The module's settings are under "pepr" in package.json.
new PeprModule(packageJson, [HelloPepr]);
`;
}

function readme(name: string): string {
  return `# ${name}

A Pepr module. \`pepr.ts\` lists its capabilities, which are in \`capabilities/\`.

- \`npm test\` runs the unit tests, and the built module on a real API server under its own role.
- \`npx pepr dev --local\` runs the module on a control plane of its own, and reloads it on each edit.
- \`kubectl apply -f capabilities/hello-pepr.samples.yaml\` then shows one object changed and one denied.
- \`npx pepr format\` runs ESLint and Prettier.
- \`npx pepr build\` writes the manifests, a Helm chart and a Zarf package to \`dist/\`.

The module's role is scoped: it covers the kinds that the module watches. When a callback calls \`K8s\`, add
the rule that it needs to its capability's \`rbac\`.
`;
}
