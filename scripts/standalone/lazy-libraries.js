import { hash } from "node:crypto";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { build } from "esbuild";

const ROOT = join(import.meta.dirname, "../..");
const CLIENT = "@kubernetes/client-node";

/** Libraries that many modules never call. Each becomes a file that loads when an export is first read. */
const HEAVY = [
  CLIENT,
  "@opentelemetry/api",
  "hpagent",
  "js-yaml",
  "jsonpath-plus",
  "node-fetch",
  "node-forge",
  "openid-client",
  "pino-pretty",
  "ramda",
  "semver",
  "socks",
  "socks-proxy-agent",
  "undici",
];

/** client-node's own index files, which its root re-exports. */
const CLIENT_BARREL = /(^|\/)gen\/(index|models\/all)\.js$/;

/** The runtime's list of what it uses of the OpenTelemetry libraries, which become one file together. */
const OPENTELEMETRY = /^\.\/opentelemetry\.js$/;
/** From their ES modules, esbuild can leave out metrics, logs and the semantic conventions. */
const TREE_SHAKEN = { mainFields: ["module"], conditions: ["module"], keepNames: false };

/** An esbuild plugin that swaps each heavy library for getters, and writes the files behind them. */
export function lazyLibraries(options) {
  const files = new Map();

  function setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\.\/lazy\// }, ({ path }) => ({ path, external: true }));
    onResolve({ filter: new RegExp(`^(${HEAVY.join("|")})$|${CLIENT_BARREL.source}`) }, args => {
      const name = CLIENT_BARREL.test(args.path) ? CLIENT : args.path;
      if (!files.has(name)) files.set(name, createRequire(args.importer).resolve(name));
      const isShared = name === CLIENT && args.namespace !== "shared";
      return { path: name, namespace: isShared ? "shared" : "lazy", sideEffects: false };
    });
    // Otherwise esbuild would copy client-node's 800 getters for each file that imports one.
    onLoad({ filter: /./, namespace: "shared" }, () => ({ contents: `export * from "${CLIENT}";` }));
    onResolve({ filter: OPENTELEMETRY }, ({ resolveDir }) => {
      files.set("opentelemetry", join(resolveDir, "opentelemetry.ts"));
      return { path: "opentelemetry", namespace: "lazy", sideEffects: false };
    });
    onLoad({ filter: /./, namespace: "lazy" }, async ({ path: name }) => {
      const file = files.get(name);
      const chunk = `${name.replace(/^@/, "").replace("/", "-")}.cjs`;
      const folder = await bundledOnce(file, chunk, {
        ...options,
        ...(name === "opentelemetry" && TREE_SHAKEN),
      });
      cpSync(folder, join(options.outdir, "lazy"), { recursive: true });
      const inlined = name === CLIENT ? lightClientExports(dirname(file)) : {};
      const deferred = Object.keys(createRequire(file)(join(folder, chunk))).filter(key => !(key in inlined));
      const contents = [
        "const define = (name, load) => Object.defineProperty(exports, name, { enumerable: true, get: () => load()[name] });",
        `let library; const load = () => (library ??= require("./lazy/${chunk}"));`,
        `for (const name of ${JSON.stringify(deferred)}) define(name, load);`,
        ...Object.entries(inlined).map(
          ([key, path]) => `define("${key}", () => require(${JSON.stringify(path)}));`,
        ),
      ];
      return { contents: contents.join("\n"), resolveDir: dirname(file) };
    });
  }

  return { name: "lazy-libraries", setup };
}

/** Three packages need the same files, which change only with the lockfile, the entry or these options. */
async function bundledOnce(entry, chunk, { outdir, ...options }) {
  const lockfile = readFileSync(join(ROOT, "pnpm-lock.yaml"), "utf8");
  const key = hash("sha256", lockfile + entry + readFileSync(entry) + JSON.stringify(options)).slice(0, 16);
  const folder = join(ROOT, "node_modules/.cache/lazy-libraries", key);
  if (existsSync(folder)) return folder;
  const draft = `${folder}.${process.pid}`;
  await build({ ...options, entryPoints: [entry], outfile: join(draft, chunk) });
  // Another package's build can have got there first.
  await rename(draft, folder).catch(() => rm(draft, { recursive: true }));
  return folder;
}

/** What kubernetes-fluent-client needs of client-node, by the small file that holds each. */
function lightClientExports(directory) {
  const upstream = createRequire(import.meta.url).resolve("kubernetes-fluent-client/dist/upstream.js");
  const models = [...readFileSync(upstream, "utf8").matchAll(/(\w*V\d\w+) as \w+/g)].map(match => match[1]);
  // Otherwise the hosts would still work, but load all of client-node at every start.
  if (!models.includes("V1Pod")) throw new Error(`Found no models in ${upstream}. Update the pattern.`);
  return {
    KubeConfig: join(directory, "config.js"),
    PatchStrategy: join(directory, "patch.js"),
    ...Object.fromEntries(models.map(model => [model, join(directory, "gen/models", `${model}.js`)])),
  };
}
