import { defineConfig } from "vitest/config";
import base from "../vitest.config.js";

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ["faults/faults.test.ts"],
    disableConsoleIntercept: true,
    reporters: "verbose",
  },
});
