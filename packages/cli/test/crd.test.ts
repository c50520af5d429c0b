import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { Capability } from "@pepr/sdk";
import { load } from "js-yaml";
import ts from "typescript";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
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
async function generate(files) {
  const folder = temporaryFolder(files);
  const before = process.cwd();
  process.chdir(folder);
  try {
    await generateCrds("crds");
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
    const yaml = await generate({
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

  describe("a kind from defineKind", () => {
    const shops = "/apis/typed.example.com/v1/namespaces/default/shops";
    const shop = (spec, name = "a") => ({
      apiVersion: "typed.example.com/v1",
      kind: "Shop",
      metadata: { name },
      spec,
    });
    const create = spec => cluster.request("POST", `${shops}?dryRun=All&fieldValidation=Strict`, shop(spec));
    const defaults = {
      paint: "red",
      tier: "gold",
      days: ["mon"],
      target: "http",
      limits: { low: 1, high: 2 },
    };

    beforeAll(async () => {
      vi.mocked(console.error).mockClear();
      const yaml = await generate({ "api/v1/shop.ts": read(import.meta.dirname, "fixtures/shop-types.txt") });
      expect(console.error).not.toHaveBeenCalled();
      await applyYaml("shops.typed.example.com", yaml);
      await vi.waitFor(() => cluster.must("GET", shops), 30_000);
    });

    test("an object with no spec gets one, with the defaults", async () => {
      expect((await create(undefined)).body.spec).toEqual(defaults);
    });

    test.each([
      { ingress: [{ from: [{ podSelector: {} }], ports: [{ port: 80, endPort: 90 }, { port: "web" }] }] },
      { resources: { limits: { cpu: 1, memory: "1Gi" }, requests: { cpu: "1" } } },
      { range: { type: "Pod", default: { cpu: 2 } } },
      { colour: null, level: null, colours: [null, "red"], anything: null },
      { colour: "blue", level: 2, URL: "kept", mail: "a@b", code: "AB", agreed: true, size: "auto" },
      { port: 1, ports: [2], byName: { a: 3 }, pair: [1, 2], disk: "1.5Gi", size: 2, ratio: 0.5 },
      { free: { any: 1 }, extensions: { "x-a": "b" }, pay: { by: "card", number: "1" } },
    ])("keeps %j", async spec => {
      expect((await create(spec)).body.spec).toEqual({ ...defaults, ...spec });
    });

    test.each([
      { ingress: [{ ports: [{ endPort: 1.5 }] }] },
      { resources: { limits: { cpu: "much" } } },
      { colour: "green" },
      { level: 3 },
      { port: 0 },
      { ports: [1.5] },
      { byName: { a: 0 } },
      { pair: [1] },
      { disk: "1GB" },
      { mail: "a b" },
      { code: "abc" },
      { agreed: false },
      { size: "big" },
      { ratio: 0 },
      { pay: { by: "card" } },
      { limits: { low: 3, high: 2 } },
      { days: ["mon", "mon"] },
      { staff: [{ name: "a" }, { name: "a" }] },
    ])("refuses %j", async spec => {
      expect((await create(spec)).status).toBe(422);
    });

    test("an immutable field cannot be changed, added or removed, even with its parent", async () => {
      await cluster.must(
        "POST",
        shops,
        shop({ site: { namespace: "x" }, staff: [{ name: "a", born: 1 }] }, "set"),
      );
      await cluster.must("POST", shops, shop({}, "unset"));
      const edit = async (name, spec) =>
        (await cluster.request("PATCH", `${shops}/${name}?dryRun=All`, { spec })).body.message;
      expect(await edit("set", { site: { namespace: "y" } })).toContain("is immutable");
      expect(await edit("set", { site: null })).toContain("spec.site.namespace is immutable");
      expect(await edit("unset", { site: { namespace: "x" } })).toContain("cannot be added");
      expect(await edit("set", { staff: [{ name: "a", born: 2 }] })).toContain("is immutable");
      expect(await edit("set", { staff: [{ name: "a" }] })).toContain("born is immutable");
      expect(await edit("set", { limits: { low: 5 } })).toContain("low must not pass high");
      expect(await edit("set", { staff: [{ name: "b", born: 2 }], port: 3 })).toBeUndefined();
    });

    test("has its columns, its scale, its category and its warning", async () => {
      const { warnings } = await cluster.request("POST", shops, shop({ replicas: 1 }, "shown"));
      expect(warnings).toEqual(["Use v2."]);
      await cluster.must("PATCH", `${shops}/shown/scale`, { spec: { replicas: 4 } });
      const ready = {
        type: "Ready",
        status: "True",
        reason: "Up",
        message: "",
        lastTransitionTime: "2030-01-01T00:00:00Z",
      };
      const setStatus = conditions =>
        cluster.request("PATCH", `${shops}/shown/status`, { status: { conditions } });
      expect([(await setStatus([ready, ready])).status, (await setStatus([ready])).status]).toEqual([
        422, 200,
      ]);
      const accept = "application/json;as=Table;v=v1;g=meta.k8s.io";
      const { body } = await cluster.request("GET", `${shops}/shown`, undefined, undefined, { accept });
      expect(body.columnDefinitions.map(({ name }) => name)).toEqual(["Name", "Replicas", "Ready", "Age"]);
      expect(body.rows[0].cells.slice(0, 3)).toEqual(["shown", 4, "True"]);
      expect((await cluster.must("GET", "/apis/typed.example.com/v1")).resources[0].categories).toEqual([
        "all",
      ]);
    });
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
    ["interface ShopSpec {\n/** @default green */\na: 'red' }", /has @default green, which is not a value/],
    ["interface ShopSpec {\n/** @default 'red' or so */\na: string }", /has @default 'red' or so/],
    [
      "interface ShopSpec {\n/** @listMapKey id */\na: { id?: string }[] }",
      /shop.ts:7: ShopSpec.a has @listMapKey id/,
    ],
    ["interface ShopSpec { a: {\n/** @immutable */\nb: string }[] }", /items cannot be told apart/],
    ["interface ShopSpec { a: {\n/** @printColumn */\nb: string }[] }", /has a column, inside a list/],
    ["interface ShopSpec {\n/** @message Why */\na: string }", /follows no @rule/],
    ["interface Other {}", /has no type ShopSpec/],
    ["interface ShopSpec { a: }", /shop.ts:5: Type expected/],
  ])("names the place of the fault in %s", async (body, message) => {
    await expect(generate({ "api/v1/shop.ts": typesFile(body) })).rejects.toThrow(message);
  });

  test("warns of each tag and detail that has no effect, and of the fields that a version would lose", async () => {
    vi.mocked(console.error).mockClear();
    const yaml = await generate({
      "api/v1/shop.ts": typesFile(
        `interface ShopSpec {
          /** @minimun 1 */
          a: number;
          /** @maximum 3 */
          b: string;
          // @integer
          c: number;
          /** @format emial
           * @see the manual */
          d: string;
          staff: { name: string }[];
        }`,
        'storage: true, categories: ["all"], catgories: []',
      ),
      "api/v2/shop.ts": typesFile(
        "interface ShopSpec { a: number; b: string; c: string; staff: { id: string }[] }",
      ),
    });
    expect(load(yaml).spec.names.categories).toEqual(["all"]);
    expect(vi.mocked(console.error).mock.calls.map(([line]) => line)).toEqual(
      [
        /details.catgories is unknown.*Did you mean categories/,
        /shop.ts:7: ShopSpec.a has the unknown tag @minimun.*Did you mean @minimum/,
        /ShopSpec.b has @maximum but is no number/,
        /ShopSpec.c has @integer in a comment that is not its JSDoc/,
        /has @format emial.*Did you mean email/,
        /from v2 to v1: spec.c \(string, and then number\), spec.staff\[\].id\n.*from v1 to v2: spec.c .*, spec.d, spec.staff\[\].name/,
      ].map(pattern => expect.stringMatching(pattern)),
    );
  });

  test("refuses a scale path that leads to no number", async () => {
    const scale = 'scale: { specReplicasPath: ".spec.size", statusReplicasPath: ".status.size" }';
    await expect(generate({ "api/v1/shop.ts": typesFile("interface ShopSpec {}", scale) })).rejects.toThrow(
      /scale.specReplicasPath is ".spec.size", which is no such field/,
    );
  });

  test("does not guess which version is stored", async () => {
    const file = typesFile("interface ShopSpec {}");
    await expect(generate({ "api/v1/shop.ts": file, "api/v2/shop.ts": file })).rejects.toThrow(
      /exactly one can be stored/,
    );
  });

  test("reads a file saved on Windows as any other", async () => {
    const file = typesFile("interface ShopSpec {\n/**\n * One.\n * Two.\n * @pattern ^a$\n */\na: string }");
    const windows = `\ufeff${file.replaceAll("\n", "\r\n")}`;
    expect(await generate({ "api/v1/shop.ts": windows })).toBe(await generate({ "api/v1/shop.ts": file }));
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

  test("a kind that another group has brought takes neither its file nor its class", async () => {
    const mesh = gateway.replaceAll("net.example", "mesh.example");
    const other = gateway.replaceAll("TLSgateway", "Route");
    const folder = temporaryFolder({
      "net.yaml": gateway,
      "mesh.yaml": `${other}---\n${mesh}`,
      "both.yaml": `${mesh}---\n${gateway}`,
    });
    const output = join(folder, "out");
    const run = async (file, className?) => {
      await importCrds({ source: join(folder, file), output, className });
      return Object.fromEntries(readdirSync(output).map(name => [name, read(output, name)]));
    };
    const first = await run("net.yaml");
    const second = await run("mesh.yaml");
    expect(second).toMatchObject(first);
    expect(second["tlsgatewaymeshexamplecom-v1.ts"]).toContain('"group": "mesh.example.com"');
    expect(await run("both.yaml")).toEqual(second);
    await expect(run("net.yaml", "TLSgatewayMeshExampleCom")).rejects.toThrow(
      /has the class TLSgatewayMeshExampleCom/,
    );
  });

  test("literals compile, members keep their names, and no kind or field breaks the common settings", async () => {
    const text = { type: "string" };
    const object = (properties, more = {}) => ({ type: "object", properties, ...more });
    const choice = (...values) => ({ ...text, enum: values });
    const awkward = [
      "object",
      "array",
      "date",
      "record",
      "string",
      "pepr",
      "function",
      "map",
      "default",
      "constructor",
      "toString",
      "__proto__",
      "$ref",
      "a-b",
      "1st",
      "",
      "it's",
      'a"b\\',
    ];
    const spec = object({
      op: choice("=", "!=", "=~"),
      odd: choice(
        "",
        "*",
        "a\nb",
        '"',
        "\\",
        "é",
        "1",
        "-1",
        "default",
        "string",
        "Object",
        "any",
        "a",
        "A",
        "__proto__",
      ),
      colour: { ...text, nullable: true, allOf: [{ enum: ["red"] }] },
      onlyNull: { ...text, nullable: true, enum: [null] },
      open: object({ known: text }, { "x-kubernetes-preserve-unknown-fields": true }),
      both: object({ known: { type: "integer" } }, { additionalProperties: text }),
      lists: { type: "array", items: { type: "array", items: { ...choice("x"), nullable: true } } },
      noted: { ...text, description: "Ends a comment: */ @param {@link x} \u2028 `${a}` \\u" },
      ...Object.fromEntries(awkward.map(name => [name, object({ [`in${name.length}${name}`]: text })])),
    });
    const crd = (kind, properties) => ({
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      spec: {
        group: "example.com",
        names: { kind, plural: "things" },
        versions: [{ name: "v1", schema: { openAPIV3Schema: object(properties) } }],
      },
    });
    const kinds = [
      "Object",
      "Function",
      "Array",
      "Date",
      "Record",
      "Error",
      "Promise",
      "Spec",
      "Kind",
      "String",
      "lower-case",
    ];
    const items = [
      crd("Alert", { spec }),
      ...kinds.map(kind =>
        crd(kind, {
          spec: object({ list: { type: "array", items: choice("a") }, [kind]: object({ a: text }) }),
          type: choice("b"),
          constructor: text,
        }),
      ),
    ];
    const use = `import { Op, type Alert } from "./alert-v1.js";
      export const earlier: Op.Empty = Op.Empty;
      export const ops: NonNullable<Alert["spec"]>["op"][] = ["!=", Op.Purple];
      // @ts-expect-error there is no such operator
      export const wrong: Op = "<";
      // @ts-expect-error there is no such colour
      export const colour: NonNullable<Alert["spec"]>["colour"] = "blue";`;
    const files = { ...(await importText(JSON.stringify({ kind: "List", items }))), "use.ts": use };
    const strictest = {
      erasableSyntaxOnly: true,
      verbatimModuleSyntax: true,
      isolatedModules: true,
      exactOptionalPropertyTypes: true,
      noUnusedLocals: true,
      noImplicitOverride: true,
      declaration: true,
    };
    const commonJs = {
      module: ts.ModuleKind.CommonJS,
      moduleResolution: ts.ModuleResolutionKind.Node10,
      esModuleInterop: true,
      useDefineForClassFields: false,
    };
    expect([...typeProblems(files, strictest), ...typeProblems(files, commonJs)]).toEqual([]);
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
