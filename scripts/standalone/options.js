// How a program is pre-bundled. The CLI's own build uses the plugins too, and shares the files in standalone/lazy.
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { lazyLibraries } from "./lazy-libraries.js";

export const options = {
  bundle: true,
  platform: "node",
  target: "node20",
  format: "cjs",
  outdir: "standalone",
  outExtension: { ".js": ".cjs" },
  // Its paths lead to the other packages' source, so they need not be built first.
  tsconfig: fileURLToPath(new URL("../../tsconfig.json", import.meta.url)),
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  legalComments: "external",
  logLevel: "warning",
};

// Kinds are looked up by class name. Elsewhere, keeping names would cost a call for each closure that is made.
const kindNames = {
  name: "kind-names",
  setup({ onLoad }) {
    onLoad({ filter: /gen[\\/]models[\\/]\w+\.js$/ }, async ({ path }) => {
      const name = basename(path, ".js");
      const naming = `Object.defineProperty(${name}, "name", { value: "${name}" });`;
      return { contents: `${await readFile(path, "utf8")}\n${naming}` };
    });
  },
};

export const plugins = [lazyLibraries({ ...options, keepNames: true }), kindNames];
