import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { ensurePrograms } from "@pepr/control-plane";
import { create } from "tar";
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { stringify } from "yaml";
import setUpTests from "../../../test/support/global-setup.js";

const PLATFORM = `${process.platform}-${process.arch === "x64" ? "amd64" : process.arch}`;

let root, env, server, files, requested;

beforeEach(async () => {
  root = mkdtempSync(join(tmpdir(), "pepr-programs-"));
  [files, requested] = [{}, []];
  server = createServer(({ url }, response) => {
    requested.push(url);
    if (typeof files[url] === "function") files[url](response);
    else response.writeHead(files[url] ? 200 : 404).end(files[url]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  env = { PATH: "", PEPR_CACHE_DIR: join(root, "cache"), PEPR_ENVTEST_INDEX: urlOf("/index.yaml") };
});

afterEach(() => {
  server.close().closeAllConnections();
  rmSync(root, { recursive: true });
});

const urlOf = path => `http://127.0.0.1:${server.address().port}${path}`;
const cached = (...path) => join(root, "cache", "control-plane", ...path);

function script(folder, name, body) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return folder;
}

function programs(folder, version = "1.34.0", names = ["etcd", "kube-apiserver", "kubectl"]) {
  for (const name of names) script(folder, name, `echo Kubernetes v${version}`);
  return folder;
}

async function publish(versions) {
  const releases = {};
  for (const version of versions) {
    programs(join(root, version, "controller-tools", "envtest"), version);
    const name = `envtest-v${version}-${PLATFORM}.tar.gz`;
    files[`/${name}`] = await buffer(create({ cwd: join(root, version), gzip: true }, ["controller-tools"]));
    const hash = createHash("sha512").update(files[`/${name}`]).digest("hex");
    releases[`v${version}`] = { [name]: { hash, selfLink: urlOf(`/${name}`) } };
  }
  files["/index.yaml"] = stringify({ releases });
  return `/envtest-v${versions[0]}-${PLATFORM}.tar.gz`;
}

describe("finding the programs", () => {
  it("prefers KUBEBUILDER_ASSETS, then PATH, then the cache", async () => {
    const folders = [join(root, "assets"), join(root, "path"), cached("1.34", "bin")];
    const [KUBEBUILDER_ASSETS, PATH] = folders.map(folder => programs(folder));
    for (const [index, extra] of [{ KUBEBUILDER_ASSETS, PATH }, { PATH }, {}].entries()) {
      const [etcd, apiServer, kubectl] = ["etcd", "kube-apiserver", "kubectl"].map(name =>
        join(folders[index], name),
      );
      expect(await ensurePrograms({ env: { ...env, ...extra } })).toEqual({ etcd, apiServer, kubectl });
    }
    expect(requested).toEqual([]);
  });

  it("takes each program from the first folder of PATH where it can run", async () => {
    mkdirSync(join(root, "first", "etcd"), { recursive: true });
    writeFileSync(join(root, "first", "kube-apiserver"), "", { mode: 0o644 });
    const second = programs(join(root, "second"), "1.34.0", ["etcd"]);
    const PATH = [join(root, "first"), second, programs(join(root, "third"))].join(delimiter);
    const { etcd, apiServer } = await ensurePrograms({ env: { ...env, PATH } });
    expect([etcd, apiServer]).toEqual([join(second, "etcd"), join(root, "third", "kube-apiserver")]);
  });

  it("passes over another version on PATH", async () => {
    const PATH = programs(join(root, "path"), "1.34.0");
    const wanted = programs(cached("1.3", "bin"), "1.3.0");
    const found = await ensurePrograms({ env: { ...env, PATH, PEPR_KUBERNETES_VERSION: "v1.3" } });
    expect(found.etcd).toBe(join(wanted, "etcd"));
  });

  it("names a setting that is wrong", async () => {
    const KUBEBUILDER_ASSETS = programs(join(root, "assets"), "1.34.0", ["etcd"]);
    const find = kubernetesVersion =>
      ensurePrograms({ env: { ...env, KUBEBUILDER_ASSETS }, kubernetesVersion });
    await expect(find()).rejects.toThrow("does not hold both etcd and kube-apiserver");
    programs(KUBEBUILDER_ASSETS);
    await expect(find("1.30")).rejects.toThrow("does not hold kube-apiserver 1.30");
    await expect(find("../latest")).rejects.toThrow("is not a Kubernetes version");
  });
});

describe("installing them", () => {
  it("uses conda-forge alone when a conda is there", async () => {
    const source = programs(join(root, "source"));
    const body = `echo "$@" > ${root}/arguments; /bin/mkdir "$5"; /bin/cp -R ${source} "$5/bin"`;
    const { etcd } = await ensurePrograms({
      env: { ...env, PATH: script(join(root, "path"), "mamba", body) },
    });
    expect([etcd, requested]).toEqual([cached("1.34", "bin", "etcd"), []]);
    expect(readFileSync(join(root, "arguments"), "utf8")).toContain(
      "--override-channels -c conda-forge kubernetes-server=1.34",
    );
  });

  it("downloads the newest envtest release of the version when conda fails, once", async () => {
    const newest = await publish(["1.34.10", "1.34.9", "1.35.0", "1.34.11-rc.0"]);
    env.PATH = script(join(root, "path"), "conda", "exit 1");
    const progress = [];
    const found = await ensurePrograms({ env, onProgress: line => progress.push(line) });
    expect(readFileSync(found.apiServer, "utf8")).toContain("v1.34.10");
    expect(progress).toEqual([expect.stringContaining("conda-forge"), expect.stringContaining("envtest")]);
    expect(await ensurePrograms({ env })).toEqual(found);
    expect(requested).toEqual(["/index.yaml", newest]);
  });

  it("lets two installations race", async () => {
    await publish(["1.34.1"]);
    const [first, second] = await Promise.all([ensurePrograms({ env }), ensurePrograms({ env })]);
    expect([first, readdirSync(cached())]).toEqual([second, ["1.34"]]);
    expect(existsSync(first.etcd)).toBe(true);
  });

  it.for([
    ["a wrong checksum", "the checksum of", archive => (files[archive] = Buffer.from("tampered"))],
    ["a missing archive", "answered 404", archive => delete files[archive]],
    ["an index without the version", "lists no release of 1.34", () => (files["/index.yaml"] = "<html>")],
    [
      "a broken download",
      "Cannot install",
      archive => (files[archive] = response => response.write("part", () => response.destroy())),
    ],
  ])("keeps nothing after %s", async ([, message, spoil]) => {
    spoil(await publish(["1.34.1"]));
    await expect(ensurePrograms({ env })).rejects.toThrow(message);
    expect(readdirSync(cached())).toEqual([]);
  });

  it("keeps nothing after Ctrl-C", async () => {
    const archive = await publish(["1.34.1"]);
    const entry = new URL("../dist/index.js", import.meta.url);
    const program = `import("${entry}").then(({ ensurePrograms }) => ensurePrograms())`;
    const installer = spawn(process.execPath, ["-e", program], { env });
    files[archive] = () => installer.kill("SIGINT");
    expect(await once(installer, "exit")).toEqual([null, "SIGINT"]);
    await expect.poll(() => readdirSync(cached())).toEqual([]);
  });

  it("keeps nothing when it is cancelled", async () => {
    const cancel = new AbortController();
    files[await publish(["1.34.1"])] = response => response.write("part", () => cancel.abort());
    await expect(ensurePrograms({ env, signal: cancel.signal })).rejects.toThrow("aborted");
    expect(readdirSync(cached())).toEqual([]);
  });
});

it("skips the cluster tests with a reason when there are no programs, but fails in CI", async () => {
  const printed = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => void (vi.unstubAllEnvs(), printed.mockRestore()));
  for (const [name, value] of Object.entries({ ...env, KUBEBUILDER_ASSETS: "", CI: "" }))
    vi.stubEnv(name, value);
  const provide = vi.fn();
  await setUpTests({ provide });
  expect(provide).toHaveBeenCalledWith("hasControlPlane", false);
  expect(printed).toHaveBeenLastCalledWith(expect.stringMatching(/answered 404.*are skipped/s));
  vi.stubEnv("CI", "true");
  await expect(setUpTests({ provide })).rejects.toThrow("Cannot install etcd");
});
