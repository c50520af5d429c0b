import { existsSync, readdirSync, watch, type FSWatcher } from "node:fs";
import { dirname, join, sep } from "node:path";

/** An editor saves a file in several steps. */
const SETTLE_MS = 30;
const SOURCE_FILE = /\.([cm]?[jt]sx?|json)$/;

/** Notices changes to a module's source. It watches folders, because editors save by replacing a file. */
export class SourceWatcher {
  readonly #directory: string;
  readonly #watchers = new Map<string, FSWatcher>();
  #inputs = new Set<string>();
  #anySource = true;
  #next = new AbortController();
  #timer: NodeJS.Timeout | undefined;

  constructor(directory: string) {
    this.#directory = directory;
  }

  /** Aborts at the next edit. Until `narrowTo`, any source file counts: a failed build may be waiting for a new one. */
  next(): AbortSignal {
    this.#anySource = true;
    this.#follow();
    return (this.#next = new AbortController()).signal;
  }

  /** From now on, only these files and the module's configuration count. */
  narrowTo(inputs: string[]): void {
    const configuration = ["package.json", "tsconfig.json"].map(file => join(this.#directory, file));
    this.#inputs = new Set([
      ...configuration,
      ...inputs.filter(file => !file.includes(`${sep}node_modules${sep}`)),
    ]);
    this.#anySource = false;
    this.#follow();
  }

  close(): void {
    clearTimeout(this.#timer);
    for (const watcher of this.#watchers.values()) watcher.close();
  }

  /** Watches afresh, since a folder that was replaced, as by a change of branch, has lost its watch. */
  #follow(): void {
    const previous = [...this.#watchers.values()];
    this.#watchers.clear();
    for (const folder of new Set([...sourceFolders(this.#directory), ...[...this.#inputs].map(dirname)])) {
      if (!existsSync(folder)) continue;
      const watcher = watch(folder, (_event, name) => this.#notice(join(folder, name ?? "")));
      this.#watchers.set(
        folder,
        watcher.on("error", () => watcher.close()),
      );
    }
    for (const watcher of previous) watcher.close();
  }

  #notice(path: string): void {
    const mayBeSource = SOURCE_FILE.test(path) || !/\.\w+$/.test(path);
    if (!(this.#inputs.has(path) || this.#watchers.has(path) || (this.#anySource && mayBeSource))) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#next.abort(), SETTLE_MS);
  }
}

function sourceFolders(folder: string): string[] {
  const children = readdirSync(folder, { withFileTypes: true })
    .filter(entry => entry.isDirectory() && !/^(\.|(node_modules|dist)$)/.test(entry.name))
    .flatMap(entry => sourceFolders(join(folder, entry.name)));
  return [folder, ...children];
}
