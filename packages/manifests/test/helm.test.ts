import { execFileSync } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { moduleObjects, releaseFiles, storeCrd, toYaml, type Release } from "@pepr/manifests";
import { a } from "@pepr/sdk";
import { describe, expect, it } from "vitest";
import { parse, parseAllDocuments } from "yaml";
import { enforceAsAks } from "../../../test/support/aks.js";
import { REPOSITORY, Running, temporaryFolder } from "../../../test/support/cli.js";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { documentedValues } from "../../../test/support/platform-values.js";
import { findTool } from "../../../test/support/tools.js";
import { WRITER } from "../../runtime/src/certificates/client-config.js";
import { releaseOf } from "./releases.js";

const HELM = findTool("helm")!;
const SYSTEM = "/api/v1/namespaces/pepr-system";
const APPS = "/apis/apps/v1/namespaces/pepr-system";
const CRD = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/peprstores.pepr.dev";

const apiServerFlags = [
  `--admission-control-config-file=${join(REPOSITORY, "test/support/gke-admission.yaml")}`,
  // A call to a Service that has no pod then fails at once, and dials nothing.
  "--enable-aggregator-routing",
];

const guarding = (kind, uuid, rest: Partial<Release> = {}, pepr = {}) =>
  releaseOf(({ When }) => void When(kind).IsCreatedOrUpdated().Validate(String), { uuid, ...pepr }, rest);
const moduleOf = (uuid, rest?: Partial<Release>, pepr?) => guarding(a.Ingress, uuid, rest, pepr);

// The real Helm against a real API server, on which no pod runs. test/node has the rest.
describe.skipIf(!HELM)("with a cluster", () =>
  describeWithCluster(
    "Helm",
    cluster => {
      async function helm(...args: string[]): Promise<string> {
        const running = new Running(HELM, args, { env: { KUBECONFIG: cluster.kubeconfig } });
        const { code, stdout, stderr } = await running.finished;
        if (code !== 0) throw new Error(stderr);
        return stdout;
      }
      const chartOf = (release: Release) =>
        join(temporaryFolder(releaseFiles(release)), `${release.registry.module.uuid}-chart`);
      const install = (release: Release, ...flags: string[]) =>
        helm("upgrade", "--install", release.registry.module.uuid, chartOf(release), ...flags);
      const exists = async (path: string) => (await cluster.request("GET", path)).status === 200;

      async function createPod(namespace: string, spec: object): Promise<string> {
        const path = `/api/v1/namespaces/${namespace}/pods?dryRun=All`;
        const { body } = await cluster.request("POST", path, { metadata: { name: "sample" }, spec });
        return body.message ?? "created";
      }

      /** Does with a package what Zarf does: a release for each chart, then one for each set of manifests. */
      async function deployAsZarf(files: Record<string, string>) {
        const { metadata, components } = parse(files["zarf.yaml"]);
        const [{ name, charts = [], manifests = [] }] = components;
        const folder = temporaryFolder(files);
        // Zarf makes the namespace itself, and takes it out of what Helm installs.
        await cluster.createNamespace("pepr-system");
        const installChart = (release, path) => helm("upgrade", "-i", release, path, "-n", "pepr-system");
        for (const chart of charts)
          await installChart(chart.releaseName ?? chart.name, join(folder, chart.localPath));
        for (const manifest of manifests) {
          const chartName = `raw-${metadata.name}-${name}-${manifest.name}`;
          const objects = parseAllDocuments(files[manifest.files[0]]).map(document => document.toJS());
          const text = objects.filter(({ kind }) => kind !== "Namespace").map(one => toYaml(one));
          const chart = temporaryFolder({
            "Chart.yaml": toYaml({ apiVersion: "v1", name: chartName, version: "0.1.0" }),
            "templates/all.yaml": `{{${JSON.stringify(text.join("---\n"))}}}`,
          });
          await installChart(`zarf-${createHash("sha1").update(chartName).digest("hex")}`, chart);
        }
      }

      describe("as Zarf runs it", () => {
        it("installs on a fresh cluster, and beside another module, whose removal leaves the CRD", async () => {
          await deployAsZarf(releaseFiles(moduleOf("first")));
          expect(await exists(CRD)).toBe(true);
          await deployAsZarf(releaseFiles(moduleOf("second")));
          await helm("uninstall", "pepr-shared-first", "-n", "pepr-system");
          const paths = [CRD, `${APPS}/deployments/pepr-first`, `${APPS}/deployments/pepr-second`];
          expect(await Promise.all(paths.map(exists))).toEqual([true, true, true]);
        });

        it("upgrades the release of Pepr's package, whose pods made the CRD", async () => {
          await cluster.must("DELETE", CRD);
          await expect.poll(() => exists(CRD)).toBe(false);
          await cluster.installCrd(storeCrd());
          const manifests = [{ name: "module", namespace: "pepr-system", files: ["old.yaml"] }];
          const fixture = join(REPOSITORY, "test/node/pepr-1.1.4-module.yaml");
          await deployAsZarf({
            "zarf.yaml": toYaml({
              metadata: { name: "pepr-legacy" },
              components: [{ name: "module", manifests }],
            }),
            "old.yaml": readFileSync(fixture, "utf8"),
          });
          const before = await cluster.must("GET", `${APPS}/deployments/pepr-legacy`);
          await deployAsZarf(releaseFiles(moduleOf("legacy")));
          const after = await cluster.must("GET", `${APPS}/deployments/pepr-legacy`);
          expect(after.metadata.uid).toBe(before.metadata.uid);
          expect(after.spec.template.spec.containers[0].image).toContain("pepr-admission-server");
        });

        it("does not let one module's chart replace another's, and names the way out", async () => {
          await deployAsZarf(releaseFiles(moduleOf("one"), "chart"));
          await expect(deployAsZarf(releaseFiles(moduleOf("two"), "chart"))).rejects.toThrow(
            /holds the module one.*--custom-name/,
          );
          await deployAsZarf(releaseFiles(moduleOf("two", { customName: "team.two" }), "chart"));
          expect(await exists(`${APPS}/deployments/pepr-one`)).toBe(true);
        });
      });

      it("lets the pods past GKE's quota setting for as long as any module needs that", async () => {
        const { spec } = (await cluster.must("GET", `${APPS}/deployments/pepr-first`)).spec.template;
        expect(await createPod("default", spec)).toContain("insufficient quota to match these scopes");
        await cluster.must("DELETE", `${SYSTEM}/resourcequotas/pepr-first`);
        expect(await createPod("pepr-system", spec)).toBe("created");
      });

      it("makes pods that OpenShift admits, with the documented values", async () => {
        const ADMISSION = "/apis/admissionregistration.k8s.io/v1";
        const apiVersion = "admissionregistration.k8s.io/v1";
        const inRange = (context: string, field: string) => ({
          expression: `${context}.?securityContext.?${field}.orValue(1000680000) / 10000 == 100068`,
          message: "is outside the namespace's range",
        });
        const pods = { apiGroups: [""], apiVersions: ["v1"], resources: ["pods"], operations: ["CREATE"] };
        await cluster.apply(`${ADMISSION}/validatingadmissionpolicies/restricted-v2`, {
          apiVersion,
          kind: "ValidatingAdmissionPolicy",
          spec: {
            matchConstraints: { resourceRules: [pods] },
            validations: [
              inRange("object.spec", "runAsUser"),
              inRange("object.spec", "fsGroup"),
              inRange("object.spec.containers[0]", "runAsUser"),
            ],
          },
        });
        await cluster.apply(`${ADMISSION}/validatingadmissionpolicybindings/restricted-v2`, {
          apiVersion,
          kind: "ValidatingAdmissionPolicyBinding",
          spec: { policyName: "restricted-v2", validationActions: ["Deny"] },
        });
        const createPods = (values?) =>
          Promise.all(
            moduleObjects(releaseOf(undefined, {}, { values }))
              .filter(({ kind }) => kind === "Deployment")
              .map(({ spec }) => createPod("pepr-system", spec.template.spec)),
          );
        const refused = expect.stringContaining("is outside the namespace's range");
        await expect.poll(createPods).toEqual([refused, refused]);
        expect(await createPods(documentedValues("OpenShift"))).toEqual(["created", "created"]);
      });

      it("prints the commands for what it cannot set on a namespace that exists", async () => {
        await cluster.createNamespace("pepr-system");
        const labels = { mesh: "off", "pepr.dev": "" };
        const values = { namespace: { annotations: { note: `it's "$HOME"` } } };
        const release = moduleOf("labelled", { values }, { customLabels: { namespace: labels } });
        const commands = (await install(release)).match(/kubectl .*/g)!;
        const PATH = `${dirname(findTool("kubectl")!)}:${process.env.PATH}`;
        execFileSync("sh", ["-ec", commands.join("\n")], {
          env: { PATH, KUBECONFIG: cluster.kubeconfig, HOME: temporaryFolder() },
        });
        expect((await cluster.must("GET", SYSTEM)).metadata).toMatchObject({ labels, ...values.namespace });
        expect(await install(release)).not.toContain("WARNING");
      });

      it("upgrades and rolls back on AKS, with the enforcer turned off or with its expressions", async () => {
        await install(moduleOf("aks"));
        await enforceAsAks(cluster.must);
        await helm("rollback", "aks", "1");

        const enforced = { webhookAnnotations: { "admissions.enforcer/disabled": null } };
        const edited = moduleOf("aks", { values: { admission: enforced } });
        await install(edited);
        expect(await enforceAsAks(cluster.must)).toBe(1);
        await expect(install(edited)).rejects.toThrow('conflict with "admissionsenforcer"');
        await install(moduleOf("aks", { values: documentedValues("AKS") }));
      });

      describe("while earlier pods run", () => {
        const version = (kib: number) => moduleOf("rolled", { bundle: randomBytes(kib * 1024) });
        const secretOf = (release: Release) =>
          moduleObjects(release).find(({ metadata }) => metadata.name.includes("-module-"))!;
        const stored = async (release: Release) =>
          (await cluster.request("GET", `${SYSTEM}/secrets/${secretOf(release).metadata.name}`)).body.data;
        /** What the Deployment's controller would have made. */
        async function runPods(replicas: number, edit = (_pod): unknown => undefined) {
          const { selector, template } = (await cluster.must("GET", `${APPS}/deployments/pepr-rolled`)).spec;
          edit(template.spec);
          await cluster.apply(`${APPS}/replicasets/rolled`, {
            apiVersion: "apps/v1",
            kind: "ReplicaSet",
            metadata: { labels: template.metadata.labels },
            spec: { replicas, selector, template },
          });
        }

        it("keeps their Secret through upgrades and a rollback, and removes it when they are gone", async () => {
          const [first, second, third] = [version(212), version(212), version(212)];
          await install(first);
          await runPods(2);
          await install(second);
          await install(third);
          await helm("rollback", "rolled");
          expect([await stored(first), await stored(third)]).toEqual([secretOf(first).data, undefined]);
          await runPods(0);
          await install(second);
          expect([await stored(first), await stored(second)]).toEqual([undefined, secretOf(second).data]);
        });

        it("still upgrades when Helm's record has no room for that Secret", async () => {
          await runPods(2);
          const large = version(319);
          await install(large);
          expect(await stored(large)).toEqual(secretOf(large).data);
        });

        it("finds their port by name, when it moves back too, unless they give it none", async () => {
          const release = moduleOf("rolled", {}, { networkPolicy: true });
          const policy = "/apis/networking.k8s.io/v1/namespaces/pepr-system/networkpolicies/pepr-rolled";
          const targets = async () => [
            (await cluster.must("GET", `${SYSTEM}/services/pepr-rolled`)).spec.ports[0].targetPort,
            (await cluster.must("GET", policy)).spec.ingress[0].ports[0].port,
          ];
          await install(release, "--set", "admission.port=10250");
          await runPods(2);
          await install(release, "--reset-values");
          expect(await targets()).toEqual(["https", "https"]);
          await runPods(2, pod => delete pod.containers[0].ports[0].name);
          await install(release);
          expect(await targets()).toEqual([3000, 3000]);
        });

        it("keeps the path that it took over from Pepr, until the pods have changed it", async () => {
          const path = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/pepr-rolled";
          const called = async () => (await cluster.must("GET", path)).webhooks[0].clientConfig.service.path;
          const setPath = (value: string) =>
            cluster.must("PATCH", `${path}?fieldManager=${WRITER.fieldManager}`, [
              { op: "add", path: "/webhooks/0/clientConfig/service/path", value },
            ]);
          const release = moduleOf("rolled");
          await setPath("/validate/old");
          await runPods(2, pod => (pod.volumes[1].secret.secretName = "pepr-rolled-module"));
          await install(release);
          // Only Helm has the field, as after Pepr's chart.
          const { managedFields } = (await cluster.must("GET", path)).metadata;
          await cluster.must("PATCH", path, {
            metadata: { managedFields: managedFields.filter(({ manager }) => manager === "helm") },
          });
          await runPods(2);
          await install(release);
          await install(release);
          expect(await called()).toBe("/validate/old");

          await install(release, "--set", `secrets.apiPath=${btoa("new")}`);
          expect(await called()).toBeUndefined();
          await setPath("/validate/new");
          await install(release);
          expect(await called()).toBe("/validate/new");
          expect(await helm("get", "manifest", "rolled")).not.toContain("/validate/");
        });
      });

      it("installs and removes a fail-closed module on Secrets with no pod, and exempts no other", async () => {
        await install(guarding(a.Secret, "vault"));
        const create = async (metadata: object, type = "helm.sh/release.v1", namespace = "default") => {
          const path = `/api/v1/namespaces/${namespace}/secrets?dryRun=All`;
          return (await cluster.request("POST", path, { metadata, type })).body.message ?? "created";
        };
        const refused = expect.stringContaining("failed calling webhook");
        await expect.poll(() => create({ name: "other" })).toEqual(refused);
        const name = "sh.helm.release.v1.vault.v9";
        expect([
          await create({ name }),
          await create({ name }, "Opaque"),
          await create({ name }, undefined, "kube-public"),
          await create({ name: "sh.helm.release.v1.other.v1" }),
          await create({ name: "sh.helm.release.v1.vault.vendor.v1" }),
          await create({ generateName: "other-" }),
        ]).toEqual(["created", refused, refused, refused, refused, refused]);

        expect(await helm("status", "vault")).toContain("STATUS: deployed");
        await helm("rollback", "vault", "1");
        await helm("uninstall", "vault");
      });
    },
    { apiServerFlags },
  ),
);
