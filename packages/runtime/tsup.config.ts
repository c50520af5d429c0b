import { defineConfig } from "tsup";
import shared from "../../tsup.config.js";

// The OpenTelemetry libraries are bundled, which spares every user 14 MB. Their CommonJS builds cannot run as ESM.
export default defineConfig({
  ...shared,
  esbuildOptions: options => void Object.assign(options, { mainFields: ["module"], conditions: ["module"] }),
});
