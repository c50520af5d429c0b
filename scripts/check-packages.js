// Packs every package as it would be published, and has publint and are-the-types-wrong check each archive.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const run = (command, ...args) => execFileSync(command, args, { stdio: "inherit" });
const npx = (...args) => run("npx", "--yes", "--prefer-offline", ...args);

const archives = mkdtempSync(join(tmpdir(), "pepr-archives-"));
try {
  run("node", "scripts/bootstrap.js", "pack:all", "--pack-destination", archives);
  run("npm", "pack", "--loglevel=error", "--pack-destination", archives);
  for (const file of readdirSync(archives)) {
    npx("publint@0.3", "run", "--strict", join(archives, file));
    // The packages are ES modules, which every supported Node can also require.
    const isFacade = /^pepr-\d/.test(file);
    const ignored = isFacade ? [] : ["--ignore-rules", "cjs-resolves-to-esm"];
    npx("@arethetypeswrong/cli@0.18", join(archives, file), "--no-definitely-typed", ...ignored);
  }
} finally {
  rmSync(archives, { recursive: true });
}
