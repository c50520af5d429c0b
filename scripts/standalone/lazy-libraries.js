import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const CLIENT = "@kubernetes/client-node";

/** Libraries that many modules never call. Each becomes a file that loads when an export is first read. */
const HEAVY = [
  CLIENT,
  "hpagent",
  "js-yaml",
  "jsonpath-plus",
  "node-fetch",
  "node-forge",
  "openid-client",
  "pino-pretty",
  "ramda",
  "socks-proxy-agent",
  "undici",
];

/** client-node's own index files, which its root re-exports. */
const CLIENT_BARREL = /(^|\/)gen\/(index|models\/all)\.js$/;

/** An esbuild plugin that swaps each heavy library for getters, and the entry points of the files behind them. */
export function lazyLibraries() {
  const files = new Map();
  const chunkOf = name => `lazy/${name.replace(/^@/, "").replace("/", "-")}`;

  function setup(build) {
    build.onResolve({ filter: /^\.\/lazy\// }, ({ path }) => ({ path, external: true }));
    build.onResolve({ filter: new RegExp(`^(${HEAVY.join("|")})$|${CLIENT_BARREL.source}`) }, args => {
      const name = CLIENT_BARREL.test(args.path) ? CLIENT : args.path;
      if (!files.has(name)) files.set(name, createRequire(args.importer).resolve(name));
      return { path: name, namespace: "lazy", sideEffects: false };
    });
    build.onLoad({ filter: /./, namespace: "lazy" }, ({ path: name }) => {
      const file = files.get(name);
      const inlined = name === CLIENT ? lightClientExports(dirname(file)) : {};
      const deferred = Object.keys(createRequire(file)(file)).filter(key => !(key in inlined));
      const contents = [
        "const define = (name, load) => Object.defineProperty(exports, name, { enumerable: true, get: () => load()[name] });",
        `let library; const load = () => (library ??= require("./${chunkOf(name)}.cjs"));`,
        `for (const name of ${JSON.stringify(deferred)}) define(name, load);`,
        ...Object.entries(inlined).map(
          ([key, path]) => `define("${key}", () => require(${JSON.stringify(path)}));`,
        ),
      ];
      return { contents: contents.join("\n"), resolveDir: dirname(file) };
    });
  }

  return {
    plugin: { name: "lazy-libraries", setup },
    chunks: () => [...files].map(([name, file]) => ({ in: file, out: chunkOf(name) })),
  };
}

/** What kubernetes-fluent-client needs of client-node, by the small file that holds each. */
function lightClientExports(directory) {
  const upstream = createRequire(import.meta.url).resolve("kubernetes-fluent-client/dist/upstream.js");
  const models = [...readFileSync(upstream, "utf8").matchAll(/(\w*V\d\w+) as \w+/g)].map(match => match[1]);
  return {
    KubeConfig: join(directory, "config.js"),
    PatchStrategy: join(directory, "patch.js"),
    ...Object.fromEntries(models.map(model => [model, join(directory, "gen/models", `${model}.js`)])),
  };
}
