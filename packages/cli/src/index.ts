export { buildModule, type BuildOptions } from "./build/build-module.js";
export { writeModule, type CompiledModule } from "./build/compile.js";
export { CliError } from "./cli-error.js";
export { run } from "./program.js";
