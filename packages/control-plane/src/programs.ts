import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { promisify } from "node:util";
import { downloadEnvtest, ENVTEST_INDEX } from "./envtest.js";
import { removeOnDeath } from "./tether.js";

const run = promisify(execFile);
const DEFAULT_VERSION = "1.34";

/** Absolute paths of a control plane's programs. */
export interface Programs {
  etcd: string;
  apiServer: string;
  /** Set when kubectl lies beside the API server, as it does after every installation. */
  kubectl?: string;
}

export interface ProgramOptions {
  /** Such as `1.34` or `1.34.1`. Default: `PEPR_KUBERNETES_VERSION`, else whatever is found, else 1.34. */
  kubernetesVersion?: string;
  /** Receives one line for each slow step. */
  onProgress?: (message: string) => void;
  signal?: AbortSignal;
  /** Where `PATH`, `KUBEBUILDER_ASSETS` and the `PEPR_*` settings are read. Default: `process.env`. */
  env?: NodeJS.ProcessEnv;
}

type Installer = [source: string, install: (prefix: string) => Promise<void>];

/** Finds etcd and kube-apiserver in `KUBEBUILDER_ASSETS`, on PATH or in the cache, or installs them in the cache. */
export async function ensurePrograms(options: ProgramOptions = {}): Promise<Programs> {
  const env = options.env ?? process.env;
  const wanted = parseVersion(options.kubernetesVersion ?? env.PEPR_KUBERNETES_VERSION);
  if (env.KUBEBUILDER_ASSETS) return fromAssets(env.KUBEBUILDER_ASSETS, wanted);

  const path = (env.PATH ?? "").split(delimiter).filter(Boolean);
  const onPath = findPrograms(path);
  if (onPath && (await hasVersion(onPath, wanted))) return onPath;

  const version = wanted ?? DEFAULT_VERSION;
  const cache = env.PEPR_CACHE_DIR || join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "pepr");
  const prefix = resolve(cache, "control-plane", version);
  const cached = findPrograms([join(prefix, "bin")]);
  if (cached) return cached;

  const failures: string[] = [];
  for (const [source, install] of installers(version, path, { ...options, env })) {
    options.onProgress?.(`Installing etcd and Kubernetes ${version} from ${source} into ${prefix}`);
    try {
      return await installAtomically(prefix, install);
    } catch (error) {
      options.signal?.throwIfAborted();
      failures.push(`  ${source}: ${(error as Error).message.trim()}`);
    }
  }
  throw new Error(
    `Cannot install etcd and kube-apiserver ${version}.\n${failures.join("\n")}\n` +
      "Put both programs on PATH, or set KUBEBUILDER_ASSETS to a folder that holds them.",
  );
}

function parseVersion(text: string | undefined): string | undefined {
  if (!text) return undefined;
  if (/^v?\d+\.\d+(\.\d+)?$/.test(text)) return text.replace(/^v/, "");
  throw new Error(`${JSON.stringify(text)} is not a Kubernetes version. Write it like 1.34 or 1.34.1.`);
}

async function fromAssets(folder: string, wanted: string | undefined): Promise<Programs> {
  const programs = findPrograms([folder]);
  if (programs && (await hasVersion(programs, wanted))) return programs;
  const lacking = programs ? `kube-apiserver ${wanted}` : "both etcd and kube-apiserver";
  throw new Error(`KUBEBUILDER_ASSETS is ${folder}, which does not hold ${lacking}. Correct it or unset it.`);
}

async function hasVersion(programs: Programs, wanted: string | undefined): Promise<boolean> {
  return !wanted || `${await versionOf(programs)}.`.startsWith(`${wanted}.`);
}

/** Such as `1.34.1`. */
export async function versionOf({ apiServer }: Programs): Promise<string> {
  const { stdout } = await run(apiServer, ["--version"]);
  return /\d+\.\d+\.\d+/.exec(stdout)?.[0] ?? "";
}

function findPrograms(folders: string[]): Programs | undefined {
  const etcd = findExecutable("etcd", folders);
  const apiServer = findExecutable("kube-apiserver", folders);
  if (!etcd || !apiServer) return undefined;
  return { etcd, apiServer, kubectl: findExecutable("kubectl", [join(apiServer, "..")]) };
}

function findExecutable(name: string, folders: string[]): string | undefined {
  return folders
    .map(folder => resolve(folder, name))
    .find(file => {
      try {
        accessSync(file, constants.X_OK);
        return statSync(file).isFile();
      } catch {
        return false;
      }
    });
}

function installers(version: string, path: string[], options: ProgramOptions): Installer[] {
  const { env, signal } = options;
  const index = env?.PEPR_ENVTEST_INDEX || ENVTEST_INDEX;
  const envtest: Installer = [
    "the envtest release",
    prefix => downloadEnvtest(index, version, join(prefix, "bin"), options),
  ];
  const conda = ["micromamba", "mamba", "conda"].map(name => findExecutable(name, path)).find(Boolean);
  if (!conda) return [envtest];

  const packages = [`kubernetes-server=${version}`, `kubernetes-client=${version}`, "etcd"];
  const fromCondaForge = async (prefix: string): Promise<void> => {
    const flags = ["--yes", "--quiet", "--prefix", prefix, "--override-channels", "-c", "conda-forge"];
    await run(conda, ["create", ...flags, ...packages], { env, signal });
  };
  return [["conda-forge", fromCondaForge], envtest];
}

/** The cache holds a whole installation or none, whether this one is interrupted or races another. */
async function installAtomically(prefix: string, install: Installer[1]): Promise<Programs> {
  await mkdir(join(prefix, ".."), { recursive: true });
  const staging = await mkdtemp(`${prefix}.partial-`);
  const janitor = removeOnDeath(staging);
  try {
    const staged = join(staging, "prefix");
    await install(staged);
    if (!findPrograms([join(staged, "bin")])) throw new Error("it did not supply etcd and kube-apiserver");
    const failure: unknown = await rename(staged, prefix).catch((error: unknown) => error);
    const programs = findPrograms([join(prefix, "bin")]);
    if (!programs) throw new Error(`${prefix} is damaged; delete it`, { cause: failure });
    return programs;
  } finally {
    await rm(staging, { recursive: true, force: true });
    await janitor.kill();
  }
}
