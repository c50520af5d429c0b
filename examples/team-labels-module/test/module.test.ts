import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pepr, temporaryFolder } from "../../../test/support/cli.js";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { registerWebhooks, startHost } from "../../../test/support/module.js";

describeWithCluster("a module made from a library", cluster => {
  const deploy = (namespace, labels) =>
    cluster.request("POST", `/apis/apps/v1/namespaces/${namespace}/deployments?dryRun=All`, {
      metadata: { name: "web", labels },
      spec: {
        selector: { matchLabels: { app: "web" } },
        template: {
          metadata: { labels: { app: "web" } },
          spec: { containers: [{ name: "web", image: "web" }] },
        },
      },
    });

  test("enforces the library's rules, with the module's options and exceptions", async () => {
    const folder = join(import.meta.dirname, "..");
    const dist = temporaryFolder();
    expect(await pepr(["build", "--output", dist], { cwd: folder })).toMatchObject({ code: 0 });
    const registry = JSON.parse(readFileSync(join(dist, "registry.json"), "utf8"));
    await registerWebhooks(cluster, await startHost("admission-server", { folder, dist, registry }));
    await cluster.createNamespace("sandbox");

    const owned = await deploy("default", { team: "search" });
    expect(owned.body.spec.template.metadata.labels).toEqual({ app: "web", team: "search" });
    expect((await deploy("default", { team: "other" })).body.message).toContain("one of payments, search");
    expect((await deploy("sandbox", {})).status).toBe(201);
  });
});
