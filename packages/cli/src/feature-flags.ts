import { CliError } from "./cli-error.js";

const KNOWN_FEATURES = ["reference_flag"];

/** Turns `--features key=value,…` into `PEPR_FEATURE_<KEY>` variables, which the module inherits. */
export function enableFeatures(list: string): void {
  for (const pair of list.split(",")) {
    const [, key = "", value] = /^\s*([^=\s]+)\s*=\s*(\S.*?)\s*$/.exec(pair) ?? [];
    if (!value)
      throw new CliError(`--features cannot read "${pair}".`, "Write key=value, with commas between pairs.");
    if (!KNOWN_FEATURES.includes(key)) {
      throw new CliError(`There is no feature "${key}".`, `The features are: ${KNOWN_FEATURES.join(", ")}.`);
    }
    process.env[`PEPR_FEATURE_${key.toUpperCase()}`] = value;
  }
}
