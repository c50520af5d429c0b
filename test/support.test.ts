import { get } from "node:https";
import { text } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { describeWithCluster } from "./support/cluster.js";
import { startFaultProxy } from "./support/fault-proxy.js";

const CONFIG_MAPS = "/api/v1/namespaces/default/configmaps";

describeWithCluster("test support", cluster => {
  const open = (url, token = cluster.token) =>
    new Promise((resolve, reject) => {
      get(url, { ca: cluster.ca, headers: { authorization: `Bearer ${token}` } }, resolve).on(
        "error",
        reject,
      );
    });

  it("gives a ServiceAccount the rules asked for and no others", async () => {
    const rules = [{ apiGroups: [""], resources: ["configmaps"], verbs: ["list"] }];
    const { token } = await cluster.serviceAccount({ name: "reader", rules });
    expect((await open(cluster.server + CONFIG_MAPS, token)).statusCode).toBe(200);
    expect((await open(`${cluster.server}/api/v1/configmaps`, token)).statusCode).toBe(403);
  });

  it("reports warnings", async () => {
    const reply = await cluster.request("POST", CONFIG_MAPS, { metadata: { name: "odd" }, größe: 1 });
    expect(reply).toMatchObject({ status: 201, warnings: ['unknown field "größe"'] });
  });

  it("injects faults under a prefix", async () => {
    const proxy = await startFaultProxy(cluster, { prefix: "/k8s/c-1" });
    onTestFinished(proxy.close);
    const url = proxy.server + CONFIG_MAPS;
    const attempt = fault => (proxy.once(() => true, fault), open(url));

    expect((await attempt({ type: "throttle", retryAfterSeconds: 3 })).headers["retry-after"]).toBe("3");
    await expect(attempt({ type: "drop-request" })).rejects.toThrow();
    await expect(attempt({ type: "drop-response" })).rejects.toThrow();
    await expect(attempt({ type: "cut", afterBytes: 5 }).then(text)).rejects.toThrow();
    expect(proxy.requests.map(request => request.status)).toEqual([429, undefined, 200, 200]);

    const ended = text(await open(`${url}?watch=true`));
    proxy.endStreams();
    await expect(ended).resolves.toBeTypeOf("string");
    const cut = text(await open(`${url}?watch=true`));
    proxy.cutStreams();
    await expect(cut).rejects.toThrow();
  });
});
