import { expect, test } from "vitest";
import { pepr, temporaryFolder } from "../../../test/support/cli.js";
import { moduleFolder } from "../../../test/support/module.js";
import manifest from "../package.json";
import { printable, printableLine, table } from "../src/terminal/text.js";

test("prints its version", async () => {
  expect(await pepr(["-V"])).toMatchObject({ code: 0, stdout: `${manifest.version}\n` });
});

test("gives every command help with examples or subcommands", async () => {
  const names = [...(await pepr(["--help"])).stdout.matchAll(/^ {2}pepr (\w+)/gm)].map(match => match[1]);
  expect(names).toContain("build");
  for (const name of names.filter(name => name !== "completion")) {
    expect((await pepr([name, "--help"])).stdout, name).toMatch(/Examples:|Commands:/);
  }
});

test.each([
  [["biuld"], "Did you mean build?"],
  [["build", "--outptu", "x"], "Did you mean --output?"],
  [["build", "--features", "turbo=1"], 'There is no feature "turbo".'],
  [["build", "--features", "reference_flag"], "Write key=value"],
  [[], "See pepr --help."],
])("answers %j with a fix", async (args, fix) => {
  expect(await pepr(args, { cwd: temporaryFolder() })).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining(fix),
  });
});

test("shows a stack trace only with --verbose, and colour only when it is wanted", async () => {
  const cwd = temporaryFolder();
  expect((await pepr(["build"], { cwd, env: { NO_COLOR: "1" } })).stderr).toMatch(
    /\nerror: [^\n]+\n[^\n]+\n$/,
  );
  const { stderr } = await pepr(["build", "--verbose"], {
    cwd,
    env: { FORCE_COLOR: "1", NO_COLOR: undefined },
  });
  expect(stderr).toMatch(/\n {4}at /);
  expect(stderr).toContain("\x1b[31m");
});

test("hands features to the module", async () => {
  const cwd = moduleFolder(`throw new Error("flag " + process.env.PEPR_FEATURE_REFERENCE_FLAG);`);
  const { stderr } = await pepr(["build", "--no-type-check", "--features", "reference_flag=true"], { cwd });
  expect(stderr).toContain("flag true");
});

test("completes commands and flags", async () => {
  expect((await pepr(["completion"])).stdout).toContain("--get-yargs-completions");
  expect((await pepr(["--get-yargs-completions", "pepr", "bu"])).stdout).toMatch(/^build/m);
  expect((await pepr(["--get-yargs-completions", "pepr", "build", "--"])).stdout).toMatch(/^--entry-point/m);
});

test("keeps other people's text from driving the terminal", () => {
  expect(printable("a\x1b[2J\r\nb\rc\u202e")).toBe("a\\u001b[2J\nb\\u000dc\\u202e");
  expect(printableLine("one\ntwo\x07")).toBe("one two\\u0007");
  expect(
    table([
      ["A", "B"],
      ["x\ny", "z"],
    ]).split("\n")[1],
  ).toBe("x y  z");
});
