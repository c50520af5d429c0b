import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { pepr, temporaryFolder } from "../../../test/support/cli.js";
import { toolingFiles } from "../src/init/templates.js";
import { syncTooling } from "../src/init/tooling-record.js";

const read = (...path) => readFileSync(join(...path), "utf8");

describe("pepr update", () => {
  test("installs the newest commit of the module's git source, and lets that release update the templates", async () => {
    const source = temporaryFolder({
      "package.json": { name: "pepr", version: "0.1.0", bin: { pepr: "bin.js" } },
    });
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
        cwd: source,
      });
    const release = name => {
      writeFileSync(join(source, "bin.js"), `console.log("${name} ran", ...process.argv.slice(2));`);
      git("add", ".");
      git("commit", "-m", name);
    };
    git("init", "--quiet");
    const url = `git+file://${source}`;
    const cwd = temporaryFolder({ "package.json": { devDependencies: { pepr: url } } });
    const env = { npm_config_offline: "true", npm_config_audit: "false" };

    release("first");
    const first = await pepr(["update", "-y", "--skip-template-update"], { cwd, env });
    expect([first.code, first.stdout]).toEqual([0, expect.not.stringContaining("first ran")]);

    release("second");
    expect((await pepr(["update", "-y"], { cwd, env })).stdout).toContain(
      "second ran update --templates-only",
    );
    expect(JSON.parse(read(cwd, "package.json"))).toEqual({ devDependencies: { pepr: url } });
  });

  test.each([
    [{ pepr: "1.1.4" }, ["-y"], /npm package pepr.*\n.*pepr migrate/],
    [{ pepr: "latest" }, ["-y"], /npm package pepr/],
    [{ ramda: "1" }, ["-y"], /does not depend on Pepr/],
    [{ pepr: "file:x.tgz" }, [], /--yes/],
    [{ pepr: "file:x.tgz" }, ["-s", "--templates-only"], /mutually exclusive/],
  ])("installs nothing for %j with %j", async (dependencies, flags, message) => {
    const cwd = temporaryFolder({ "package.json": { dependencies } });
    const { code, stderr } = await pepr(["update", ...flags], { cwd });
    expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
    expect(existsSync(join(cwd, "node_modules"))).toBe(false);
  });

  test("replaces an old template, but no file that the author edited, deleted or wrote", async () => {
    const cwd = temporaryFolder({ "package.json": {}, "eslint.config.mjs": "the author's own" });
    syncTooling(cwd, { "tsconfig.json": "old\n", ".prettierrc": "old\n", ".gitignore": "old\n" });
    writeFileSync(join(cwd, "tsconfig.json"), "\ufeffold\r\n");
    writeFileSync(join(cwd, ".prettierrc"), "edited");
    rmSync(join(cwd, ".gitignore"));

    for (const outcome of ["was updated", "is current"]) {
      const { stdout } = await pepr(["update", "--templates-only"], { cwd });
      expect(stdout).toContain(`tsconfig.json ${outcome}`);
      expect(stdout).toContain(".prettierrc was kept");
    }
    expect(read(cwd, "tsconfig.json")).toBe(toolingFiles["tsconfig.json"]);
    expect(read(cwd, ".vscode/settings.json")).toBe(toolingFiles[".vscode/settings.json"]);
    expect([read(cwd, ".prettierrc"), read(cwd, "eslint.config.mjs")]).toEqual([
      "edited",
      "the author's own",
    ]);
    expect(existsSync(join(cwd, ".gitignore"))).toBe(false);
  });
});

describe("pepr migrate", () => {
  const source = "git+https://example.com/pepr.git#$&";
  const manifest = [
    "\ufeff{",
    '\t"scripts": { "pepr": "pepr" },',
    '\t"pepr": { "uuid": "old", "onError": "explode" },',
    '\t"dependencies": { "pepr" : "1.1.4", "other": "1.1.4" }',
    "}",
  ].join("\r\n");
  const policies = `When(a.Pod).IsCreated().WithNameRegex(/^web/)
    .WithNameRegex(/^web/i)
    // .Reconcile(off)
    .Watch(log)
    .Finalize(cleanUp);`;

  test("changes one value of package.json, and names the lines that will behave differently", async () => {
    const cwd = temporaryFolder({
      "package.json": manifest,
      "src/policies.ts": policies,
      "node_modules/x/x.ts": policies,
    });
    const { stdout } = await pepr(["migrate", "--source", source, "-o", "json"], { cwd });

    expect(read(cwd, "package.json")).toBe(
      manifest.replace('"pepr" : "1.1.4"', () => `"pepr" : "${source}"`),
    );
    const { differences, ...change } = JSON.parse(stdout);
    expect(change).toEqual({ from: "1.1.4", to: source, changed: true });
    expect(differences.filter(({ places }) => places.length > 0)).toMatchObject([
      { topic: "Settings", change: expect.stringContaining('pepr.onError is "explode"') },
      { topic: "Format" },
      { topic: "Regular expressions", places: ["src/policies.ts:2"] },
      { topic: "Finalize", places: ["src/policies.ts:5"] },
    ]);
  });

  test.each([
    [{ peerDependencies: { pepr: ">=0.40" } }],
    [{ devDependencies: { pepr: "1.1.4" }, peerDependencies: { pepr: "^1" } }],
  ])("points every section of a library at the source: %j", async sections => {
    const cwd = temporaryFolder({ "package.json": sections });
    await pepr(["migrate", "--source", source], { cwd });
    expect(Object.values(JSON.parse(read(cwd, "package.json")))).toEqual(
      Object.keys(sections).map(() => ({ pepr: source })),
    );
  });

  test.each([
    ["git+ssh://git@example.com/pepr.git", undefined, "allow-git=root\n"],
    ["team/pepr#main", "", "allow-git=root\n"],
    ["https://example.com/pepr-0.1.0.tgz?token=a", "fund=false", "fund=false\nallow-remote=root\n"],
    [source, "\ufefffund=false\r\n", "\ufefffund=false\r\nallow-git=root\r\n"],
    [source, "; allow-git=none\n", "; allow-git=none\nallow-git=root\n"],
    [source, "\ufeffallow-git = all\n", "\ufeffallow-git = all\n"],
    [source, "allow-git=none\n", "allow-git=none\n"],
    ["vendor/pepr-0.1.0.tgz", undefined, undefined],
    ["../pepr", undefined, undefined],
    ["file:vendor/pepr", undefined, undefined],
  ])("lets npm fetch %s, keeping what .npmrc says: %j", async (from, before, after) => {
    const cwd = temporaryFolder({
      "package.json": manifest,
      ...(before === undefined ? {} : { ".npmrc": before }),
    });
    const { stderr } = await pepr(["migrate", "--source", from], { cwd });
    expect(existsSync(join(cwd, ".npmrc")) ? read(cwd, ".npmrc") : undefined).toBe(after);
    expect(stderr.includes(".npmrc")).toBe(before !== after);
  });

  test.each([
    [undefined, true],
    ["admin", false],
  ])("foretells a warning only where a build gives one: rbacMode %s", async (rbacMode, warns) => {
    const cwd = temporaryFolder({
      "package.json": { dependencies: { pepr: "1" }, pepr: { uuid: "a", onError: "reject", rbacMode } },
    });
    const { stdout } = await pepr(["migrate", "--dry-run"], { cwd });
    expect(stdout.includes("RBAC")).toBe(warns);
  });

  test.each([
    [["--dry-run"], 0, /Would change pepr in package.json from 1.1.4 to file:/],
    [["--source", "^2.0.0"], 1, /would install the npm package pepr/],
  ])("changes nothing with %j", async (flags, exitCode, message) => {
    const cwd = temporaryFolder({ "package.json": manifest });
    const { code, stdout, stderr } = await pepr(["migrate", ...flags], { cwd });
    expect([code, stdout + stderr]).toEqual([exitCode, expect.stringMatching(message)]);
    expect([read(cwd, "package.json"), existsSync(join(cwd, ".npmrc"))]).toEqual([manifest, false]);
  });
});
