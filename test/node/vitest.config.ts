import { defineConfig } from "vitest/config";
import base from "../../vitest.config.js";

export default defineConfig({
  resolve: base.resolve,
  test: {
    include: ["test/node/*.test.ts"],
    globalSetup: ["test/node/load-images.ts"],
    // Each file starts with an empty cluster, and leaves one.
    fileParallelism: false,
    testTimeout: 400_000,
    hookTimeout: 400_000,
    expect: { poll: { timeout: 120_000, interval: 250 } },
    reporters: ["verbose"],
  },
});
