import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** The folder of `@pepr/cli`, from which its own programs and its dependencies are found. */
export const cliDirectory = dirname(createRequire(import.meta.url).resolve("@pepr/cli/package.json"));

export const programs = {
  typeCheck: join(cliDirectory, "dist/bin/type-check.js"),
  describeModule: join(cliDirectory, "standalone/describe-module.cjs"),
  devHost: join(cliDirectory, "standalone/dev-host.cjs"),
};
