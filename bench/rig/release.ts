import { execSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** The first release. A feature that came later must cost nothing to a module that does not use it. */
const COMMIT = "2b7c17f";

/** The `packages` folder of the release, built once from this repository's history. */
export function buildRelease(): string {
  const folder = join(homedir(), ".cache", "pepr", `release-${COMMIT}`);
  const builtMark = join(folder, ".built");
  if (!existsSync(builtMark)) {
    console.error(`Building ${COMMIT} in ${folder}`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    const archive = execSync(`git archive ${COMMIT}`, {
      cwd: join(import.meta.dirname, "../.."),
      maxBuffer: Infinity,
    });
    execSync("tar -x", { cwd: folder, input: archive });
    execSync("node scripts/bootstrap.js build", {
      cwd: folder,
      stdio: ["ignore", process.stderr, "inherit"],
    });
    writeFileSync(builtMark, "");
  }
  return join(folder, "packages");
}
