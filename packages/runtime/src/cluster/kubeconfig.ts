import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { KubeConfig } from "@kubernetes/client-node/dist/config.js";
import type { User } from "@kubernetes/client-node/dist/config_types.js";
import { load } from "js-yaml";

const SERVICE_ACCOUNT_TOKEN = "/var/run/secrets/kubernetes.io/serviceaccount/token";

export interface ConnectOptions {
  /** A kubeconfig file, in place of `KUBECONFIG`, `~/.kube/config` and the pod's service account. */
  kubeconfig?: string;
  /** A context, in place of the current one. */
  context?: string;
}

/** The fields of a kubeconfig user that client-node does not read. */
interface UserExtras {
  tokenFile?: string;
  "as-uid"?: string;
  "as-groups"?: string[];
  "as-user-extra"?: Record<string, string[]>;
}

export interface ClusterIdentity {
  config: KubeConfig;
  server: string;
  tokenFile?: string;
  impersonation: Record<string, string | string[]>;
}

/** Finds the cluster and user as kubectl does. Undefined means that none is configured. */
export function loadIdentity(options: ConnectOptions): ClusterIdentity | undefined {
  const config = new KubeConfig();
  const extras = new Map<User, UserExtras>();
  const files = kubeconfigFiles(options);
  for (const file of files) mergeFile(config, extras, file);

  if (options.context) config.setCurrentContext(options.context);
  if (!config.currentContext) {
    if (options.kubeconfig) throw new Error(`${options.kubeconfig} has no current-context. Name a context.`);
    if (!process.env.KUBERNETES_SERVICE_HOST || !existsSync(SERVICE_ACCOUNT_TOKEN)) return undefined;
    config.loadFromCluster();
  }

  const server = config.getCurrentCluster()?.server;
  const context = config.getContextObject(config.currentContext);
  if (!server || !context) {
    const known = config.contexts.map(({ name }) => name).join(", ") || "none";
    throw new Error(
      `No cluster for context "${config.currentContext}" in ${files.join(", ") || "any kubeconfig"}. Contexts: ${known}.`,
    );
  }
  // Without a user, client-node would also drop the cluster's CA.
  if (!config.getCurrentUser()) config.users.push({ name: context.user });
  const user = extras.get(config.getCurrentUser()!) ?? {};
  return { config, server, tokenFile: user.tokenFile, impersonation: impersonationHeaders(user) };
}

function kubeconfigFiles({ kubeconfig }: ConnectOptions): string[] {
  if (kubeconfig) return [kubeconfig];
  const listed = process.env.KUBECONFIG || join(homedir(), ".kube", "config");
  return listed.split(delimiter).filter(file => existsSync(file));
}

/** Lookups take the first entry of a name, so appending gives kubectl's rule that the first file wins. */
function mergeFile(config: KubeConfig, extras: Map<User, UserExtras>, file: string): void {
  const part = new KubeConfig();
  let document: { users?: { user?: UserExtras }[] } | null | undefined;
  try {
    document = load(readFileSync(file, "utf8")) as typeof document;
    if (!document) return;
    part.loadFromFile(resolve(file));
  } catch (error) {
    // The later lines of a YAML error quote the file, which holds keys and tokens.
    throw new Error(`Cannot read the kubeconfig ${file}: ${(error as Error).message.split("\n")[0]}`);
  }
  part.users.forEach((user, index) => {
    const written = document.users?.[index]?.user ?? {};
    extras.set(user, {
      ...written,
      tokenFile: written.tokenFile && resolve(dirname(file), written.tokenFile),
    });
    if (user.exec) completeExecPlugin(user.exec as ExecPlugin, dirname(file));
  });
  config.clusters.push(...part.clusters);
  config.users.push(...part.users);
  config.contexts.push(...part.contexts);
  config.currentContext ||= part.currentContext;
}

interface ExecPlugin {
  apiVersion?: string;
  command?: string;
  env?: { name: string; value: string }[] | null;
}

/** Adds the two parts of kubectl's plugin protocol that client-node leaves out. */
function completeExecPlugin(plugin: ExecPlugin, directory: string): void {
  if (plugin.command?.includes("/")) plugin.command = resolve(directory, plugin.command);
  const info = { apiVersion: plugin.apiVersion, kind: "ExecCredential", spec: { interactive: false } };
  plugin.env = [{ name: "KUBERNETES_EXEC_INFO", value: JSON.stringify(info) }, ...(plugin.env ?? [])];
}

function impersonationHeaders(user: UserExtras): ClusterIdentity["impersonation"] {
  const headers: ClusterIdentity["impersonation"] = {};
  if (user["as-uid"]) headers["Impersonate-Uid"] = user["as-uid"];
  if (user["as-groups"]) headers["Impersonate-Group"] = user["as-groups"];
  for (const [key, values] of Object.entries(user["as-user-extra"] ?? {})) {
    headers[`Impersonate-Extra-${encodeURIComponent(key)}`] = values;
  }
  return headers;
}
