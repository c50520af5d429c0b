// Runs a workspace script on a clone that has only Node and npm. Usage: bootstrap.js SCRIPT [ARGUMENT...]
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";

const root = new URL("..", import.meta.url);
// npm also runs `prepare` in an installed copy when a module links to it, as after a global install. That is built.
if (!existsSync(new URL("pnpm-workspace.yaml", root))) process.exit();

const { packageManager } = JSON.parse(readFileSync(new URL("package.json", root), "utf8"));
// `npm install --global <git URL>` hands these down to `prepare`, but they are not meant for this folder.
const env = {
  ...process.env,
  npm_config_global: undefined,
  npm_config_prefix: undefined,
  npm_config_location: undefined,
};

function run(command, args, options) {
  const defaults = { cwd: root, env, stdio: "inherit", shell: process.platform === "win32" };
  const { status, error, stdout } = spawnSync(command, args, { ...defaults, ...options });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
  return stdout;
}

/** Has npx fetch pnpm. It first reads every package of the project that it is in, so it gets an empty one. */
function pathWithPnpm() {
  const cwd = new URL("node_modules/.cache/empty-project/", root);
  mkdirSync(cwd, { recursive: true });
  writeFileSync(new URL("package.json", cwd), "{}");
  const args = ["--yes", "--prefer-offline", "--package", packageManager, "node", "-p", "process.env.PATH"];
  return run("npx", args, { cwd, stdio: ["ignore", "pipe", "inherit"], encoding: "utf8" }).trim();
}

// Windows spells the variable Path.
env[Object.keys(env).find(name => name.toUpperCase() === "PATH")] = pathWithPnpm();
const pnpm = (...args) => run("pnpm", args);

// With scripts on, the install would run `prepare`, which runs this file again.
pnpm("install", "--frozen-lockfile", "--prod=false", "--ignore-scripts", "--loglevel=error");
pnpm("--silent", "run", ...process.argv.slice(2));
