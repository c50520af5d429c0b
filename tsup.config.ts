import { defineConfig } from "tsup";

// Shared by every package. Entry points are `src/index.ts`, the SDK's two others, and the programs in `src/bin`.
export default defineConfig({
  entry: ["src/{index,host,kinds}.ts", "src/bin/*.ts"],
  format: "esm",
  target: "node20",
  removeNodeProtocol: false,
  clean: true,
  silent: true,
});
