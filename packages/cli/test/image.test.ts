import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { create, extract } from "tar";
import { describe, expect, it } from "vitest";
import { parseAllDocuments } from "yaml";
import { pepr, REPOSITORY, Running, temporaryFolder } from "../../../test/support/cli.js";
import { capabilitySource, moduleFolder, servingCredentials } from "../../../test/support/module.js";
import { findTool } from "../../../test/support/tools.js";

const crane = findTool("crane")!;
const noCrane = { PATH: temporaryFolder() };
const read = (...path: string[]) => readFileSync(join(...path), "utf8");

/** An image with no layer. */
function baseArchive(): string {
  const cwd = temporaryFolder({
    "manifest.json": [{ Config: "config.json", RepoTags: ["localhost/base:1"], Layers: [] }],
    "config.json": {
      os: "linux",
      architecture: "amd64",
      config: { Env: ["A=b"] },
      rootfs: { type: "layers", diff_ids: [] },
    },
  });
  create({ cwd, file: join(cwd, "base.tar"), sync: true }, ["manifest.json", "config.json"]);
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
      const { folder } = await servingCredentials();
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
      /^docker build -t (localhost:5000\/team\/pepr-watcher:\S+) 'my out\/images\/watcher'\ndocker push \1$/m,
    );
    for (const host of ["admission-server", "watcher"]) {
      const howItRuns = (...path) =>
        read(...path, "Dockerfile").match(/^(WORKDIR|USER|EXPOSE|ENTRYPOINT|CMD) .*/gm);
      expect(howItRuns(cwd, "my out/images", host)).toEqual(howItRuns(REPOSITORY, "packages", host));
      expect(existsSync(join(cwd, "my out/images", host, "app", host, "main.cjs"))).toBe(true);
    }
  });

  it.skipIf(!crane)("pulls its base from a registry and pushes to it", async () => {
    const registry = new Running(crane, ["registry", "serve", "--address", "127.0.0.1:0"]);
    const prefix = `127.0.0.1:${(await registry.waitFor(/serving on port (\d+)/))[1]}`;
    const options = { cwd: moduleFolder(""), env: { PATH: dirname(crane) } };
    execFileSync(crane, ["push", baseArchive(), `${prefix}/base:1`], { stdio: "pipe" });

    const pushed = await pepr(
      ["image", "--combined", "--base", `${prefix}/base:1`, "--push", prefix],
      options,
    );
    const name = `${prefix}/custom-pepr-controller:1.0.0`;
    expect(pushed).toMatchObject({ code: 0, stdout: `Pushed ${name}\n` });
    expect(execFileSync(crane, ["validate", "--remote", name], { encoding: "utf8" })).toContain("PASS");
    await pepr(["build", "--no-type-check", "--registry-info", prefix], options);
    expect(read(options.cwd, "dist/zarf.yaml")).toContain(name);

    const missing = await pepr(["image", "--base", `${prefix}/absent:1`], options);
    expect(missing).toMatchObject({ code: 1, stderr: expect.stringContaining("crane pull failed") });
  });

  it.each([
    [["--base", "absent.tar"], {}, /absent.tar does not exist/],
    [["--base", "package.json"], {}, /is not an image archive/],
    [["--push", "https://localhost/"], {}, /no scheme/],
    [["--with-module", "--no-type-check"], { includedFiles: ["../other"] }, /not inside the module's folder/],
    [["--with-module", "--no-type-check"], { includedFiles: ["absent"] }, /"absent" .* does not exist/],
  ])("refuses %j %j before it writes", async (flags, config, message) => {
    const cwd = moduleFolder("", { config });
    const { code, stderr } = await pepr(["image", ...flags], { cwd, env: noCrane });
    expect([code, stderr, existsSync(join(cwd, "dist"))]).toEqual([1, expect.stringMatching(message), false]);
  });
});
