// The documented install lines, under each package manager. `npm run test:installs` runs every row.
import { appendFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { create, extract } from "tar";
import { beforeAll, describe, expect, inject, test } from "vitest";
import { REPOSITORY, temporaryFolder } from "./support/cli.js";
import {
  bin,
  commitAll,
  expectModuleToRun,
  freshClone,
  git,
  readJson,
  runWith,
  userEnv,
} from "./support/installing.js";

const timeout = 1_800_000;
const NEWS = "A later build of the same version.";

// npm builds a git dependency anew at each install, which takes a minute or more. "built git" is a repository of
// what that build gives, so `update` and `migrate` meet the same permissions in a few seconds.
const ALWAYS = [
  ["npm@12", "built git"],
  ["pnpm@10", "archive"],
];
const ALL = [
  ...["npm@10", "npm@11", "npm@12"].flatMap(npm =>
    ["git", "built git", "archive"].map(source => [npm, source]),
  ),
  ["pnpm@10", "git"],
  ["pnpm@10", "archive"],
  ["pnpm@12", "archive"],
];

const clone = freshClone();
const packed = temporaryFolder();
beforeAll(() => runWith(userEnv, clone, "npm", "pack", "--pack-destination", packed), timeout);

interface Source {
  spec: string;
  /** Publishes another build in the same place. */
  release?(): void;
}

function unpacked(): string {
  const cwd = temporaryFolder();
  extract({ file: join(packed, readdirSync(packed)[0]), cwd, sync: true });
  return join(cwd, "package");
}

const SOURCES: Record<string, () => Source> = {
  git: () => ({ spec: `git+file://${clone}` }),
  "built git"() {
    const folder = unpacked();
    const manifest = { ...readJson(folder, "package.json"), scripts: undefined };
    writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
    commitAll(folder);
    const release = () => {
      appendFileSync(join(folder, "README.md"), NEWS);
      commitAll(folder);
    };
    return { spec: `git+file://${folder}`, release };
  },
  archive() {
    const file = join(temporaryFolder(), "pepr.tgz");
    cpSync(join(packed, readdirSync(packed)[0]), file);
    const release = () => {
      const folder = unpacked();
      appendFileSync(join(folder, "README.md"), NEWS);
      create({ file, cwd: join(folder, ".."), gzip: true, sync: true }, ["package"]);
    };
    return { spec: file, release };
  },
};

/** The line of the docs that installs from this kind of source, as words. */
function documentedLine(manager: string, kind: string, spec: string): string[] {
  const page = manager === "npm" && kind !== "archive" ? "README.md" : "docs/install.md";
  const place = kind === "archive" ? /\/path\/to\/pepr-\S+\.tgz/g : /git\+(<URL[^>]*>|file:[^#\s]+)/g;
  const line = readFileSync(join(REPOSITORY, page), "utf8")
    .split("\n")
    .find(line => line.startsWith(`${manager} `) && line.match(place))!;
  return line
    .replace(place, spec)
    .replaceAll("<commit>", git(clone, "rev-parse", "HEAD").trim())
    .split(" ");
}

test("a module can link to an installed copy, as one does that a global pepr makes", async () => {
  const module = temporaryFolder({ "package.json": { dependencies: { pepr: `file:${unpacked()}` } } });
  await runWith(userEnv, module, "npm", "install");
  expect(readJson(module, "node_modules/pepr/package.json").name).toBe("pepr");
});

describe.each(process.env.PEPR_INSTALLS === "all" ? ALL : ALWAYS)(
  "%s, from %s",
  { timeout },
  (tool, kind) => {
    const [manager, major] = tool.split("@");
    const tools = temporaryFolder({ "package.json": {} });
    // Under CI, pnpm would refuse to change a lockfile.
    const env = { ...userEnv, CI: undefined, PATH: `${bin(tools, "")}:${userEnv.PATH}` };
    const run = (cwd: string, ...[command, ...args]: string[]) => runWith(env, cwd, command, ...args);
    // With --no, npx fails where it would fetch the npm package pepr.
    const pepr = (cwd: string, ...args: string[]) =>
      run(cwd, ...(manager === "npm" ? ["npx", "--no", "--"] : ["pnpm", "exec"]), "pepr", ...args);
    const project = temporaryFolder({ "package.json": {} });
    const module = join(project, "first");
    let source: Source;

    beforeAll(async () => {
      await runWith(userEnv, tools, "npm", "install", tool);
      expect(await run(project, manager, "--version")).toMatch(new RegExp(`^${major}\\.`));
      source = SOURCES[kind]();
      await run(project, ...documentedLine(manager, kind, source.spec));
      await pepr(project, "init", "--name", "first", "--yes");
    }, timeout);

    test("init makes a module that builds, with the clients that it need not declare", async () => {
      expect(readdirSync(module)).toContain(manager === "npm" ? "package-lock.json" : "pnpm-lock.yaml");
      appendFileSync(
        join(module, "pepr.ts"),
        'export { K8s } from "kubernetes-fluent-client";\nexport { V1Pod } from "@kubernetes/client-node";\n',
      );
      await pepr(module, "build");
    });

    test.skipIf(!inject("hasControlPlane"))("the module runs", () => expectModuleToRun(module, env));

    if (kind === "git") return;

    test("update installs the later build, also for a module that has no .npmrc", async () => {
      source.release!();
      writeFileSync(join(module, ".npmrc"), "");
      expect(await pepr(module, "update", "--yes")).toContain("tsconfig.json is current");
      expect(readFileSync(join(module, "node_modules/pepr/README.md"), "utf8")).toContain(NEWS);
    });

    test("migrate leaves a module that a plain install completes", async () => {
      const old = temporaryFolder({
        "package.json": {
          version: "1.0.0",
          pepr: { uuid: "old", onError: "reject" },
          dependencies: { pepr: "1.1.4" },
        },
        "pepr.ts":
          'import { PeprModule } from "pepr";\nimport cfg from "./package.json";\nnew PeprModule(cfg, []);',
        ...(manager === "pnpm" && {
          "pnpm-lock.yaml": "lockfileVersion: '9.0'\n",
          "pnpm-workspace.yaml": "allowBuilds: { esbuild: false }\n",
        }),
      });
      expect(await run(old, bin(project, "pepr"), "migrate")).toContain(`run ${manager} install`);
      await run(old, manager, "install");
      await pepr(old, "build", "--no-type-check");
      expect(readJson(old, "dist/registry.json").module.uuid).toBe("old");
    });
  },
);
