import { defineConfig } from "tsup";
import shared from "../../tsup.config.js";

// By its URL, since tsup would otherwise copy the file into this one, away from the paths that it names.
const { options, plugins } = await import(
  new URL("../../scripts/standalone/options.js", import.meta.url).href
);

/** The libraries' CommonJS files need `require`, and the heavy ones are in standalone/lazy. */
const REQUIRE = `import { createRequire as __createRequire } from "node:module";
const require = __createRequire(new URL("standalone/", import.meta.resolve("@pepr/cli/package.json")));`;

// Pre-bundled as the hosts are. Otherwise most commands would first load a thousand files of the Kubernetes clients.
export default defineConfig({
  ...shared,
  tsconfig: options.tsconfig,
  noExternal: [/^(?!(esbuild|kubernetes-fluent-client\/dist\/generate\.js)$)/],
  esbuildPlugins: plugins,
  banner: { js: REQUIRE },
  esbuildOptions: options =>
    void (options.alias = {
      "string-width": "./src/help-width.ts",
      typescript: "./src/required-typescript.ts",
    }),
});
