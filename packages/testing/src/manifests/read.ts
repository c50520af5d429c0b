import { createReadStream } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { parseManifests, type Manifests } from "./parse.js";

const MAX_FILE_MIB = 128;
const EXTENSION = /\.(ya?ml|json)$/i;
const REASONS: Record<string, string> = {
  ENOENT: "There is no such file or folder.",
  EACCES: "You have no permission to read this.",
  ERR_ENCODING_INVALID_ENCODED_DATA: "This is not UTF-8 text. Save it as UTF-8.",
};

/** Reads files, folders at any depth, and `-` for `stdin`. Whatever cannot be read is listed in `problems`. */
export async function readManifests(
  paths: readonly string[],
  stdin: () => AsyncIterable<Uint8Array> = () => process.stdin,
): Promise<Manifests> {
  const result: Manifests = { manifests: [], problems: [] };
  const seen = new Set<string>();

  const read = async (file: string, bytes: AsyncIterable<Uint8Array>, isFound: boolean): Promise<void> => {
    const { manifests, problems, hasEmptyList } = parseManifests(await readText(bytes), file, isFound);
    if (hasEmptyList) result.hasEmptyList = true;
    for (const manifest of manifests) result.manifests.push(manifest);
    for (const problem of problems) result.problems.push(problem);
  };
  const visit = async (path: string, isFound: boolean): Promise<void> => {
    // A pipe, such as the shell's `<(...)`, has no real path.
    const entry = await stat(path);
    const identity = entry.isFIFO() ? path : await realpath(path);
    if (seen.has(identity)) return;
    if (!entry.isDirectory() && isFound && !(entry.isFile() && EXTENSION.test(path))) return;
    seen.add(identity);
    if (!entry.isDirectory()) return read(path, createReadStream(path), isFound);
    for (const name of (await readdir(path)).sort()) {
      if (name.startsWith(".") || name === "node_modules") continue;
      await noting(join(path, name), visit(join(path, name), true));
    }
  };
  const noting = (file: string, step: Promise<void>): Promise<void> =>
    step.catch(({ code = "", message }: NodeJS.ErrnoException) => {
      result.problems.push({ file, message: REASONS[code] ?? message });
    });

  for (const path of new Set(paths)) {
    const file = path === "-" ? "<stdin>" : path;
    await noting(file, path === "-" ? read(file, stdin(), false) : visit(path, false));
  }
  // Otherwise a `helm template` that failed, and so printed nothing, would pass.
  if (result.manifests.length + result.problems.length === 0 && !result.hasEmptyList) {
    const file = paths.map(path => (path === "-" ? "<stdin>" : path)).join(", ");
    result.problems.push({ file, message: "There is no Kubernetes object here." });
  }
  return result;
}

async function readText(bytes: AsyncIterable<Uint8Array>): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > MAX_FILE_MIB * 2 ** 20) throw new Error(`This is larger than ${MAX_FILE_MIB} MiB. Split it.`);
    chunks.push(chunk);
  }
  return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
}
