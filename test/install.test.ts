import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, inject, onTestFinished, test } from "vitest";
import { REPOSITORY, temporaryFolder } from "./support/cli.js";
import {
  bin,
  expectModuleToRun,
  freshClone,
  readJson,
  runWith,
  userEnv as env,
} from "./support/installing.js";
import { startHost } from "./support/module.js";

const timeout = 900_000;
const needsCluster = test.skipIf(!inject("hasControlPlane"));
const run = (cwd: string, command: string, ...args: string[]) => runWith(env, cwd, command, ...args);

/** Who the installed SDK's `K8s` is under `as: deployer`. npm has installed the fluent client without our patch. */
function impersonatedUser(project: string, sdk: string, kubeconfig: string) {
  const config = readJson(kubeconfig);
  config.users[0].user.as = "deployer";
  const script = `import { K8s } from "${sdk}";
    import { GenericKind, RegisterKind } from "kubernetes-fluent-client";
    process.env.KUBECONFIG = process.argv[1];
    class Review extends GenericKind {}
    RegisterKind(Review, { group: "authentication.k8s.io", version: "v1", kind: "SelfSubjectReview" });
    console.log((await K8s(Review).Create({})).status.userInfo.username);`;
  return run(
    project,
    "node",
    "--input-type=module",
    "-e",
    script,
    join(temporaryFolder({ config }), "config"),
  );
}

/** From an empty folder to an enforced policy. `module` is the new module's folder once the suite has begun. */
function newcomersPath(sdk: string, sources: () => Promise<string[]>) {
  const project = temporaryFolder({ "package.json": {} });
  const module = join(project, "first");

  beforeAll(async () => {
    await run(project, "npm", "install", ...(await sources()));
    await run(project, bin(project, "pepr"), "init", "--name", "first", "--yes");
  }, timeout);

  test("gives the three commands, and one SDK to both require and import", async () => {
    for (const name of ["pepr", "pepr-admission-server", "pepr-watcher"]) {
      expect(await run(project, bin(project, name), "--help")).toContain(`${name} `);
    }
    const script = `import("${sdk}").then(sdk => console.log(typeof sdk.Capability, sdk.K8s === require("${sdk}").K8s))`;
    expect(await run(project, "node", "-e", script)).toBe("function true\n");
  });

  test("makes a module that passes its tests and builds", { timeout }, async () => {
    expect(await run(module, "npm", "test")).toMatch(/Tests +\d+ passed/);
    await run(module, "npm", "run", "build");
    expect(readJson(module, "dist/registry.json").capabilities[0].name).toBe("hello-pepr");
  });

  test("makes a module of the policy library, which passes its tests and builds", async () => {
    // Within the first module it needs no install of its own.
    await run(
      module,
      bin(module, "pepr"),
      "init",
      "--name",
      "library",
      "--template",
      "policies",
      "-s",
      "--yes",
    );
    const library = join(module, "library");
    onTestFinished(() => rmSync(library, { recursive: true }));
    expect(await run(library, bin(module, "vitest"), "run")).toMatch(/Tests +2 passed/);
    await run(library, bin(module, "pepr"), "build");
    const bundle = readFileSync(
      join(library, `dist/pepr-${readJson(library, "package.json").pepr.uuid}.js`),
      "utf8",
    );
    expect([/no-floating-tags/.test(bundle), /allowed-registries|sigstore/.test(bundle)]).toEqual([
      true,
      false,
    ]);
  });

  needsCluster("runs it under pepr dev --local, which patches one sample and denies one", async () => {
    await expectModuleToRun(module, env, async kubeconfig => {
      expect(await impersonatedUser(project, sdk, kubeconfig)).toBe("deployer\n");
    });
  });
  return module;
}

const clone = freshClone();

needsCluster("npm start, on a fresh clone, shows each part at work", { timeout }, async () => {
  const shown = await run(clone, "npm", "start");
  expect(shown).toContain("patched /spec/securityContext/runAsNonRoot = true");
  expect(shown).toMatch(/warned +nginx:latest/);
  expect(shown).toMatch(/denied +Pod privileged: .*must not be privileged/);
  expect(shown).toContain("image/web = nginx:1.27");
  expect(shown).toMatch(/created +Service default\/shop[^]*repaired[^]*gone/);
});

describe("installing the packed archives", () => {
  const archives = temporaryFolder();
  newcomersPath("@pepr/sdk", async () => {
    await run(clone, "node", "scripts/bootstrap.js", "pack:all", "--pack-destination", archives);
    return readdirSync(archives).map(file => join(archives, file));
  });

  test(
    "the SDK alone brings no fastify, and yargs and esbuild only through kubernetes-fluent-client",
    { timeout },
    async () => {
      const library = temporaryFolder({ "package.json": {} });
      const sdk = readdirSync(archives).find(file => file.startsWith("pepr-sdk-"))!;
      await run(library, "npm", "install", "--package-lock-only", join(archives, sdk));
      const { packages } = readJson(library, "package-lock.json");
      const dependentsOf = (name: string): string[] =>
        Object.keys(packages)
          .filter(path => name in { ...packages[path].dependencies, ...packages[path].optionalDependencies })
          .map(path => path.replace(/.*node_modules\//, ""));
      expect(["fastify", "yargs", "esbuild", "tsx"].map(dependentsOf)).toEqual([
        [],
        ["kubernetes-fluent-client"],
        ["tsx"],
        ["kubernetes-fluent-client"],
      ]);
    },
  );
});

describe("installing from git", () => {
  const module = newcomersPath("pepr", async () => ["--allow-git=root", `pepr@git+file://${clone}`]);

  /** Puts a module written for Pepr where it finds the installed packages. */
  function adopt(name: string) {
    const folder = join(module, "adopted", name);
    cpSync(join(REPOSITORY, "test/drop-in", name), folder, { recursive: true });
    return folder;
  }

  test.each([
    ["commonjs", "true,CREATEORUPDATE,a: 1,1,36,3,YQ=="],
    ["esm", "CREATE,ADDED,V1ObjectMeta,3,file:"],
  ])("a %s module for Pepr type-checks, builds and runs unchanged", { timeout }, async (name, message) => {
    const folder = adopt(name);
    await run(folder, bin(module, "tsc"), "--skipLibCheck");
    await run(folder, bin(module, "pepr"), "build");

    const dist = join(folder, "dist");
    const host = await startHost("admission-server", {
      folder,
      dist,
      registry: readJson(dist, "registry.json"),
    });
    const { body } = await host.request(`/validate/${host.apiPath}`, {
      apiVersion: "admission.k8s.io/v1",
      kind: "AdmissionReview",
      request: {
        uid: "1",
        operation: "CREATE",
        kind: { group: "", version: "v1", kind: "ConfigMap" },
        resource: { group: "", version: "v1", resource: "configmaps" },
        userInfo: {},
        object: { metadata: { name: "a", namespace: "default" } },
      },
    });
    expect(body.response.status.message).toBe(message);
    await host.stop();
  });

  test('its vitest tests, which mock "pepr", pass', async () => {
    expect(await run(adopt("esm"), bin(module, "vitest"), "run")).toMatch(/Tests +3 passed/);
  });
});
