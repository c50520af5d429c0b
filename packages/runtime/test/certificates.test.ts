import { X509Certificate } from "node:crypto";
import { moduleObjects } from "@pepr/manifests";
import { Log } from "@pepr/sdk";
import { afterEach, expect, it } from "vitest";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { everyAction, releaseOf } from "../../manifests/test/releases.js";
import { certificatesIn } from "../src/certificates/chain.js";
import { keepCredentials } from "../src/certificates/keeper.js";
import { connectCluster, createAuthority, Informers, issueCertificate, Readiness } from "../src/index.js";

const SECRETS = "/api/v1/namespaces/pepr-system/secrets";
const WEBHOOKS = ["mutating", "validating"].map(
  type => `/apis/admissionregistration.k8s.io/v1/${type}webhookconfigurations`,
);
Log.level = "silent";

describeWithCluster("in-cluster credentials, with the generated RBAC", cluster => {
  const stops: (() => void)[] = [];
  afterEach(() => stops.splice(0).forEach(stop => stop()));

  async function install(uuid, pepr = {}, define = everyAction) {
    const admin = connectCluster({ kubeconfig: cluster.kubeconfig })!;
    stops.push(() => admin.close());
    const objects = moduleObjects(releaseOf(define, { uuid, ...pepr }));
    const apply = async () => {
      for (const object of objects) {
        const [version, group = ""] = object.apiVersion.split("/").reverse();
        await admin.apply(await admin.discover({ group, version, kind: object.kind }), object);
      }
    };
    await apply();
    const name = `pepr-${uuid}`;
    const { kubeconfig } = await cluster.serviceAccount({ name, namespace: "pepr-system" });

    const startPod = ({ role = "admission", secret = `${name}-certificates`, ...settings } = {}) => {
      const client = connectCluster({ kubeconfig })!;
      const informers = new Informers(client, { log: Log });
      const readiness = new Readiness();
      const served = [];
      const host = { name, role, settings, cluster: client, informers, readiness };
      const started = keepCredentials(host, secret, credentials => served.push(credentials));
      stops.push(() => (informers.stop(), client.close()));
      return { served, started, readiness, settings };
    };
    const clientConfigs = async () =>
      (await Promise.all(WEBHOOKS.map(path => cluster.must("GET", `${path}/${name}`)))).map(
        ({ webhooks }) => webhooks[0].clientConfig,
      );
    /** For each configuration, the number of its authorities and whether one of them signed `cert`. */
    const trust = async cert =>
      (await clientConfigs()).map(({ caBundle = "" }) => {
        const authorities = certificatesIn(atob(caBundle));
        const isSigner = authority => new X509Certificate(cert).verify(authority.publicKey);
        return [authorities.length, authorities.some(isSigner)];
      });
    return { name, apply, startPod, clientConfigs, trust };
  }

  const twice = value => [value, value];

  it("gives pods that start together one certificate and one path, which applying again leaves", async () => {
    const { apply, startPod, clientConfigs, trust } = await install("together");
    const pods = [startPod(), startPod(), startPod(), startPod({ role: "watcher" })];
    await Promise.all(pods.map(pod => pod.started));
    const { cert, key, apiPath } = pods[0].served[0];
    expect(apiPath).toMatch(/^[0-9a-f]{64}$/);
    expect(pods.map(pod => pod.served)).toEqual([
      ...Array(3).fill([{ cert, key, apiPath }]),
      [{ cert, key, apiPath: undefined }],
    ]);
    expect(await trust(cert)).toEqual(twice([1, true]));
    const before = await clientConfigs();
    expect(before.map(({ service }) => service.path)).toEqual([`/mutate/${apiPath}`, `/validate/${apiPath}`]);

    const contents = async () => (await cluster.must("GET", SECRETS)).items.map(secret => secret.data);
    const stored = await contents();
    stops.splice(1).forEach(stop => stop());
    await apply();
    expect(await clientConfigs()).toEqual(before);
    expect(await contents()).toEqual(stored);
  });

  it("fills in a configuration that is made again, and keeps the path when its Secret is emptied", async () => {
    const { name, apply, startPod, clientConfigs } = await install("remade");
    const pod = startPod();
    await pod.started;
    const before = await clientConfigs();
    await cluster.must("DELETE", `${WEBHOOKS[1]}/${name}`);
    await cluster.must("PATCH", `${SECRETS}/${name}-api-path`, { data: null });
    await apply();
    await expect.poll(clientConfigs).toEqual(before);
    const { data } = await cluster.must("GET", `${SECRETS}/${name}-api-path`);
    expect(atob(data.value)).toBe(pod.served[0].apiPath);
  });

  it("renews before expiry, trusts both authorities before it switches, and then drops the old", async () => {
    const { startPod, trust } = await install("renewed");

    const { served, started, settings } = startPod({ certificateLifetimeMs: 15_000 });
    await started;
    // The next one must outlast the overlap, however slow the machine.
    settings.certificateLifetimeMs = 45_000;

    await expect.poll(() => trust(served[0].cert)).toEqual(twice([2, true]));
    await expect.poll(() => served.length).toBeGreaterThan(1);
    expect(served[1].apiPath).toBe(served[0].apiPath);
    const life = cert => Date.parse(new X509Certificate(cert).validTo);
    expect(life(served[1].cert) - life(served[0].cert)).toBeGreaterThanOrEqual(9000);
    await expect.poll(() => trust(served.at(-1).cert)).toEqual(twice([1, true]));
  });

  it("serves a user's own Secret, follows it, and names what is wrong with it", async () => {
    const { name, startPod, trust } = await install("own", { certificateSecret: "own-tls" });
    const put = async host => {
      const authority = await createAuthority("own");
      const { cert, key } = await issueCertificate(authority, [host]);
      const data = { "ca.crt": btoa(authority.cert), "tls.crt": btoa(cert), "tls.key": btoa(key) };
      await cluster.apply(`${SECRETS}/own-tls`, { apiVersion: "v1", kind: "Secret", data });
      return cert;
    };
    const { served, started, readiness } = startPod({ secret: "own-tls" });
    await expect.poll(() => readiness.problems().join()).toContain("own-tls does not exist");

    const first = await put(`${name}.pepr-system.svc`);
    await started;
    expect(await trust(first)).toEqual(twice([1, true]));
    await put("elsewhere");
    await expect
      .poll(() => readiness.problems().join())
      .toContain(`lacks the DNS name ${name}.pepr-system.svc`);
    const second = await put(`${name}.pepr-system.svc`);
    await expect.poll(() => served.map(({ cert }) => cert)).toEqual([first, second]);
    expect([await trust(first), await trust(second)]).toEqual(twice(twice([2, true])));
  });

  it("works for a module that only watches", async () => {
    const { startPod } = await install("watching", {}, c =>
      c.OnSchedule({ name: "job", every: 1, unit: "hour", run() {} }),
    );
    const { served, started } = startPod({ role: "watcher" });
    await started;
    expect(new X509Certificate(served[0].cert).subjectAltName).toContain(
      "pepr-watching-watcher.pepr-system.svc",
    );
  });
});
