import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join, posix } from "node:path";
import { pipeline } from "node:stream/promises";

/** The list of releases that controller-runtime's `setup-envtest` reads. */
export const ENVTEST_INDEX =
  "https://raw.githubusercontent.com/kubernetes-sigs/controller-tools/HEAD/envtest-releases.yaml";

interface Archive {
  /** SHA-512, in hex. */
  hash: string;
  selfLink: string;
}

interface Index {
  releases?: Record<string, Record<string, Archive> | undefined>;
}

interface DownloadOptions {
  onProgress?: (message: string) => void;
  signal?: AbortSignal;
}

const PROGRAMS = ["etcd", "kube-apiserver", "kubectl"];
const PROGRESS_STEP_BYTES = 10 * 2 ** 20;

/** Unpacks the newest envtest release of `version` into `folder`, once its checksum has been checked. */
export async function downloadEnvtest(
  indexUrl: string,
  version: string,
  folder: string,
  options: DownloadOptions,
): Promise<void> {
  const [{ parse }, { extract }] = await Promise.all([import("yaml"), import("tar")]);
  const index = parse(await (await get(indexUrl, options.signal)).text()) as Index | null;
  const archive = chooseArchive(index ?? {}, version);

  await mkdir(folder, { recursive: true });
  const file = join(folder, "envtest.tar.gz");
  const hash = await save(archive.selfLink, file, options);
  if (hash !== archive.hash) {
    throw new Error(`the checksum of ${archive.selfLink} is ${hash}, but the index lists ${archive.hash}`);
  }
  // The programs lie in controller-tools/envtest/.
  await extract({ file, cwd: folder, strip: 2, filter: path => PROGRAMS.includes(posix.basename(path)) });
  await rm(file);
}

function chooseArchive({ releases = {} }: Index, version: string): Archive {
  const platform = `${process.platform}-${process.arch === "x64" ? "amd64" : process.arch}`;
  const archive = Object.keys(releases)
    .filter(release => /^v[\d.]+$/.test(release) && `${release}.`.startsWith(`v${version}.`))
    .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))
    .map(release => releases[release]?.[`envtest-${release}-${platform}.tar.gz`])
    .find(Boolean);
  if (!archive) throw new Error(`the index lists no release of ${version} for ${platform}`);
  return archive;
}

/** Returns the SHA-512 of what it saved. */
async function save(url: string, file: string, { onProgress, signal }: DownloadOptions): Promise<string> {
  const response = await get(url, signal);
  const hash = createHash("sha512");
  let received = 0;
  let reported = 0;
  async function* chunks(): AsyncGenerator<Uint8Array> {
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      hash.update(chunk);
      received += chunk.length;
      if (received - reported >= PROGRESS_STEP_BYTES) {
        reported = received;
        onProgress?.(`Downloaded ${Math.round(received / 2 ** 20)} MiB`);
      }
      yield chunk;
    }
  }
  await pipeline(chunks, createWriteStream(file));
  return hash.digest("hex");
}

async function get(url: string, signal: AbortSignal | undefined): Promise<Response> {
  const response = await fetch(url, { signal }).catch((error: Error) => {
    throw new Error(`cannot fetch ${url}: ${((error.cause ?? error) as Error).message}`, { cause: error });
  });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response;
}
