import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { createSecureContext, type SecureContext } from "node:tls";
import { startControlPlane, type ControlPlane } from "@pepr/control-plane";
import { storeCrd, systemNamespace, type Manifest } from "@pepr/manifests";
import { connectCluster, createAuthority, issueCertificate, type ClusterClient } from "@pepr/runtime";
import { installPeer } from "../../test/support/peer.js";
import { freePort } from "../../test/support/ports.js";
import { httpRequest, sendOnce, type Answer, type Endpoint } from "./load.js";
import { Program } from "./program.js";

const PACKAGES = join(import.meta.dirname, "../../packages");
export const ALL_CORES = `0-${cpus().length - 1}`;
export const OUR_CLI = contenderAt("ours", PACKAGES).cli;
export const API_PATH = "bench";

export const workloadFile = (name: string): string => join(import.meta.dirname, "../workload", name);

/** What `pepr init` of Pepr 1.1.4 sets. */
const COMPILER_OPTIONS = {
  declaration: true,
  emitDeclarationOnly: true,
  esModuleInterop: true,
  lib: ["ES2022"],
  module: "es2022",
  moduleResolution: "bundler",
  outDir: "dist",
  resolveJsonModule: true,
  target: "ES2022",
};

/** An implementation of Pepr. */
export interface Contender {
  name: "ours" | "Pepr" | "release";
  cli: string[];
  host: (role: "admission-server" | "watcher", module: BenchModule) => string[];
}

/** This project, as it is built in a `packages` folder. */
export function contenderAt(name: Contender["name"], packages: string): Contender {
  return {
    name,
    cli: [process.execPath, join(packages, "cli/dist/bin/pepr.js")],
    host: (role, { folder }) => [
      process.execPath,
      join(packages, role, "standalone/main.cjs"),
      `${folder}/dist`,
    ],
  };
}

export interface BenchModule {
  /** The contender's. */
  name: string;
  contender: Contender;
  folder: string;
  uuid: string;
}

interface Variant {
  name: string;
  /** In place of the workload's file. */
  source?: string;
  extra?: string;
  settings?: object;
}

export type Server = Endpoint & { program: Program };

/** What every measurement needs: a control plane, a certificate, and both implementations. */
export class Rig {
  readonly ours = contenderAt("ours", PACKAGES);
  /** Its bundle is run directly, which spares it the unpacking and the CRD call of its image's entry point. */
  readonly peer: Contender = {
    name: "Pepr",
    cli: [process.execPath, join(installPeer(), "node_modules/.bin/pepr")],
    host: (_role, { folder, uuid }) => [process.execPath, `${folder}/dist/pepr-${uuid}.js`],
  };
  readonly cluster: ClusterClient;
  readonly plane: ControlPlane;
  readonly authority: string;
  readonly tls: { SSL_CERT_PATH: string; SSL_KEY_PATH: string };
  readonly #trust: SecureContext;
  readonly #built = new Map<string, BenchModule>();

  static async start(): Promise<Rig> {
    const authority = await createAuthority("bench");
    const { cert, key } = await issueCertificate(authority, ["127.0.0.1"]);
    const rig = new Rig(await startControlPlane({ onProgress: console.error }), authority.cert);
    writeFileSync(rig.tls.SSL_CERT_PATH, cert);
    writeFileSync(rig.tls.SSL_KEY_PATH, key);
    await rig.create(systemNamespace());
    await rig.create(storeCrd());
    return rig;
  }

  private constructor(plane: ControlPlane, authority: string) {
    this.plane = plane;
    this.authority = authority;
    this.cluster = connectCluster({ kubeconfig: plane.kubeconfig })!;
    this.tls = {
      SSL_CERT_PATH: join(plane.directory, "tls.crt"),
      SSL_KEY_PATH: join(plane.directory, "tls.key"),
    };
    this.#trust = createSecureContext({ ca: authority });
  }

  async create(object: Manifest): Promise<void> {
    const [version, group] = object.apiVersion.split("/").reverse();
    await this.cluster.create(await this.cluster.discover({ group, version, kind: object.kind }), object);
  }

  /** Builds a module of one capability, `workload/<capability>.ts` plus `extra` source and settings. */
  async build(
    contender: Contender,
    capability: string,
    variant: Variant = { name: "" },
  ): Promise<BenchModule> {
    const uuid = [contender.name.toLowerCase(), capability, variant.name].filter(Boolean).join("-");
    if (this.#built.has(uuid)) return this.#built.get(uuid)!;
    const folder = join(this.plane.directory, uuid);
    const pepr = { uuid, onError: "reject", alwaysIgnore: { namespaces: [] }, ...variant.settings };
    const files = {
      "package.json": JSON.stringify({ name: uuid, version: "1.0.0", description: "", pepr }),
      "tsconfig.json": JSON.stringify({ compilerOptions: COMPILER_OPTIONS, include: ["*.ts"] }),
      [`${capability}.ts`]:
        variant.source ?? readFileSync(workloadFile(`${capability}.ts`), "utf8") + (variant.extra ?? ""),
      "pepr.ts": `import { PeprModule } from "pepr";
        import packageJson from "./package.json";
        import { ${capability} } from "./${capability}";
        const server = new PeprModule(packageJson, [${capability}], { deferStart: true });
        if (process.env.PORT) server.start(Number(process.env.PORT));`,
    };
    mkdirSync(folder);
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    if (contender === this.peer)
      symlinkSync(join(installPeer(), "node_modules"), join(folder, "node_modules"));
    await new Program([...contender.cli, "build"], { cwd: folder, cores: ALL_CORES }).duration();
    this.#built.set(uuid, { name: contender.name, contender, folder, uuid });
    return this.#built.get(uuid)!;
  }

  async buildForBoth(capability: string): Promise<BenchModule[]> {
    return [await this.build(this.ours, capability), await this.build(this.peer, capability)];
  }

  /** Starts a host with its default settings, and does not wait for it. */
  launch(
    role: "admission-server" | "watcher",
    module: BenchModule,
    env?: NodeJS.ProcessEnv,
    flags: string[] = [],
  ): Promise<Server> {
    return this.launchOnFreePort(port => {
      const settings = {
        ...this.tls,
        PORT: String(port),
        PEPR_API_PATH: API_PATH,
        KUBECONFIG: this.plane.kubeconfig,
      };
      return new Program([...module.contender.host(role, module), ...flags], {
        env: { ...settings, PEPR_WATCH_MODE: String(role === "watcher"), ...env },
      });
    });
  }

  async launchOnFreePort(start: (port: number) => Program): Promise<Server> {
    const port = await freePort();
    return { port, trust: this.#trust, program: start(port) };
  }

  /** An admission server that is ready. */
  async serve(module: BenchModule): Promise<Server> {
    const server = await this.launch("admission-server", module);
    await firstAnswer(server, httpRequest("/healthz"));
    return server;
  }

  /** An empty Node server, which shows what the machine and Node cost any webhook. `patch` is in base64. */
  async serveNothing(patch?: string): Promise<Server> {
    const command = [process.execPath, workloadFile("empty-server.js")];
    const server = await this.launchOnFreePort(
      port => new Program(command, { env: { ...this.tls, PORT: String(port), PATCH: patch } }),
    );
    await firstAnswer(server, httpRequest("/"));
    return server;
  }

  async stop(): Promise<void> {
    await stopPrograms();
    this.cluster.close();
    await this.plane.stop();
  }
}

export async function stopPrograms(): Promise<void> {
  await Promise.all([...Program.running].map(program => program.stop()));
}

/** Repeats a request until it is answered with 200. */
export async function firstAnswer(server: Server, request: Buffer): Promise<Answer> {
  while (Program.running.has(server.program)) {
    const answer = await sendOnce(server, request).catch(() => undefined);
    if (answer?.status === 200) return answer;
    await setTimeout(5);
  }
  throw new Error(`The server ended:\n${server.program.output}`);
}
