import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { LongestFirst } from "./test/support/sequencer.js";

const fromRoot = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** These are over a thousand files, which each test file would load anew. Vite bundles them once. */
const PRE_BUNDLED = [
  "@kubernetes/client-node",
  "kubernetes-fluent-client",
  ...["fetch", "helpers", "kinds", "fluent/index", "fluent/shared-types", "fluent/utils", "fluent/watch"].map(
    file => `kubernetes-fluent-client/dist/${file}.js`,
  ),
  "ramda",
  "undici",
];

export default defineConfig({
  resolve: {
    alias: [
      { find: /^pepr$/, replacement: fromRoot("packages/sdk/src/index.ts") },
      { find: /^pepr\/policies$/, replacement: fromRoot("packages/policies/src/index.ts") },
      { find: /^pepr\/testing$/, replacement: fromRoot("packages/testing/src/index.ts") },
      { find: /^@pepr\/sdk\/(host|kinds)$/, replacement: fromRoot("packages/sdk/src/$1.ts") },
      { find: /^@pepr\/([a-z-]+)$/, replacement: fromRoot("packages/$1/src/index.ts") },
    ],
  },
  test: {
    include: ["packages/*/test/**/*.test.ts", "examples/*/test/**/*.test.ts", "test/**/*.test.ts"],
    globalSetup: ["test/support/global-setup.ts", "test/support/build-packages.ts"],
    // These need root; `npm run test:node` runs them.
    exclude: ["test/node/**", "**/node_modules/**"],
    // Generous, because tests wait on conditions and share their cores with real API servers.
    testTimeout: 120_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000, interval: 25 } },
    // Twice the cores of a small machine, since a file spends much of its time waiting.
    maxWorkers: 4,
    sequence: { sequencer: LongestFirst },
    deps: {
      optimizer: {
        ssr: {
          enabled: true,
          include: PRE_BUNDLED,
          // Kinds are looked up by class name, and comments are two thirds of the text.
          esbuildOptions: { keepNames: true, minifyWhitespace: true, lineLimit: 200 },
        },
      },
    },
  },
});
