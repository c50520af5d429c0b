import { FINALIZES_ANNOTATION, type Manifest } from "@pepr/manifests";
import { freeCommand, isApiError, parseKinds, pathOf, RECORD_ANNOTATION, uniqueKinds } from "@pepr/runtime";
import type { ClusterClient, FinalizedKind, Held, Holder } from "@pepr/runtime";
import { FINALIZER, namesOf, SYSTEM_NAMESPACE } from "@pepr/sdk/host";
import { PEPR_STORE } from "@pepr/store";
import { counted } from "../terminal/counted.js";
import { warn } from "../terminal/progress.js";
import { printableLine } from "../terminal/text.js";

const CANNOT_CONVERT = /conversion webhook|storage is \(re\)initializing/;

/** The objects in a cluster that a module, or a development copy of it, holds with the finalizer. */
export class HeldObjects {
  readonly #cluster: ClusterClient;
  readonly #holder: Holder;
  #kinds: FinalizedKind[] = [];
  /** Whether every search and every release so far has succeeded. */
  isComplete = true;

  constructor(cluster: ClusterClient, holder: Holder) {
    this.#cluster = cluster;
    this.#holder = holder;
  }

  /** Learns which kinds to search, from what the module's pods have recorded and from its installed ClusterRole. */
  async readKinds(installed: Manifest[] = []): Promise<FinalizedKind[]> {
    const role = installed.find(({ kind }) => kind === "ClusterRole");
    return (this.#kinds = await recordedKinds(this.#cluster, this.#holder.name, role));
  }

  /** Replaces the record, if the store exists. */
  async recordKinds(kinds: FinalizedKind[]): Promise<void> {
    const annotations = { [RECORD_ANNOTATION]: kinds.length > 0 ? JSON.stringify(kinds) : null };
    await this.#cluster
      .mergePatch(PEPR_STORE, storeOf(this.#holder.name), { metadata: { annotations } })
      .catch(error => {
        if (!isApiError(error, 404)) throw error;
      });
  }

  all(): Promise<Held[]> {
    return this.#search(kind => this.#holder.findHeld(kind));
  }

  /** Those that none of the holder's `Finalize` bindings could match. */
  uncovered(): Promise<Held[]> {
    return this.#search(kind => this.#holder.findUncovered(kind));
  }

  /** Releases those that are surely the module's, and names the others. `onProgress` follows each object. */
  async release(objects: Held[], onProgress?: () => void): Promise<void> {
    const released: Held[] = [];
    for (const held of objects.filter(({ claim }) => claim === "own")) {
      try {
        await this.#holder.releaseFound(held);
        released.push(held);
      } catch (error) {
        this.isComplete = false;
        this.warnOf([held], `This object could not be released (${(error as Error).message})`);
      }
      onProgress?.();
    }
    if (released.length > 0)
      console.log(`Released ${counted(released.length, "object")}, with no cleanup:\n${listOf(released)}`);
    this.#warnOfUnclear(objects);
  }

  /** Says what `release` would do. */
  preview(objects: Held[]): void {
    const own = objects.filter(({ claim }) => claim === "own");
    if (own.length > 0)
      console.log(
        `No Finalize would cover these objects, so they would be released with no cleanup:\n${listOf(own)}`,
      );
    this.#warnOfUnclear(objects);
  }

  /** Names objects, with the commands that free them. */
  warnOf(objects: Held[], problem: string, advice = "To free them with no cleanup, run"): void {
    if (objects.length === 0) return;
    const commands = objects.map(
      held => `  ${printableLine(freeCommand(held, this.#holder.name, this.#cluster.contextName))}`,
    );
    warn(`${problem}:\n${listOf(objects)}\n${advice}:\n${commands.join("\n")}`);
  }

  #warnOfUnclear(objects: Held[]): void {
    this.warnOf(
      objects.filter(({ claim }) => claim !== "own"),
      `No Finalize of this module covers these objects, and they have the finalizer ${FINALIZER}`,
      "Unless another module finalizes them, deleting one will hang. To free them, run",
    );
  }

  async #search(find: (kind: FinalizedKind) => Promise<Held[]>): Promise<Held[]> {
    const found: Held[][] = [];
    for (const kind of this.#kinds) {
      try {
        found.push(await find(kind));
      } catch (error) {
        // The right to install a module does not include the right to list what it finalizes.
        // And a kind that the module converts may be unreadable while it has no pod.
        const { message } = error as Error;
        if (!isApiError(error, 403) && !CANNOT_CONVERT.test(message)) throw error;
        this.isComplete = false;
        warn(`Objects of the kind ${kind.kind} may still have the finalizer ${FINALIZER}: ${message}`);
      }
    }
    return found.flat();
  }
}

/** The kinds whose objects a holder may hold: what its pods have recorded, and what its ClusterRole names. */
export async function recordedKinds(
  cluster: ClusterClient,
  holder: string,
  role: Manifest | undefined,
): Promise<FinalizedKind[]> {
  const store = await cluster.find(PEPR_STORE, storeOf(holder));
  return uniqueKinds([
    ...parseKinds(store?.metadata?.annotations?.[RECORD_ANNOTATION]),
    ...parseKinds(role?.metadata.annotations?.[FINALIZES_ANNOTATION]),
  ]);
}

function storeOf(holder: string): { name: string; namespace: string } {
  return { name: namesOf({ name: holder }).store, namespace: SYSTEM_NAMESPACE };
}

function listOf(objects: Held[]): string {
  const line = ({ object, claim }: Held): string =>
    printableLine(
      `  ${object.kind} ${pathOf(object)}${claim === "unclear" ? " (may be another module's)" : ""}`,
    );
  return objects.map(line).join("\n");
}
