export { CliError } from "./cli-error.js";
export { run } from "./program.js";
