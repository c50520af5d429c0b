import { dependenciesOf, findPackageJson } from "../project/package-json.js";

/** The package that the module in the current folder imports the SDK from. */
export function sdkName(): string {
  return "@pepr/sdk" in dependenciesOf(findPackageJson(".")) ? "@pepr/sdk" : "pepr";
}
