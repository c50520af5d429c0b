import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { installPeer } from "../../../test/support/peer.js";
import { contents, installStore, testModule } from "./replicas.js";

describeWithCluster("with Pepr itself, the store", cluster => {
  async function runPepr(keys, writes) {
    const certificates = join(cluster.plane.directory, "certs");
    const env = {
      KUBECONFIG: cluster.kubeconfig,
      SSL_CERT_PATH: join(certificates, "apiserver.crt"),
      SSL_KEY_PATH: join(certificates, "apiserver.key"),
      PEPR_API_PATH: "path",
      PEPR_WATCH_MODE: "false",
      LOG_LEVEL: "error",
    };
    const job = JSON.stringify({ uuid: "switch", keys, writes });
    const child = fork(new URL("pepr-process.js", import.meta.url), [job], {
      cwd: installPeer(),
      env,
      execArgv: [],
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    const exited = once(child, "exit");
    const failed = exited.then(([code]) => expect(code).toBe(0));
    const [[found]] = await Promise.all([once(child, "message"), failed]);
    return found;
  }

  it("goes from Pepr to us and back, twice", async () => {
    await installStore(cluster);
    const module = testModule(cluster, "pepr-switch");
    const theirs = { "https://example.com/a?b=1&c=<2>": "url", "~0~1": "line1\nline2", "ключ-🔑": "✓" };
    await runPepr([], theirs);

    const first = await module.open();
    expect(contents(first.store)).toEqual({ ...theirs, "last-writer": "pepr" });
    first.store.setItem("ours/~", '{"a":"<b>"}');
    first.store.removeItem("~0~1");
    await first.store.update("last-writer", name => `${name}, then us`);
    await first.stores.close(0);

    const ours = contents(first.store);
    expect(await runPepr([...Object.keys(ours), "~0~1"], { again: "1" })).toEqual({
      ...ours,
      "~0~1": null,
    });
    const second = await module.open();
    expect(contents(second.store)).toEqual({ ...ours, again: "1", "last-writer": "pepr" });
    await second.store.setItemAndWait("again", "2");
  });
});
