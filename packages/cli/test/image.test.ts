import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { create, extract } from "tar";
import { beforeAll, describe, expect, it } from "vitest";
import { parseAllDocuments } from "yaml";
import { pepr, REPOSITORY, Running, temporaryFolder } from "../../../test/support/cli.js";
import { capabilitySource, moduleFolder, servingCredentials } from "../../../test/support/module.js";
import { findTool } from "../../../test/support/tools.js";

const crane = findTool("crane")!;
const noCrane = { PATH: temporaryFolder() };
const read = (...path: string[]) => readFileSync(join(...path), "utf8");

const ENCODINGS = {
  plain: (tar: Buffer) => tar,
  gzip: gzipSync,
  zstd: () => Buffer.from("28b52ffd", "hex"),
};

function baseArchive(encodings: (keyof typeof ENCODINGS)[] = [], architecture = "amd64"): string {
  const layers = encodings.map((_, index): Buffer =>
    create({ cwd: temporaryFolder({ [index]: architecture }), sync: true }, [String(index)]).read()!,
  );
  const Layers = layers.map((_, index) => `layer-${index}`);
  const diff_ids = layers.map(tar => `sha256:${createHash("sha256").update(tar).digest("hex")}`);
  const cwd = temporaryFolder({
    "manifest.json": [{ Config: "config.json", RepoTags: ["localhost/base:1"], Layers }],
    "config.json": {
      os: "linux",
      architecture,
      config: { Env: ["A=b"] },
      rootfs: { type: "layers", diff_ids },
    },
  });
  layers.forEach((tar, index) => writeFileSync(join(cwd, Layers[index]), ENCODINGS[encodings[index]](tar)));
  create({ cwd, file: join(cwd, "base.tar"), sync: true }, ["manifest.json", "config.json", ...Layers]);
  return join(cwd, "base.tar");
}

function unpack(file: string) {
  const cwd = temporaryFolder();
  extract({ file, cwd, sync: true });
  const [{ Config, RepoTags, Layers }] = JSON.parse(read(cwd, "manifest.json"));
  extract({ file: join(cwd, Layers.at(-1)), cwd, sync: true });
  return { root: cwd, name: RepoTags[0], config: JSON.parse(read(cwd, Config)).config };
}

describe("pepr image", () => {
  it("bakes in the module and its files, reproducibly, under the names that a build then uses", async () => {
    const cwd = moduleFolder("", { config: { includedFiles: ["./data/"] }, files: { "data/a/b.txt": "1" } });
    const make = async () => {
      const flags = ["--with-module", "--no-type-check", "--base", baseArchive()];
      expect(await pepr(["image", ...flags], { cwd, env: noCrane })).toMatchObject({ code: 0 });
      return readFileSync(join(cwd, "dist/images/admission-server.tar"));
    };
    expect((await make()).equals(await make())).toBe(true);

    const { root, name, config } = unpack(join(cwd, "dist/images/admission-server.tar"));
    expect(config).toMatchObject({
      User: "65532:65532",
      Entrypoint: ["node"],
      Env: expect.arrayContaining(["A=b"]),
    });
    expect([config.Cmd[0], `${config.Cmd[1]}/registry.json`].map(path => existsSync(root + path))).toEqual([
      true,
      true,
    ]);
    expect(read(root, "app/data/a/b.txt")).toBe("1");

    const built = async () => {
      await pepr(["build", "--no-type-check", "--module-in-image"], { cwd });
      return read(cwd, "dist/pepr-module-test.yaml");
    };
    expect(await built()).toContain(`image: ${name}\n`);
    writeFileSync(join(cwd, "data/a/b.txt"), "2");
    expect(await built()).not.toContain(name);
  });

  it("gives a combined image a new tag after an edit, and an older one refuses to start", async () => {
    const cwd = moduleFolder("");
    const flags = ["--combined", "--with-module", "--no-type-check", "--base", baseArchive()];
    await pepr(["image", ...flags], { cwd, env: noCrane });
    const { root, name, config } = unpack(join(cwd, "dist/images/controller.tar"));
    const containerFor = async (...flags: string[]) => {
      await pepr(["build", "--no-type-check", "--module-in-image", ...flags], { cwd });
      const objects = parseAllDocuments(read(cwd, "dist/pepr-module-test.yaml")).map(one => one.toJS());
      return objects.find(({ kind }) => kind === "Deployment").spec.template.spec.containers[0];
    };
    const start = async ({ env }: { env: { name: string; value: string }[] }) => {
      const { folder } = servingCredentials();
      return new Running(
        process.execPath,
        config.Cmd.map((path: string) => root + path),
        {
          env: {
            PORT: "0",
            SSL_CERT_PATH: join(folder, "tls.crt"),
            SSL_KEY_PATH: join(folder, "tls.key"),
            PEPR_API_PATH: "path",
            PEPR_BAKED_DIGEST: env.find(({ name }) => name === "PEPR_BAKED_DIGEST")!.value,
          },
        },
      );
    };

    const current = await containerFor("-I", "localhost", "-M", "scoped", "-t", "7");
    expect(current.image).toBe(name);
    await (await start(current)).waitFor(/Server listening/);

    writeFileSync(join(cwd, "pepr.ts"), capabilitySource('Log.info("edited");'));
    expect((await containerFor("-I", "localhost")).image).not.toBe(name);
    const stale = await start(await containerFor("-i", name));
    expect(await stale.finished).toMatchObject({ code: 1, stdout: expect.stringContaining("another build") });
  });

  it("writes contexts and prints the docker lines when there is no crane", async () => {
    const cwd = temporaryFolder();
    const { stdout } = await pepr(["image", "--push", "localhost:5000/team", "-o", "my out"], {
      cwd,
      env: noCrane,
    });
    expect(stdout).toMatch(
      /^docker build -t (localhost:5000\/team\/pepr-watcher:\S+) -t (\S+) 'my out\/images\/watcher'\ndocker push \1\ndocker push \2$/m,
    );
    for (const host of ["admission-server", "watcher"]) {
      const howItRuns = (...path) =>
        read(...path, "Dockerfile").match(/^(WORKDIR|USER|EXPOSE|ENTRYPOINT|CMD) .*/gm);
      expect(howItRuns(cwd, "my out/images", host)).toEqual(howItRuns(REPOSITORY, "packages", host));
      expect(existsSync(join(cwd, "my out/images", host, "app", host, "main.cjs"))).toBe(true);
    }
  });

  it("tags the hosts by their contents, wherever they are installed", async () => {
    const root = temporaryFolder();
    const [cli, installed] = [join(REPOSITORY, "packages/cli"), join(root, "node_modules")];
    const hosts = ["admission-server", "watcher"];
    for (const name of ["cli", ...hosts]) {
      for (const part of ["package.json", "dist", "standalone"])
        cpSync(join(cli, "..", name, part), join(installed, "@pepr", name, part), { recursive: true });
    }
    for (const name of Object.keys(JSON.parse(read(cli, "package.json")).dependencies)) {
      mkdirSync(dirname(join(installed, name)), { recursive: true });
      if (!existsSync(join(installed, name)))
        symlinkSync(join(cli, "node_modules", name), join(installed, name));
    }
    const cwd = moduleFolder("");
    const tagsOfCopy = async () => {
      const args = [join(installed, "@pepr/cli/dist/bin/pepr.js"), "image", "--no-type-check"];
      const { stdout } = await new Running(process.execPath, args, { cwd, env: noCrane }).finished;
      return stdout.match(/localhost\/pepr-admission-server:\S+/g)!;
    };

    const [byContents, byVersion] = await tagsOfCopy();
    expect(byContents).toMatch(new RegExp(`^${byVersion}-[0-9a-f]{12}$`));
    await pepr(["build", "--no-type-check"], { cwd });
    expect(read(cwd, "dist/pepr-module-test.yaml")).toContain(`image: ${byContents}\n`);
    appendFileSync(join(installed, "@pepr/admission-server/standalone/main.cjs"), "// A later commit.");
    expect(await tagsOfCopy()).toEqual([expect.not.stringContaining(byContents), byVersion]);
  });

  describe.skipIf(!crane)("with a registry", () => {
    const run = (...args: string[]) => execFileSync(crane, args, { encoding: "utf8", stdio: "pipe" });
    const options = { cwd: moduleFolder(""), env: { PATH: crane && dirname(crane) } };
    let host: string;
    beforeAll(async () => {
      const registry = new Running(crane, ["registry", "serve", "--address", "127.0.0.1:0"]);
      host = `127.0.0.1:${(await registry.waitFor(/serving on port (\d+)/))[1]}`;
      for (const arch of ["amd64", "arm64"])
        run("push", baseArchive(["plain"], arch), `${host}/base:${arch}`);
      run(
        "index",
        "append",
        "-m",
        `${host}/base:amd64`,
        "-m",
        `${host}/base:arm64`,
        "-t",
        `${host}/base:both`,
      );
    });
    const push = async (prefix: string, ...flags: string[]) => {
      const { code, stdout, stderr } = await pepr(
        ["image", "--push", `${host}/${prefix}`, ...flags],
        options,
      );
      expect(code, stderr).toBe(0);
      return stdout.match(/(?<=^Pushed ).*/gm)!;
    };

    it.each([
      ["pulled", () => `${host}/base:amd64`],
      ["plain", () => baseArchive(["plain"])],
      ["mixed", () => baseArchive(["plain", "gzip"])],
    ])(
      "pushes a valid image on a %s base, under the name that --registry-info implies",
      async (prefix, base) => {
        const names = await push(prefix, "--combined", "--base", base());
        expect(names).toContain(`${host}/${prefix}/custom-pepr-controller:1.0.0`);
        for (const name of names) expect(run("validate", "--remote", name)).toContain("PASS");
      },
    );

    it("pushes one index for several platforms, under the names that a build then uses", async () => {
      const names = await push(
        "index",
        "--base",
        `${host}/base:both`,
        "--platform",
        "linux/amd64,linux/arm64",
      );
      expect(names).toHaveLength(4);
      for (const name of names) {
        const { manifests } = JSON.parse(run("manifest", name));
        expect(manifests.map(({ platform }) => platform.architecture)).toEqual(["amd64", "arm64"]);
      }
      expect(run("validate", "--remote", names[0])).toContain("PASS");
      await pepr(["build", "--no-type-check", "--image-prefix", `${host}/index`], options);
      expect(read(options.cwd, "dist/zarf.yaml")).toContain(names[0]);
      await pepr(["build", "--no-type-check", "--registry-info", host], options);
      expect(read(options.cwd, "dist/zarf.yaml")).toContain(`${host}/custom-pepr-controller:1.0.0"`);
    });

    it.each([
      ["absent:1", "linux/amd64", /crane pull failed/],
      ["base:amd64", "linux/arm64", /is built for linux\/amd64, not linux\/arm64/],
      ["base:amd64", "linux/amd64,linux/arm64", /is built for linux\/amd64, not linux\/arm64/],
      ["base:both", "linux/s390x", /image that is built for that platform/],
    ])("refuses the base %s for %s, and pushes nothing", async (base, platform, message) => {
      const flags = ["--base", `${host}/${base}`, "--platform", platform, "--push", `${host}/refused`];
      expect(await pepr(["image", ...flags], options)).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(message),
      });
      expect(run("catalog", host)).not.toContain("refused");
    });
  });

  it.each([
    [["--base", "absent.tar"], {}, /absent.tar does not exist/],
    [["--base", "package.json"], {}, /is not an image archive/],
    [["--base", baseArchive(["gzip", "zstd"])], {}, /layer in zstd/],
    [["--base", baseArchive(), "--platform", "linux/arm64"], {}, /is built for linux\/amd64/],
    [["--platform", "arm64"], {}, /is not a platform/],
    [["--platform", "linux/amd64,linux/arm64"], {}, /Add --push/],
    [["--push", "https://localhost/"], {}, /no scheme/],
    [["--with-module", "--no-type-check"], { includedFiles: ["../other"] }, /not inside the module's folder/],
    [["--with-module", "--no-type-check"], { includedFiles: ["absent"] }, /"absent" .* does not exist/],
  ])("refuses, before it writes, case %#", async (flags, config, message) => {
    const cwd = moduleFolder("", { config });
    const { code, stderr } = await pepr(["image", ...flags], { cwd, env: noCrane });
    expect([code, stderr, existsSync(join(cwd, "dist"))]).toEqual([1, expect.stringMatching(message), false]);
  });
});
