import { createHash } from "node:crypto";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join, sep } from "node:path";
import { PORT } from "@pepr/manifests";
import { create, extract } from "tar";
import { CliError } from "../cli-error.js";
import { containerConfig, type ImagePlan } from "./context.js";

// Images in the format of `docker save`, which crane, containerd, kind and k3d read too.

interface ArchiveEntry {
  Config: string;
  Layers: string[];
}

interface ImageConfig {
  config?: { Env?: string[] };
  rootfs: { diff_ids: string[] };
  history?: object[];
}

/** An unpacked base image. */
export interface Base extends ArchiveEntry {
  folder: string;
  config: ImageConfig;
}

/** No owner and no time, so that the same files give the same bytes. */
const REPRODUCIBLE = { portable: true, mtime: new Date(0), noDirRecurse: true, follow: true };
const DEFAULT_PATH = "PATH=/usr/local/bin:/usr/bin:/bin";
/** Distroless images keep node here, off their PATH. */
const DISTROLESS_BIN = "/nodejs/bin";

export async function unpackBase(archive: string, folder: string): Promise<Base> {
  const readJson = async <T>(path: string): Promise<T> =>
    JSON.parse(await readFile(join(folder, path), "utf8")) as T;
  try {
    await extract({ file: archive, cwd: folder, strict: true });
    const [{ Config, Layers }] = await readJson<[ArchiveEntry]>("manifest.json");
    return { Config, Layers, folder, config: await readJson(Config) };
  } catch (cause) {
    throw new CliError(`${archive} is not an image archive.`, "Make one with crane pull or docker save.", {
      cause,
    });
  }
}

/** Writes `base` with one more layer, the `app` folder of `context`. */
export async function writeArchive(
  plan: ImagePlan,
  base: Base,
  context: string,
  file: string,
): Promise<void> {
  const inside = await readdir(join(context, "app"), { recursive: true });
  const paths = ["app", ...inside.map(path => `app/${path.split(sep).join("/")}`).sort()];
  const layer = await create({ ...REPRODUCIBLE, cwd: context }, paths).concat();

  const { config = {}, rootfs, history } = base.config;
  const env = config.Env ?? [];
  const path = env.find(entry => entry.startsWith("PATH=")) ?? DEFAULT_PATH;
  const Env = [`${path}:${DISTROLESS_BIN}`, ...env.filter(entry => entry !== path)];
  const settings = JSON.stringify({
    ...base.config,
    config: { ...config, ...containerConfig(plan), Env, ExposedPorts: { [`${PORT}/tcp`]: {} } },
    rootfs: { ...rootfs, diff_ids: [...rootfs.diff_ids, `sha256:${sha256(layer)}`] },
    history: history && [...history, { created_by: "pepr image" }],
  });

  const [Config, top] = [`${sha256(settings)}.json`, `${sha256(layer)}.tar`];
  const Layers = [...base.Layers, top];
  await writeFile(join(base.folder, top), layer);
  await writeFile(join(base.folder, Config), settings);
  await writeFile(
    join(base.folder, "manifest.json"),
    JSON.stringify([{ Config, RepoTags: [plan.name], Layers }]),
  );
  await create({ ...REPRODUCIBLE, cwd: base.folder, file }, ["manifest.json", Config, ...new Set(Layers)]);
}

function sha256(contents: string | Buffer): string {
  return createHash("sha256").update(contents).digest("hex");
}
