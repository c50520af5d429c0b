import { ensurePrograms } from "@pepr/control-plane";
import { loadAll } from "js-yaml";
import { beforeAll, expect, it, vi } from "vitest";
import { pepr, Running } from "../../../test/support/cli.js";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { moduleFolder } from "../../../test/support/module.js";
import { POLICY_VERSION, WITH_POLICIES } from "../../cel/test/oracle.js";

const SOURCE = `
const maps = () => When(a.ConfigMap).IsCreatedOrUpdated();
const forbid = key => map => (map.Raw.data?.[key] ? map.Deny(\`\${key} is "\${map.Raw.data[key]}"\`) : map.Approve());
maps().Alias("red").Validate(forbid("red"));
maps().Alias("old").Validate(forbid("old"), { tolerateExisting: true });
maps().Alias("quiet").Validate(forbid("quiet"), { mode: "audit" });
maps().Alias("gold").WithNamespaceLabel("tier", "gold").Validate(forbid("gold"));
maps().Alias("dated").Validate(forbid("dated"));
maps().Alias("stored").Validate(map => (Store.getItem("open") || !map.HasLabel("x") ? map.Approve() : map.Deny()));
maps().Alias("parsed").Validate(map => {
  return JSON.parse(map.Raw.data?.json ?? "1") ? map.Approve() : map.Deny();
});
When(a.ConfigMap).IsDeleted().WithLabel("keep").Alias("keep").Validate(map => map.Deny("it is kept"));
When(a.Namespace).IsUpdated().Alias("owner").Validate(
  space => (space.OldResource?.metadata?.labels?.owner === space.Raw.metadata?.labels?.owner ? space.Approve() : space.Deny("new owner")));
When(a.Service).IsCreated().Mutate(service => void service.SetLabel("a", "b"));`;
const config = {
  prefilter: true,
  rbacMode: "scoped",
  alwaysIgnore: { namespaces: ["ignored"] },
  modes: { red: { "team-*": "warn", "team-off": "off" } },
  exceptions: [
    { rule: "red", reason: "Legacy", names: ["legacy-*"], labels: { age: "old" } },
    { rule: "red", reason: "Over", expires: "2020-01-01" },
    { rule: "red", reason: "Others", groups: ["robots"] },
    { rule: "dated", reason: "For now", expires: "2999-01-01" },
  ],
};
const cwd = moduleFolder(SOURCE, { config });

it("explains each rule, with the line that stopped it", async () => {
  const { code, stdout } = await pepr(["compile", "--explain"], { cwd });
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /test\/red: exact\n.*pepr.ts:8\)\n {2}It denies when:\n {4}object.\?data.\?red.orValue\(""\) != ""\n/,
  );
  expect(stdout).toMatch(
    /test\/stored: partial\n.*\n {2}The webhook is called when:\n.*labels.x\)\n {2}pepr.ts:13: CEL cannot follow a read of Store/,
  );
  expect(stdout).toMatch(
    /test\/parsed: not compiled\n.*\n {2}pepr.ts:15: CEL cannot follow JSON.parse. Use one/,
  );
  expect(stdout).toMatch(
    /test\/dated: exact[^]*It is in no policy. CEL cannot follow an exception that expires/,
  );
});

it("prints no policy with --all if it must leave a rule out", async () => {
  const { code, stdout, stderr } = await pepr(["compile", "--all"], { cwd });
  expect([code, stdout]).toEqual([1, ""]);
  expect(stderr.match(/test\/\w+(?= is left out)/g)).toEqual(["test/dated", "test/stored", "test/parsed"]);
});

it("says in the build which kinds still need the pods, if the prefilter is on", async () => {
  const { stdout } = await pepr(["build", "--no-type-check"], { cwd });
  expect(stdout).toMatch(
    /ConfigMap: compliant writes still need the pods.*1 uncompiled validation \(test\/6 \(parsed/,
  );
  expect(stdout).toContain("Namespace: compliant writes need no pod.");
  expect(stdout).toMatch(/Service: compliant writes still need the pods.*1 mutation/);
  expect((await pepr(["build", "--no-type-check"], { cwd: moduleFolder(SOURCE) })).stdout).not.toContain(
    "prefilter",
  );
});

it("fails the build when a rule is compiled less well than it demands", async () => {
  const rule = (test, demand) =>
    `When(a.Pod).IsCreated().Validate(pod => (${test} ? pod.Deny() : pod.Approve()), { compile: "${demand}" });`;
  const partly = 'pod.HasLabel("a") && Store.getItem("b")';
  const source = [
    rule('pod.HasLabel("a")', "exact"),
    rule(partly, "partial"),
    rule(partly, "exact"),
    rule('Store.getItem("b")', "partial"),
  ];
  const { code, stderr } = await pepr(["build", "--no-type-check"], { cwd: moduleFolder(source.join("\n")) });
  expect(code).toBe(1);
  expect(stderr).toMatch(
    /2 unmet demands[^]*"exact", but is partial. pepr.ts:7[^]*"partial", but is not compiled. pepr.ts:8/,
  );
});

describeWithCluster(
  "the policies of pepr compile",
  cluster => {
    const maps = (namespace: string) => `/api/v1/namespaces/${namespace}/configmaps`;
    const verdictOf = ({ status, body, warnings }) =>
      status < 300
        ? warnings.map(text => text.replace(/.*': /, "warned ")).join() || "stored"
        : body.message.replace(/.*denied request: /, "");
    const create = async (namespace: string, data, metadata = {}) =>
      verdictOf(
        await cluster.request("POST", `${maps(namespace)}?dryRun=All`, {
          metadata: { name: "map", ...metadata },
          data,
        }),
      );

    beforeAll(async () => {
      for (const name of ["ignored", "team-a", "team-off"]) await cluster.createNamespace(name);
      await cluster.must("POST", "/api/v1/namespaces", {
        metadata: { name: "gold", labels: { tier: "gold", owner: "a" } },
      });
      await cluster.must("POST", maps("default"), {
        metadata: { name: "before", labels: { keep: "yes" } },
        data: { old: "1" },
      });

      const { code, stdout, stderr } = await pepr(["compile"], { cwd });
      expect(code).toBe(0);
      expect(stderr).toMatch(/test\/parsed is left out. pepr.ts:15[^]*leave out the module's 1 mutation/);
      const bindings = loadAll(stdout).filter(({ kind }) => kind.endsWith("Binding"));
      expect(bindings.map(({ metadata }) => metadata.name.replace("pepr-test.", ""))).toEqual([
        "deny.configmaps.v1",
        "warn.configmaps.v1",
        "audit.configmaps.v1",
        "deny.delete.configmaps.v1",
        "deny.namespaces.v1",
      ]);
      const kubectl = new Running((await ensurePrograms()).kubectl, ["apply", "-f", "-"], {
        env: { KUBECONFIG: cluster.kubeconfig },
      });
      kubectl.child.stdin.end(stdout.replaceAll("k8s.io/v1\n", `k8s.io/${POLICY_VERSION}\n`));
      expect(await kubectl.finished).toMatchObject({ code: 0, stderr: "" });
      await vi.waitUntil(async () => (await relabel("")) === "new owner", { timeout: 60_000 });
    });
    const relabel = async (subresource: string, labels = { owner: "b" }) =>
      verdictOf(
        await cluster.request("PATCH", `/api/v1/namespaces/gold${subresource}?dryRun=All`, {
          metadata: { labels },
        }),
      );

    it("enforce the rules with their messages, filters and modes", async () => {
      expect(await create("default", { blue: "1", quiet: "1", gold: "1" })).toBe("stored");
      expect(await create("default", { red: "dark" })).toBe('red is "dark"');
      expect(await create("gold", { gold: "1" })).toBe('gold is "1"');
      expect(await create("team-a", { red: "1" })).toBe('warned red: red is "1"');
      for (const namespace of ["team-off", "ignored", "kube-system"])
        expect(await create(namespace, { red: "1" })).toBe("stored");
      expect(verdictOf(await cluster.request("DELETE", `${maps("default")}/before`))).toBe("it is kept");
      expect([await relabel("/status"), await relabel("/status", { other: "b" })]).toEqual([
        "new owner",
        "stored",
      ]);
    });

    it("honour exceptions, and tolerate what was stored before", async () => {
      expect(await create("default", { red: "1" }, { name: "legacy-1", labels: { age: "old" } })).toBe(
        "stored",
      );
      expect(await create("default", { red: "1" }, { name: "legacy-1" })).toBe('red is "1"');
      const asRobot = { "impersonate-user": "robot", "impersonate-group": ["robots", "system:masters"] };
      const map = { metadata: { name: "map" }, data: { red: "1" } };
      expect(
        verdictOf(await cluster.request("POST", `${maps("default")}?dryRun=All`, map, undefined, asRobot)),
      ).toBe("stored");

      const update = async data =>
        verdictOf(await cluster.request("PATCH", `${maps("default")}/before?dryRun=All`, { data }));
      expect([await update({ blue: "1" }), await update({ old: "2" })]).toEqual([
        'warned old: old is "1"',
        'old is "2"',
      ]);
    });
  },
  WITH_POLICIES,
);
