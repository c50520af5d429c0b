import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { storeCrd } from "@pepr/manifests";
import { beforeAll, expect, it, vi } from "vitest";
import { effectOf, variedReviews } from "../../../bench/rig/reviews.js";
import { REPOSITORY } from "../../../test/support/cli.js";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { buildTestModule, servingCredentials, startHost, TestHost } from "../../../test/support/module.js";
import { installPeer } from "../../../test/support/peer.js";
import { freePort } from "../../../test/support/ports.js";

const SOURCE = `import { PeprModule } from "pepr";
import packageJson from "./package.json";
import { policies } from "./policies";
const config = { ...packageJson, pepr: { ...packageJson.pepr, alwaysIgnore: { namespaces: [] } } };
new PeprModule(config, [policies], { deferStart: true }).start(Number(process.env.PORT));`;

describeWithCluster("beside pepr@1.1.4", cluster => {
  /** A bundle leaves the package `pepr` out, so with the other package installed it runs on that. */
  async function startPeer(module) {
    symlinkSync(join(installPeer(), "node_modules"), join(module.folder, "node_modules"));
    const { ca, folder } = servingCredentials();
    const port = await freePort();
    const env = {
      PORT: String(port),
      KUBECONFIG: cluster.kubeconfig,
      SSL_CERT_PATH: join(folder, "tls.crt"),
      SSL_KEY_PATH: join(folder, "tls.key"),
      PEPR_API_PATH: "test-api-path",
      PEPR_WATCH_MODE: "false",
      LOG_LEVEL: "error",
    };
    const peer = new TestHost(process.execPath, [join(module.dist, module.registry.bundle.file)], { env });
    Object.assign(peer, { ca, port });
    await vi.waitFor(async () => expect((await peer.request("/healthz")).status).toBe(200), {
      timeout: 90_000,
    });
    return peer;
  }

  beforeAll(async () => {
    await Promise.all([cluster.installCrd(storeCrd()), cluster.createNamespace("pepr-system")]);
  });

  it("differs on a denial's reason and on a custom kind with a core kind's name, as the docs say", async () => {
    const policies = `import { a, Capability } from "pepr";
export const policies = new Capability({ name: "services", description: "" });
policies.When(a.Service).IsCreated().Validate(request => request.Deny("no"));`;
    const module = await buildTestModule(SOURCE, { files: { "policies.ts": policies } });
    const [ours, theirs] = [await startHost("admission-server", module), await startPeer(module)];
    const answerOf = async (host, group) => {
      const [review] = variedReviews(1);
      review.request.kind = { group, version: "v1", kind: "Service" };
      review.request.resource = { group, version: "v1", resource: "services" };
      return (await host.request(`/validate/${host.apiPath}`, review)).body.response;
    };

    expect((await answerOf(ours, "")).status).toMatchObject({ code: 422, reason: "Forbidden" });
    expect((await answerOf(theirs, "")).status.code).toBe(422);
    expect((await answerOf(theirs, "")).status.reason).toBeUndefined();
    expect((await answerOf(ours, "serving.knative.dev")).allowed).toBe(true);
    expect((await answerOf(theirs, "serving.knative.dev")).allowed).toBe(false);
  }, 300_000);

  it("the reference policies give the same decisions and the same objects", async () => {
    const files = { "policies.ts": readFileSync(join(REPOSITORY, "bench/workload/policies.ts"), "utf8") };
    const module = await buildTestModule(SOURCE, { files });
    const hosts = [await startHost("admission-server", module), await startPeer(module)];

    const outcomes = new Set();
    for (const review of variedReviews(150)) {
      for (const action of ["mutate", "validate"]) {
        const replies = await Promise.all(
          hosts.map(host => host.request(`/${action}/${host.apiPath}`, review)),
        );
        const [ours, theirs] = replies.map(({ body }) => effectOf(review, JSON.stringify(body)));
        expect(ours).toEqual(theirs);
        if (action === "validate") for (const reason of ours.message.split("; ")) outcomes.add(reason);
      }
    }
    // Each of the ten rules denied some Pod, and some Pod passed them all.
    expect(outcomes.size).toBe(11);
  }, 300_000);
});
