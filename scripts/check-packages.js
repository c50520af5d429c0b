// Packs every package as it would be published, and has publint and are-the-types-wrong check each archive.
// `npm run lint:packages` fetches those two.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const run = (command, ...args) => execFileSync(command, args, { stdio: "inherit" });

const archives = mkdtempSync(join(tmpdir(), "pepr-archives-"));
try {
  run("node", "scripts/bootstrap.js", "pack:all", "--pack-destination", archives);
  run("npm", "pack", "--loglevel=error", "--pack-destination", archives);
  for (const file of readdirSync(archives)) {
    run("publint", "run", "--strict", join(archives, file));
    // The packages are ES modules, which every supported Node can also require.
    const isFacade = /^pepr-\d/.test(file);
    const ignored = isFacade ? [] : ["--ignore-rules", "cjs-resolves-to-esm"];
    run("attw", join(archives, file), "--no-definitely-typed", ...ignored);
  }
} finally {
  rmSync(archives, { recursive: true });
}
