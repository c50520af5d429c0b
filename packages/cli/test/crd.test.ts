import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { Capability } from "@pepr/sdk";
import { load } from "js-yaml";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { pepr, temporaryFolder } from "../../../test/support/cli.js";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { typeProblems } from "../../../test/support/type-check.js";
import { generateCrds } from "../src/crd/generate.js";
import { importCrds } from "../src/crd/import.js";

const GATEWAY = join(import.meta.dirname, "fixtures/gateway.crd.yaml");
const read = (...path) => readFileSync(join(...path), "utf8");
const gateway = read(GATEWAY);

const typesFile = (body, details = "") =>
  `// Kind: Shop\n// Group: retail\n// Domain: example.com\nexport const details = { plural: "shops", ${details} };\n${body}`;

/** Runs in this process, which spares loading the compiler for each case. */
function generate(files) {
  const folder = temporaryFolder(files);
  const before = process.cwd();
  process.chdir(folder);
  try {
    generateCrds("crds");
    return read(folder, "crds/shop.yaml");
  } catch (error) {
    expect(existsSync("crds")).toBe(false);
    throw error;
  } finally {
    process.chdir(before);
  }
}

async function importText(text) {
  const folder = temporaryFolder({ "crd.yaml": text });
  await importCrds({ source: join(folder, "crd.yaml"), output: join(folder, "out") });
  return Object.fromEntries(readdirSync(join(folder, "out")).map(name => [name, read(folder, "out", name)]));
}

vi.spyOn(console, "log").mockReturnValue();
vi.spyOn(console, "error").mockReturnValue();

describeWithCluster("CRDs on a real API server", cluster => {
  const applyYaml = (name, yaml) =>
    cluster.must(
      "PATCH",
      `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${name}?fieldManager=test&fieldValidation=Strict`,
      yaml,
      "application/apply-patch+yaml",
    );

  test("create, generate and import lead from flags to a class", async () => {
    const options = { cwd: temporaryFolder(), env: { KUBECONFIG: cluster.kubeconfig } };
    const create = [
      "crd",
      "create",
      "-g",
      "apps",
      "-v",
      "v1beta1",
      "-k",
      "Policy",
      "-s",
      "pol",
      "-S",
      "Cluster",
    ];
    expect((await pepr(create, options)).code).toBe(0);
    expect((await pepr(create, options)).stderr).toContain("api/v1beta1/policy_types.ts already exists");
    expect((await pepr(["crd", "generate", "-o", "out"], options)).code).toBe(0);

    const { spec } = await applyYaml("policies.apps.pepr.dev", read(options.cwd, "out/policy.yaml"));
    expect(spec).toMatchObject({
      scope: "Cluster",
      names: { kind: "Policy", shortNames: ["pol"] },
      versions: [{ name: "v1beta1", subresources: { status: {} } }],
    });

    await pepr(["crd", "import", "policies.apps.pepr.dev", "--context", "pepr-none"], options);
    expect(existsSync(join(options.cwd, "generated"))).toBe(false);
    await pepr(["crd", "import", "policies.apps.pepr.dev"], options);
    const { Policy } = await import(join(options.cwd, "generated/policy-v1beta1.ts"));
    const { When, bindings } = new Capability({ name: "a", description: "" });
    When(Policy).IsCreated().Watch(vi.fn());
    expect(bindings[0].kind).toEqual({
      group: "apps.pepr.dev",
      version: "v1beta1",
      kind: "Policy",
      plural: "policies",
    });
    expect(Object.keys(new Policy())).not.toContain("spec");
  });

  test("a generated schema keeps what the types allow, and refuses what they do not", async () => {
    const yaml = generate({
      "api/v1/shared.ts": `export interface Named { Name: string }
        export enum Tier { Gold = "gold", On = "on" }
        export type List<T> = { items: readonly T[] };`,
      "api/v1alpha1/shop_types.ts": typesFile("export interface ShopSpec {}"),
      "api/v1/shop_types.ts": typesFile(
        `import { Tier, type List, type Named } from "./shared";
        export interface ShopSpec extends Named {
          /** Who pays: "them". */
          tier: Tier;
          open?: boolean;
          since?: Date | null;
          port?: number | string;
          /** @integer @minimum 1 @default 2 */
          tills?: number;
          /** @pattern ^[a-z]+$
           * @maxItems 2 */
          tags?: string[];
          prices?: Record<string, number>;
          extra?: Record<string, unknown>;
          staff?: List<Pick<Named, "Name"> & { id?: string & { brand: 1 } }>;
          pay?: { by: "card"; number: string } | { by: "cash"; number?: never };
        }
        type ShopStatusCondition = { reason: string };`,
        "storage: true",
      ),
    });
    const { spec: crd } = await applyYaml("shops.retail.example.com", yaml);
    expect(crd.versions.map(({ name, storage }) => [name, storage])).toEqual([
      ["v1", true],
      ["v1alpha1", false],
    ]);
    const { spec: schema, status } = crd.versions[0].schema.openAPIV3Schema.properties;
    expect(schema.properties.tier.description).toBe('Who pays: "them".');
    expect(status.properties.conditions.items.required).toEqual(["reason"]);

    const shops = "/apis/retail.example.com/v1/namespaces/default/shops";
    await expect.poll(async () => (await cluster.request("GET", shops)).status).toBe(200);
    const create = spec =>
      cluster.request("POST", `${shops}?dryRun=All`, {
        apiVersion: "retail.example.com/v1",
        kind: "Shop",
        metadata: { name: "a" },
        spec,
      });
    const good = {
      name: "corner",
      tier: "on",
      open: false,
      since: null,
      port: "http",
      tags: ["a"],
      prices: { tea: 1.5 },
      extra: { any: [{ thing: 1 }] },
      staff: { items: [{ name: "n", id: "7" }] },
      pay: { by: "cash" },
    };
    expect((await create(good)).body.spec).toEqual({ ...good, tills: 2 });
    const faults = [
      { name: undefined },
      { tier: "tin" },
      { since: "yesterday" },
      { port: true },
      { tills: 1.5 },
      { tills: 0 },
      { tags: ["A"] },
      { tags: ["a", "b", "c"] },
      { prices: { tea: "free" } },
      { staff: { items: [{}] } },
      { pay: { by: "cheque" } },
    ];
    const replies = await Promise.all(faults.map(fault => create({ ...good, ...fault })));
    expect(faults.filter((_, i) => replies[i].status !== 422)).toEqual([]);
  });

  test("the fixture for import is a CRD that Kubernetes accepts", async () => {
    expect((await applyYaml("tlsgateways.net.example.com", gateway)).spec.versions).toHaveLength(2);
  });
});

describe("pepr crd generate", () => {
  test.each([
    ["interface ShopSpec { next?: ShopSpec[] }", /shop.ts:5: ShopSpec.next\[\] contains itself/],
    ["type Grow<T> = { a: Grow<T[]> }; interface ShopSpec { a: Grow<1> }", /contains itself/],
    ["interface ShopSpec {\n run: () => void }", /shop.ts:6: ShopSpec.run is .* which JSON cannot hold/],
    ["interface ShopSpec { owner?: Missing }", /ShopSpec.owner has a type that cannot be found/],
    [
      'import type { X } from "./gone"; interface ShopSpec { x: X[] }',
      /ShopSpec.x\[\] has a type that cannot be found/,
    ],
    ["interface ShopSpec { Size: 1; size: 2 }", /becomes size, as another field does/],
    ["interface ShopSpec { /** x */\n/** @minimum few */\na: number }", /has @minimum few/],
    ["interface Other {}", /has no type ShopSpec/],
    ["interface ShopSpec { a: }", /shop.ts:5: Type expected/],
  ])("names the place of the fault in %s", (body, message) => {
    expect(() => generate({ "api/v1/shop.ts": typesFile(body) })).toThrow(message);
  });

  test("does not guess which version is stored", () => {
    const file = typesFile("interface ShopSpec {}");
    expect(() => generate({ "api/v1/shop.ts": file, "api/v2/shop.ts": file })).toThrow(
      /exactly one can be stored/,
    );
  });

  test("reads a file saved on Windows as any other", () => {
    const file = typesFile("interface ShopSpec {\n/**\n * One.\n * Two.\n * @pattern ^a$\n */\na: string }");
    const windows = `\ufeff${file.replaceAll("\n", "\r\n")}`;
    expect(generate({ "api/v1/shop.ts": windows })).toBe(generate({ "api/v1/shop.ts": file }));
  });
});

describe("pepr crd import", () => {
  test("its output compiles strictly, and a restricted name narrows the standard metadata", async () => {
    const use = `import { Capability, K8s } from "pepr";
      import { Mode, TLSgateway } from "./tlsgateway-v1.js";
      import { TLSgatewayV1alpha1 } from "./tlsgateway-v1alpha1.js";
      const { When } = new Capability({ name: "a", description: "" });
      When(TLSgatewayV1alpha1).IsCreated().Watch(old => old.spec.anything);
      When(TLSgateway).IsCreated().Watch(({ metadata, spec }) => {
        const read: (string | null | undefined)[] = [metadata?.uid, metadata?.labels?.team, spec?.since, spec?.selector?.app];
        const name: "cluster" | undefined = metadata?.name;
        // @ts-expect-error there is no such field
        return [read, name, spec?.prot];
      });
      await K8s(TLSgateway).Apply({ metadata: { name: "cluster", labels: {} }, spec: { port: "https", mode: Mode.On } });
      // @ts-expect-error the CRD allows one name
      await K8s(TLSgateway).Create({ metadata: { name: "other" }, spec: { port: 443 } });
      // @ts-expect-error a port is a number or text
      await K8s(TLSgateway).Create({ spec: { port: true } });`;
    const stricter = { noImplicitOverride: true, noUnusedLocals: true, isolatedModules: true };
    const problems = typeProblems({ ...(await importText(gateway)), "use.ts": use }, stricter);
    expect(problems).toEqual([]);
  });

  test.each([
    ["BOM and CRLF", `\ufeff${gateway.replaceAll("\n", "\r\n")}`],
    ["files joined with their BOMs", `# one\n\ufeff---\n${gateway}\ufeff---\n`],
    [
      "empty and other documents",
      `---\n# nothing\n---\napiVersion: v1\nkind: Namespace\n---\n${gateway}---\n`,
    ],
    ["a List, as JSON", JSON.stringify({ kind: "List", items: [load(gateway)] })],
  ])("%s make no difference", async (_, text) => {
    expect(await importText(text)).toEqual(await importText(gateway));
  });

  test("a date in an enum stays as it was written", async () => {
    const files = await importText(gateway.replace("enum: [strict,", "enum: [2024-01-01, strict,"));
    expect(files["tlsgateway-v1.ts"]).toContain('"2024-01-01"');
  });

  test("one kind in two groups gives two classes", async () => {
    const files = await importText(`${gateway}---\n${gateway.replaceAll("net.example", "mesh.example")}`);
    const classes = Object.values(files).map(source => /export class (\w+)/.exec(source)[1]);
    expect(new Set(classes).size).toBe(4);
  });

  test.each([
    ["&list { kind: List, items: [*list] }", /an anchor contains itself/],
    ["apiVersion: v1\nkind: Pod", /holds no CustomResourceDefinition/],
    ["a: [", /:1: This is not valid YAML/],
    [gateway.replace("name: v1alpha1", "name: ../up"), /no valid spec.versions\[0\].name/],
    [gateway.replace("k8s.io/v1", "k8s.io/v1beta1"), /Kubernetes 1.22 removed/],
  ])("refuses bad input %#", async (text, message) => {
    await expect(importText(text)).rejects.toThrow(message);
  });

  test("reads a URL, and overwrites only its own files", async () => {
    const server = createServer((_, response) => response.end(gateway)).listen(0, "127.0.0.1");
    onTestFinished(() => server.close());
    await once(server, "listening");
    const options = {
      source: `http://127.0.0.1:${server.address().port}/crd.yaml`,
      output: temporaryFolder(),
    };
    await importCrds(options);
    await importCrds(options);
    writeFileSync(join(options.output, "tlsgateway-v1.ts"), "mine");
    await expect(importCrds(options)).rejects.toThrow(/did not write it/);
    expect(read(options.output, "tlsgateway-v1.ts")).toBe("mine");
  });
});

test("pepr kfc passes its arguments and flags on", async () => {
  const cwd = temporaryFolder();
  await pepr(["kfc", "crd", GATEWAY, "007", "--language", "go", "-x", "-y"], { cwd });
  expect(read(cwd, "007/tlsgateway-v1.go")).toContain("struct {");
});
