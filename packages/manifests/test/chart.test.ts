import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { defaultValues, moduleObjects, releaseFiles, type Release } from "@pepr/manifests";
import { a, R } from "@pepr/sdk";
import { afterAll, describe, expect, it } from "vitest";
import { parseAllDocuments } from "yaml";
import { findTool } from "../../../test/support/tools.js";
import { everyAction, releaseOf } from "./releases.js";

const helm = findTool("helm")!;
const scratch = mkdtempSync(join(tmpdir(), "pepr-chart-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const HOSTILE = `{{ fail "x" }} 'a' "b" \\ # $(HOME) $$ $ <no value> &\n---\nkind: Pod\r\n\t日本 🔑`;

function writeChart(release: Release, values = {}): string[] {
  const folder = mkdtempSync(join(scratch, "build-"));
  for (const [path, text] of Object.entries({
    ...releaseFiles(release),
    "own.json": JSON.stringify(values),
  })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return [join(folder, "demo-chart"), "--values", join(folder, "own.json")];
}

const byName = objects => Object.fromEntries(objects.map(o => [`${o.kind}/${o.metadata.name}`, o]));
const parse = text => byName(parseAllDocuments(text, { version: "1.1" }).map(document => document.toJS()));
const render = (release, values?) =>
  parse(
    execFileSync(helm, ["template", ...writeChart(release, values)], { encoding: "utf8", stdio: "pipe" }),
  );
const containerOf = deployment => deployment.spec.template.spec.containers[0];
const envOf = deployment => Object.fromEntries(containerOf(deployment).env.map(e => [e.name, e.value]));
const expandedByKubelet = (value: string): string =>
  value.replace(/\$(\$|\(\w+\))/g, (_, rest) => (rest === "$" ? "$" : "expanded"));

describe.skipIf(!helm)("the chart", () => {
  it.each<[string, Release]>([
    ["every action", releaseOf()],
    ["no action", releaseOf(() => {})],
    ["only a watch", releaseOf(({ When }) => void When(a.Pod).IsCreated().Watch(String))],
    ["no rbacMode", releaseOf(everyAction, { rbacMode: undefined })],
    [
      "every setting",
      releaseOf(
        everyAction,
        {
          onError: "audit",
          webhookTimeout: 7,
          logLevel: "debug",
          env: {
            PEPR_WATCH_MODE: "x",
            LOG_LEVEL: "warn",
            A: 10,
            B: "on",
            C: "",
            D: "1_000",
            E: "0o7",
            F: "y",
          },
          alwaysIgnore: { namespaces: ["mesh", "no", "10"] },
          customLabels: { namespace: { "pepr.dev": "", mesh: "off" } },
          rbac: [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }],
          additionalWebhooks: [{ namespace: "vault", failurePolicy: "Fail" }],
          webhookSelectors: true,
          ignoreLabel: true,
          networkPolicy: true,
          serviceMonitors: true,
          certificateSecret: "own-tls",
          modes: { sample: "warn", b: "audit" },
          exceptions: [{ rule: "r", reason: "why", expires: "2030-01-31", labels: { z: "1", a: "" } }],
        },
        { pullSecrets: ["one", "two"], customName: "mine", omitShared: true, bakedDigest: "abc" },
      ),
    ],
    [
      "text that looks like a template or like YAML",
      releaseOf(
        everyAction,
        { env: { TEXT: HOSTILE }, exceptions: [{ rule: "r", reason: HOSTILE }] },
        {},
        HOSTILE,
      ),
    ],
  ])("renders the objects of the YAML file and of a deploy, with %s", (_, release) => {
    const objects = byName(moduleObjects(release));
    expect(parse(releaseFiles(release)["pepr-module-demo.yaml"])).toEqual(objects);
    expect(render(release)).toEqual(objects);
  });

  describe("with the policy features", () => {
    const withParams = capability => {
      everyAction(capability);
      capability.Params({ registries: ["a"], note: "", limits: { most: 1 }, open: {} });
    };
    const ON = { reports: true, podTemplates: "warn", clusterExceptions: true, nameRules: true };
    const OFF = { reports: false, podTemplates: false, clusterExceptions: false, nameRules: false };
    const params = { sample: { note: HOSTILE, registries: [], open: { z: [1.5, {}], a: true } } };
    const modes = { r: { "team-*": false, "*": "warn" }, sample: false };

    it.each([
      [
        "on in package.json",
        {
          ...ON,
          reports: { every: "5m", api: "openreports.io" },
          serviceMonitors: true,
          networkPolicy: true,
        },
        {},
      ],
      [
        "on in the values",
        {},
        {
          ...ON,
          reports: { every: "5m" },
          params,
          modes,
          scanner: { resources: { limits: { memory: "1Gi" } } },
        },
      ],
      ["turned off in the values", ON, OFF],
      [
        "with none of the new values, as after --reuse-values",
        {},
        { scanner: null, params: null, reports: null, podTemplates: null },
      ],
    ])("renders the objects of a deploy, %s", (_, config, values) => {
      const release = releaseOf(withParams, config);
      expect(render(release, values)).toEqual(byName(moduleObjects({ ...release, values })));
    });

    it("adds no object, right or webhook unless they are on", () => {
      const [plain, on, off] = [
        render(releaseOf()),
        render(releaseOf(), ON),
        render(releaseOf(everyAction, ON), OFF),
      ];
      expect(
        Object.keys(on)
          .filter(name => !plain[name])
          .sort(),
      ).toEqual([
        "ClusterRole/pepr:approve-exceptions",
        "ClusterRole/pepr:request-exceptions",
        "CustomResourceDefinition/peprexceptions.pepr.dev",
        "Deployment/pepr-demo-scanner",
        "Service/pepr-demo-scanner",
      ]);
      expect(
        on["ValidatingWebhookConfiguration/pepr-demo"].webhooks.map(({ failurePolicy }) => failurePolicy),
      ).toEqual(["Fail", "Ignore"]);
      const apartFromTheModule = objects =>
        Object.values(objects).filter(({ kind }) => !["Deployment", "Secret"].includes(kind));
      expect(apartFromTheModule(off)).toEqual(apartFromTheModule(plain));
      expect(off["Deployment/pepr-demo-scanner"]).toBeUndefined();
      expect(Object.values(JSON.parse(envOf(off["Deployment/pepr-demo"]).PEPR_FEATURES))).toEqual([
        false,
        false,
        false,
        false,
      ]);
      expect(JSON.stringify(plain)).not.toMatch(/PEPR_FEATURES|report|exception|configmap.*params/i);
    });

    it("gives the scanner the admission pods' image and variables", () => {
      const admission = { image: "own:1", env: [{ name: "OWN", value: "1" }] };
      const scanner = render(releaseOf(), { reports: true, admission, modes: { r: "warn" } })[
        "Deployment/pepr-demo-scanner"
      ];
      expect(containerOf(scanner).image).toBe("own:1");
      expect(envOf(scanner)).toMatchObject({
        OWN: "1",
        PEPR_WATCH_MODE: "false",
        PEPR_ENFORCEMENT: expect.stringContaining("warn"),
      });
    });

    it.each([
      [{ params: { sample: { registries: "a" } } }, "registries"],
      [{ params: { sample: { limits: { mots: 2 } } } }, "mots"],
      [{ params: { other: {} } }, "other"],
      [{ reports: { every: "soon" } }, "every"],
      [{ podTemplates: "audit" }, "podTemplates"],
      [{ modes: { r: { shop: "Warn" } } }, "shop"],
    ])("fails the install for %j", (values, place) => {
      expect(() => render(releaseOf(withParams), values)).toThrow(place);
    });
  });

  it("keeps a description, an env value and an exception's reason as they were written", () => {
    const release = releaseOf(everyAction, { env: { TEXT: HOSTILE } }, {}, HOSTILE);
    const own = { exceptions: [{ rule: "r", reason: HOSTILE }] };
    const objects = render(release, own);
    expect(objects).toEqual(byName(moduleObjects(release, { ...defaultValues(release), ...own })));
    const deployment = objects["Deployment/pepr-demo"];
    expect(deployment.metadata.annotations["pepr.dev/description"]).toBe(HOSTILE);
    expect(expandedByKubelet(envOf(deployment).TEXT)).toBe(HOSTILE);
    expect(JSON.parse(envOf(deployment).PEPR_ENFORCEMENT).exceptions[0].reason).toBe(HOSTILE);
    expect(envOf(deployment).PEPR_ENFORCEMENT).not.toContain("$");
  });

  it("gives every value an effect, and the same one as outside Helm", () => {
    const pair = { example: "text" };
    const probe = { timeoutSeconds: 9 };
    const workload = {
      image: "registry.example/own:1",
      imagePullPolicy: "Always",
      replicas: 3,
      port: 10250,
      env: [{ name: "OWN", value: "1" }],
      envFrom: [{ secretRef: { name: "own" } }],
      labels: pair,
      annotations: pair,
      podLabels: pair,
      podAnnotations: pair,
      resources: { limits: { cpu: "1" } },
      securityContext: { runAsUser: 1000 },
      containerSecurityContext: { runAsUser: 1000 },
      startupProbe: probe,
      readinessProbe: probe,
      livenessProbe: probe,
      terminationGracePeriodSeconds: 0,
      priorityClassName: "own",
      nodeSelector: pair,
      tolerations: [{ operator: "Exists" }],
      affinity: { nodeAffinity: {} },
      extraVolumes: [{ name: "own", emptyDir: {} }],
      extraVolumeMounts: [{ name: "own", mountPath: "/tmp" }],
      serviceMonitor: { enabled: true, labels: pair, annotations: pair },
    };
    const own = {
      namespace: { labels: pair, annotations: pair },
      imagePullSecrets: ["pull"],
      additionalIgnoredNamespaces: ["a", "b"],
      rbac: [{ apiGroups: ["apps"], resources: ["deployments"], verbs: ["get"] }],
      secrets: { apiPath: btoa("own-path") },
      certificateSecret: "own-tls",
      networkPolicy: { enabled: true },
      modes: { sample: "warn" },
      exceptions: [{ rule: "r", reason: "why" }],
      admission: {
        ...workload,
        hostNetwork: true,
        namespaceExpressions: [{ key: "control-plane", operator: "DoesNotExist" }],
        failurePolicy: "Ignore",
        webhookTimeout: 3,
        webhookLabels: pair,
        webhookAnnotations: pair,
      },
      watcher: { ...workload, resourceQuota: false },
    };
    const release = releaseOf();
    const defaults = defaultValues(release);
    const values = R.mergeDeepRight(defaults, own);
    const objects = moduleObjects(release, values);
    expect(render(release, own)).toEqual(byName(objects));

    const paths = Object.keys(own).flatMap(key =>
      key in { admission: 1, watcher: 1, namespace: 1 } ? Object.keys(own[key]).map(k => [key, k]) : [[key]],
    );
    for (const path of paths) {
      const without = R.assocPath(path, R.path(path, defaults), values);
      expect(moduleObjects(release, without), path.join(".")).not.toEqual(objects);
    }
  });

  it.each([
    ["antiAffinity", { admission: { antiAffinity: true } }],
    ["hostNetwork", { admission: { hostNetwork: true } }],
  ])("lets an old pod go first with %s, since a new one may have no other node", (_, values) => {
    const objects = render(releaseOf(), values);
    expect(objects).toEqual(byName(moduleObjects({ ...releaseOf(), values })));
    expect(objects["Deployment/pepr-demo"].spec.strategy.rollingUpdate.maxUnavailable).toBe(1);
  });

  it("reads null as no value, as outside Helm, and again when the chart was built with those values", () => {
    const release = releaseOf(everyAction, { serviceMonitors: true, networkPolicy: true });
    const defaults = defaultValues(release);
    const nulls = map => R.map(() => null, map);
    const pods = role => ({
      ...nulls(R.omit(["enabled", "image"], defaults[role])),
      serviceMonitor: { labels: null, annotations: { absent: null } },
    });
    const everything = {
      ...nulls(R.omit(["uuid", "networkPolicy"], defaults)),
      namespace: nulls(defaults.namespace),
      secrets: nulls(defaults.secrets),
      admission: pods("admission"),
      watcher: pods("watcher"),
    };
    const nested = {
      admission: {
        securityContext: { runAsUser: null, absent: null },
        webhookAnnotations: { "admissions.enforcer/disabled": null },
        nodeSelector: { absent: null },
      },
      watcher: { enabled: null },
      modes: { sample: null },
    };
    for (const values of [everything, nested]) {
      const objects = byName(moduleObjects({ ...release, values }));
      expect(render(release, values)).toEqual(objects);
      expect(render({ ...release, values })).toEqual(objects);
      expect(render({ ...release, values }, values)).toEqual(objects);
      expect(JSON.stringify(objects)).not.toMatch(/absent|enforcer/);
    }
  });

  it("keeps what the pods need when values replace or empty the lists", () => {
    const env = [{ name: "PEPR_WATCH_MODE", value: "wrong" }];
    const objects = render(releaseOf(), {
      rbac: null,
      admission: { env, labels: null },
      watcher: { env: null },
    });
    expect(objects["ClusterRole/pepr-demo"]).toEqual(render(releaseOf())["ClusterRole/pepr-demo"]);
    expect(containerOf(objects["Deployment/pepr-demo"]).env.filter(e => e.name === env[0].name)).toEqual([
      { name: "PEPR_WATCH_MODE", value: "false" },
    ]);
    expect(envOf(objects["Deployment/pepr-demo-watcher"])).toMatchObject({ PEPR_WATCH_MODE: "true" });
  });

  it("drops the webhooks with the admission pods", () => {
    const names = Object.keys(render(releaseOf(), { admission: { enabled: false } }));
    expect(names.filter(name => /Webhook|Deployment/.test(name))).toEqual(["Deployment/pepr-demo-watcher"]);
  });

  it.each([
    [{ admission: { webhookTimeout: 31 } }, /webhookTimeout/],
    [{ modes: { sample: "never" } }, /modes/],
    [{ modes: { smaple: "warn" } }, /smaple/],
    [{ exceptions: [{ rule: "typo", reason: "why" }] }, /exceptions.0.rule/],
    [{ exceptions: [{ rule: "sample", reason: "why" }] }, /exceptions.0.rule/],
    [{ exceptions: [{ rule: "r", reason: "why", namespace: "typo" }] }, /namespace/],
    [{ imagePullSecrets: ['a"}'] }, /imagePullSecrets/],
    [{ uuid: "pepr-other" }, /uuid/],
    [{ admission: { port: 443 } }, /port/],
    [{ watcher: null }, /missing property 'watcher'/],
  ])("refuses %j and names the value", (values, name) => {
    expect(() => render(releaseOf(), values)).toThrow(name);
  });

  it("refuses every exception when no rule has an alias", () => {
    const exceptions = [{ rule: "r", reason: "why" }];
    expect(() =>
      render(
        releaseOf(() => {}),
        { exceptions },
      ),
    ).toThrow(/exceptions.0.rule/);
  });

  it("hands the modes of a rule and of a capability to the admission pods", () => {
    const modes = { r: "warn", "sample/r": "enforce", sample: "audit" };
    const env = envOf(render(releaseOf(), { modes })["Deployment/pepr-demo"]);
    expect(JSON.parse(env.PEPR_ENFORCEMENT)).toEqual({ modes, exceptions: [] });
  });

  it("passes helm lint", () => {
    expect(
      execFileSync(helm, ["lint", "--strict", ...writeChart(releaseOf())], { encoding: "utf8" }),
    ).toContain("0 chart(s) failed");
  });
});
