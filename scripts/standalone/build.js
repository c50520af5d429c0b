// Pre-bundles a program, so that it starts without resolving or compiling a thousand files.
// Usage, in a package's folder: build.js [NAME=]ENTRY...
// Writes standalone/NAME.cjs (default: main.cjs) and standalone/lazy/*.cjs. Ship the whole folder.
import { rm } from "node:fs/promises";
import { build } from "esbuild";
import { options, plugins } from "./options.js";

const entryPoints = process.argv.slice(2).map(argument => {
  const [entry, name = "main"] = argument.split("=").reverse();
  return { in: entry, out: name };
});

await rm("standalone", { recursive: true, force: true });
await build({
  ...options,
  entryPoints,
  plugins,
  // Fastify requires these only for schemas and for `inject`, and we use neither.
  external: ["@fastify/ajv-compiler", "@fastify/fast-json-stringify-compiler", "light-my-request"],
});
