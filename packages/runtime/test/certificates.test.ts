import { X509Certificate } from "node:crypto";
import { moduleObjects } from "@pepr/manifests";
import { Log } from "@pepr/sdk";
import { afterEach, expect, it, vi } from "vitest";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { everyAction, releaseOf } from "../../manifests/test/releases.js";
import { startFaultProxy } from "../../../test/support/fault-proxy.js";
import { certificatesIn, issueChain } from "../src/certificates/chain.js";
import { keepCredentials } from "../src/certificates/rotator.js";
import { connectCluster, createAuthority, Informers, issueCertificate, Readiness } from "../src/index.js";

const SECRETS = "/api/v1/namespaces/pepr-system/secrets";
const WEBHOOKS = ["mutating", "validating"].map(
  type => `/apis/admissionregistration.k8s.io/v1/${type}webhookconfigurations`,
);
const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const realNow = Date.now;
Log.level = "silent";

describeWithCluster("in-cluster credentials, with the generated RBAC", cluster => {
  const stops: (() => void)[] = [];
  afterEach(() => stops.splice(0).forEach(stop => stop()));
  afterEach(() => void vi.restoreAllMocks());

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

    const startPod = ({
      role = "admission",
      secret = `${name}-certificates`,
      via = kubeconfig,
      ...settings
    } = {}) => {
      const client = connectCluster({ kubeconfig: via })!;
      const informers = new Informers(client, { log: Log });
      const readiness = new Readiness();
      const served = [];
      const host = {
        name,
        role,
        registry: { capabilities: [] },
        settings,
        cluster: client,
        informers,
        readiness,
      };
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

  const skewClock = (skewMs: number) => vi.spyOn(Date, "now").mockImplementation(() => realNow() + skewMs);
  const isValid = (cert: string) => {
    const { validFrom, validTo } = new X509Certificate(cert);
    return Date.parse(validFrom) < realNow() && realNow() < Date.parse(validTo);
  };
  /** What a pod that goes by its own clock writes. */
  const chainUnderSkew = async (name: string, skewMs: number) => {
    const clock = skewClock(skewMs);
    return issueChain(name, [`${name}.pepr-system.svc`]).finally(() => clock.mockRestore());
  };

  it.each([
    ["2 hours ahead", 2 * HOUR_MS],
    ["400 days behind", -400 * DAY_MS],
  ])("issues a valid certificate under a clock %s", async (label, skewMs) => {
    const { startPod, clientConfigs } = await install(label.replaceAll(" ", "-"));
    skewClock(skewMs);
    const { served, started } = startPod();
    await started;
    const [{ caBundle }] = await clientConfigs();
    expect([isValid(served[0].cert), isValid(atob(caBundle))]).toEqual([true, true]);
  });

  it("keeps a good certificate under a clock that is far ahead or behind", async () => {
    const { startPod } = await install("skewed-later");
    const first = startPod();
    await first.started;
    for (const days of [250, 400, -250]) {
      skewClock(days * DAY_MS);
      const { served, started } = startPod();
      await started;
      expect(served).toEqual(first.served);
    }
  });

  it("agrees on one certificate through API servers whose clocks differ by minutes", async () => {
    const { startPod } = await install("several-clocks");
    const pods = [];
    for (const minutes of [20, -20]) {
      const proxy = await startFaultProxy(cluster);
      proxy.clockSkewMs = minutes * 60_000;
      pods.push(startPod({ via: proxy.kubeconfig }));
      stops.push(() => void proxy.close());
      await pods.at(-1).started;
    }
    expect(pods[1].served).toEqual(pods[0].served);
    expect(isValid(pods[0].served[0].cert)).toBe(true);
  });

  it("replaces a certificate that is not valid yet, but does not race a pod that writes another", async () => {
    const { name, startPod, trust } = await install("premature");
    const data = await chainUnderSkew(name, 250 * DAY_MS);
    await cluster.must("PATCH", `${SECRETS}/${name}-certificates`, { data });
    const { served, started, readiness } = startPod();
    await started;
    expect(isValid(served[0].cert)).toBe(true);
    expect(await trust(served[0].cert)).toEqual(twice([1, true]));

    await cluster.must("PATCH", `${SECRETS}/${name}-certificates`, { data });
    await expect.poll(() => readiness.problems().join()).toContain("tls.crt is not valid until");
    expect(served).toHaveLength(1);
  });

  it("names a certificate or an authority in a user's own Secret that is not valid yet", async () => {
    const { name, startPod } = await install("own-premature", { certificateSecret: "premature-tls" });
    const put = data => cluster.apply(`${SECRETS}/premature-tls`, { apiVersion: "v1", kind: "Secret", data });
    const [good, premature] = [await chainUnderSkew(name, 0), await chainUnderSkew(name, 2 * HOUR_MS)];
    await put(good);
    const { served, started, readiness } = startPod({ secret: "premature-tls" });
    await started;
    await put(premature);
    await expect.poll(() => readiness.problems().join()).toContain("tls.crt is not valid until");
    await put({ ...good, "ca.crt": premature["ca.crt"] });
    await expect
      .poll(() => readiness.problems().join())
      .toContain("the authority of tls.crt is not valid until");
    expect(served).toHaveLength(1);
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
