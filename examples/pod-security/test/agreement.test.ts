import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { connectCluster, isApiError, type ClusterClient } from "@pepr/runtime";
import { review, runModule } from "@pepr/testing";
import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished } from "vitest";
import { pepr } from "../../../test/support/cli.js";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { buildTestModule } from "../../../test/support/module.js";
import { podSecurity } from "../src/index.js";
import { generatePods } from "./pods.js";

const LEVELS = ["baseline", "restricted"] as const;
const PODS = { group: "", version: "v1", kind: "Pod", plural: "pods" };
/** How the API server names each control in a refusal. */
const UPSTREAM_REASONS = {
  apparmor: /forbidden AppArmor profiles? \(/,
  capabilities: /(non-default|unrestricted) capabilities \(/,
  "host-namespaces": /host namespaces \(/,
  "host-ports": /hostPort \(/,
  "host-probes": /probe or lifecycle host \(/,
  "host-process": /hostProcess \(/,
  "privilege-escalation": /allowPrivilegeEscalation != false \(/,
  privileged: /privileged \(/,
  "proc-mount": /procMount \(/,
  "run-as-non-root": /runAsNonRoot != true \(/,
  "run-as-user": /runAsUser=0 \(/,
  seccomp: /seccompProfile \(/,
  selinux: /seLinuxOptions \(/,
  sysctls: /forbidden sysctls \(/,
  "volume-types": /(hostPath volumes|restricted volume types) \(/,
};
const pods = generatePods(500);
const namespace = (name: string, labels = {}) => ({
  apiVersion: "v1",
  kind: "Namespace",
  metadata: { name, labels },
});

describeWithCluster("on 500 generated Pods", cluster => {
  let client: ClusterClient;
  beforeAll(() => void (client = connectCluster({ kubeconfig: cluster.kubeconfig })!));
  afterAll(() => client.close());
  beforeEach(async ({ skip }) => {
    const { minor } = await cluster.must("GET", "/version");
    skip(parseInt(minor) < 34, "an older API server lacks some of these controls, and drops their fields");
  });

  /** The API server's refusal of each object, or "". */
  async function refusals(objects: typeof pods): Promise<string[]> {
    const messages: string[] = [];
    const queue = objects.entries();
    const work = async () => {
      for (const [index, pod] of queue) {
        messages[index] = await client.create(PODS, pod, { dryRun: true }).then(
          () => "",
          error => (isApiError(error) && error.status?.message) || Promise.reject(error),
        );
      }
    };
    await Promise.all([work(), work(), work(), work()]);
    return messages;
  }
  const placed = (pod: (typeof pods)[number], name: string) => ({
    ...pod,
    metadata: { ...pod.metadata, namespace: name },
  });

  it.each(LEVELS)("the %s level breaks the same controls as Pod Security admission", async level => {
    const labels = {
      "pod-security.kubernetes.io/enforce": level,
      "pod-security.kubernetes.io/enforce-version": "v1.34",
    };
    await cluster.must("POST", "/api/v1/namespaces", namespace(level, labels));
    const messages = await refusals(pods.map(pod => placed(pod, level)));
    expect(messages.filter(message => message && !message.includes("violates PodSecurity"))).toEqual([]);
    const theirs = messages.map(message =>
      Object.entries(UPSTREAM_REASONS).flatMap(([name, reason]) =>
        reason.test(message) ? `${level}-${name}` : [],
      ),
    );

    const capability = podSecurity({ level });
    const results = await Promise.all(pods.map(pod => review(capability, pod)));
    const ours = results.map(({ bindings }) =>
      bindings.flatMap(({ rule, outcome }) => (outcome === "approved" ? [] : rule)).sort(),
    );
    expect(ours).toEqual(theirs);
    expect(results.map(({ allowed }) => allowed)).toEqual(messages.map(message => !message));
    // The sample tries every control, and many Pods pass.
    expect(new Set(theirs.flat())).toEqual(new Set(capability.bindings.map(({ alias }) => alias)));
    expect(messages.filter(message => !message).length).toBeGreaterThan(100);
  });

  it("pepr test gives the verdicts and messages of the webhook", async () => {
    const namespaces = LEVELS.map(level => namespace(`pepr-${level}`, { level }));
    const sent = [
      ...LEVELS.flatMap(level => pods.map(pod => placed(pod, `pepr-${level}`))),
      ...["default", "kube-system"].flatMap(name => pods.slice(0, 10).map(pod => placed(pod, name))),
    ];
    const library = fileURLToPath(new URL("../src/index.ts", import.meta.url));
    const { folder, dist } = await buildTestModule(
      `import { PeprModule } from "pepr";
      import { podSecurity } from ${JSON.stringify(library)};
      import packageJson from "./package.json";
      new PeprModule(packageJson, ${JSON.stringify(LEVELS)}.map(level => podSecurity({ level, namespaceLabel: "level" })));`,
      { files: { "pods.json": sent, "namespaces.json": namespaces } },
    );
    const running = await runModule({ directory: dist, controlPlane: cluster, objects: namespaces });
    onTestFinished(running.stop);

    const args = ["test", join(folder, "pods.json"), "--cached", "namespaces.json", "-o", "json"];
    const [online, { stdout }] = await Promise.all([refusals(sent), pepr(args, { cwd: folder })]);
    const offline = JSON.parse(stdout).results.map(({ messages }: { messages: string[] }) =>
      messages.join("; "),
    );
    expect(offline).toEqual(
      online.map(message => message.replace(/^admission webhook ".*?" denied the request: /, "")),
    );
    expect(online.filter(Boolean).length).toBeGreaterThan(500);

    // A debug container cannot be part of a new Pod, so the sample has none.
    const path = "/api/v1/namespaces/pepr-baseline/pods";
    await cluster.must("POST", path, pods[online.indexOf("")]);
    const ephemeralContainers = [{ name: "debug", image: "debug:1", securityContext: { privileged: true } }];
    const debugging = await cluster.request(
      "PATCH",
      `${path}/pod-${online.indexOf("")}/ephemeralcontainers`,
      { spec: { ephemeralContainers } },
    );
    expect(debugging.body.message).toContain('baseline-privileged: container "debug" must not be privileged');
  });
});
