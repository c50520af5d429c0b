import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { connectCluster } from "@pepr/runtime";
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { temporaryFolder } from "../../../../test/support/cli.js";
import type { Cluster } from "../../../../test/support/cluster.js";
import { CONFIG_MAPS, connect, connected } from "./connected.js";

export function credentialTests(cluster: Cluster): void {
  const config = (user: object, server: object = {}) => ({
    "current-context": "test",
    clusters: [
      {
        name: "test",
        cluster: { server: cluster.server, "certificate-authority-data": btoa(cluster.ca), ...server },
      },
    ],
    users: [{ name: "test", user }],
    contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
  });
  const fileOf = (content: string | object) => join(temporaryFolder({ config: content }), "config");
  const whoAmI = async client => {
    const path = "/apis/authentication.k8s.io/v1/selfsubjectreviews";
    return (await client.request({ method: "POST", path, body: {} })).status.userInfo;
  };
  const tokenOf = async (name: string) => (await cluster.serviceAccount({ name })).token;
  afterEach(() => void vi.unstubAllEnvs());

  it("merges the files of KUBECONFIG, and the first wins", async () => {
    const first = fileOf({ users: [{ name: "test", user: { token: await tokenOf("first") } }] });
    const files = [first, `${first}-missing`, fileOf(""), fileOf(config({ token: cluster.token }))];
    vi.stubEnv("KUBECONFIG", files.join(delimiter));
    const client = connectCluster()!;
    onTestFinished(() => client.close());
    expect((await whoAmI(client)).username).toBe("system:serviceaccount:default:first");
  });

  it("has no connection where nothing is configured", () => {
    vi.stubEnv("KUBECONFIG", join(temporaryFolder(), "none"));
    vi.stubEnv("KUBERNETES_SERVICE_HOST", undefined);
    expect(connectCluster()).toBeUndefined();
  });

  it("reads a kubeconfig with a byte order mark, CRLF, comments and relative paths", async () => {
    const lines = [
      "\uFEFF# edited on Windows",
      "current-context: test",
      `clusters: [{ name: test, cluster: { server: "${cluster.server}/", certificate-authority: ca.crt } }]`,
      "users: [{ name: test, user: { tokenFile: token } }]",
      "contexts: [{ name: test, context: { cluster: test, user: test } }]",
    ];
    const token = `${await tokenOf("windows")}\r\n`;
    const folder = temporaryFolder({ config: lines.join("\r\n"), "ca.crt": cluster.ca, token });
    expect((await whoAmI(connect(join(folder, "config")))).username).toMatch(/:windows$/);
  });

  it("names a broken kubeconfig without quoting it, and lists the contexts when one is unknown", () => {
    const broken = fileOf("users:\n- user: { token: hunter2\n  name: [");
    expect(() => connect(broken)).toThrow(`Cannot read the kubeconfig ${broken}`);
    expect(() => connect(broken)).not.toThrow(/hunter2/);
    expect(() => connect(cluster.writeKubeconfig(), "prod")).toThrow(/"prod".*Contexts: test\./);
  });

  it("verifies the server's certificate, unless the kubeconfig says not to", async () => {
    const user = { token: cluster.token };
    const noAuthority = { "certificate-authority-data": undefined };
    for (const server of [noAuthority, { "tls-server-name": "other.invalid" }]) {
      const failure = { outcome: "not-applied", message: expect.stringMatching(/certificate/) };
      await expect(whoAmI(connect(fileOf(config(user, server))))).rejects.toMatchObject(failure);
    }
    const insecure = config(user, { ...noAuthority, "insecure-skip-tls-verify": true });
    expect((await whoAmI(connect(fileOf(insecure)))).groups).toContain("system:masters");
  });

  it("impersonates a user and groups", async () => {
    const user = { token: cluster.token, as: "ada", "as-groups": ["one", "two"], "as-uid": "7" };
    const groups = ["one", "two", "system:authenticated"];
    expect(await whoAmI(connect(fileOf(config(user))))).toEqual({ username: "ada", uid: "7", groups });
  });

  it("reads a rotated token after a 401", async () => {
    const folder = temporaryFolder({ config: config({ tokenFile: "token" }), token: "expired" });
    const client = connect(join(folder, "config"));
    await expect(whoAmI(client)).rejects.toMatchObject({ code: 401 });
    writeFileSync(join(folder, "token"), await tokenOf("rotated"));
    expect((await whoAmI(client)).username).toMatch(/:rotated$/);
  });

  it("reads a rotated token within a minute, and keeps its connections", async () => {
    const { proxy } = await connected(cluster);
    const kubeconfig = config({ tokenFile: "token" }, { server: proxy.server });
    const folder = temporaryFolder({ config: kubeconfig, token: await tokenOf("old") });
    const client = connect(join(folder, "config"));
    expect((await whoAmI(client)).username).toMatch(/:old$/);

    writeFileSync(join(folder, "token"), await tokenOf("new"));
    const clock = vi.spyOn(performance, "now").mockReturnValue(performance.now() + 61_000);
    onTestFinished(() => clock.mockRestore());
    expect((await whoAmI(client)).username).toMatch(/:new$/);
    expect(proxy.connections).toBe(1);
  });

  const withPlugin = (script: string) => {
    const exec = { apiVersion: "client.authentication.k8s.io/v1", command: "./plugin" };
    const folder = temporaryFolder({
      config: config({ exec }),
      plugin: `#!/bin/sh\ncd "\${0%/*}"\n${script}`,
    });
    chmodSync(join(folder, "plugin"), 0o755);
    return { folder, client: connect(join(folder, "config")) };
  };

  it("runs an exec plugin once for many requests, and again when its token is refused", async () => {
    const { folder, client } = withPlugin('echo "$KUBERNETES_EXEC_INFO" >> runs; cat answer');
    const answer = (token: string) => {
      const status = { token, expirationTimestamp: "2999-01-01T00:00:00Z" };
      writeFileSync(join(folder, "answer"), JSON.stringify({ kind: "ExecCredential", status }));
    };
    const runs = () => readFileSync(join(folder, "runs"), "utf8").trim().split("\n");
    answer("revoked");
    await expect(whoAmI(client)).rejects.toMatchObject({ code: 401 });
    const before = runs().length;

    answer(await tokenOf("plugin"));
    const users = await Promise.all(Array.from({ length: 10 }, () => whoAmI(client)));
    expect(new Set(users.map(user => user.username))).toEqual(
      new Set(["system:serviceaccount:default:plugin"]),
    );
    expect(runs()).toHaveLength(before + 1);
    expect(JSON.parse(runs()[0])).toMatchObject({ kind: "ExecCredential", spec: { interactive: false } });
  });

  it("reports what a failing exec plugin said, but never what it printed as a credential", async () => {
    const failing = withPlugin("echo please log in >&2; exit 1").client;
    await expect(whoAmI(failing)).rejects.toThrow(/please log in/);
    const garbled = withPlugin("echo hunter2").client;
    await expect(whoAmI(garbled)).rejects.toThrow(/exec plugin.*JSON/);
    await expect(whoAmI(garbled)).rejects.not.toThrow(/hunter2/);
  });

  it("gives up on an exec plugin that hangs, at the request's deadline or abort", async () => {
    const { folder, client } = withPlugin("while [ ! -e stop ] && [ -e plugin ]; do sleep 0.1; done");
    onTestFinished(() => writeFileSync(join(folder, "stop"), ""));
    const at = { namespace: "default", name: "any" };
    for (const options of [{ timeoutMs: 100 }, { signal: AbortSignal.timeout(300) }]) {
      await expect(client.get(CONFIG_MAPS, at, options)).rejects.toMatchObject({ outcome: "not-applied" });
    }
  }, 20_000);
}
