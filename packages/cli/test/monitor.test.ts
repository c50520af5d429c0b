import { once } from "node:events";
import { createServer } from "node:https";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createAuthority, issueCertificate } from "@pepr/runtime";
import { pepr, startPepr } from "../../../test/support/cli.js";
import { describeWithCluster } from "../../../test/support/cluster.js";

/** Serves pod logs to the API server as a kubelet does, and can cut them. test/node uses a real one. */
class Logs {
  #lines = [];
  #readers = new Set();

  serve = (request, response) => {
    const url = new URL(request.url, "https://node");
    const [pod, container] = url.pathname.split("/").slice(-2);
    const query = url.searchParams;
    const since = query.has("sinceTime")
      ? Date.parse(query.get("sinceTime"))
      : Date.now() - query.get("sinceSeconds") * 1000;
    const reader = { pod: container === "server" && pod, response };
    response.flushHeaders();
    this.#lines.filter(line => line.at >= since).forEach(line => this.#send(reader, line));
    this.#readers.add(reader);
  };

  write(pod, entry, at = Date.now()) {
    const line = { pod, at, text: typeof entry === "string" ? entry : JSON.stringify(entry) };
    this.#lines.push(line);
    for (const reader of this.#readers) this.#send(reader, line);
  }

  cut() {
    for (const { response } of this.#readers) response.destroy();
    this.#readers.clear();
  }

  #send({ pod, response }, line) {
    if (pod === line.pod)
      response.write(`${new Date(line.at).toISOString().replace("Z", "000000Z")} ${line.text}\n`);
  }
}

const decision = (name, admissionKind, res) => ({
  msg: "Check response",
  uid: "u1",
  namespace: "shop",
  name: `/${name}`,
  admissionKind,
  res,
});
const approval = name => decision(name, "Validate", { allowed: true });
const denial = (name, message = "no") => decision(name, "Validate", { allowed: false, status: { message } });

describeWithCluster("commands that read a cluster", cluster => {
  const logs = new Logs();
  const SYSTEM = "namespaces/pepr-system";
  let kubelet;
  let env;

  const addPod = (name, uuid) =>
    cluster.must("POST", `/api/v1/${SYSTEM}/pods`, {
      metadata: { name, labels: { app: `pepr-${uuid}`, "pepr.dev/controller": "admission" } },
      spec: { nodeName: "node", containers: ["proxy", "server"].map(name => ({ name, image: "none" })) },
    });

  beforeAll(async () => {
    env = { KUBECONFIG: cluster.kubeconfig };
    kubelet = createServer(
      await issueCertificate(await createAuthority("node"), ["127.0.0.1"]),
      logs.serve,
    ).listen(0, "127.0.0.1");
    await once(kubelet, "listening");
    await cluster.serviceAccount({ name: "default", namespace: "pepr-system" });
    await cluster.must("POST", "/api/v1/nodes", {
      metadata: { name: "node" },
      status: {
        addresses: [{ type: "InternalIP", address: "127.0.0.1" }],
        daemonEndpoints: { kubeletEndpoint: { Port: kubelet.address().port } },
      },
    });
  });
  afterAll(() => {
    logs.cut();
    kubelet?.close();
  });

  test("monitor shows each decision once, across replicas, new pods and broken streams", async () => {
    await Promise.all([addPod("a-1", "a"), addPod("a-2", "a"), addPod("b-1", "b")]);
    logs.write("a-1", denial("yesterday"), Date.now() - 86_400_000);
    const monitor = startPepr(["monitor", "a"], { env });
    await monitor.waitFor(/Following[^]*Following/);

    const now = Date.now();
    const patch = btoa(JSON.stringify([{ op: "remove", path: "/x" }]));
    logs.write("b-1", denial("other-module"));
    logs.write("a-1", "Check response, but not JSON", now);
    logs.write(
      "a-1",
      decision("web", "Mutate", { allowed: true, patchType: "JSONPatch", patch, warnings: ["old"] }),
      now,
    );
    logs.write("a-1", decision("token", "Mutate", { allowed: true, patchType: "JSONPatch" }), now);
    await monitor.waitFor(/token/);
    logs.write("a-2", denial("root", "no\u001b[2J\nroot"));
    await monitor.waitFor(/root/);

    logs.cut();
    logs.write("a-1", decision("while-cut", "Mutate", { allowed: false, status: { message: "threw" } }), now);
    await monitor.waitFor(/while-cut/);
    logs.write("a-3", approval("first-line"));
    await addPod("a-3", "a");
    await monitor.waitFor(/first-line/);

    expect((await monitor.stop()).stdout.trimEnd().split("\n")).toEqual([
      "🔀 MUTATE   shop/web (u1)",
      "   warning: old",
      '   {"op":"remove","path":"/x"}',
      "🔀 MUTATE   shop/token (u1)",
      "   (a Secret's patch is not logged)",
      "❌ VALIDATE shop/root (u1)",
      "   no\\u001b[2J root",
      "🚫 MUTATE   shop/while-cut (u1)",
      "   threw",
      "✅ VALIDATE shop/first-line (u1)",
    ]);
  });

  test("monitor can show past denials only, as JSON lines", async () => {
    await addPod("c-1", "c");
    logs.write("c-1", approval("fine"), Date.now() - 600_000);
    logs.write("c-1", denial("bad"), Date.now() - 600_000);
    const monitor = startPepr(["monitor", "c", "--denials", "--since", "1h", "-o", "json"], { env });
    await monitor.waitFor(/"bad".*\n/);
    expect(JSON.parse((await monitor.stop()).stdout)).toMatchObject({
      pod: "c-1",
      action: "Validate",
      name: "bad",
      reason: "no",
    });
  });

  test("monitor fails with no pods, and without the right to read logs", async () => {
    expect(await pepr(["monitor", "absent"], { env })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("no admission pods of module absent"),
    });

    await addPod("d-1", "d");
    const rules = [{ apiGroups: [""], resources: ["pods"], verbs: ["list", "watch"] }];
    const { kubeconfig } = await cluster.serviceAccount({ name: "viewer", namespace: "pepr-system", rules });
    const { code, stderr } = await pepr(["monitor", "d"], { env: { KUBECONFIG: kubeconfig } });
    expect([code, stderr]).toEqual([1, expect.stringContaining('cannot get resource "pods/log"')]);
  });

  test("uuid lists each module once", async () => {
    for (const [name, uuid] of [
      ["pepr-a", "a"],
      ["pepr-a-watcher", "a"],
      ["pepr-long", "long-one"],
    ]) {
      await cluster.must("POST", `/apis/apps/v1/${SYSTEM}/deployments`, {
        metadata: {
          name,
          labels: { "pepr.dev/uuid": uuid },
          annotations: { "pepr.dev/description": `About\n${uuid}` },
        },
        spec: {
          selector: { matchLabels: { name } },
          template: {
            metadata: { labels: { name } },
            spec: { containers: [{ name: "server", image: "none" }] },
          },
        },
      });
    }
    const [all, one, absent, nowhere] = await Promise.all([
      pepr(["uuid"], { env }),
      pepr(["uuid", "a", "-o", "json", "--context", "test"], {
        env: { KUBECONFIG: cluster.writeKubeconfig() },
      }),
      pepr(["uuid", "absent"], { env }),
      pepr(["uuid"]),
    ]);
    expect(all.stdout).toBe("UUID      Description\na         About a\nlong-one  About long-one\n");
    expect(JSON.parse(one.stdout)).toEqual([{ uuid: "a", description: "About\na" }]);
    expect([absent.code, absent.stderr]).toEqual([1, expect.stringContaining("no module absent")]);
    expect([nowhere.code, nowhere.stderr]).toEqual([1, expect.stringContaining("No cluster is configured")]);
  });
});
