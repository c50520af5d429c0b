import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseSettings } from "@pepr/sdk/host";
import { loadAll } from "js-yaml";
import { expect, test } from "vitest";
import { mayImport } from "../eslint.config.js";
import { authoredFiles } from "../packages/cli/src/init/templates.js";
import { program } from "../packages/cli/src/program.js";
import { pepr, REPOSITORY } from "./support/cli.js";
import { sampleProblems } from "./support/type-check.js";

const read = (path: string) => readFileSync(join(REPOSITORY, path), "utf8");
const FENCE = /^ *```(\w*).*\n([^]*?)^ *```$/gm;

const scaffold = authoredFiles(
  { name: "new", description: "", onError: "reject", uuid: "new" },
  { sdk: "pepr", dependencies: {} },
);
const listing = [
  "ls-files",
  "--cached",
  "--others",
  "--exclude-standard",
  "*.md",
  ":!.changeset",
  ":!*CHANGELOG.md",
];
const paths = execFileSync("git", listing, { cwd: REPOSITORY, encoding: "utf8" }).trim().split("\n");

const pages = [
  ...paths.map(path => [path, read(path)]),
  ["a new module's README", scaffold["README.md"]],
].map(([path, text]) => ({
  path,
  prose: text.replace(FENCE, ""),
  blocks: [...text.matchAll(FENCE)].map(({ 1: language, 2: code, index }) => ({
    language,
    code,
    place: `${path}:${text.slice(0, index).split("\n").length}`,
  })),
}));
const blocksIn = (...languages: string[]) =>
  pages.flatMap(({ blocks }) => blocks).filter(({ language }) => languages.includes(language));

/** Each command of a shell block, which must be complete, and each mention in a sentence, which need not be. */
const commands = [
  ...blocksIn("sh", "bash", "console").flatMap(({ code, place }) =>
    code
      .replaceAll("\\\n", " ")
      .replace(/(^|\s)#.*/g, "")
      .split(/\n|&&|\|\|?|;/)
      .map(line => ({ line, place, isComplete: true })),
  ),
  ...pages.flatMap(({ prose, path }) =>
    [...prose.matchAll(/`([^`\n]+)`/g)].map(([, line]) => ({ line, place: path, isComplete: false })),
  ),
];

/** Why the CLI would refuse these words. Nothing is run. */
async function refusalOf(words: string[]): Promise<string | undefined> {
  const accepted = new Error("accepted");
  const args = words.filter(word => !["--help", "-h", "completion"].includes(word));
  if (args.length === 0 || ["--version", "-V"].includes(args[0])) return undefined;
  try {
    await program(args)
      .middleware(() => Promise.reject(accepted))
      .parseAsync();
  } catch (error) {
    return error === accepted ? undefined : error.message;
  }
}

test("every pepr command in the docs is one that the CLI accepts", async () => {
  expect([await refusalOf(["build", "-o", "x"]), await refusalOf(["build", "--nope"])]).toEqual([
    undefined,
    expect.stringContaining("nope"),
  ]);
  const refusals = [];
  let checked = 0;
  for (const { line, place, isComplete } of commands) {
    const [, rest] = /^\s*(?:\$ )?(?:\w+=\S+ )*(?:npx )?pepr ([a-z-].*?)(?: \d?>.*)?$/.exec(line) ?? [];
    if (!rest) continue;
    checked++;
    const words = rest.match(/"[^"]*"|'[^']*'|\S+/g).map(word => word.replace(/^["']|["']$/g, ""));
    // In a sentence, `pepr build|deploy` stands for both.
    for (const name of words[0].split(/\\?\|/)) {
      const refusal = await refusalOf([name, ...words.slice(1)]);
      const isOnlyIncomplete = /^(Missing|Not enough|pepr \w+ needs)/.test(refusal ?? "");
      if (refusal && (isComplete || !isOnlyIncomplete)) refusals.push(`${place}: ${line}: ${refusal}`);
    }
  }
  expect(checked).toBeGreaterThan(30);
  expect(refusals).toEqual([]);
});

test("every npm script in the docs exists, in the repository, beside the page or in a new module", () => {
  const missing = commands.filter(({ line, place }) => {
    const [, script] = /\bnpm run (?:-\S+ )*([\w:-]+)/.exec(line) ?? [];
    if (!script) return false;
    const manifests = ["package.json", join(dirname(place), "package.json")].filter(path =>
      existsSync(join(REPOSITORY, path)),
    );
    return ![...manifests.map(read), scaffold["package.json"]].some(
      text => JSON.parse(text).scripts?.[script],
    );
  });
  expect(missing).toEqual([]);
});

test("every TypeScript sample compiles against the source", () => {
  const blocks = blocksIn("ts", "typescript");
  const wrong = {
    place: "a wrong sample",
    code: "When(a.Pod).IsCreated().Mutate(pod => pod.SetLable(key, value));",
  };
  const samples = [...blocks, wrong];
  const problems = sampleProblems(
    Object.fromEntries(samples.map(({ code }, index) => [`${index}.ts`, code])),
  );
  expect(
    problems.map(({ file, message }) => `${samples[parseInt(file)]?.place ?? file}: ${message}`),
  ).toEqual([expect.stringMatching(/^a wrong sample: Property 'SetLable'/)]);
});

test("every JSON and YAML sample parses, and the settings in them are valid", () => {
  const check = ({ language, code }) => {
    if (language === "yaml") return loadAll(code);
    // A sample can be a few fields of an object.
    const { pepr } = JSON.parse(code.trimStart().startsWith('"') ? `{${code}}` : code);
    if (typeof pepr === "object") parseSettings({ pepr: { uuid: "sample", onError: "reject", ...pepr } });
  };
  for (const block of blocksIn("json", "yaml")) expect.soft(() => check(block), block.place).not.toThrow();
});

test("every link within the repository leads to a file, and to a heading that it has", () => {
  const anchorsOf = (path: string) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap(({ path, prose }) =>
    [...prose.replace(/`[^`\n]+`/g, "").matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)]
      .filter(([, file, anchor]) => {
        const target = file ? join(dirname(path), file) : path;
        return !existsSync(join(REPOSITORY, target)) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${path}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test("the README links to every page of the manual", () => {
  const readme = read("README.md");
  expect(paths.filter(path => path.startsWith("docs/") && !readme.includes(`](${path})`))).toEqual([]);
});

test("every file that the architecture cites exists", () => {
  const missing = read("docs/architecture.md")
    .split("\n")
    .flatMap(line => {
      // A paragraph can name the folder that its paths are in.
      const [, folder = "."] = /`(packages\/[\w-]+\/src)`/.exec(line) ?? [];
      const cited = [...line.matchAll(/`([\w./-]+\.ts|[\w-]+\/[\w./-]*)`/g)].map(([, path]) => path);
      const bases = [
        ".",
        "packages",
        folder,
        ...(line.includes("the runtime's") ? ["packages/runtime/src"] : []),
      ];
      return cited
        .filter(path => !/^(dist|node_modules|pepr|images)\b/.test(path))
        .filter(path => !bases.some(base => existsSync(join(REPOSITORY, base, path))));
    });
  expect(missing).toEqual([]);
});

test("the architecture's table of packages says what the linter enforces", () => {
  const rows = [...read("docs/architecture.md").matchAll(/^\| `@pepr\/([\w-]+)` *\|.*\|(.*)\|$/gm)];
  const stated = rows.map(([, name, cell], at) => [
    name,
    cell.includes("all above") ? rows.slice(0, at).map(row => row[1]) : (cell.match(/[\w-]+/g) ?? []),
  ]);
  expect(Object.fromEntries(stated)).toEqual(mayImport);
});

test.each(["test", "audit"])("the reference has every flag of pepr %s", async command => {
  const { stdout } = await pepr([command, "--help"]);
  const flags = stdout.split("Global options")[0].match(/(?<=^ +(-\w, )?)--[\w-]+/gm);
  const section = read("docs/cli.md")
    .split(/^## /m)
    .find(text => text.startsWith(`\`pepr ${command}`));
  expect(
    flags.filter(flag => !["--context", "--version"].includes(flag) && !section.includes(`\`${flag}`)),
  ).toEqual([]);
});
