import { defineConfig } from "tsup";
import shared from "../../tsup.config.js";

export default defineConfig({
  ...shared,
  esbuildOptions: options => void (options.alias = { "string-width": "./src/help-width.ts" }),
});
