import { readFileSync } from "node:fs";
import { join } from "node:path";
import { holdsHere } from "@pepr/sdk/host";
import { describe, expect, it, vi } from "vitest";
import { REPOSITORY } from "../../../test/support/cli.js";
import { compiled, denying, POD_SECURITY, rulesOn } from "./compiling.js";

const HOST_PID = "object.?spec.?hostPID.orValue(false) == true";
const only = async (body: string, before = "") => (await compiled(rulesOn("Pod", [body], before))).rules[0];

describe("real modules, unchanged", () => {
  it("compiles each validation of the reference workload exactly, into few policies", async () => {
    const files = { "policies.ts": readFileSync(join(REPOSITORY, "bench/workload/policies.ts"), "utf8") };
    const source = `import { PeprModule } from "pepr"; import p from "./package.json"; import { policies } from "./policies";
      new PeprModule(p, [policies]);`;
    const { rules, policies, kinds } = await compiled(source, { files });
    expect(rules.map(({ grade, leftOut }) => [grade, leftOut])).toEqual(Array(25).fill(["exact", undefined]));
    expect(policies.filter(({ kind }) => kind === "ValidatingAdmissionPolicy")).toHaveLength(6);
    expect(kinds[0]).toMatchObject({ kind: "Pod", validations: [], mutations: { length: 3 } });
  });

  it.each([
    ["baseline", 12],
    ["restricted", 15],
  ])("compiles each control of the %s level", async (level, controls) => {
    const { rules } = await compiled(POD_SECURITY(level));
    expect(rules.map(({ grade }) => grade)).toEqual(Array(controls).fill("exact"));
  });
});

describe("a captured list", () => {
  const rule = denying("!allowed.includes(o.metadata.name)");
  const later = (code: string) => `setTimeout(() => { ${code} }, 1e6).unref();`;

  it.each([
    'const allowed = ["a"];',
    'const allowed = Object.freeze(["a"]); Log.info({ allowed }); const copy = [...allowed]; copy.push("b");',
    'const config = { allowed: ["a"], seen: [] }; const { allowed } = config; config.seen.push(1);',
    "const allowed = Object.keys({ a: 1 });",
    'const allowed = "a,b".split(",").filter(name => name !== "b");',
    'function make() { return ["a"]; } const allowed = make();',
    'const allowed = ["a"]; function count(list) { return list.length; } count(allowed);',
  ])("is a constant after %s", async before => {
    expect((await only(rule, before)).cel).toContain('?name.orValue("") != "a"');
  });

  it.each([
    `const allowed = ["a"]; ${later("allowed.push('b')")}`,
    `const allowed = ["a"]; ${later("allowed.length = 0")}`,
    `const allowed = ["a"]; ${later("allowed[0]++")}`,
    `const allowed = ["a"]; ${later("[allowed[0]] = ['b']")}`,
    `const allowed = ["a"]; ${later("delete allowed?.[0]")}`,
    `let allowed = ["a"]; ${later("allowed = []")}`,
    `const first = ["a"]; const allowed = first; ${later("first.pop()")}`,
    `const allowed = ["a"]; const holder = { allowed }; ${later("holder.allowed.pop()")}`,
    `const allowed = ["a"]; const holder = [[allowed]]; ${later("for (const [list] of holder) list.pop()")}`,
    `const config = { allowed: ["a"] }; const { allowed } = config; ${later("Object.values(config).forEach(list => list.pop())")}`,
    `const config = { allowed: ["a"] }; const { allowed } = config; ${later("for (const [, list] of Object.entries(config)) list.pop()")}`,
    `const config = { allowed: ["a"] }; const { allowed } = config; ${later("({ ...config })[process.title].pop()")}`,
    `const config = { allowed: ["a"], clear() { this.allowed.pop(); } }; const { allowed } = config; ${later("config.clear()")}`,
    `const config = { allowed: [] }; const other = ["a"]; config.allowed = other; const { allowed } = config; ${later("other.pop()")}`,
    `const allowed = ["a"]; const clear = list => list.pop(); ${later("clear(allowed)")}`,
    `const allowed = ["a"]; const clear = (...lists) => lists[0].pop(); ${later("clear(allowed)")}`,
    `const allowed = ["a"]; function clear() { arguments[0].pop(); } ${later("clear(allowed)")}`,
    `const allowed = ["a"]; const get = () => allowed; ${later("get().pop()")}`,
    `const allowed = ["a"]; ${later("allowed.forEach((_, __, list) => list.pop())")}`,
    `const allowed = ["a"]; ${later("Object.assign(allowed, ['b'])")}`,
    `const allowed = ["a"]; ${later("Array.prototype.pop.call(allowed)")}`,
    `const allowed = ["a"]; const lists = new Map([["k", allowed]]); ${later("lists.get('k').pop()")}`,
    `const allowed = ["a"]; const lists = new Map([["k", allowed]]); ${later("lists.forEach(list => list.pop())")}`,
    `const allowed = ["a"]; const sink = { includes(list) { list.pop(); } }; ${later("sink.includes(allowed)")}`,
    `const allowed = ["a"]; globalThis.shared = allowed;`,
    `const allowed = ["a"]; ${later("eval('allowed.pop()')")}`,
    'const allowed = (process.env.ALLOWED ?? "a").split(",");',
    'const env = { get: name => process.env[name] }; const allowed = [env.get("ALLOWED") ?? "a"];',
    'class Env { static get(name) { return process.env[name] ?? "a"; } } const first = Env.get("ALLOWED"); const allowed = [first];',
    'const allowed = ["ALLOWED"].map(name => `${process.env[name] ?? "a"}`);',
    'const config = {}; config.name = process.env.ALLOWED ?? "a"; const allowed = [`${config.name}`];',
    'const read = () => process.env.ALLOWED ?? "a"; const allowed = [read()];',
  ])("is not one after %s", async before => {
    const { grade, cel = "" } = await only(rule, before);
    expect(grade).not.toBe("exact");
    expect(cel).not.toContain('"a"');
  });

  it("is followed into a function that makes rules, unless a caller writes to it", async () => {
    const make = `function allow({ names }) { When(a.Pod).IsCreated().Validate(r => { ${denying("!names.includes(o.metadata.name)")} }); }`;
    const plain = await compiled(`${make} allow({ names: ["a"] }); allow({ names: ["b"] });`);
    expect(plain.rules.map(({ cel }) => /!= "(\w)"/.exec(cel)[1])).toEqual(["a", "b"]);
    const written = await compiled(
      `${make} function start() { const own = ["a"]; allow({ names: own }); ${later("own.pop()")} } start();`,
    );
    expect(written.rules[0].grade).toBe("not compiled");
  });
});

describe("a rule that begins with an unknown exemption", () => {
  const state = `
    const exempt = new Set(); const byRule = new Map(); let names = []; const box = { paused: false, list: [] };
    const params = capability.Params({ exempt: ["a"] }); const cache = capability.Cache(a.Namespace);
    const log = Log.child({ pid: process.pid });
    When(a.ConfigMap).IsCreated().Watch(map => { exempt.add(map); byRule.set("r", [map]); names = [map]; box.paused = true; box.list.push(map); });
    const Exemptions = { add(one) { byRule.set("r", [one]); }, of: rule => byRule.get(rule) || [] };
    When(a.Secret).IsCreated().Watch(secret => Exemptions.add(secret));
    function isExempt(r) {
      for (const one of Exemptions.of("r")) {
        if (one.namespace !== r.Raw.metadata?.namespace) continue;
        if (one.name.test(r.Raw.metadata?.name ?? "")) { log.info({ one }, "Exempt"); return true; }
      }
      return false;
    }`;
  const after = (test: string) =>
    only(`if (${test}) return r.Approve(); ${denying("o.spec?.hostPID")}`, state);

  it.each([
    "exempt.has(r.Request.namespace)",
    "byRule.get('r')?.some(one => one.name === r.Raw.metadata?.name)",
    "byRule.has('r') && byRule.get('r').includes(r.Request.name)",
    "names.includes(r.Request.name)",
    "box.paused || box.list.length > 0",
    "isExempt(r)",
    "Store.getItem(`exempt/${r.Request.name}`) === 'yes'",
    "capability.Store.getItem('exempt')?.split(',').includes(r.Request.name)",
    "params.get().exempt.includes(r.Request.namespace)",
    "cache.get(r.Request.namespace)?.metadata?.labels?.exempt",
    "process.env.MODE === 'off'",
    "Date.now() < 5",
    "Log.debug(`${sdk.containers(r).map(c => c.name)} at ${new Date().toISOString()}`) || box.paused",
  ])("keeps the check that follows %s", async test => {
    expect(await after(test)).toMatchObject({ grade: "partial", cel: HOST_PID });
  });

  it.each([
    ["byRule.get('r').length > 0", "an object that the module may change"],
    ["cache.get('a')?.metadata.annotations.exempt", "a read of Cache"],
    ["cache.list().some(space => space.status.phase)", "a read of Cache"],
    ["byRule.get('r')?.some(map => map.data.exempt)", "an object that the module may change"],
    ["(([first]) => first.name)(box.list)", "an object that the module may change"],
    ["byRule.get('r')?.some(one => r.Raw.metadata.name.match(one.name))", "may be malformed"],
    ["sdk.containers(r).some(c => c.image.substring(1))", "the method substring"],
    ["process.env.MODE.startsWith('off')", "a variable of the environment"],
    ["JSON.parse(Store.getItem('exempt'))", "JSON.parse"],
    ["new RegExp(Store.getItem('exempt')).test('a')", "may be malformed"],
    ["Store.setItem('seen', 'yes')", "Store.setItem"],
    ["exempt.add(r.Request.name)", "the method add"],
    ["(names = [])", "an assignment to a variable outside"],
    ["K8s(a.Pod).Get()", "not part of the module"],
    ["metricsCollector.incCounter('seen')", ""],
    ["sdk.writeEvent(r.Raw, {}, {})", "sdk.writeEvent"],
    ["void fetch('https://example.com')", "fetch"],
    ["(() => { try { return false; } catch { return true; } })()", "try"],
  ])("is not compiled after %s, which can throw or has an effect", async (test, construct) => {
    const { grade, reasons } = await after(test);
    expect(grade).toBe("not compiled");
    expect(reasons).toContainEqual({
      place: expect.stringMatching(/^pepr.ts:\d+$/),
      construct: expect.stringContaining(construct),
      advice: expect.any(String),
    });
  });

  it("keeps what is known of a filter with an unknown part", async () => {
    const { cel } = await only(
      denying("sdk.containers(r).filter(c => !exempt.has(c.name) && c.tty).length > 0"),
      state,
    );
    expect(cel).toMatch(/exists\(container, container.\?tty.orValue\(false\)\)$/);
  });

  it("calls the webhook where an effect is, and only there", async () => {
    expect(
      await only("if (r.Raw.spec?.hostPID) Store.setItem('seen', 'yes'); return r.Approve();"),
    ).toMatchObject({ grade: "partial", cel: HOST_PID });
  });
});

it("follows async functions, and gives up on a wait for anything else", async () => {
  const { rules } = await compiled(`
    async function isBad(pod) { return pod.spec?.hostPID; }
    const pending = new Promise(() => {});
    When(a.Pod).IsCreated().Validate(async r => ((await isBad(r.Raw)) ? r.Deny() : r.Approve()));
    When(a.Pod).IsCreated().Validate(async r => (isBad(r.Raw) ? r.Deny() : r.Approve()));
    When(a.Pod).IsCreated().Validate(async r => (await pending, r.Approve()));`);
  expect(rules.map(({ grade, cel }) => [grade, cel])).toEqual([
    ["exact", HOST_PID],
    ["exact", "true"],
    ["not compiled", undefined],
  ]);
});

it("does not compile what CEL sees otherwise, or a module that changes the ground rules", async () => {
  const secret = await compiled(
    `When(a.Secret).IsCreated().Validate(r => { ${denying("o.data?.password === 'secret'")} });`,
  );
  expect(secret.rules[0].reasons[0].construct).toContain("the data of a Secret");

  const hooked =
    await compiled(`import { a, Capability, PeprModule } from "pepr"; import p from "./package.json";
    const c = new Capability({ name: "c", description: "" });
    c.When(a.Pod).IsCreated().WithLabel("a").Validate(r => r.Approve());
    new PeprModule(p, [c], { afterHook() {} });`);
  expect(hooked).toMatchObject({ prefilter: [], policies: [], rules: [{ grade: "not compiled" }] });

  const { compile } = await compiled(rulesOn("Pod", [denying("o.spec?.hostPID")]));
  const spy = vi.spyOn(String.prototype, "endsWith");
  const { rules } = compile();
  spy.mockRestore();
  expect(rules[0].reasons[0].construct).toContain("replaces String.prototype.endsWith");
});

it("gives up on a rule that would never end or never fit, and keeps the others", async () => {
  const names = JSON.stringify(Array.from({ length: 4000 }, (_, at) => `a-name-that-is-rather-long-${at}`));
  const { rules, prefilter } = await compiled(
    rulesOn(
      "Pod",
      [
        denying("depthOf(o.spec) > 3"),
        denying("!NAMES.includes(o.metadata.name)"),
        `if (!r.HasLabel("a")) return r.Approve(); ${denying("o.spec?.hostPID")}`,
      ],
      `const NAMES = ${names}; const depthOf = value => (value?.next ? 1 + depthOf(value.next) : 0);`,
    ),
  );
  expect(rules.map(({ grade }) => grade)).toEqual(["partial", "not compiled", "exact"]);
  expect(rules[1].reasons[0].construct).toContain("too large");
  expect(prefilter).toEqual([]);
});

it("ends soon on a rule whose branches multiply, and looks up a long table", async () => {
  const keys = Array.from({ length: 400 }, (_, at) => `key-${at}`);
  const { rules, policies } = await compiled(
    rulesOn(
      "Pod",
      [
        "let first; for (const key of KEYS.slice()) if (!r.HasLabel(key)) first = first ?? key; return first ? r.Deny(first) : r.Approve();",
        denying("OWNERS.get(o.metadata.name) === 'key-7'", "`ask ${OWNERS.get(o.metadata.name)}`"),
        denying("!sdk.containers(r).every(c => KEYS.some(key => c.image.startsWith(key)))"),
      ],
      `const KEYS = ${JSON.stringify(keys)}; const OWNERS = new Map(${JSON.stringify(keys.map(key => [key, key]))});`,
    ),
  );
  expect(rules.map(({ grade }) => grade)).toEqual(["not compiled", "exact", "exact"]);
  expect(rules[0].reasons).toMatchObject([
    { place: "pepr.ts:6", construct: expect.stringContaining("too large") },
  ]);
  expect(policies[0].spec.validations).toHaveLength(2);
});

it("records what it took for granted, so that a pod with other values can tell", async () => {
  // No value here is made from the environment, but which one is used depends on it.
  const source = `function allow(name) { When(a.Pod).IsCreated().Validate(r => { ${denying("o.metadata?.name !== name")} }); }
    const levels = { strict: () => allow("a"), lax: () => allow("b") };
    levels[process.env.LEVEL ?? "strict"]();`;
  const built = await compiled(source);
  const premises = built.prefilter[0].premises["test/0"];
  expect(holdsHere((await compiled(source)).bindings[0], premises)).toBe(true);
  vi.stubEnv("LEVEL", "lax");
  expect(holdsHere((await compiled(source)).bindings[0], premises)).toBe(false);
  vi.unstubAllEnvs();
});
