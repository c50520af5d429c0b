import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** Tests spawn the built programs, so those must match the source. Turbo redoes only what has changed. */
export default function setup(): void {
  const cwd = fileURLToPath(new URL("../..", import.meta.url));
  execFileSync("npm", ["run", "--silent", "build:js"], { cwd, stdio: ["ignore", "inherit", "inherit"] });
}
