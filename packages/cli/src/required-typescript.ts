import { createRequire } from "node:module";
import type TypeScript from "typescript";

/** Stands in for `typescript` in the build. `import` would first scan all 9 MB of the compiler for its export names. */
export default createRequire(import.meta.url)("typescript") as typeof TypeScript;
