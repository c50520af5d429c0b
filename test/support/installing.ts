import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { request } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { parseAllDocuments } from "yaml";
import { REPOSITORY, Running, temporaryFolder, type ProcessOptions } from "./cli.js";

export const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));

// As in a user's shell: nothing of this checkout's on PATH, and none of the settings of the script that runs the tests.
export const userEnv = {
  ...Object.fromEntries(
    Object.keys(process.env)
      .filter(name =>
        /^(npm_(package_|lifecycle_|config_(user_agent|allow_))|VITEST|NODE_ENV|NODE_PATH)/.test(name),
      )
      .map(name => [name, undefined]),
  ),
  PATH: process.env
    .PATH!.split(":")
    .filter(folder => !folder.includes("node_modules"))
    .join(":"),
  NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
  NO_COLOR: "1",
  npm_config_audit: "false",
  npm_config_prefer_offline: "true",
  // Each copy of the source would otherwise repeat the same build.
  TURBO_CACHE_DIR: join(REPOSITORY, ".turbo/cache"),
};

/** Runs a command that must succeed, and gives its output. */
export async function runWith(env: ProcessOptions["env"], cwd: string, command: string, ...args: string[]) {
  const running = new Running(command, args, { cwd, env });
  const { code, stdout } = await running.finished;
  expect(code, `${command} ${args.join(" ")}\n${running.output}`).toBe(0);
  return stdout;
}
export const bin = (project: string, name: string) => join(project, "node_modules/.bin", name);

export const git = (cwd: string, ...args: string[]) => execFileSync("git", args, { cwd, encoding: "utf8" });

/** Makes `folder` a repository if it is none, and commits what is in it. */
export function commitAll(folder: string) {
  const settings = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"];
  git(folder, "init", "--quiet");
  git(folder, "add", "--all");
  git(folder, ...settings.flatMap(setting => ["-c", setting]), "commit", "--quiet", "--message=Snapshot");
}

/** A repository of the working tree as it is now, with nothing installed or built. */
export function freshClone() {
  const clone = temporaryFolder();
  for (const file of git(REPOSITORY, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split(
    "\0",
  )) {
    if (file && existsSync(join(REPOSITORY, file))) cpSync(join(REPOSITORY, file), join(clone, file));
  }
  commitAll(clone);
  return clone;
}

/** What the API server answers to each of the module's samples. */
async function applySamples(module: string, kubeconfig: string) {
  const { clusters, users } = readJson(kubeconfig);
  const { server, "certificate-authority-data": ca } = clusters[0].cluster;
  const headers = { authorization: `Bearer ${users[0].user.token}`, "content-type": "application/json" };
  const answers = [];
  for (const sample of parseAllDocuments(
    readFileSync(join(module, "capabilities/hello-pepr.samples.yaml"), "utf8"),
  )) {
    const { namespace } = sample.toJS().metadata;
    const call = request(`${server}/api/v1/namespaces${namespace ? `/${namespace}/configmaps` : ""}`, {
      method: "POST",
      headers,
      ca: atob(ca),
      agent: false,
    });
    const [response] = await once(call.end(JSON.stringify(sample)), "response");
    answers.push(JSON.parse(await text(response)));
  }
  return answers;
}

/** Runs a new module under `pepr dev --local`, where it must patch one of its samples and deny one. */
export async function expectModuleToRun(
  module: string,
  env: ProcessOptions["env"],
  meanwhile?: (kubeconfig: string) => Promise<void>,
) {
  const dev = new Running(bin(module, "pepr"), ["dev", "--local", "--no-type-check"], { cwd: module, env });
  const [, kubeconfig] = await dev.waitFor(/export KUBECONFIG='(.*)'[^]*Ready/);
  expect(await applySamples(module, kubeconfig)).toMatchObject([
    { kind: "Namespace" },
    { metadata: { labels: { hello: "pepr" } } },
    { status: "Failure", message: expect.stringContaining("belongs in a Secret") },
  ]);
  await meanwhile?.(kubeconfig);
  expect((await dev.stop("SIGINT")).code).toBe(0);
}
