import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseSettings } from "@pepr/sdk/host";
import { describe, expect, test } from "vitest";
import { PEPR, pepr, REPOSITORY, Running, temporaryFolder } from "../../../test/support/cli.js";
import { findOrigin } from "../src/project/origin.js";

const manifestIn = (...path) => JSON.parse(readFileSync(join(...path, "package.json"), "utf8"));

describe("pepr init", () => {
  test("writes a scoped module from flags, keeping the description as text", async () => {
    const cwd = temporaryFolder();
    const description = 'Says "no" to ${x} and `y`\nand more';
    const flags = ["-n", "../My Policies!", "-d", description, "-e", "audit", "-u", "mine", "-s"];
    expect((await pepr(["init", ...flags], { cwd })).code).toBe(0);

    expect(readdirSync(cwd)).toEqual(["my-policies"]);
    const settings = parseSettings(manifestIn(cwd, "my-policies"));
    expect(settings).toMatchObject({
      uuid: "mine",
      onError: "audit",
      rbacMode: "scoped",
      webhookSelectors: true,
      description,
    });
  });

  test.each([
    [[], /needs a name.*\n.*--name/],
    [["-n", "!!"], /--name cannot be "!!"/],
    [["-n", "a", "-u", "Not_A_Label"], /--uuid cannot be/],
    [["-n", "a", "-u", "a".repeat(37)], /at most 36/],
    [["-n", "taken"], /already exists/],
  ])("refuses %j and writes nothing", async (flags, message) => {
    const cwd = temporaryFolder({ "taken/notes.txt": "mine" });
    const { code, stderr } = await pepr(["init", "-s", ...flags], { cwd });
    expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
    expect(readdirSync(cwd, { recursive: true })).toEqual(["taken", "taken/notes.txt"]);
  });

  test("writes a module whose tests ignore a parent folder's vitest settings", async () => {
    const parent = temporaryFolder({ "vitest.config.mjs": 'throw new Error("the parent\'s settings");' });
    await pepr(["init", "-n", "new", "-s"], { cwd: parent });
    const args = [join(REPOSITORY, "node_modules/vitest/vitest.mjs"), "list", "--filesOnly"];
    const { stdout } = await new Running(process.execPath, args, { cwd: join(parent, "new") }).finished;
    expect(stdout).toContain("capabilities/hello-pepr.test.ts");
  });

  // util-linux's `script` gives the command a terminal.
  test.runIf(process.platform === "linux")("asks on a terminal, and again after a bad answer", async () => {
    const cwd = temporaryFolder();
    const env = { NODE: process.execPath, PEPR };
    const running = new Running("script", ["-qec", '"$NODE" "$PEPR" init -s', "/dev/null"], { cwd, env });
    const dialogue = [
      [/Name of/, "asked"],
      [/Description/, "From a terminal"],
      [/When a callback/, "explode"],
      [/Give reject, audit or ignore[^]*When a callback/, "ignore"],
      [/Its uuid/, ""],
    ];
    for (const [question, answer] of dialogue) {
      await running.waitFor(question);
      running.child.stdin.write(`${answer}\r`);
    }
    expect((await running.finished).code).toBe(0);
    expect(parseSettings(manifestIn(cwd, "asked"))).toMatchObject({
      description: "From a terminal",
      onError: "ignore",
      uuid: expect.stringMatching(/^[0-9a-f-]{36}$/),
    });
  });
});

describe("a new module depends on", () => {
  const facade = { "node_modules/pepr/package.json": { name: "pepr", version: "0.1.0" } };
  const cli = {
    "node_modules/@pepr/cli/package.json": {
      name: "@pepr/cli",
      version: "0.3.0",
      dependencies: { "@pepr/sdk": "^0.2.0" },
    },
  };
  const originIn = (project, name) => findOrigin(join(project, "node_modules", name, "dist/bin/pepr.js"));
  const lock = packages => ({ "node_modules/.package-lock.json": { packages } });

  test("the git URL as it was typed, not the commit that it led to", () => {
    const url = "git+https://example.com/pepr.git#main";
    const project = temporaryFolder({
      ...facade,
      ...lock({ "node_modules/pepr": { resolved: "git+https://example.com/pepr.git#0123abc" } }),
      "package.json": { devDependencies: { pepr: url } },
    });
    expect(originIn(project, "pepr")).toEqual({ sdk: "pepr", dependencies: { pepr: url } });
  });

  test("the facade's archive, by its full path, even if the install was not saved", () => {
    const project = temporaryFolder({
      ...facade,
      ...lock({ "node_modules/pepr": { resolved: "file:packs/pepr.tgz" } }),
    });
    expect(originIn(project, "pepr").dependencies).toEqual({ pepr: `file:${project}/packs/pepr.tgz` });
  });

  test("the installed copy when nothing says where it came from, never the npm package pepr", () => {
    const project = temporaryFolder({ ...facade, "package.json": { dependencies: { pepr: "^1.1.4" } } });
    expect(originIn(project, "pepr").dependencies).toEqual({ pepr: `file:${project}/node_modules/pepr` });
  });

  test("every packed archive", () => {
    const dependencies = {
      "@pepr/cli": "file:cli.tgz",
      "@pepr/sdk": "file:sdk.tgz",
      "@pepr/store": "file:/store.tgz",
      x: "file:x",
    };
    const project = temporaryFolder({ ...cli, "package.json": { dependencies } });
    expect(originIn(project, "@pepr/cli")).toEqual({
      sdk: "@pepr/sdk",
      dependencies: {
        "@pepr/cli": `file:${project}/cli.tgz`,
        "@pepr/sdk": `file:${project}/sdk.tgz`,
        "@pepr/store": "file:/store.tgz",
      },
    });
  });

  test("the installed copies after a global install of the archives", () => {
    const prefix = temporaryFolder({ ...cli, "node_modules/@pepr/sdk/package.json": {} });
    expect(originIn(prefix, "@pepr/cli").dependencies).toEqual({
      "@pepr/cli": `file:${prefix}/node_modules/@pepr/cli`,
      "@pepr/sdk": `file:${prefix}/node_modules/@pepr/sdk`,
    });
  });

  test("the versions that a registry served", () => {
    const project = temporaryFolder({ ...cli, "package.json": { dependencies: { "@pepr/cli": "latest" } } });
    expect(originIn(project, "@pepr/cli").dependencies).toEqual({
      "@pepr/cli": "^0.3.0",
      "@pepr/sdk": "^0.2.0",
    });
  });
});

describe("pepr format", () => {
  test("finds fault only with the author's file in a new module, and mends it unless told to validate", async () => {
    const parent = temporaryFolder();
    await pepr(["init", "-n", "new", "-s"], { cwd: parent });
    const cwd = join(parent, "new");
    symlinkSync(join(REPOSITORY, "node_modules"), join(cwd, "node_modules"));
    const untidy = "let   x = 'a'\nexport {x}";
    writeFileSync(join(cwd, "untidy.ts"), untidy);

    const check = await pepr(["format", "--validate-only"], { cwd, env: { NO_COLOR: "1" } });
    expect([check.code, check.stderr]).toEqual([1, expect.stringContaining("eslint and prettier found")]);
    expect(new Set((check.stdout + check.stderr).match(/[\w.-]+\.ts\b/g))).toEqual(new Set(["untidy.ts"]));
    expect(readFileSync(join(cwd, "untidy.ts"), "utf8")).toBe(untidy);

    expect((await pepr(["format"], { cwd })).code).toBe(0);
    expect(readFileSync(join(cwd, "untidy.ts"), "utf8")).toBe('const x = "a";\nexport { x };\n');
  }, 300_000);

  test("says how to install the tools that are missing", async () => {
    const cwd = temporaryFolder({ "package.json": {} });
    const { code, stderr } = await pepr(["format"], { cwd });
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/npm install --save-dev "eslint@.*" "prettier@/),
    ]);
    expect(existsSync(join(cwd, "node_modules"))).toBe(false);
  });
});
