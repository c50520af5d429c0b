import { generateKeyPairSync } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pinDigests, verifyImages } from "@pepr/policies";
import { review } from "@pepr/testing";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { installForHosts } from "../../../test/support/installed.js";
import { registerWebhooks, startHost } from "../../../test/support/module.js";
import { freePort } from "../../../test/support/ports.js";
import { ExpiringCache } from "../src/images/expiring-cache.js";
import { Inspector } from "../src/images/inspector.js";
import { startFront, wantingToken } from "./front.js";
import { attachBundle, privateSigstore } from "./keyless.js";
import { buildLibraryModule, podWith } from "./modules.js";
import { canSign, TestRegistry } from "./registry.js";

const LAYOUTS = ["bundle", "tag"] as const;
const plain = (host: string) => ({ match: [host], connections: { [host]: { plainHttp: true } } });
const imagesOf = ({ spec }) => spec.containers.map(({ image }) => image);

/** Moves the clock by which results expire. */
function skipSeconds(seconds: number) {
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + seconds * 1000);
  onTestFinished(() => clock.mockRestore());
}

test("the cache drops what was used longest ago", async () => {
  const cache = new ExpiringCache(2, { value: 60_000, failure: 0 });
  const worked = [];
  for (const key of "abacab") await cache.get(key, async () => worked.push(key));
  expect(worked.join("")).toBe("abcb");
});

test("the cache lets go of a failure that nobody asks for again", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const cache = new ExpiringCache(2, { value: 60_000, failure: 60_000 });
  const work = vi.fn(() => Promise.reject(new Error("As long as a Pod's author likes")));
  const ask = () => cache.get("a", work).catch(() => work.mock.calls.length);
  expect([await ask(), await ask()]).toEqual([1, 1]);
  // The clock by which entries expire stands still, so only an entry that has gone is worked out again.
  vi.advanceTimersByTime(60_000);
  expect(await ask()).toBe(2);
});

test.each([
  ["registry.example.com", "REGISTRY.example.com/app", "registry.example.com/app"],
  ["registry.example.com", "registry.example.com:0443/app", "registry.example.com/app"],
  ["registry.example.com:443", "registry.example.com/app", "registry.example.com/app"],
  ["docker.io/library/nginx", "registry-1.docker.io/library/nginx", "docker.io/library/nginx"],
  ["docker.io/library/nginx", "Docker.io/nginx", "docker.io/library/nginx"],
])("another spelling is no way past the pattern %s: %s", (pattern, image, name) => {
  const { registry, repository } = new Inspector({ match: [pattern] }).matching(image);
  expect(`${registry}/${repository}`).toBe(name);
});

describe.skipIf(!canSign)("with a real registry and cosign", () => {
  let registry: TestRegistry;
  let keys: string[];
  const digests: Record<string, string> = {};
  const verifying = (options = {}) => verifyImages({ ...plain(registry.host), keys, ...options });
  const denialOf = async (rule, image) => (await review(rule, podWith(image))).messages.join();
  const pushed = async (repository: string) => `${repository}@${await registry.push(`${repository}:1`)}`;

  beforeAll(async () => {
    registry = await new TestRegistry().start();
    keys = (await Promise.all([registry.newKey("ours"), registry.newKey("theirs")])).slice(0, 1);
    digests.unsigned = await registry.push("unsigned:1");
    for (const layout of LAYOUTS) {
      digests[layout] = await registry.push(`${layout}:1`);
      await registry.sign(`${layout}@${digests[layout]}`, "ours", layout);
    }
  });
  afterAll(() => {
    registry.stop();
    expect(registry.outsideCalls).toEqual([]);
  });

  test("an unsigned image is denied, and so is one that is not there", async () => {
    expect(await denialOf(verifying(), registry.at("unsigned:1"))).toBe(
      `container "c0" has the image ${registry.at("unsigned:1")}@${digests.unsigned}, but it is not signed; sign it with cosign, as a signer that the cluster trusts`,
    );
    expect(await denialOf(verifying(), registry.at("unsigned:2"))).toContain("has no such image");
    for (const id of ["a".repeat(64), `sha256:${"a".repeat(64)}`, "sha256:abc1"])
      expect(await denialOf(verifying(), id), id).toContain("it is an image's ID");
  });

  describe.each(LAYOUTS)("in the layout by %s", layout => {
    test("a signed image is admitted, by its digest", async () => {
      const { allowed, object } = await review(verifying(), podWith(registry.at(`${layout}:1`)));
      expect([allowed, imagesOf(object)]).toEqual([true, [registry.at(`${layout}:1@${digests[layout]}`)]]);
    });

    test("another key is not enough, until ours signs too", async () => {
      const name = await pushed(`other-${layout}`);
      await registry.sign(name, "theirs", layout);
      expect(await denialOf(verifying(), registry.at(name))).toContain("(one is by another key)");
      await registry.sign(name, "ours", layout);
      expect(await denialOf(verifying(), registry.at(name))).toBe("");
    });

    test("a signature that is copied from another image is refused", async () => {
      const digest = await registry.push(`${layout}:copy`);
      const tagOf = digest =>
        registry.at(`${layout}:${digest.replace(":", "-")}${layout === "tag" ? ".sig" : ""}`);
      await registry.run("crane", "copy", tagOf(digests[layout]), tagOf(digest));
      expect(await denialOf(verifying(), registry.at(`${layout}:copy`))).toContain(
        "(one is for another image)",
      );
    });

    test("an image for several platforms is judged and pinned by its index", async () => {
      const repository = `multi-${layout}`;
      const parts = [await pushed(repository), await pushed(repository)];
      await registry.sign(parts[0], "ours", layout);
      const image = registry.at(`${repository}:all`);
      await registry.run(
        "crane",
        "index",
        "append",
        ...parts.flatMap(part => ["-m", registry.at(part)]),
        "-t",
        image,
      );
      expect(await denialOf(verifying(), image)).toContain("it is not signed");
      const digest = await registry.run("crane", "digest", image);
      await registry.sign(`${repository}@${digest}`, "ours", layout);
      const { allowed, object } = await review(verifying(), podWith(image));
      expect([allowed, imagesOf(object)]).toEqual([true, [`${image}@${digest}`]]);
    });

    test("an RSA key works, also as Windows saves it", async () => {
      const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
      writeFileSync(join(registry.folder, "rsa.pem"), privateKey.export({ type: "pkcs1", format: "pem" }));
      await registry.run("cosign", "import-key-pair", "--key=rsa.pem", "--output-key-prefix=rsa", "--yes");
      const name = await pushed(`rsa-${layout}`);
      await registry.sign(name, "rsa", layout);
      const pem = `\uFEFF${readFileSync(join(registry.folder, "rsa.pub"), "utf8").replaceAll("\n", "\r\n")}`;
      expect(await denialOf(verifying({ keys: [...keys, pem] }), registry.at(name))).toBe("");
    });

    test("a keyless signature must be by a trusted identity, under the trusted root, and logged in time", async () => {
      const [ours, theirs] = [await privateSigstore(registry), await privateSigstore(registry)];
      const issuer = "https://login.example.com";
      const signer = { issuer, subject: "https://ci.example.com/shop/release@v1" };
      const trusting = (identity, { trustedRoot } = ours) =>
        verifying({ keys: [], identities: [identity], trustedRoot });
      const signed = async (options?) => {
        const name = await pushed(`keyless-${layout}`);
        await ours.sign(name, "theirs", layout, signer, options);
        return registry.at(name);
      };
      const image = await signed();
      // cosign accepts it, so it is what a real Sigstore would have made.
      const identity = [`--certificate-identity=${signer.subject}`, `--certificate-oidc-issuer=${issuer}`];
      const format = `--new-bundle-format=${layout === "bundle"}`;
      await registry.run("cosign", "verify", `--trusted-root=${ours.rootFile}`, format, ...identity, image);

      expect(await denialOf(trusting(signer), image)).toBe("");
      expect(await denialOf(trusting({ issuer, subject: "https://ci.example.com/shop/*" }), image)).toBe("");
      for (const other of [
        { issuer, subject: "https://ci.example.com/shop" },
        { issuer, subject: "https://ci.example.com/sho./*" },
        { ...signer, issuer: "https://login.example.org" },
      ])
        expect(await denialOf(trusting(other), image)).toContain(
          `(one is by ${signer.subject} of ${issuer})`,
        );
      expect(await denialOf(trusting(signer, theirs), image)).toContain("no trusted signature");
      expect(await denialOf(verifying(), image)).toContain("another key");
      expect(await denialOf(trusting(signer), registry.at(`${layout}:1`))).toContain("another key");
      expect(await denialOf(trusting(signer), await signed({ minutesLate: 11 }))).toContain("certificate");
      expect(await denialOf(trusting(signer), await signed({ isLogged: false }))).toContain(
        "expected 1 timestamps",
      );
    });
  });

  test("an attestation by the right key is no signature, even with no annotation that says so", async () => {
    const name = await pushed("attested");
    writeFileSync(join(registry.folder, "scan.json"), "{}");
    const offline = ["--use-signing-config=false", "--tlog-upload=false", "--yes", "--bundle=attested.json"];
    const claim = ["--key=ours.key", "--predicate=scan.json", "--type=https://example.com/failed-scan"];
    await registry.run("cosign", "attest", ...claim, ...offline, registry.at(name));
    expect(await denialOf(verifying(), registry.at(name))).toContain("it is not signed");
    await attachBundle(
      registry,
      name,
      JSON.parse(readFileSync(join(registry.folder, "attested.json"), "utf8")),
    );
    expect(await denialOf(verifying(), registry.at(name))).toContain("it is not signed");
  });

  test("a tag that moves never brings in what was not verified", async () => {
    const image = registry.at("bundle:moving");
    await registry.run("crane", "tag", registry.at("bundle:1"), "moving");
    const rule = verifying();
    await review(rule, podWith(image));
    const moved = await registry.push("bundle:moving");
    // For a few seconds the old digest is remembered, and that is then also what runs.
    const { allowed, object } = await review(rule, podWith(image));
    expect(imagesOf(object)).toEqual([`${image}@${allowed ? digests.bundle : moved}`]);
    skipSeconds(6);
    expect(await denialOf(rule, image)).toContain(`${moved}, but it is not signed`);
  });

  test("a signed tag that nothing has pinned is denied", async () => {
    const config = { exceptions: [{ rule: "verify-images", reason: "A test", actions: ["mutate"] }] };
    const { messages } = await review(verifying(), podWith(registry.at("tag:1")), { config });
    expect(messages.join()).toContain(`it is not pinned to a digest; try again, or add @${digests.tag}`);
  });

  test("an image that an old Pod has is checked when a debug container uses it", async () => {
    const image = registry.at("unsigned:1");
    const debugged = podWith(image, { ephemeralContainers: [{ name: "sh", image }] });
    const options = { oldObject: podWith(image), subresource: "ephemeralcontainers" };
    expect((await review(verifying(), debugged, options)).messages).toEqual([
      expect.stringMatching(/^container "sh"[^;]*not signed/),
    ]);
  });

  test("pinDigests pins containers of each type and image volumes, and leaves other images", async () => {
    const image = registry.at("unsigned:1");
    const pod = image =>
      podWith([image, "nginx:1"], {
        initContainers: [{ name: "setup", image }],
        volumes: [{ name: "data", image: { reference: image } }],
      });
    const { allowed, object } = await review(pinDigests(plain(registry.host)), pod(image));
    expect([allowed, object.spec]).toEqual([true, pod(`${image}@${digests.unsigned}`).spec]);
  });

  test("results are remembered, until they expire or the keys change", async () => {
    const front = await startFront(registry.host);
    const rule = verifying({ ...front.options, params: true });
    const pod = podWith(`${front.host}/tag@${digests.tag}`);
    await Promise.all([review(rule, pod), review(rule, pod)]);
    const once = front.seen.length;
    expect([(await review(rule, pod)).allowed, front.seen.length]).toEqual([true, once]);
    const params = { "verify-images": { keys: [readFileSync(join(registry.folder, "theirs.pub"), "utf8")] } };
    expect((await review(rule, pod, { params })).allowed).toBe(false);
    skipSeconds(301);
    expect([(await review(rule, pod)).allowed, front.seen.length]).toEqual([true, 3 * once]);
  });

  test("a Pod's images are checked at once, up to a limit", async () => {
    const waiting = [];
    // It answers nothing until it has been asked about both images.
    const front = await startFront(registry.host, async ({ url }) => {
      if (url.endsWith(".sig"))
        await new Promise(go => waiting.push(go) === 2 && waiting.forEach(release => release()));
      return false;
    });
    expect(
      await denialOf(
        verifying(front.options),
        LAYOUTS.map(name => `${front.host}/${name}:1`),
      ),
    ).toBe("");
    front.seen.length = 0;
    const many = Array.from({ length: 33 }, (_, at) => `${front.host}/tag:${at}`);
    const lenient = verifying({ ...front.options, onUnreachable: "allow" });
    expect([await denialOf(lenient, many), front.seen]).toEqual([expect.stringContaining("at most 32"), []]);
  });

  test("a registry with the referrers API, and with no digest in its headers, works", async () => {
    const front = await startFront(registry.host, (request, response) => {
      if (request.method === "HEAD") return response.end();
      if (request.url.includes("manifests/sha256-")) return response.writeHead(404).end();
      request.url = request.url.replace("referrers/sha256:", "manifests/sha256-");
      return false;
    });
    expect(await denialOf(verifying(front.options), `${front.host}/bundle:1`)).toBe("");
  });

  test.each([
    ["hangs", () => {}, "no answer in 0.2 s"],
    [
      "hangs within an answer",
      ({ method }, response) => method === "GET" && response.write("{"),
      "no answer in 0.2 s",
    ],
    ["fails", (_, response) => response.writeHead(503).end(), "HTTP 503"],
    ["is not there", undefined, "ECONNREFUSED"],
  ])("a registry that %s denies, unless the rule says otherwise", async (_, intercept, cause) => {
    const host = intercept
      ? (await startFront(registry.host, intercept)).host
      : `127.0.0.1:${await freePort()}`;
    const options = { ...plain(host), timeoutSeconds: cause.startsWith("no answer") ? 0.2 : 4 };
    const said = expect.stringContaining(`the registry ${host} is unreachable (${cause})`);
    expect(await denialOf(verifying(options), `${host}/tag:1`)).toEqual(said);
    const lenient = verifying({ ...options, onUnreachable: "allow" });
    expect(await review(lenient, podWith(`${host}/tag:1`))).toMatchObject({
      allowed: true,
      warnings: [said],
    });
    const oldObject = podWith(`${host}/tag:1`);
    expect(await review(verifying(options), oldObject, { oldObject })).toMatchObject({
      allowed: true,
      warnings: [],
    });
  });

  test.each([
    ["refuses", (_, response) => response.writeHead(401).end(), "wants a login"],
    ["sends too much", (_, response) => response.end(" ".repeat(2 ** 21)), "more than 1 MiB"],
    ["sends nonsense", (_, response) => response.end('{"layers":[null],"manifests":7}'), "not signed"],
    [
      "redirects in a circle",
      ({ url }, response) => response.writeHead(307, { location: url }).end(),
      "redirects",
    ],
    [
      "has other bytes than a digest says",
      ({ url }, response) => url.includes("blobs") && response.end("{}"),
      "not signed",
    ],
  ])("a registry that %s does not count as unreachable", async (_, intercept, reason) => {
    const { host, options } = await startFront(registry.host, intercept);
    const lenient = verifying({ ...options, onUnreachable: "allow" });
    expect(await denialOf(lenient, `${host}/tag@${digests.tag}`)).toContain(reason);
  });

  test("no other address is called: not for an image, a token or a redirect without TLS", async () => {
    const other = await startFront(registry.host);
    const delegating = await startFront(registry.host, wantingToken("any", `http://${other.host}/token`));
    const redirecting = await startFront(registry.host, ({ url }, response) =>
      response.writeHead(307, { location: `http://${other.host}${url}` }).end(),
    );
    const narrow = verifying({ ...other.options, match: [`${other.host}/team`] });
    expect(await denialOf(narrow, `${other.host}/unsigned:1`)).toBe("");
    expect(await denialOf(verifying(), `${other.host}/unsigned:1`)).toBe("");
    expect(await denialOf(verifying(delegating.options), `${delegating.host}/tag:1`)).toContain("tokenHost");
    expect(await denialOf(verifying(redirecting.options), `${redirecting.host}/tag:1`)).toContain(
      "not HTTPS",
    );
    expect(other.seen).toEqual([]);
  });

  test("only a registry that is named in full can redirect to a host that the rule does not name", async () => {
    const store = await startFront(registry.host, undefined, { tls: true });
    const { host, options } = await startFront(
      registry.host,
      ({ url }, response) => response.writeHead(307, { location: `https://${store.host}${url}` }).end(),
      { tls: true },
    );
    const anyLike = name => name.replace("127", "*");
    const denialWith = (match, redirectHosts?) => {
      const connections = { [host]: { ...options.connections[host], redirectHosts } };
      return denialOf(verifying({ match, connections, onUnreachable: "allow" }), `${host}/tag:1`);
    };
    const refusal = `redirects to https://${store.host}, which the rule does not trust`;
    expect(await denialWith([anyLike(host)])).toContain(refusal);
    expect(await denialWith([host], [])).toContain(refusal);
    expect(store.seen).toEqual([]);
    expect(await denialWith([host])).toBe("");
    expect(await denialWith([anyLike(host), anyLike(store.host)])).toBe("");
    expect(await denialWith([anyLike(host)], [anyLike(store.host)])).toBe("");
  });

  test("a registry must prove its name", async () => {
    const { host, options } = await startFront(registry.host, undefined, { tls: true });
    expect(await denialOf(verifying(options), `${host}/tag:1`)).toBe("");
    expect(await denialOf(verifying({ match: [host] }), `${host}/tag:1`)).toContain("UNABLE_TO_VERIFY");
    expect(await denialOf(verifying({ connections: {} }), registry.at("tag:1"))).toContain(
      "does not speak TLS",
    );
  });

  describeWithCluster("in a cluster, with only the rights that the rule asks for", cluster => {
    let host, blobs, tokens, teams, shared;
    const create = (pod, query = "?dryRun=All") =>
      cluster.request("POST", `/api/v1/namespaces/${pod.metadata.namespace}/pods${query}`, pod);
    const secrets = (...names) => ({ imagePullSecrets: names.map(name => ({ name })) });
    const pullSecret = (namespace, name, auths) =>
      cluster.must("POST", `/api/v1/namespaces/${namespace}/secrets`, {
        metadata: { name },
        type: "kubernetes.io/dockerconfigjson",
        stringData: { ".dockerconfigjson": JSON.stringify({ auths }) },
      });

    beforeAll(async () => {
      const tls = { tls: true };
      blobs = await startFront(registry.host, undefined, tls);
      tokens = await startFront(registry.host, wantingToken("team:team-password"), tls);
      const gate = wantingToken("", `https://${tokens.host}/token`);
      const redirect = ({ url }, response) =>
        url.includes("/blobs/") && response.writeHead(307, { location: `https://${blobs.host}${url}` }).end();
      teams = await startFront(registry.host, (...call) => gate(...call) || redirect(...call), tls);
      shared = await startFront(
        registry.host,
        ({ headers }, response) =>
          headers.authorization !== `Basic ${btoa("module:module-password")}` &&
          response.writeHead(401, { "www-authenticate": 'Basic realm="test"' }).end(),
      );
      const connections = {
        ...plain(registry.host).connections,
        ...shared.options.connections,
        [teams.host]: { ...teams.options.connections[teams.host], tokenHost: tokens.host },
      };
      const options = {
        match: Object.keys(connections),
        connections,
        keys,
        pullSecrets: ["module"],
        params: true,
      };
      const module = await buildLibraryModule([`verifyImages(${JSON.stringify(options)})`], {
        config: { rbacMode: "scoped" },
      });
      const kubeconfig = await installForHosts(cluster, module);
      for (const name of ["shop", "billing"]) await cluster.createNamespace(name);
      await pullSecret("shop", "stale", { [teams.host]: { auth: btoa("team:old-password") } });
      await pullSecret("shop", "login", {
        [`https://${teams.host}/v1/`]: { username: "team", password: "team-password" },
        "registry.example.com": { auth: btoa("team:unrelated-password") },
      });
      await pullSecret("pepr-system", "module", { [shared.host]: { auth: btoa("module:module-password") } });
      host = await startHost("admission-server", module, { kubeconfig, env: { LOG_LEVEL: "debug" } });
      await registerWebhooks(cluster, host);
    });

    test("init and debug containers are stored with the digest that was verified", async () => {
      const [signed, unsigned] = [registry.at("bundle:1"), registry.at("unsigned:1")];
      const withInit = image => podWith(signed, { initContainers: [{ name: "setup", image }] });
      expect((await create(withInit(unsigned))).body.message).toContain('container "setup" has the image');
      const { spec } = (await create(withInit(signed), "")).body;
      const pinned = `${signed}@${digests.bundle}`;
      expect([spec.containers[0].image, spec.initContainers[0].image]).toEqual([pinned, pinned]);

      const path = "/api/v1/namespaces/shop/pods/web";
      const debug = image =>
        cluster.request("PATCH", `${path}/ephemeralcontainers`, {
          spec: { ephemeralContainers: [{ name: "sh", image }] },
        });
      expect((await debug(unsigned)).body.message).toContain("it is not signed");
      expect((await debug(signed)).body.spec.ephemeralContainers[0].image).toBe(pinned);
      const swap = [{ op: "replace", path: "/spec/containers/0/image", value: unsigned }];
      expect((await cluster.request("PATCH", path, swap)).body.message).toContain("it is not signed");
      await cluster.must("DELETE", path);
    });

    test("a registry that wants a token gets the Pod's login, which serves no other namespace", async () => {
      const image = `${teams.host}/bundle:1`;
      expect((await create(podWith(image, secrets("missing", "stale", "login")))).status).toBe(201);
      expect((await create(podWith(image))).body.message).toContain("wants a login");
      expect((await create(podWith(image, secrets("stale")))).body.message).toContain("refuses the logins");
      const borrowing = podWith(image, secrets("login", "../../shop/secrets/login"), "billing");
      expect((await create(borrowing)).body.message).toContain("the Secret billing/login does not exist");
    });

    test("the module's own login serves any Pod", async () => {
      expect((await create(podWith(`${shared.host}/tag:1`, secrets("login")))).status).toBe(201);
    });

    test("each credential went only to its own registry, and to no log", () => {
      const sentTo = ({ seen }) => new Set(seen.flatMap(({ authorization }) => authorization ?? []));
      const basic = (...logins) => new Set(logins.map(login => `Basic ${btoa(login)}`));
      expect(blobs.seen).not.toEqual([]);
      expect(sentTo(blobs)).toEqual(new Set());
      expect(sentTo(teams)).toEqual(new Set(["Bearer the-token"]));
      expect(sentTo(tokens)).toEqual(basic("team:old-password", "team:team-password"));
      expect(sentTo(shared)).toEqual(basic("module:module-password"));
      for (const secret of [
        "-password",
        "the-token",
        btoa("team:team-password"),
        btoa("module:module-password"),
      ])
        expect(host.stdout).not.toContain(secret);
    });
  });
});
