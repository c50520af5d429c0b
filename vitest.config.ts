import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const fromRoot = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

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
    maxWorkers: 3,
  },
});
