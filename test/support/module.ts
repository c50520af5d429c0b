import { request as httpsRequest } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { webhookConfigurations, type WebhookOptions } from "@pepr/manifests";
import { connectCluster } from "@pepr/runtime";
import type { Registry } from "@pepr/sdk/host";
import { inject } from "vitest";
import { buildModule } from "../../packages/cli/src/build/build-module.js";
import { writeModule } from "../../packages/cli/src/build/compile.js";
import { registerWebhooks as registerConfiguration } from "../../packages/testing/src/run/webhooks.js";
import { REPOSITORY, Running, temporaryFolder } from "./cli.js";
import type { Cluster, Reply } from "./cluster.js";

export interface ModuleOptions {
  /** Merged into package.json's `pepr`, whose defaults are `{ uuid: "test", onError: "reject" }`. */
  config?: object;
  /** More files, by their path. */
  files?: Record<string, string | object>;
}

export interface TestModule {
  /** The source. */
  folder: string;
  /** What the build wrote. */
  dist: string;
  registry: Registry;
}

/** The source of a module with the one capability `test`. `body` has the SDK's exports, `When`, `Store` and `OnSchedule`. */
export function capabilitySource(body: string): string {
  return `import { a, Capability, K8s, kind, Log, metricsCollector, PeprModule, R, RegisterKind, sdk, TerminalError } from "pepr";
import packageJson from "./package.json";
const capability = new Capability({ name: "test", description: "" });
const { When, Store, OnSchedule } = capability;
${body}
new PeprModule(packageJson, [capability]);
`;
}

/** A module's folder. `source` is its pepr.ts if it has `new PeprModule`, and else goes through `capabilitySource`. */
export function moduleFolder(source: string, { config, files }: ModuleOptions = {}): string {
  return temporaryFolder({
    "package.json": { name: "test", version: "1.0.0", pepr: { uuid: "test", onError: "reject", ...config } },
    "pepr.ts": source.includes("new PeprModule") ? source : capabilitySource(source),
    ...files,
  });
}

/** Builds `moduleFolder(source, options)`, without the type check. */
export async function buildTestModule(source: string, options?: ModuleOptions): Promise<TestModule> {
  const folder = moduleFolder(source, options);
  const built = await buildModule({ directory: folder, typeCheck: false });
  const dist = join(folder, "dist");
  await writeModule(built, dist);
  return { folder, dist, registry: built.registry };
}

let credentials: { ca: string; folder: string } | undefined;

/** A certificate for 127.0.0.1, as `tls.crt` and `tls.key` in `folder`. A test file's hosts share the folder. */
export function servingCredentials(): { ca: string; folder: string } {
  const { ca, cert, key } = inject("servingCertificate");
  return (credentials ??= { ca, folder: temporaryFolder({ "tls.crt": cert, "tls.key": key }) });
}

export interface HostOptions {
  /** With none, the host has no cluster. */
  kubeconfig?: string;
  /** `LOG_LEVEL` must be `info` or lower, since the port is read from the log. */
  env?: Record<string, string | undefined>;
  /** Resolve when the host listens, without waiting until it is ready. */
  listening?: boolean;
  flags?: string[];
}

/** A host's process. It is stopped when the test file ends. */
export class TestHost extends Running {
  readonly apiPath = "test-api-path";
  module!: TestModule;
  port!: number;
  ca!: string;

  /** Each complete JSON line so far. */
  get logs(): Reply["body"][] {
    const lines = this.stdout.split("\n").slice(0, -1);
    return lines.filter(line => line.startsWith("{")).map(line => JSON.parse(line));
  }

  /** A GET, or a POST if there is a body. A string body is sent as it is. */
  request(path: string, body?: unknown): Promise<Omit<Reply, "warnings">> {
    const options = {
      method: body === undefined ? "GET" : "POST",
      headers: { "content-type": "application/json" },
      ca: this.ca,
      agent: false,
    };
    return new Promise((resolve, reject) => {
      httpsRequest(`https://127.0.0.1:${this.port}${path}`, options, response => {
        const isJson = response.headers["content-type"]?.includes("json");
        text(response)
          .then(raw => ({ status: response.statusCode!, body: isJson ? JSON.parse(raw) : raw }))
          .then(resolve, reject);
      })
        .on("error", reject)
        .end(typeof body === "string" ? body : JSON.stringify(body));
    });
  }
}

/** Runs a package's pre-bundled program on a free port, and waits until it is ready. */
export async function startHost(
  program: "admission-server" | "watcher",
  module: TestModule,
  { kubeconfig, env, listening, flags = [] }: HostOptions = {},
): Promise<TestHost> {
  const { ca, folder } = servingCredentials();
  const file = join(REPOSITORY, "packages", program, "standalone/main.cjs");
  const host = new TestHost(process.execPath, [file, module.dist, ...flags], {
    env: {
      PORT: "0",
      SSL_CERT_PATH: join(folder, "tls.crt"),
      SSL_KEY_PATH: join(folder, "tls.key"),
      PEPR_API_PATH: "test-api-path",
      ...(kubeconfig && { KUBECONFIG: kubeconfig }),
      ...env,
    },
  });
  const [, port] = await host.waitFor(/"port":(\d+).*"Server listening"/);
  if (!listening) await host.waitFor(/"Controller startup complete"/);
  return Object.assign(host, { module, ca, port: Number(port) });
}

/** Aims the module's webhooks at `host`, and waits until the API server uses them. Returns what undoes it. */
export async function registerWebhooks(
  cluster: Cluster,
  host: TestHost,
  options?: WebhookOptions,
): Promise<() => Promise<void>> {
  const endpoint = { url: `https://127.0.0.1:${host.port}`, apiPath: host.apiPath, caBundle: host.ca };
  const client = connectCluster({ kubeconfig: cluster.kubeconfig })!;
  const removals: (() => Promise<void>)[] = [];
  for (const configuration of webhookConfigurations(host.module.registry, { endpoint, ...options }))
    removals.push(await registerConfiguration(client, configuration));
  return async () => void (await Promise.all(removals.map(remove => remove())).finally(() => client.close()));
}
