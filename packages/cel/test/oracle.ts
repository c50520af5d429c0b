// Puts compiled rules on a real API server, sends it objects, and compares what it does with what the callbacks say.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Agent, createServer } from "node:https";
import { json } from "node:stream/consumers";
import { Engine, ModuleEnforcement } from "@pepr/engine";
import { afterAll, beforeAll, vi } from "vitest";
import type { Cluster } from "../../../test/support/cluster.js";
import { servingCredentials } from "../../../test/support/module.js";
import { Conditions } from "../../admission-server/src/prefilter/condition.js";
import { customKind } from "../../engine/test/reviewing.js";
import { compiled, rulesOn } from "./compiling.js";

const API = "/apis/admissionregistration.k8s.io";
const PATHS = {
  Pod: "/api/v1/namespaces/default/pods",
  Widget: "/apis/example.com/v1/namespaces/default/widgets",
};
/** Their warnings must fit into the 4 KiB that the API server keeps. */
export const RULES_AT_ONCE = 16;

/** 1.29 has policies only as a beta. */
const IS_BETA = process.env.PEPR_KUBERNETES_VERSION?.startsWith("1.29");
export const POLICY_VERSION = IS_BETA ? "v1beta1" : "v1";
export const WITH_POLICIES = {
  apiServerFlags: [
    "--disable-admission-plugins=ServiceAccount",
    ...(IS_BETA
      ? [
          "--feature-gates=ValidatingAdmissionPolicy=true",
          "--runtime-config=admissionregistration.k8s.io/v1beta1=true",
        ]
      : []),
  ],
};

function applyPolicy(cluster: Cluster, object) {
  const plural = object.kind.endsWith("Binding")
    ? "validatingadmissionpolicybindings"
    : "validatingadmissionpolicies";
  const apiVersion = `admissionregistration.k8s.io/${POLICY_VERSION}`;
  return cluster.apply(`${API}/${POLICY_VERSION}/${plural}/${object.metadata.name}`, {
    ...object,
    apiVersion,
  });
}

export function useOracle(cluster: Cluster) {
  let calls: Map<string, object>;
  let server, clientConfig;
  let round = 0;

  beforeAll(async () => {
    cluster.agent = new Agent({ keepAlive: true });
    const { ca, folder } = servingCredentials();
    const [cert, key] = ["crt", "key"].map(ending => readFileSync(`${folder}/tls.${ending}`));
    server = createServer({ cert, key, keepAliveTimeout: 600_000 }, async (call, reply) => {
      const { apiVersion, kind, request } = await json(call);
      calls.set(call.url.slice(1).split("?")[0], request);
      reply.setHeader("content-type", "application/json");
      reply.end(JSON.stringify({ apiVersion, kind, response: { uid: request.uid, allowed: true } }));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    clientConfig = path => ({
      url: `https://127.0.0.1:${server.address().port}/${path}`,
      caBundle: btoa(ca),
    });
    await cluster.installCrd(customKind("Widget", ["v1"]));
  });
  afterAll(() => server?.close().closeAllConnections());

  async function send(kind, object) {
    calls = new Map();
    return { ...(await cluster.request("POST", `${PATHS[kind]}?dryRun=All`, object)), calls };
  }

  /** One webhook gets every request, one has the whole prefilter, and each other has one rule's. */
  async function install(kind, module, marker) {
    const resource = `${kind.toLowerCase()}s`;
    const rules = [{ apiGroups: ["*"], apiVersions: ["v1"], resources: [resource], operations: ["CREATE"] }];
    const webhook = (path, bindings?) => {
      const expression =
        bindings &&
        new Conditions(module.compile(bindings).prefilter, bindings).expressionFor("validate", [resource]);
      const matchConditions = expression ? [{ name: "prefilter", expression }] : [];
      return {
        name: `${path}.test.pepr.dev`,
        admissionReviewVersions: ["v1"],
        sideEffects: "None",
        clientConfig: clientConfig(path),
        rules,
        matchConditions,
      };
    };
    const webhooks = [
      webhook(marker),
      webhook("all", module.bindings),
      ...module.bindings.map(live => webhook(live.record.alias, [live])),
    ];
    const apiVersion = "admissionregistration.k8s.io/v1";
    await cluster.apply(`${API}/v1/validatingwebhookconfigurations/oracle`, {
      apiVersion,
      kind: "ValidatingWebhookConfiguration",
      webhooks,
    });

    const [policy, binding] = module.policies;
    const spec = { matchConstraints: { resourceRules: rules }, ...policy?.spec };
    spec.validations = [{ expression: "false", message: marker }, ...(spec.validations ?? [])];
    await applyPolicy(cluster, { kind: "ValidatingAdmissionPolicy", metadata: { name: "p" }, spec });
    await applyPolicy(cluster, {
      kind: "ValidatingAdmissionPolicyBinding",
      metadata: { name: "p" },
      spec: { validationActions: ["Warn"], ...binding?.spec, policyName: "p" },
    });
  }

  /** Each fault names the rule, the object and what went wrong. */
  return async function compare(kind: "Pod" | "Widget", bodies: string[], objects: object[], before = "") {
    const module = await compiled(rulesOn(kind, bodies, before), { config: { modes: { test: "warn" } } });
    const { bindings, settings } = module;
    const engine = new Engine({
      bindings,
      settings,
      enforcement: new ModuleEnforcement(settings, bindings),
      clock: Date,
    });
    const marker = `round-${++round}`;
    await install(kind, module, marker);
    const plain = {
      apiVersion: objects[0].apiVersion,
      kind,
      metadata: { name: "x" },
      spec: { containers: [{ name: "c", image: "i" }] },
    };
    await vi.waitUntil(
      async () => {
        const { calls, warnings, status } = await send(kind, plain);
        return warnings.some(text => text.endsWith(marker)) && (calls.has(marker) || status >= 300);
      },
      { timeout: 60_000, interval: 100 },
    );

    const result = { faults: [], pairs: 0, skipped: 0, exact: 0, rules: module.rules };
    for (const object of objects) {
      const { status, body, warnings, calls } = await send(kind, object);
      const fault = (what, at?) =>
        result.faults.push(
          `${what}\n  rule: ${bodies[at]}\n  CEL: ${module.rules[at]?.cel}\n  object: ${JSON.stringify(object).slice(0, 1500)}`,
        );
      if (status >= 300) {
        const failed = /expression '.*' resulted in error: .*/s.exec(body.message);
        // Any other refusal is of an object that is not valid.
        if (failed || status !== 422) fault(`The request failed: ${body.message.slice(0, 3000)}`);
        continue;
      }
      for (const warning of warnings)
        if (warning.includes("resulted in error")) fault(`A policy failed: ${warning}`);
      const { steps } = await engine.decide("validate", calls.get(marker));
      for (const [at, { outcome, response, message }] of steps.entries()) {
        const isPlain = outcome === "allowed" && !response.warnings?.length;
        const warning = warnings.find(text => text.includes(`binding 'p': r${at}:`));
        result.pairs++;
        if (!calls.has(`r${at}`)) result.skipped++;
        if (!isPlain && !(calls.has(`r${at}`) && calls.has("all")))
          fault(`The prefilter skipped a call that was ${outcome}.`, at);
        // The API server drops a warning that has a control character.
        if (module.rules[at].leftOut || /(?!\n)\p{Cc}/u.test(message ?? "")) continue;
        result.exact++;
        if (isPlain === Boolean(warning))
          fault(`The policy ${warning ? "denied" : "admitted"} what was ${outcome}.`, at);
        const isComparable =
          warning && outcome === "warned" && /^[ -~]{0,60}$/.test(message) && !warning.includes("Denied by");
        if (isComparable && !warning.endsWith(`r${at}: ${message}`.trim()))
          fault(`The message was not "${message}": ${warning}`, at);
      }
    }
    return result;
  };
}
