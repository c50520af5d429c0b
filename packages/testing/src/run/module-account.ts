import { readFile, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { imageNames, moduleObjects, type Manifest } from "@pepr/manifests";
import type { ClusterClient } from "@pepr/runtime";
import { namesOf, NAMESPACE_KIND, SYSTEM_NAMESPACE, type PolicyRule, type Registry } from "@pepr/sdk/host";
import { load } from "js-yaml";
import { applyObject } from "./apply.js";
import { waitUntil } from "./wait-until.js";

const ACCESS_KINDS = ["ServiceAccount", "ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"];
const TOKEN_SECONDS = 86_400;

interface Kubeconfig {
  "current-context": string;
  contexts: { name: string; context: { cluster: string } }[];
  clusters: { name: string; cluster: Record<string, unknown> }[];
}

/** Installs the module's service account and roles. Resolves to a kubeconfig for it, which is written to `folder`. */
export async function moduleAccount(
  cluster: ClusterClient,
  registry: Registry,
  adminKubeconfig: string,
  folder: string,
): Promise<string> {
  const objects = moduleObjects({ registry, bundle: new Uint8Array(), images: imageNames("test") }).filter(
    ({ kind }) => ACCESS_KINDS.includes(kind),
  );
  for (const object of objects) {
    const { namespace: name } = object.metadata;
    if (name && !(await cluster.find(NAMESPACE_KIND, { name })))
      await cluster.create(NAMESPACE_KIND, { metadata: { name } });
    await applyObject(cluster, object);
  }
  const account = namesOf(registry.module).base;
  for (const role of objects.filter(({ kind }) => kind.endsWith("Role")))
    await untilInForce(cluster, account, role);

  const { status } = await cluster.request<{ status: { token: string } }>({
    method: "POST",
    path: `/api/v1/namespaces/${SYSTEM_NAMESPACE}/serviceaccounts/${account}/token`,
    body: { spec: { expirationSeconds: TOKEN_SECONDS } },
  });
  const file = join(folder, "kubeconfig");
  const kubeconfig = {
    apiVersion: "v1",
    kind: "Config",
    "current-context": account,
    clusters: [{ name: account, cluster: await serverIn(adminKubeconfig) }],
    users: [{ name: account, user: { token: status.token } }],
    contexts: [{ name: account, context: { cluster: account, user: account } }],
  };
  await writeFile(file, JSON.stringify(kubeconfig), { mode: 0o600 });
  return file;
}

async function serverIn(file: string): Promise<object> {
  const { contexts, clusters, "current-context": current } = load(await readFile(file, "utf8")) as Kubeconfig;
  const wanted = contexts.find(({ name }) => name === current)?.context.cluster;
  const { cluster } = clusters.find(({ name }) => name === wanted)!;
  const authority = cluster["certificate-authority"] as string | undefined;
  return { ...cluster, "certificate-authority": authority && resolve(dirname(file), authority) };
}

/** The authorizer learns of roles through a watch. */
async function untilInForce(cluster: ClusterClient, account: string, role: Manifest): Promise<void> {
  const rule = (role.rules as PolicyRule[] | undefined)?.findLast(({ resources }) => resources?.length);
  if (!rule) return;
  const [resource, subresource] = rule.resources![0]!.split("/");
  const { namespace } = role.metadata;
  const resourceAttributes = {
    namespace,
    group: rule.apiGroups?.[0],
    resource,
    subresource,
    verb: rule.verbs[0],
    name: rule.resourceNames?.[0],
  };
  const body = { spec: { user: `system:serviceaccount:${SYSTEM_NAMESPACE}:${account}`, resourceAttributes } };
  const review = {
    method: "POST",
    path: "/apis/authorization.k8s.io/v1/subjectaccessreviews",
    body,
  } as const;
  await waitUntil(
    async () => (await cluster.request<{ status: { allowed: boolean } }>(review)).status.allowed,
    () => new Error(`The ${role.kind} ${role.metadata.name} did not come into force.`),
  );
}
